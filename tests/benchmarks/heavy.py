"""Heavy files, sent to a server with 2 GB for each process, and what a colleague waits. It needs Linux."""

import asyncio
import resource
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from statistics import median

import psutil

from bot.app.config import Settings
from store.firm import members
from tests import heavy_files
from tests.benchmarks.report import ms, row, table
from tests.benchmarks.stage import Stage
from tests.fakes.model import call
from tests.fakes.site import Site
from tests.firm import HALA, KARIM, Desk
from tests.world import booking

CAP = 2 * 2**30
SETTINGS = {"simsar_secret_key": "a key that is long enough", "simsar_fetch_allow": "127.0.0.1"}
SEARCH, FREE, ANSWER = "apartments in Alexandria", "when am I free?", "Here you are."
SAMPLES_ALONE = 10
OUTCOMES = {"MB of memory": "Refused: memory", "seconds": "Refused: time", "Approve": "A card"}


def main():
    with Stage(**SETTINGS, simsar_messages_per_minute=10**6) as stage:
        server, site = psutil.Process(stage.servers[0].process.pid), Site(stage.background)
        server.rlimit(resource.RLIMIT_AS, (CAP, CAP))
        tomorrow = datetime.now(UTC).date() + timedelta(1)
        connect(stage, KARIM, site.put("/karim.ics", heavy_files.ordinary_calendar(20, tomorrow)))
        connect(stage, HALA, f"{site.origin}/hala.ics")
        stage.model.on(SEARCH, call("search_properties", city="Alexandria", type="apartment"), ANSWER)
        stage.model.on(FREE, call("get_free_times", day="tomorrow"), ANSWER)
        stage.model.on("book it", booking(customer="Laila", time="20:00"))
        inputs = (
            ("A PDF of 8 million strokes", "plan.pdf", heavy_files.pdf_of_strokes(8)),
            ("A Word file of 10 million paragraphs", "rules.docx", heavy_files.docx_of_empty_paragraphs(10)),
            ("A workbook of 3 GB of text", "stock.xlsx", heavy_files.workbook_of_one_long_text(25_000)),
            ("A PNG of 120 million pixels", "view.png", heavy_files.png(12_000, 10_000)),
            ("A calendar that repeats each minute", "hala.ics", heavy_files.minutely_calendar()),
            ("A calendar of 20,000 events", "hala.ics", heavy_files.ordinary_calendar(20_000, tomorrow)),
        )
        colleague = ("A colleague's search", "Their own calendar")
        table("Input", "Size", "Outcome", "After", "All processes' memory", *colleague)
        alone = stage.run(colleagues_waits(stage, lambda rounds: rounds < SAMPLES_ALONE))
        row("None", "", "", "", "", *alone)
        for label, name, content in inputs:
            if name.endswith(".ics"):
                site.put(f"/{name}", content)
                request = stage.mention(HALA, "book it")
            else:
                request = stage.mention(
                    HALA, "S1001" * name.endswith(".png"), files=[stage.slack.upload(name, content)]
                )
            row(label, f"{len(content) / 1000:,.0f} kB", *stage.run(beside(stage, server, request)))
            assert stage.servers[0].process.poll() is None


def connect(stage, person, address):
    """Without the tool, which would refuse a heavy calendar. It may become heavy afterwards."""
    sealed = Settings(_env_file=None, **SETTINGS).policy.vault.seal(address)
    with stage.database.transaction(Desk(stage.database, person).org_id) as db:
        db.change(members.find(db, person.id), sealed_calendar=sealed)


async def beside(stage, server, request):
    async def answered():
        began = time.monotonic()
        await stage.send(request)
        post = await stage.post(request, "", pause=0.02)
        shown = " ".join([post.shown, *post.labels])
        outcome = next((name for sign, name in OUTCOMES.items() if sign in shown), shown)
        return outcome, f"{time.monotonic() - began:.1f} s"

    async def peak_memory():
        peak = 0
        while not heavy.done():
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (server, *server.children())))
            await asyncio.sleep(0.05)
        return f"{peak >> 20} MB"

    heavy = asyncio.create_task(answered())
    memory, waits = await asyncio.gather(peak_memory(), colleagues_waits(stage, lambda _rounds: not heavy.done()))
    return *heavy.result(), memory, *waits


async def colleagues_waits(stage, goes_on):
    """The median for each of their two questions."""
    waits = {SEARCH: [], FREE: []}
    while goes_on(len(waits[SEARCH])):
        for question, taken in waits.items():
            mention, began = stage.mention(KARIM, question), time.monotonic()
            await stage.send(mention)
            await stage.post(mention, ANSWER, pause=0.002)
            taken.append(time.monotonic() - began)
        await asyncio.sleep(0.2)
    return [ms(median(taken)) for taken in waits.values()]
