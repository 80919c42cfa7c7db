"""Calls to customers, and how each went."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Index, func, select
from sqlalchemy.orm import Mapped, relationship

from store.brokerage import traces
from store.brokerage.customers import Customer
from store.brokerage.traces import Trace, Traced
from store.engine.db import Condition, Db, columns, rows
from store.engine.tables import Owned, within_org
from store.firm.members import Member

ANSWERED = ("reached", "call_back")  # The outcomes that are a contact. The others are only an attempt.


class Call(Owned):
    __tablename__ = "calls"
    __table_args__ = (
        within_org("customer_id", "customers", cascades=True),
        within_org("agent_id", "members", cascades=False),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "at"),
    )
    audited = True

    customer_id: Mapped[int]
    agent_id: Mapped[int]
    at: Mapped[datetime]
    outcome: Mapped[str]  # reached, no_answer, busy, wrong_number or call_back.
    note: Mapped[str | None]

    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined")


def of(db: Db, customer_id: int) -> Sequence[Call]:
    """Oldest first. They are sorted here for the reason that notes are."""
    theirs = db.all(rows(Call).where(Call.customer_id == customer_id))
    return sorted(theirs, key=lambda each: (each.at, each.id))


def never_made() -> Condition:
    """Of the customers whom nobody has tried to call."""
    return Customer.id.not_in(columns(Call, Call.customer_id))


def counts(db: Db, since: datetime, until: datetime) -> Sequence[Any]:
    """(agent id, calls, those that were answered) for each agent."""
    made = columns(Call, Call.agent_id, Call.outcome).where(Call.at >= since, Call.at < until)
    traced = columns(Trace, Trace.agent_id, Trace.outcome).where(*traces.of_kind(Traced.CALL, since, until))
    each = made.union_all(traced).subquery().c
    counted = select(each.agent_id, func.count(), func.count().filter(each.outcome.in_(ANSWERED)))
    return db.execute(counted.group_by(each.agent_id)).all()
