"""Many conversations at once through `simsar serve`, each with two model calls of five seconds."""

import asyncio
import time

from tests import postgres
from tests.benchmarks.report import ms, p99, row, table
from tests.benchmarks.stage import AGENTS, Stage
from tests.fakes.model import call

MODEL_SECONDS = 5
QUESTION, ANSWER = "apartments in Alexandria", "Here are the cheapest."
# Conversations, the seconds over which they arrive, and replicas.
RUNS = [(200, 0, 1), (200, 1, 1), (1000, 5, 1), (200, 1, 2), (1000, 5, 2)]


def main(checkouts, scale):
    headers = ("Slowest answer", "Less the model's wait", "÷ the first's", "Ack, p99", "CPU each", "Memory a process")
    table("Conversations", "Arriving", "On", "Simsar", *headers)
    for count, spread, replicas in RUNS:
        if replicas > 1 and not postgres.programs():
            continue
        count, delays = round(count * scale), []
        arriving = f"over {spread * scale:g} s" if spread else "in one burst"
        database = f"PostgreSQL, {replicas} replicas" if replicas > 1 else "SQLite"
        for checkout in checkouts:
            slowest, *others = measure(checkout, count, spread * scale, replicas)
            delays.append(slowest - 2 * MODEL_SECONDS)
            times = (f"{slowest:.1f} s", f"{delays[-1]:.1f} s", f"{delays[-1] / delays[0]:.2f}")
            row(count, arriving, database, checkout.name, *times, *others)


def measure(checkout, count, spread, replicas):
    with Stage(replicas, checkout=checkout) as stage:
        stage.model.on(QUESTION, call("search_properties", city="Alexandria", type="apartment"), ANSWER)
        stage.run(converse(stage, 4, 0))  # So that first uses are not counted.
        stage.wait_until_idle()
        stage.model.seconds, cpu_before = MODEL_SECONDS, stage.cpu_seconds()
        acks, answers = zip(*stage.run(converse(stage, count, spread)), strict=True)
        assert stage.slack.violations + stage.model.violations == []
        cpu = (stage.cpu_seconds() - cpu_before) / count
        return max(answers), ms(p99(acks)), ms(cpu), f"{stage.peak_megabytes()} MB"


async def converse(stage, count, spread):
    async def one(number):
        await asyncio.sleep(number / count * spread)
        mention, began = stage.mention(AGENTS[number], QUESTION), time.monotonic()
        ack = await stage.send(mention, number)
        await asyncio.sleep(2 * stage.model.seconds - ack)
        await stage.post(mention, ANSWER)
        return ack, time.monotonic() - began

    return await asyncio.gather(*map(one, range(count)))
