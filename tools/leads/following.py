"""What a contact, a hand-over, a closing or a merge does to a lead that is waiting."""

from collections.abc import Sequence

from store.brokerage import absences, assignments, calls, customers
from store.brokerage.assignments import Assignment, Outcome, Way
from store.brokerage.customers import OPEN, Customer, Stage
from store.engine.db import in_batches
from tools.customers.events import CallMisnoted, Closed, Contacted, HandedOver
from tools.kit.context import ToolContext
from tools.leads import waiting
from tools.leads.router import Route


def after_a_contact(ctx: ToolContext, event: Contacted) -> None:
    """A colleague's note leaves the clock running. Their viewing, their offer or their word on the stage stops it."""
    customer, theirs = event.customer, assignments.of(ctx.db, event.customer.id)
    latest = next((each for each in theirs if not each.outcome), theirs[-1] if theirs else None)
    if not latest or not latest.agent_id:
        return
    has_moved_on = customer.stage in (Stage.VIEWING, Stage.NEGOTIATING) or customer.stated_stage == Stage.CONTACTED
    if latest.agent_id == ctx.user.id:
        waiting.note_contact(ctx, latest, is_only_an_attempt=event.is_only_an_attempt)
    elif not latest.outcome and (has_moved_on or customer.agent_id == ctx.user.id):
        waiting.end(ctx.db, [latest], Outcome.OVERTAKEN)


def after_a_misnoted_call(ctx: ToolContext, event: CallMisnoted) -> None:
    """If only calls had ended their wait, it counts by those that are left. With none, it goes on as it began."""
    db, customer, theirs = ctx.db, event.customer, assignments.of(ctx.db, event.customer.id)
    if not theirs or customer.stage != Stage.NEW or not all(each.outcome for each in theirs):
        return
    latest = theirs[-1]
    if latest.outcome not in (Outcome.CONTACTED, Outcome.TRIED) or latest.agent_id != ctx.user.id:
        return
    left = [
        each.at for each in calls.of(db, customer.id) if each.agent_id == ctx.user.id and each.at >= latest.given_at
    ]
    if latest.ended_at in left:
        db.change(latest, outcome=Outcome.TRIED)
    elif latest.ended_at == event.at and customer.agent_id == ctx.user.id:
        db.change(latest, outcome=None, ended_at=None, minutes_taken=None)
        if latest.minutes and latest.way != Way.MANAGER:
            waiting.set_clock(ctx, latest)


def after_a_hand_over(ctx: ToolContext, event: HandedOver) -> None:
    """The wait begins again, with the new agent. If that one does nothing either, the managers are told."""
    db, taker = ctx.db, event.taker
    earlier = [each for each in assignments.waiting(db, event.customer_ids) if each.agent_id != taker.id]
    if event.occasion == "cover":  # With no clock, one can wait until its agent is back.
        away = absences.who_is_away(db)
        earlier = [each for each in earlier if each.due_at or each.agent_id not in away]
    is_alone = len(event.customer_ids) == 1
    timed = [each for each in earlier if _is_timed_again(each, is_alone=is_alone)]
    to_time = [_taken_over(ctx, each, taker.id) for each in timed]
    leads = {each.customer_id for each in earlier}
    if event.occasion == "choice":
        leads |= {each for each, stage in _stages(ctx, event.customer_ids).items() if stage == Stage.NEW}
    waiting.withdraw_messages(db, earlier, taker.name, is_claimed=taker.id == ctx.user.id)
    _end(ctx, earlier)
    assignments.take_off_offer(db, event.customer_ids)
    for assignment in to_time:
        waiting.set_clock(ctx, db.add(assignment))
    untimed = leads - {each.customer_id for each in assignments.waiting(db, sorted(leads))}
    waiting.begin_in_bulk(db, dict.fromkeys(sorted(untimed), Route(Way.BY_HAND, taker)))
    db.read_afresh()


def after_a_closing(ctx: ToolContext, event: Closed) -> None:
    """One who is still open is about to be merged away or removed, and their assignment goes the same way."""
    db, customer_ids = ctx.db, list(event.ids)
    assignments.take_off_offer(db, customer_ids)
    theirs = assignments.waiting(db, customer_ids)
    stages = _stages(ctx, [each.customer_id for each in theirs])
    closed = [each for each in theirs if stages[each.customer_id] not in OPEN]
    waiting.withdraw_messages(db, [each for each in theirs if event.are_removed or not each.agent_id], None)
    for each in (each for each in closed if each.agent_id == ctx.user.id):
        waiting.note_contact(ctx, each)
    waiting.end(db, [each for each in closed if not each.outcome], Outcome.OVERTAKEN)
    db.read_afresh()


def after_a_merge(ctx: ToolContext, kept: Customer) -> None:
    """One wait goes on, unless the other record shows that they have been spoken to."""
    both = assignments.waiting(ctx.db, [kept.id])
    fitting = [each for each in both if each.agent_id == kept.agent_id and kept.stage == Stage.NEW]
    going_on = max(fitting, key=lambda each: (each.is_posted, bool(each.due_at)), default=None)
    ending = [each for each in both if each is not going_on]
    waiting.end(ctx.db, ending, Outcome.OVERTAKEN)
    for each in ending:
        if each.way == Way.BY_HAND and each.given_at == ctx.db.now:  # The merge's own hand-over gave nobody a lead.
            ctx.db.remove(each)
    if going_on and going_on.due_at:
        waiting.set_clock(ctx, going_on)


def _is_timed_again(earlier: Assignment, *, is_alone: bool) -> bool:
    """Of many, only those that were on an agent's clock, as nobody could call all the rest in time."""
    if is_alone:
        return bool(earlier.minutes or not earlier.agent_id)
    return bool(earlier.due_at and earlier.agent_id)


def _taken_over(ctx: ToolContext, earlier: Assignment, taker_id: int) -> Assignment:
    return Assignment(
        customer_id=earlier.customer_id,
        agent_id=taker_id,
        rule_id=earlier.rule_id,
        way=Way.BY_HAND,
        came_at=earlier.came_at,
        given_at=ctx.db.now,
        minutes=earlier.minutes or ctx.org.lead_minutes,
        is_posted=False,
    )


def _stages(ctx: ToolContext, customer_ids: Sequence[int]) -> dict[int, Stage]:
    batches = (customers.those(id=tuple(batch)) for batch in in_batches(customer_ids))
    found = (row for batch in batches for row in customers.values(ctx.db, ["id", "stage"], *batch))
    return {row["id"]: row["stage"] for row in found}


def _end(ctx: ToolContext, earlier: Sequence[Assignment]) -> None:
    """A manager who was left with a lead only passes it on, and is not credited with it."""
    passed = [each for each in earlier if each.way == Way.MANAGER]
    others = [each for each in earlier if each.way != Way.MANAGER]
    assignments.withdraw_credit(ctx.db, [(each.customer_id, each.agent_id) for each in passed])
    waiting.end(ctx.db, others, Outcome.OVERTAKEN)
    waiting.end(ctx.db, passed, Outcome.PASSED)
