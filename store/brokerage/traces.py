"""What the reports go on counting of a customer who has been erased."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Index, func
from sqlalchemy.orm import Mapped, mapped_column

from store.brokerage.customers import Stage
from store.engine.db import Condition, Db, columns
from store.engine.tables import Json, Owned, State, within_org

Between = tuple[datetime, datetime] | None  # None is all time.


class Traced(StrEnum):
    CUSTOMER = "customer"
    NOTE = "note"
    CALL = "call"
    OFFER = "offer"
    BOOKING = "booking"  # A viewing, at its own time.
    ASSIGNMENT = "assignment"
    ENQUIRY = "enquiry"
    # These two are at the time of the enquiry that they count for.
    VIEWING = "viewing"
    DEAL = "deal"


class Trace(Owned):
    """One thing that was counted. It has no name, contact, answer, note or link."""

    __tablename__ = "traces"
    __table_args__ = (
        within_org("agent_id", "members", cascades=False),
        within_org("credited_id", "members", cascades=False),
        within_org("deal_id", "deals", cascades=True),
        Index(None, "org_id", "kind", "at"),
        Index(None, "org_id", "deal_id"),
    )

    kind: Mapped[Traced] = mapped_column(State(Traced))
    person: Mapped[int]  # Alike in all of one person's. It is below zero, and so no customer's id.
    at: Mapped[datetime | None]
    campaign: Mapped[str | None]
    source: Mapped[str | None]
    stage: Mapped[Stage | None] = mapped_column(State(Stage))
    credited_id: Mapped[int | None]  # The agent in whose reports the customer was.
    agent_id: Mapped[int | None]  # Whose work it was.
    deal_id: Mapped[int | None]
    outcome: Mapped[str | None]
    minutes_taken: Mapped[float | None]


CAME = "came"  # The outcome of a viewing that they had been to.


class Counted(NamedTuple):
    """Rows that a report counts. One declaration serves the report and the erasure, so the two cannot differ."""

    kind: Traced
    customer_id: Any  # The column that says whose a row is.
    values: Mapping[str, Any]  # What is counted by, under the names of a trace's columns.
    only: Sequence[Condition] = ()

    def counts(self, db: Db, by: Sequence[str], between: Between, **among: Any) -> Counter[Any]:
        """How many there are with each tuple of those values, the erased included. In `among`, None means any."""
        living = _counts(db, self.customer_id.class_, self.values, self.only, by, between, among)
        return living + self.counts_of_the_erased(db, by, between, **among)

    def counts_of_the_erased(self, db: Db, by: Sequence[str], between: Between, **among: Any) -> Counter[Any]:
        values = {name: getattr(Trace, name) for name in self.values}
        return _counts(db, Trace, values, [Trace.kind == self.kind], by, between, among)

    def as_traces(self, db: Db, customer_id: int) -> list[Json]:
        query = columns(self.customer_id.class_, *self.values.values()).where(self.customer_id == customer_id)
        found = db.execute(query.where(*self.only))
        return [{"kind": self.kind, **dict(zip(self.values, row, strict=True))} for row in found]


def _counts(
    db: Db,
    table: type[Owned],
    values: Mapping[str, Any],
    only: Sequence[Condition],
    by: Sequence[str],
    between: Between,
    among: Mapping[str, Any],
) -> Counter[Any]:
    where = [values[name].in_(wanted) for name, wanted in among.items() if wanted is not None]
    groups = [values[name] for name in by]
    query = columns(table, *groups, func.count()).where(*only, *where, *within(values["at"], between))
    return Counter({tuple(group): count for *group, count in db.execute(query.group_by(*groups))})


def within(at: Any, between: Between) -> list[Condition]:
    return [at >= between[0], at < between[1]] if between else []


def keep(db: Db, of_one_person: Sequence[Json]) -> None:
    lowest = db.execute(columns(Trace, func.min(Trace.person))).scalar() or 0
    for values in of_one_person:
        db.insert(Trace, values | {"person": lowest - 1})


def of_kind(kind: Traced, since: datetime, until: datetime) -> list[Condition]:
    return [Trace.kind == kind, *within(Trace.at, (since, until))]
