"""Counting an attempt before it is made, so that work which kills the process is not tried for ever.

An attempt that ends, well or badly, is taken off the count. So the count is how often the process has died during
that row's work. Once may be chance, as with `kill -9`. Twice is taken for guilt. A message with a file gets no
second chance: a file is the likeliest cause, and its sender is told and can send it again.
"""

from collections.abc import Callable
from typing import TypeVar

from store.brokerage.links import SheetLink
from store.brokerage.reminders import Reminder
from store.chat.events import Message
from store.chat.inbox import Event
from store.engine.database import Database
from store.engine.db import Db

T = TypeVar("T")
Attempted = Event | Reminder | SheetLink

MOST_OPEN = 2


def is_given_up(row: Attempted) -> bool:
    has_files = isinstance(row, Event) and isinstance(row.what, Message) and bool(row.what.files)
    return row.open_attempts >= (1 if has_files else MOST_OPEN)


def counted(database: Database, row: Attempted, work: Callable[[Db], T]) -> Callable[[Db], T]:
    """Wrap a transaction's work. It is counted once it has a thread, so work that only waits is never blamed."""

    def count_apart(change: int) -> None:
        with database.transaction(row.org_id) as db:
            count(db, row, change)

    def attempt(db: Db) -> T:
        count_apart(+1)
        try:
            result = work(db)
        except Exception:
            db.rollback()
            count_apart(-1)
            raise
        count(db, row, -1)
        return result

    return attempt


def count(db: Db, row: Attempted, change: int) -> None:
    table = type(row)
    db.update(table, table.id == row.id, open_attempts=table.open_attempts + change)


def forgive(db: Db, row: Attempted) -> None:
    table = type(row)
    db.update(table, table.id == row.id, open_attempts=0)
