"""What the reports on campaigns and on response go on counting of a customer who has been erased."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, func
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.db import Condition, Db, columns
from store.engine.tables import Json, Owned, State, within_org


class Traced(StrEnum):
    ENQUIRY = "enquiry"
    VIEWING = "viewing"
    DEAL = "deal"
    ASSIGNMENT = "assignment"
    CALL = "call"


class Trace(Owned):
    """One thing that was counted. It has no name, contact, answer, note or link."""

    __tablename__ = "traces"
    __table_args__ = (
        within_org("agent_id", "members", cascades=False),
        within_org("credited_id", "members", cascades=False),
        within_org("deal_id", "deals", cascades=True),
        Index(None, "org_id", "kind", "at"),
    )

    kind: Mapped[Traced] = mapped_column(State(Traced))
    person: Mapped[int]  # Alike in all of one person's. It is below zero, and so no customer's id.
    at: Mapped[datetime | None]  # For a viewing or a deal, the time of the enquiry that it counts for.
    campaign: Mapped[str | None]
    source: Mapped[str | None]
    credited_id: Mapped[int | None]  # The agent in whose reports the customer was.
    agent_id: Mapped[int | None]  # Whose viewing, assignment or call it was.
    deal_id: Mapped[int | None]
    outcome: Mapped[str | None]
    minutes_taken: Mapped[float | None]


CAME = "came"  # The outcome of a viewing that they had been to.


def keep(db: Db, of_one_person: Sequence[Json]) -> None:
    lowest = db.execute(columns(Trace, func.min(Trace.person))).scalar() or 0
    for values in of_one_person:
        db.insert(Trace, values | {"person": lowest - 1})


def of_kind(kind: Traced, since: datetime, until: datetime) -> list[Condition]:
    return [Trace.kind == kind, Trace.at >= since, Trace.at < until]
