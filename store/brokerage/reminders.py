"""Reminders are rows with a due time."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Index, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.chat import outbox
from store.engine.db import Condition, Db, columns, having, rows
from store.engine.tables import Owned, referable, within_org
from store.firm import members
from store.firm.members import Member

FOLLOWING = ("follow_up", "registration")  # The kinds that go to whoever takes over.
# The kinds that set work going. See `tools.kit.alarms`.
ALARMS = ("unclaimed", "untouched", "call_again", "absence")
_AT_ONCE = 500


class Reminder(Owned):
    """Something to tell a member later. The row goes in the transaction that queues the message."""

    __tablename__ = "reminders"
    if_it_names_the_erased = "go"
    __table_args__ = referable(
        within_org("member_id", "members", cascades=True, follows=lambda _now: Reminder.kind.in_(FOLLOWING)),
        within_org("viewing_id", "viewings", cascades=True, is_a_use=false),
        within_org("customer_id", "customers", cascades=True, is_a_use=lambda: is_a_follow_up()),
        within_org("deal_id", "deals", cascades=True),
        within_org("tenancy_id", "tenancies", cascades=True, is_a_use=false),
        Index(None, "org_id", "tenancy_id"),
        Index(None, "org_id", "customer_id"),
        Index(None, "surface", "due_at"),
        Index(None, "org_id", "viewing_id"),
    )

    kind: Mapped[str]  # A noun's `hooks.py` says what each kind tells.
    due_at: Mapped[datetime]
    surface: Mapped[str]
    member_id: Mapped[int]
    viewing_id: Mapped[int | None]
    customer_id: Mapped[int | None]
    deal_id: Mapped[int | None]
    tenancy_id: Mapped[int | None]
    text: Mapped[str | None]
    revision: Mapped[int | None]
    open_attempts: Mapped[int] = mapped_column(server_default="0")  # See `store.attempts`.

    member: Mapped[Member] = relationship(viewonly=True, lazy="joined")


def is_a_follow_up() -> Condition:
    """One that a person has set. Simsar plans the others by itself."""
    return Reminder.kind == "follow_up"


def reach_on(db: Db, member: Member) -> None:
    """Reminders that have come to a member from another are sent where this one is reached."""
    db.update(Reminder, Reminder.member_id == member.id, Reminder.surface != member.surface, surface=member.surface)


def redirect(db: Db, deal_id: int, member: Member) -> None:
    """A deal's reminders go to whoever is now its agent."""
    db.update(Reminder, Reminder.deal_id == deal_id, member_id=member.id, surface=member.surface)


def add(db: Db, kind: str, member: Member, due_at: datetime, **about: Any) -> None:
    db.insert(Reminder, {"kind": kind, "member_id": member.id, "surface": member.surface, "due_at": due_at, **about})


def due(db: Db, surface: str, kind: str) -> Sequence[int]:
    found = columns(Reminder, Reminder.id).where(Reminder.surface == surface, Reminder.kind == kind)
    return db.execute(found.where(Reminder.due_at <= db.now).order_by(Reminder.due_at).limit(_AT_ONCE)).scalars().all()


def topic(viewing_id: int) -> str:
    return f"viewing:{viewing_id}"


def clear_viewing(db: Db, viewing_id: int) -> None:
    """Also takes back any that is waiting in the outbox."""
    db.delete(Reminder, Reminder.viewing_id == viewing_id)
    outbox.withdraw(db, topic(viewing_id))


def add_for_managers(db: Db, kind: str, due_at: datetime, **about: Any) -> None:
    for manager in (each for each in members.every(db) if each.is_manager):
        add(db, kind, manager, due_at, **about)


def matching(db: Db, **values: Any) -> Sequence[Reminder]:
    return db.all(rows(Reminder).where(*having(Reminder, values)).order_by(Reminder.due_at, Reminder.id))


def clear(db: Db, kind: str, **values: Any) -> None:
    db.delete(Reminder, Reminder.kind == kind, *having(Reminder, values))


def forget(db: Db, revision: int) -> None:
    """Those that an import gave rise to."""
    db.delete(Reminder, Reminder.revision == revision)


def is_overtaken(db: Db, reminder: Reminder) -> bool:
    """Whether a later reminder of the same viewing is due too, as after downtime."""
    same = rows(Reminder).where(Reminder.viewing_id == reminder.viewing_id, Reminder.kind == reminder.kind)
    return db.first(same.where(Reminder.due_at > reminder.due_at, Reminder.due_at <= db.now)) is not None
