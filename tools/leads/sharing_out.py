"""Giving many customers to one agent, to several in turn, or to the leads channel, on one card."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

from store.brokerage import absences, assignments, customers, stages, work
from store.brokerage.assignments import Assignment, Outcome, Way
from store.engine.db import in_batches
from store.firm import members
from store.firm.members import Member
from tools.customers.handover import MOST_NAMED, Handover, counted
from tools.customers.results import name_of
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.people import WITHIN_THE_TEAM
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled, tally
from tools.kit.working_hours import WorkingHours
from tools.language import wording
from tools.language.phrases import _, joined
from tools.leads import giving, rules, taking_away, waiting
from tools.leads.results import Assigned, Share
from tools.leads.router import Route
from tools.leads.rules import Takers

Agents = dict[int, int | None]  # Each customer's present agent, by their ids.


def propose(ctx: ToolContext, chosen: Agents, to: str, which: str, *, are_stale: bool) -> Proposal:
    """`which` is the filters in words. Those who are stale do not stay with the agent who let them go cold."""
    db, takers = ctx.db, Takers.named(ctx, to)
    if takers.way == Way.HOLDER:
        raise Refusal(_("Name agents, with commas between them, or say claim."))
    _require_in_reach(ctx, takers.agents)
    away = absences.who_is_away(db)
    at_work = [each for each in takers.agents if each.id not in away]
    skipped = joined(", ", [each.name for each in takers.agents if each.id in away])
    warning = _("Away, and so given none: {names}.", names=skipped) if skipped else ""
    if takers.agents and not at_work:
        raise Refusal(warning)
    shares = _deal(chosen, at_work) if are_stale else _even_out(chosen, at_work)
    moving = sorted(each for theirs in shares.values() for each in theirs) if at_work else _not_posted(ctx, chosen)
    if not moving:
        raise Refusal(_("They are there already."))
    handovers = _handovers(ctx, chosen, shares)
    loans_ending = Consequence() if at_work else taking_away.from_their_lenders(ctx, moving, None)
    givers = Counter(chosen[each] for each in moving)
    result = Assigned(
        total=len(moving),
        results=[Share(agent=agent.name, customers=len(theirs)) for agent, theirs in shares.items()],
        note="" if at_work else rules.about_the_channel(len(moving)),
    )

    def apply() -> Assigned:
        untouched = _end_their_waits(ctx, moving, on_offer_too=not at_work)
        for handover in handovers:
            handover.apply()
        if not at_work:
            loans_ending.apply()
            giving.offer(ctx, dict.fromkeys(moving, Route(Way.CLAIM)))
            db.journal.append({"table": "customers", "before": None, "after": {"offered": len(moving)}})
        assignments.withdraw_credit(db, untouched)
        taking_away.tell_their_agents(ctx, {each: chosen[each] for each in moving})
        return result

    names = {each.id: each.name for each in members.every(db)}
    taken = tally((names[agent_id], count) for agent_id, count in givers.most_common() if agent_id)
    facts = {_("Which"): which, **result.facts(), _("Taken from"): taken, **counted(handovers)}
    first = customers.with_ids(db, moving[:MOST_NAMED])
    facts[_("Who")] = wording.some([name_of(ctx, each) for each in first], out_of=len(moving))
    cautions = [each.get(WARNING) for each in (loans_ending.facts, *(each.facts() for each in handovers))]
    facts[WARNING] = joined("\n", [warning, _those_in_play(ctx, moving), *cautions])
    return Proposal(_("Assign customers"), filled(facts), "assign", apply)


def _require_in_reach(ctx: ToolContext, takers: Sequence[Member]) -> None:
    if ctx.access.runs_the_office:
        return
    if not takers:
        raise Refusal(_("A leader can hand over only within their team. Say who in it gets them."))
    if not all(ctx.access.sees_work_of(each.id) for each in takers):
        raise Refusal(WITHIN_THE_TEAM)


def _deal(chosen: Agents, takers: Sequence[Member]) -> dict[Member, list[int]]:
    """Each goes to whoever has got fewest, other than the agent from whom they are taken."""
    shares: dict[Member, list[int]] = {each: [] for each in takers}
    taker_ids = {each.id for each in takers}
    # Those that cannot go to everyone come first, so that the rest can even the shares out.
    for customer_id in sorted(chosen, key=lambda each: chosen[each] not in taker_ids):
        if others := [each for each in takers if each.id != chosen[customer_id]]:
            shares[min(others, key=lambda each: len(shares[each]))].append(customer_id)
    return {agent: theirs for agent, theirs in shares.items() if theirs}


def _even_out(chosen: Agents, takers: Sequence[Member]) -> dict[Member, list[int]]:
    """Even shares, by moving as few as can be. Gives only those that move."""
    if not takers:
        return {}
    held = {agent: [each for each in chosen if chosen[each] == agent.id] for agent in takers}
    share, spare = divmod(len(chosen), len(takers))
    for place, agent in enumerate(sorted(takers, key=lambda each: -len(held[each]))):
        del held[agent][share + (place < spare) :]
    staying = {each for theirs in held.values() for each in theirs}
    shares: dict[Member, list[int]] = {each: [] for each in takers}
    for customer_id in (each for each in chosen if each not in staying):
        others = [each for each in takers if each.id != chosen[customer_id]]
        shares[min(others, key=lambda each: len(held[each]) + len(shares[each]))].append(customer_id)
    return {agent: theirs for agent, theirs in shares.items() if theirs}


def _those_in_play(ctx: ToolContext, ids: Sequence[int]) -> str | None:
    db, is_in_play = ctx.db, stages.has_something_ahead(ctx.db.now)
    batches = (customers.values(db, ["id"], is_in_play, *customers.those(id=tuple(each))) for each in in_batches(ids))
    names = [name_of(ctx, each) for each in customers.with_ids(db, [row["id"] for rows in batches for row in rows])]
    return (
        _("These have an offer, a viewing or a call-back ahead: {names}.", names=wording.some(names)) if names else None
    )


def _not_posted(ctx: ToolContext, chosen: Agents) -> list[int]:
    theirs = assignments.waiting(ctx.db, list(chosen))
    return sorted(chosen.keys() - {each.customer_id for each in theirs if each.way == Way.CLAIM and each.is_posted})


def _handovers(ctx: ToolContext, chosen: Agents, shares: dict[Member, list[int]]) -> list[Handover]:
    """As with one customer, their agent's work goes along. With no agent, it is anybody's."""
    taker_of = {customer_id: agent for agent, theirs in shares.items() for customer_id in theirs}
    along = defaultdict(list)
    for piece in work.in_hand(ctx.db):
        taker = taker_of.get(piece.customer_id or 0)
        if taker and taker.id != piece.member_id and chosen[piece.customer_id or 0] in (None, piece.member_id):
            along[taker].append(piece)
    return [Handover(ctx, None, agent, theirs, [], work.by_reference(along[agent])) for agent, theirs in shares.items()]


def _end_their_waits(ctx: ToolContext, ids: Sequence[int], *, on_offer_too: bool) -> list[tuple[int, int | None]]:
    """Gives (customer id, agent id) of the leads that their agents had left untouched."""
    earlier = assignments.waiting(ctx.db, ids)
    taken = [each for each in earlier if each.agent_id]
    on_offer = [each for each in earlier if not each.agent_id and on_offer_too]
    untouched = [(each.customer_id, each.agent_id) for each in taken]
    waiting.withdraw_messages(ctx.db, taken, None)
    waiting.end(ctx.db, _overdue(ctx, taken), Outcome.PASSED)
    waiting.end(ctx.db, [each for each in (*taken, *on_offer) if not each.outcome], Outcome.OVERTAKEN)
    return untouched


def _overdue(ctx: ToolContext, waits: Sequence[Assignment]) -> list[Assignment]:
    """An agent whose time was not up has let nothing pass."""
    hours = WorkingHours.of_the_firm(ctx)
    waited = {at: hours.between(at, ctx.db.now) for at in {each.given_at for each in waits}}
    return [each for each in waits if waited[each.given_at] >= timedelta(minutes=each.minutes or ctx.org.lead_minutes)]
