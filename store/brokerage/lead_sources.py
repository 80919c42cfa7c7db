"""Where leads come from by themselves: a service that is polled, or a webhook."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint, bindparam, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from store.brokerage.arrivals import Arrival, ArrivalState, taking_in
from store.engine.db import Db, Job, rows
from store.engine.tables import Json, Owned, State, referable, within_org
from store.firm.members import Member

WEBHOOK = "webhook"


class Ailment(StrEnum):
    DEAD_KEY = "dead_key"
    OUTAGE = "outage"


class LeadSource(Owned):
    __tablename__ = "lead_sources"
    if_it_names_the_erased = "stay"
    __table_args__ = referable(
        UniqueConstraint("org_id", "name"),
        within_org("member_id", "members", cascades=False),
        Index(None, "address_digest"),
        Index(None, "due_at"),
    )

    kind: Mapped[str]  # webhook, meta or property_finder.
    name: Mapped[str]
    member_id: Mapped[int]  # Whose approval covers its leads.
    connected_at: Mapped[datetime]  # A lead from before this is an old one.
    sealed_token: Mapped[str | None]
    sealed_secret: Mapped[str | None]  # A webhook's is the end of its address.
    address_digest: Mapped[str | None]  # Of a webhook's secret, by which a request finds it.
    is_paused: Mapped[bool] = mapped_column(default=False)
    cursor: Mapped[Json] = mapped_column(default=dict)  # How far each of its lists has been read.
    due_at: Mapped[datetime | None]  # Of the next poll. A webhook has none, and nor has a source that is paused.
    read_at: Mapped[datetime | None]  # When a poll last came to the end of its lists.
    failing_since: Mapped[datetime | None]
    ailment: Mapped[Ailment | None] = mapped_column(State(Ailment))  # As the managers were told.
    version: Mapped[int] = mapped_column(default=0)

    member: Mapped[Member] = relationship(viewonly=True, lazy="joined")


_DUE = select(LeadSource.org_id, LeadSource.id).where(LeadSource.due_at <= bindparam("now"))
_WITH_ARRIVALS = select(Arrival.org_id).where(Arrival.state == ArrivalState.WAITING).distinct()
_BY_ADDRESS = select(LeadSource.org_id, LeadSource.id).where(LeadSource.address_digest == bindparam("digest"))
_BY_NAME = rows(LeadSource).where(LeadSource.name == bindparam("name"))


def every(db: Db) -> Sequence[LeadSource]:
    return db.all(rows(LeadSource).order_by(LeadSource.id))


def named(db: Db, name: str) -> LeadSource | None:
    return db.first(_BY_NAME, name=name)


def change(db: Db, source: LeadSource, **values: object) -> None:
    """Raises `Stale` if a manager or another replica has changed it since it was read."""
    db.change(source, expecting="version", version=source.version + 1, **values)


def with_address(session: Session, digest: str) -> tuple[int, int] | None:
    """The org's id and the webhook's, across all orgs."""
    found = session.connection().execute(_BY_ADDRESS, {"digest": digest}).first()
    return (found.org_id, found.id) if found else None


def jobs(session: Session, now: datetime) -> set[Job]:
    """The polls that are due and the leads that wait, across all orgs."""
    connection = session.connection()
    polls = {Job("poll", org_id, str(source_id)) for org_id, source_id in connection.execute(_DUE, {"now": now})}
    return polls | set(map(taking_in, connection.scalars(_WITH_ARRIVALS)))
