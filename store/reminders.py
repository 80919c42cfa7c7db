"""Reminders are rows with a due time."""

from datetime import datetime
from typing import Any

from store import outbox
from store.db import Db, rows
from store.tables import Member, Reminder


def add(db: Db, kind: str, member: Member, due_at: datetime, **about: Any) -> None:
    db.insert(Reminder, {"kind": kind, "member_id": member.id, "surface": member.surface, "due_at": due_at, **about})


def topic(viewing_id: int) -> str:
    return f"viewing:{viewing_id}"


def clear_viewing(db: Db, viewing_id: int) -> None:
    """Also takes back any that is waiting in the outbox."""
    db.delete(Reminder, Reminder.viewing_id == viewing_id)
    outbox.withdraw(db, topic(viewing_id))


def clear_agenda(db: Db, member: Member) -> None:
    db.delete(Reminder, Reminder.member_id == member.id, Reminder.kind == "agenda")


def is_overtaken(db: Db, reminder: Reminder) -> bool:
    """Whether a later reminder of the same viewing is due too, as after downtime."""
    same = rows(Reminder).where(Reminder.viewing_id == reminder.viewing_id, Reminder.kind == reminder.kind)
    return db.first(same.where(Reminder.due_at > reminder.due_at, Reminder.due_at <= db.now)) is not None
