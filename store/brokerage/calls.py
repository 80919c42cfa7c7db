"""Calls to customers, and how each went."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Index, func
from sqlalchemy.orm import Mapped, relationship

from store.brokerage.customers import Customer, Stage
from store.brokerage.reminders import Reminder
from store.brokerage.traces import Counted, Traced
from store.engine.db import Condition, Db, columns, rows
from store.engine.tables import Owned, within_org
from store.firm.members import Member

ANSWERED = ("reached", "call_back")  # The outcomes that are a contact. The others are only an attempt.


class Call(Owned):
    __tablename__ = "calls"
    __table_args__ = (
        within_org("customer_id", "customers", cascades=True),
        within_org("agent_id", "members", cascades=False),
        Index(None, "org_id", "customer_id", "at"),
        Index(None, "org_id", "at"),
    )
    audited = True

    customer_id: Mapped[int]
    agent_id: Mapped[int]
    at: Mapped[datetime]
    outcome: Mapped[str]  # reached, no_answer, busy, wrong_number or call_back.
    note: Mapped[str | None]

    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined")


MADE = Counted(Traced.CALL, Call.customer_id, {"at": Call.at, "agent_id": Call.agent_id, "outcome": Call.outcome})


def of(db: Db, customer_id: int) -> Sequence[Call]:
    return db.all(rows(Call).where(Call.customer_id == customer_id).order_by(Call.at, Call.id))


def to_try_again(db: Db, member_id: int) -> Sequence[Reminder]:
    """The reminders that will come to a member: for their customers, and for those with no agent whom they called."""
    is_theirs = func.coalesce(Customer.agent_id, Reminder.member_id) == member_id
    found = rows(Reminder).join(Customer, Customer.id == Reminder.customer_id)
    return db.all(found.where(Reminder.kind == "call_again", is_theirs, Customer.stage != Stage.LOST))


def never_made() -> Condition:
    """Of the customers whom nobody has tried to call."""
    return Customer.id.not_in(columns(Call, Call.customer_id))


def counts(db: Db, since: datetime, until: datetime) -> list[tuple[int, int, int]]:
    """(agent id, calls, those that were answered) for each agent."""
    made, answered = Counter[int](), Counter[int]()
    for (agent_id, outcome), count in MADE.counts(db, ["agent_id", "outcome"], (since, until)).items():
        made[agent_id] += count
        answered[agent_id] += count if outcome in ANSWERED else 0
    return [(agent_id, count, answered[agent_id]) for agent_id, count in made.items()]
