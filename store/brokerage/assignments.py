"""Who had each lead, from when, and how that ended."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import product
from typing import Any, NamedTuple

from sqlalchemy import Index, false, func
from sqlalchemy.orm import Mapped, mapped_column, relationship
from sqlalchemy.orm.attributes import set_committed_value

from store.brokerage import traces
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from store.brokerage.listings import Listing
from store.brokerage.traces import Trace, Traced
from store.engine.db import Db, columns, having, in_batches, rows
from store.engine.tables import UNFINISHED, Owned, State, referable, unfinished_index, within_org
from store.firm.members import Member


class Way(StrEnum):
    """How a lead came to whoever has it."""

    TURN = "turn"
    HOLDER = "holder"
    MANAGER = "manager"  # No agent of its rule was left.
    BY_HAND = "by_hand"  # It was claimed, or handed over.
    CLAIM = "claim"  # Nobody has it, and it is posted in the leads channel.
    HELD = "held"  # Nobody has it, and it is for a manager to give out.


class Outcome(StrEnum):
    CONTACTED = "contacted"
    TRIED = "tried"  # Its agent has called, and has not yet got through.
    PASSED = "passed"  # Its agent did nothing, and it went to another.
    AWAY = "away"  # It went to another as its agent went on leave.
    OVERTAKEN = "overtaken"  # It was claimed, handed over, merged or closed, or a colleague dealt with it.


class Assignment(Owned):
    """One stretch of a lead's wait for a first contact. A customer has at most one that has no outcome yet."""

    __tablename__ = "assignments"
    __table_args__ = referable(
        within_org("customer_id", "customers", cascades=True, is_a_use=false),
        within_org("agent_id", "members", cascades=False),
        within_org("rule_id", "routing_rules", cascades=False),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "given_at"),
        unfinished_index("ix_assignments_waiting", "org_id", "agent_id"),
    )

    customer_id: Mapped[int]
    agent_id: Mapped[int | None]
    rule_id: Mapped[int | None]
    way: Mapped[Way] = mapped_column(State(Way))
    came_at: Mapped[datetime]  # When the lead came in. Those who have had it since are not given it again.
    given_at: Mapped[datetime]
    minutes: Mapped[int | None]  # That an agent is allowed. Leads that were shared out in bulk have no limit.
    due_at: Mapped[datetime | None]  # Set while its clock runs.
    is_posted: Mapped[bool]  # It has a message of its own, in its agent's DM or in the leads channel.
    outcome: Mapped[Outcome | None] = mapped_column(State(Outcome))
    ended_at: Mapped[datetime | None]
    minutes_taken: Mapped[float | None]  # Of working time, until its agent first tried to reach them.

    agent: Mapped[Member | None] = relationship(viewonly=True, lazy="joined")


class NewLead(NamedTuple):
    """What routing goes by."""

    customer_id: int
    agent_id: int | None  # One who has left the firm.
    source: str | None
    holder_id: int | None = None  # Of the listing that they asked about.
    came_by_itself: bool = False  # And not in a sheet.


def new_leads(db: Db, customer_ids: Sequence[int]) -> list[NewLead]:
    """Each as their latest enquiry has it, if they have one."""
    found: dict[int, NewLead] = {}
    asked = columns(Enquiry, Enquiry.customer_id, Enquiry.source, Listing.holder_id, Enquiry.revision)
    asked = asked.outerjoin(Listing, Listing.id == Enquiry.listing_id).order_by(Enquiry.at, Enquiry.id)
    for batch in in_batches(customer_ids):
        stored = columns(Customer, Customer.id, Customer.agent_id, Customer.source).where(Customer.id.in_(batch))
        found |= {row[0]: NewLead(*row) for row in db.execute(stored)}
        latest = {row[0]: row for row in db.execute(asked.where(Enquiry.customer_id.in_(batch)))}
        for customer_id, source, holder_id, revision in latest.values():
            known = found[customer_id]
            found[customer_id] = NewLead(customer_id, known.agent_id, source or known.source, holder_id, not revision)
    return [found[each] for each in sorted(found)]


def of(db: Db, customer_id: int) -> Sequence[Assignment]:
    return db.all(rows(Assignment).where(Assignment.customer_id == customer_id).order_by(Assignment.id))


def waiting(db: Db, customer_ids: Sequence[int]) -> list[Assignment]:
    batches = (rows(Assignment).where(Assignment.customer_id.in_(batch)) for batch in in_batches(customer_ids))
    # Sifted here, or SQLite would read all that are waiting to find one.
    return [each for batch in batches for each in db.all(batch.order_by(Assignment.id)) if not each.outcome]


def on_the_clock(db: Db, agent_id: int | None = None) -> Sequence[Assignment]:
    running = rows(Assignment).where(UNFINISHED, Assignment.due_at.is_not(None))
    return db.all(running.where(*having(Assignment, {"agent_id": agent_id})).order_by(Assignment.id))


def end(db: Db, ending: Sequence[Assignment], outcome: Outcome, **values: Any) -> int:
    """Gives how many were still waiting, so that of two who end one at once only one goes on."""
    values |= {"outcome": outcome, "ended_at": db.now, "due_at": None}
    batches = in_batches([each.id for each in ending])
    is_waiting = Assignment.ended_at.is_(None)
    ended = sum(db.update(Assignment, Assignment.id.in_(batch), is_waiting, **values) for batch in batches)
    for each, (name, value) in product(ending, values.items()):
        set_committed_value(each, name, value)
    return ended


def forget_rule(db: Db, rule_id: int) -> None:
    db.update(Assignment, Assignment.rule_id == rule_id, rule_id=None)


def take_back(db: Db, customer_ids: Sequence[int]) -> None:
    """Leave them with no agent, and hidden from all but the managers."""
    credit = func.coalesce(Customer.first_agent_id, Customer.agent_id)
    for batch in in_batches(customer_ids):
        db.update(Customer, Customer.id.in_(batch), first_agent_id=credit, agent_id=None, offered_at=db.now)


def take_off_offer(db: Db, customer_ids: Sequence[int]) -> None:
    for batch in in_batches(customer_ids):
        db.update(Customer, Customer.id.in_(batch), Customer.offered_at.is_not(None), offered_at=None)


def withdraw_credit(db: Db, passed: Iterable[tuple[int, int | None]]) -> None:
    """Of each (customer id, agent id): reports count a lead for who took it up, and not for one who let it pass."""
    by_agent = defaultdict(list)
    for customer_id, agent_id in passed:
        by_agent[agent_id].append(customer_id)
    for agent_id, theirs in by_agent.items():
        for batch in in_batches(theirs):
            db.update(Customer, Customer.id.in_(batch), Customer.first_agent_id == agent_id, first_agent_id=None)


def given_between(db: Db, since: datetime, until: datetime) -> Sequence[Any]:
    """(agent id, person, outcome, minutes taken) of each, with those of the erased."""
    given = columns(
        Assignment, Assignment.agent_id, Assignment.customer_id, Assignment.outcome, Assignment.minutes_taken
    )
    given = given.where(Assignment.given_at >= since, Assignment.given_at < until)
    traced = columns(Trace, Trace.agent_id, Trace.person, Trace.outcome, Trace.minutes_taken)
    return db.execute(given.union_all(traced.where(*traces.of_kind(Traced.ASSIGNMENT, since, until)))).all()
