"""Viewings."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, func, or_
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.by_hand import SetByHand, including
from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.engine.db import Condition, Db, columns, having, in_batches, rows
from store.engine.tables import UNAUDITED, Owned, State, referable, within_org
from store.firm.members import Member


class ViewingState(StrEnum):
    BOOKED = "booked"
    DONE = "done"
    CANCELLED = "cancelled"


class Viewing(SetByHand, Owned):
    __tablename__ = "viewings"
    __table_args__ = referable(
        within_org("listing_id", "properties", cascades=False),
        within_org("customer_id", "customers", cascades=True),
        within_org("agent_id", "members", cascades=False, follows=lambda now: is_upcoming(now)),
        # Without the time in these, SQLite would rather read all viewings in order than sort a few.
        Index(None, "org_id", "listing_id", "starts_at"),
        Index(None, "org_id", "customer_id", "starts_at"),
        Index(None, "org_id", "starts_at"),
    )
    audited = True

    listing_id: Mapped[int] = mapped_column("property_id", key="listing_id")
    customer_id: Mapped[int]
    agent_id: Mapped[int]
    status: Mapped[ViewingState] = mapped_column(State(ViewingState))
    notes: Mapped[str | None]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    outcome: Mapped[str | None]
    calendar_uid: Mapped[str] = mapped_column(info=UNAUDITED)
    sequence: Mapped[int] = mapped_column(default=0)

    listing: Mapped[Listing] = relationship(viewonly=True, lazy="joined")
    customer: Mapped[Customer] = relationship(viewonly=True, lazy="joined")
    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined")


LONGEST_VIEWING = timedelta(hours=8)


def is_upcoming(now: datetime) -> Condition:
    return (Viewing.status == ViewingState.BOOKED) & (Viewing.starts_at >= now)


def _starting(since: datetime | None, until: datetime | None) -> list[Condition]:
    conditions = []
    if since:
        conditions.append(Viewing.starts_at >= since)
    if until:
        conditions.append(Viewing.starts_at < until)
    return conditions


def between(
    db: Db,
    since: datetime | None,
    until: datetime | None = None,
    *,
    offset: int = 0,
    limit: int | None = None,
    **values: Any,
) -> Sequence[Viewing]:
    """Those that start in a span and have these column values; None means any."""
    query = rows(Viewing).where(*_starting(since, until), *having(Viewing, values))
    return db.all(query.order_by(Viewing.starts_at, Viewing.id).offset(offset or None).limit(limit))


def per_agent(db: Db, since: datetime | None, until: datetime | None, **values: Any) -> list[tuple[str, int]]:
    query = columns(Viewing, Member.name, func.count()).join(Member, Member.id == Viewing.agent_id)
    query = query.where(*_starting(since, until), *having(Viewing, values))
    return [(row[0], row[1]) for row in db.execute(query.group_by(Member.id, Member.name).order_by(Member.name))]


def booked_around(db: Db, since: datetime, until: datetime, agent_id: int, listing_id: int) -> Sequence[Viewing]:
    """Every viewing of the agent or of the listing that could touch the span."""
    theirs = or_(Viewing.agent_id == agent_id, Viewing.listing_id == listing_id)
    return db.all(
        rows(Viewing).where(Viewing.status == ViewingState.BOOKED, theirs, *_starting(since - LONGEST_VIEWING, until))
    )


def with_ids(db: Db, ids: Sequence[int]) -> list[Viewing]:
    return [each for batch in in_batches(ids) for each in db.all(rows(Viewing).where(Viewing.id.in_(batch)))]


def change(db: Db, viewing: Viewing, **values: Any) -> None:
    """A person's change, or one that follows from a person's. No sheet overwrites it."""
    db.change(viewing, **values, set_by_hand=including(viewing.set_by_hand, values))


def last_id(db: Db) -> int:
    return int(db.execute(columns(Viewing, func.max(Viewing.id))).scalar() or 0)


def ids_after(db: Db, viewing_id: int) -> Sequence[int]:
    return db.execute(columns(Viewing, Viewing.id).where(Viewing.id > viewing_id).order_by(Viewing.id)).scalars().all()
