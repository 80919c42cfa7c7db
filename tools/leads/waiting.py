"""A lead's wait for a first contact: starting its clock, and stopping it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from store.brokerage import assignments, enquiries, reminders
from store.brokerage.assignments import Assignment, Outcome, Way
from store.brokerage.customers import Customer
from store.chat import outbox
from store.chat.posts import Address, Notice
from store.engine.db import Db
from store.firm.members import Member
from tools.kit import alarms, notices
from tools.kit.context import ToolContext
from tools.kit.working_hours import WorkingHours
from tools.leads import channel, messages
from tools.leads.router import Route


def begin(ctx: ToolContext, customer_id: int, route: Route, came_at: datetime | None = None) -> Assignment:
    """For a lead that is about to be posted. One that is with the managers has nowhere further to go."""
    db, rule = ctx.db, route.rule
    assignment = db.add(
        Assignment(
            customer_id=customer_id,
            agent_id=route.agent and route.agent.id,
            rule_id=rule and rule.id,
            way=route.way,
            came_at=came_at or db.now,
            given_at=db.now,
            minutes=(rule and rule.minutes) or ctx.org.lead_minutes,
            is_posted=route.way != Way.HELD,
        )
    )
    if route.way not in (Way.MANAGER, Way.HELD):
        set_clock(ctx, assignment)
    return assignment


def begin_in_bulk(db: Db, routes: dict[int, Route]) -> None:
    """By customer id. They get no clock, as nobody could call so many in time."""
    alike = {"came_at": db.now, "given_at": db.now, "is_posted": False}
    rows = (
        alike | {"customer_id": customer_id, "way": way, "agent_id": agent and agent.id, "rule_id": rule and rule.id}
        for customer_id, (way, agent, rule) in routes.items()
    )
    db.insert(Assignment, *rows)


def set_clock(ctx: ToolContext, assignment: Assignment) -> None:
    """A firm that has given neither its hours nor a rule for this lead has every minute counted."""
    counts_working_time = assignment.rule_id or ctx.org.work_hours
    hours = WorkingHours.of_the_firm(ctx) if counts_working_time else WorkingHours(ctx.zone)
    due_at = hours.after(assignment.given_at, timedelta(minutes=assignment.minutes or 0))
    if assignment.due_at:
        if assignment.agent_id:  # They were told of this deadline.
            due_at = max(due_at, assignment.due_at)
        reminders.clear(ctx.db, _alarm(assignment), customer_id=assignment.customer_id)
    ctx.db.change(assignment, due_at=due_at)
    alarms.set_for(ctx, _alarm(assignment), due_at, assignment.customer_id)


def note_contact(ctx: ToolContext, assignment: Assignment, *, is_only_an_attempt: bool = False) -> None:
    """Its agent has got in touch, or has tried to. Either way the lead is theirs to keep."""
    outcome = Outcome.TRIED if is_only_an_attempt else Outcome.CONTACTED
    if not assignment.outcome:
        taken = WorkingHours.of_the_firm(ctx).between(assignment.given_at, ctx.db.now)
        end(ctx.db, [assignment], outcome, minutes_taken=taken / timedelta(minutes=1))
    elif assignment.outcome == Outcome.TRIED:
        ctx.db.change(assignment, outcome=outcome)


def end(db: Db, ending: Sequence[Assignment], outcome: Outcome, **values: float) -> int:
    """Gives how many were still waiting."""
    for each in ending:
        if each.due_at:
            reminders.clear(db, _alarm(each), customer_id=each.customer_id, due_at=each.due_at)
    return assignments.end(db, ending, outcome, **values)


def withdraw_messages(db: Db, lost: Sequence[Assignment], taker: str | None, *, is_claimed: bool = False) -> None:
    """Redraw each one's message without its buttons and its phone."""
    for each in (each for each in lost if each.is_posted):
        if each.agent:
            notices.replace(db, each.agent, messages.no_longer_theirs(), messages.topic(each))
        else:
            channel.close(db, db.one(Customer, each.customer_id), taker, is_claimed=is_claimed)
        db.change(each, is_posted=False)
    for agent in dict.fromkeys(each.agent for each in lost if each.agent):
        _withdraw_later_enquiries(db, agent, {each.customer_id for each in lost if each.agent_id == agent.id})


def _withdraw_later_enquiries(db: Db, agent: Member, lead_ids: set[int]) -> None:
    """One who enquired again while they waited is in a second message, which has their phone too."""
    address = Address.of(agent)
    blank = Notice(view=messages.no_longer_theirs().stored(agent.language), news={}, is_an_update=True)
    for entry in outbox.posted_on(db, address, enquiries.topic(agent.id)):
        if lead_ids.intersection(entry.post["customers"]):
            outbox.put(db, address, blank, replaces=entry)


def _alarm(assignment: Assignment) -> str:
    return "untouched" if assignment.agent_id else "unclaimed"
