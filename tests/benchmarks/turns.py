"""CPU for a turn of two model calls and one search, beside a peer and a floor, and in a long thread."""

import asyncio
import multiprocessing
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from statistics import median

from store.engine.database import Database
from tests.benchmarks.checkouts import THIS
from tests.benchmarks.loops import AgentsSdk, Floor, Simsar
from tests.benchmarks.report import ms, row, table
from tests.fakes.loopback import Background
from tests.fakes.model import FakeModel, call
from tests.firm import MONA, Clock, Desk, furnish
from tools.kit.registry import Registry, discover

QUESTION, ANSWER = "apartments in Alexandria under 3 million", "There are 87. The cheapest is S1095, at EGP 660,000."


def main(checkouts, scale):
    """Another checkout runs its own copy of this, as each is set beside a bare loop with its own tools."""
    for checkout in checkouts:
        print(f"\n{checkout.name}:", flush=True)
        measure(scale) if checkout is THIS else checkout.python("-m", "tests.benchmarks", "turns")


def measure(scale):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(f"sqlite:///{folder}/simsar.db", Clock())) as database,
        model_apart() as url,
    ):
        furnish(database)
        two_tools = Registry(map(discover().find, ("search_properties", "get_property")))
        asyncio.run(beside_peers(Desk(database, MONA, registry=two_tools), url))
        if scale == 1:
            asyncio.run(long_thread(Desk(database, MONA), url))


@contextmanager
def model_apart():
    """In a process of its own, so that its CPU is not counted."""
    spawn = multiprocessing.get_context("spawn")
    process = spawn.Process(target=_serve_model, args=[address := spawn.SimpleQueue()], daemon=True)
    process.start()
    yield address.get()
    process.kill()


def _serve_model(address):
    model = FakeModel(Background())
    model.keeps_requests = False
    model.on(QUESTION, call("search_properties", city="Alexandria", type="apartment", max_price=3_000_000), ANSWER)
    address.put(model.url)
    time.sleep(24 * 3600)


async def cpu_of_turn(loop, conversation):
    began = time.process_time()
    assert await loop.turn(conversation, QUESTION) == ANSWER
    return time.process_time() - began


async def beside_peers(desk, url):
    loops = {
        "Bare HTTP loop": Floor(desk, url),
        "OpenAI Agents SDK": AgentsSdk(desk, url),
        "Simsar": Simsar(desk, url, simsar_context_tokens=10**6),  # Nothing is trimmed: all send the whole history.
    }
    cpu, tokens = defaultdict(list), {}
    for length in [1] * 60 + [55] * 4:
        conversations = {name: await loop.start() for name, loop in loops.items()}
        for turn in range(length):
            for name, loop in loops.items():
                cpu[name, min(turn, 50)].append(await cpu_of_turn(loop, conversations[name]))
                if turn == 50:
                    tokens[name] = await loop.last_tokens(conversations[name])

    table("CPU a turn", "First turn", "After 50 turns", "Request after 50 turns")
    for name, loop in loops.items():
        row(name, *(ms(median(cpu[name, turn])) for turn in (0, 50)), f"{tokens[name] * 4 / 1000:.0f} kB")
        await loop.close()
    for other in ("Bare HTTP loop", "OpenAI Agents SDK"):
        ratios = (median(cpu["Simsar", turn]) / median(cpu[other, turn]) for turn in (0, 50))
        row(f"Simsar ÷ {other}", *(f"{ratio:.2f}" for ratio in ratios), "")


async def long_thread(desk, url):
    simsar, sizes = Simsar(desk, url, simsar_context_tokens=24_000), []

    async def turn(conversation):
        return await cpu_of_turn(simsar, conversation), await simsar.last_tokens(conversation) * 4 / 1000

    old = await simsar.start()
    for _ in range(450):
        sizes.append((await turn(old))[1])
    full = next(number for number in range(1, 450) if sizes[number] < sizes[number - 1])

    # Young threads take turns with the old one, so that the machine's moods fall on both alike.
    early, late = [], []
    for _ in range(10):
        young = await simsar.start()
        for _ in range(full - 5):
            await turn(young)
        for _ in range(5):
            early.append(await turn(young))
            late.append(await turn(old))
    await simsar.close()

    early_cpu, late_cpu = (median(cpu for cpu, _ in turns) for turns in (early, late))
    early_size, late_size = (max(size for _, size in turns) for turns in (early, late))
    table("A thread of 500 turns", "Largest request", "CPU a turn")
    row(f"Turns {full - 4} to {full}, which fill the budget", f"{early_size:.0f} kB", ms(early_cpu))
    row("Turns 451 to 500", f"{late_size:.0f} kB", ms(late_cpu))
    row("Ratio", f"{late_size / early_size:.2f}", f"{late_cpu / early_cpu:.2f}")
