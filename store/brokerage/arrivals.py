"""A lead as it arrived. Once it has been read only its key is left, so that it is never taken in twice."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, UniqueConstraint, func
from sqlalchemy.orm import Mapped, mapped_column

from store.brokerage.enquiries import Enquiry
from store.engine.db import Db, Job, columns, having, rows
from store.engine.tables import Json, Owned, State, referable


class ArrivalState(StrEnum):
    WAITING = "waiting"
    HELD = "held"  # Its webhook is paused.
    KEPT = "kept"  # No customer could be made of it, so it is for a manager to read.
    UNANNOUNCED = "unannounced"  # An old lead that made a customer, of whom the managers have yet to hear.
    DONE = "done"


class Arrival(Owned):
    __tablename__ = "arrivals"
    __table_args__ = referable(
        UniqueConstraint("org_id", "source", "key"), Index(None, "state", "org_id", "expires_at")
    )

    source: Mapped[str]  # By name, so that a source that is removed and connected again brings nothing twice.
    key: Mapped[str]  # The lead's own id, or a digest that tells nothing of the person.
    state: Mapped[ArrivalState] = mapped_column(State(ArrivalState))
    lead: Mapped[Json]
    at: Mapped[datetime]  # When they asked.
    is_old: Mapped[bool] = mapped_column(default=False)
    expires_at: Mapped[datetime | None]  # After this, the same key is a new enquiry.


def taking_in(org_id: int) -> Job:
    """The job that reads an org's waiting leads, one after another."""
    return Job("take_in", org_id, "leads")


def lock(db: Db) -> None:
    """Take turns with other replicas, or a lead could be held just after its webhook was resumed."""
    db.lock("arrivals")


def put(db: Db, **values: Any) -> None:
    """Does nothing if the source has brought that key before."""
    db.insert_unless_there(Arrival, values)
    db.jobs.add(taking_in(db.org_id))


def known_keys(db: Db, source: str, keys: Sequence[str]) -> set[str]:
    return set(
        db.execute(columns(Arrival, Arrival.key).where(Arrival.source == source, Arrival.key.in_(keys))).scalars()
    )


def forget_expired(db: Db) -> None:
    db.delete(Arrival, Arrival.state == ArrivalState.DONE, Arrival.expires_at <= db.now)


def waiting(db: Db, limit: int) -> Sequence[int]:
    """New leads go before old ones."""
    found = columns(Arrival, Arrival.id).where(Arrival.state == ArrivalState.WAITING)
    return db.execute(found.order_by(Arrival.is_old, Arrival.at, Arrival.id).limit(limit)).scalars().all()


def kept(db: Db, offset: int, limit: int) -> Sequence[Arrival]:
    found = rows(Arrival).where(Arrival.state == ArrivalState.KEPT)
    return db.all(found.order_by(Arrival.id.desc()).offset(offset).limit(limit))


def unread(db: Db) -> Sequence[Any]:
    """(id, lead) of each that still holds what was said."""
    states = (ArrivalState.WAITING, ArrivalState.HELD, ArrivalState.KEPT)
    return db.execute(columns(Arrival, Arrival.id, Arrival.lead).where(Arrival.state.in_(states))).all()


def exists(db: Db, **values: Any) -> bool:
    return db.execute(columns(Arrival, Arrival.id).where(*having(Arrival, values)).limit(1)).first() is not None


def has_ever_come(db: Db, source: str) -> bool:
    """An arrival's key may expire, but its enquiry stays."""
    enquired = columns(Enquiry, Enquiry.id).where(Enquiry.source == source, Enquiry.revision.is_(None)).limit(1)
    return exists(db, source=source) or db.execute(enquired).first() is not None


def count(db: Db, /, *, since: datetime | None = None, **values: Any) -> int:
    recent = [Arrival.at >= since] if since else []
    return int(db.execute(columns(Arrival, func.count()).where(*recent, *having(Arrival, values))).scalar_one())


def finish(db: Db, **values: Any) -> int:
    """Keep only the keys of those that have these values. Gives how many they were."""
    return db.update(Arrival, *having(Arrival, values), state=ArrivalState.DONE, lead={})


def release(db: Db, source: str) -> None:
    """Those that were held while their webhook was paused now wait their turn."""
    lock(db)
    db.update(Arrival, Arrival.state == ArrivalState.HELD, Arrival.source == source, state=ArrivalState.WAITING)
    db.jobs.add(taking_in(db.org_id))
