"""A tick with nothing due, beside few and many future reminders."""

import asyncio
import tempfile
from contextlib import ExitStack, closing
from datetime import timedelta

from store import sweeps
from store.brokerage.reminders import Reminder
from store.engine.database import Database
from store.firm import members
from tests.benchmarks.report import interleaved, row, table
from tests.firm import MONA, Desk

COUNTS = (100, 100_000)


def main():
    with ExitStack() as stack:
        folder, loop = stack.enter_context(tempfile.TemporaryDirectory()), stack.enter_context(asyncio.Runner())

        def tick_beside(count):
            database = stack.enter_context(closing(Database(f"sqlite:///{folder}/{count}.db")))
            with database.transaction(Desk(database, MONA).org_id) as db:
                same = {"kind": "follow_up", "surface": "slack", "member_id": members.find(db, MONA.id).id}
                db.insert(Reminder, *(same | {"due_at": db.now + timedelta(1, minutes=n)} for n in range(count)))
            return lambda: loop.run(database.survey(sweeps.reminder_jobs, database.clock(), "slack"))

        table("Future reminders", "A tick")
        for count, seconds in zip(COUNTS, interleaved(*map(tick_beside, COUNTS)), strict=True):
            row(count, f"{seconds * 1000:.2f} ms")
