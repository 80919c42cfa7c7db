"""A brochure's CPU, and what looking at an unchanged linked sheet asks of the database's one writer."""

import asyncio
import os
import tempfile
import time
from contextlib import closing
from statistics import median

from sqlalchemy import event

from bot.app import wiring
from bot.app.config import Settings
from bot.cli import sample
from bot.work import ticks
from store.brokerage.links import SheetLink
from store.engine.database import Database
from store.engine.db import Job
from tests.benchmarks.report import ms, row, table
from tests.brochure_pictures import drawing
from tests.fakes.loopback import Background
from tests.fakes.site import Site
from tests.firm import HALA, Clock, Desk, furnish

ROWS = 10_000


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(f"sqlite:///{folder}/simsar.db", Clock())) as database,
        closing(Background()) as background,
    ):
        furnish(database)
        settings = Settings(_env_file=None, simsar_fetch_allow="127.0.0.1", simsar_home=folder)
        desk, site = Desk(database, HALA, settings.policy), Site(background)
        brochures(desk, site)
        unchanged_sheet(desk, site, wiring.rules(settings))


def cpu_seconds():
    """Of this process and its children."""
    return sum(os.times()[:4])


def brochures(desk, site):
    refs = [f"JP{101 + number}" for number in range(5)]
    for at, ref in enumerate(refs):
        desk("update_property", property=ref, set=[f"photo={site.put(f'/{at}.jpg', drawing('day', at, (8000, 6000)))}"])
    desk("add_photos", property=refs[0], files=[desk.upload(f"{at}.jpg", drawing("dusk", at)) for at in range(3)])
    table("Brochure", "CPU, the first", "CPU, median of 10")
    for name, chosen in (("One listing, with four photos", refs[:1]), ("Five, with a photo each", refs)):
        seconds = []
        for _ in range(11):
            began = cpu_seconds()
            assert desk("make_brochure", properties=chosen, language="ar")["file"]
            seconds.append(cpu_seconds() - began)
        row(name, ms(seconds[0]), ms(median(seconds[1:])))


def unchanged_sheet(desk, site, rules):
    database, held, since = desk.database, [], []
    rows = sample.listings_csv(ROWS).replace(b"\nS", b"\nL")
    assert desk("link_sheet", url=site.put("/stock.csv", rows))["new"] == ROWS

    @event.listens_for(database.engine, "before_cursor_execute")
    def note_a_write(_connection, _cursor, statement, *_others):
        if not since and not statement.startswith("SELECT"):
            since.append(time.perf_counter())

    @event.listens_for(database.engine, "checkin")
    def note_its_end(*_):
        if since:
            held.append(time.perf_counter() - since.pop())

    job, seconds = Job("sync", desk.org_id, str(desk.rows(SheetLink)[0].id)), []
    for _ in range(10):
        database.clock.move(hours=1)
        began = time.perf_counter()
        asyncio.run(ticks.sync_sheet(database, rules, job))
        seconds.append(time.perf_counter() - began)
    table("An unchanged sheet", "A check", "Writes in it", "The writer is held, at most")
    row(f"{ROWS:,} rows", ms(median(seconds)), f"{len(held) / len(seconds):g}", ms(max(held)))
