"""Giving new leads out: to agents, to the leads channel or to the managers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from store.brokerage import assignments, customers, routing
from store.brokerage.assignments import NewLead, Outcome, Way
from store.brokerage.customers import Customer
from store.firm.members import Member
from tools.customers.enquiries import REOPENED
from tools.customers.handover import MOST_NAMED, Handover
from tools.kit import alarms, notices
from tools.kit.context import ToolContext
from tools.language.phrases import _
from tools.leads import channel, messages, waiting
from tools.leads.router import Route, Router

MOST_OFFERED = 20


def route(ctx: ToolContext, customer_ids: Sequence[int]) -> None:
    """A lead that comes alone, or by itself, gets a message and a clock. A sheet's leads are shared out in bulk."""
    db = ctx.db
    routing.lock(db)
    router = Router(db)
    routes = {lead: found for lead in assignments.new_leads(db, customer_ids) if (found := router.route(lead))}
    router.save()
    in_bulk = {}
    for lead, its_route in _end_earlier_waits(ctx, routes).items():
        if lead.came_by_itself or len(customer_ids) == 1:
            _send_one(ctx, lead.customer_id, its_route)
        else:
            in_bulk[lead.customer_id] = its_route
    _share_out(ctx, {customer_id: each for customer_id, each in in_bulk.items() if each.agent})
    offer(ctx, {customer_id: each for customer_id, each in in_bulk.items() if not each.agent})


def offer(ctx: ToolContext, routes: dict[int, Route]) -> None:
    """Leave leads without an agent. Of many for the channel only the first are posted: the rest wait for a manager."""
    if not routes:
        return
    assignments.take_back(ctx.db, list(routes))
    ctx.db.read_afresh()
    posted = [customer_id for customer_id, each in routes.items() if each.way == Way.CLAIM][:MOST_OFFERED]
    for customer_id in posted:
        waiting.begin(ctx, customer_id, routes[customer_id])
        channel.offer(ctx.db, ctx.db.one(Customer, customer_id))
    held = {customer_id: Route(Way.HELD, rule=routes[customer_id].rule) for customer_id in routes.keys() - posted}
    waiting.begin_in_bulk(ctx.db, held)


def give(
    ctx: ToolContext, lead: Customer, agent: Member, route: Route, came_at: datetime | None = None, why: str = ""
) -> None:
    """Make a lead an agent's, start its clock and send them its message."""
    db = ctx.db
    if lead.agent_id or lead.first_agent_id:  # Then there may be work in hand, which goes along.
        replace(Handover.of_a_customer(alarms.unattended(ctx), lead, agent), occasion="routing").apply()
    db.change(lead, agent_id=agent.id, offered_at=None)
    assignment = waiting.begin(ctx, lead.id, route, came_at)
    enquiry = messages.latest_enquiry(db, lead)
    view = messages.new_lead(ctx, lead, enquiry, assignment, why)
    messages.tell_its_agent(ctx, agent, lead, enquiry, assignment, view)


def give_again(ctx: ToolContext, lead: Customer, changes: dict[str, str]) -> bool:
    """Time one who was lost and has come back. They stay their agent's. False if that agent is not at work."""
    db, router = ctx.db, Router(ctx.db)
    agent = router.first_at_work([lead.agent_id]) if lead.agent_id else None
    if not agent:
        return False
    [asked] = assignments.new_leads(db, [lead.id])
    waiting.end(db, assignments.waiting(db, [lead.id]), Outcome.OVERTAKEN)
    assignment = waiting.begin(ctx, lead.id, Route(Way.BY_HAND, agent, router.rule_for(asked.source)))
    enquiry = messages.latest_enquiry(db, lead)
    view = messages.new_lead(ctx, lead, enquiry, assignment, REOPENED)
    view = replace(view, title=_("They have enquired again"), facts=view.facts | changes)
    messages.tell_its_agent(ctx, agent, lead, enquiry, assignment, view)
    return True


def _end_earlier_waits(ctx: ToolContext, routes: dict[NewLead, Route]) -> dict[NewLead, Route]:
    """Someone may enquire again while they wait. Gives the routes but for those that are in the channel already."""
    earlier = assignments.waiting(ctx.db, [lead.customer_id for lead in routes])
    for_the_channel = {lead.customer_id for lead, each in routes.items() if each.way == Way.CLAIM}
    staying = {each.customer_id for each in earlier if each.way == Way.CLAIM and each.is_posted} & for_the_channel
    ending = [each for each in earlier if each.customer_id not in staying]
    waiting.withdraw_messages(ctx.db, ending, None)
    waiting.end(ctx.db, ending, Outcome.OVERTAKEN)
    return {lead: each for lead, each in routes.items() if lead.customer_id not in staying}


def _send_one(ctx: ToolContext, customer_id: int, route: Route) -> None:
    lead = ctx.db.one(Customer, customer_id)
    if route.agent:
        give(ctx, lead, route.agent, route, why=messages.NOBODY_AT_WORK if route.way == Way.MANAGER else "")
        return
    offer(ctx, {customer_id: route})
    if route.way == Way.HELD:
        why = messages.NOBODY_AT_WORK if route.rule else messages.NO_RULE
        messages.ask_the_managers(ctx.db, lead, why)


def _share_out(ctx: ToolContext, routes: dict[int, Route]) -> None:
    """Each agent gets one message, however many leads."""
    db, shares = ctx.db, defaultdict(list)
    for customer_id, each in routes.items():
        shares[each.agent].append(customer_id)
    waiting.begin_in_bulk(db, routes)
    for agent, theirs in shares.items():
        assert agent
        customers.give(db, theirs, agent.id)
        assignments.take_off_offer(db, theirs)
        named = theirs[:MOST_NAMED]
        notices.tell(db, agent, messages.many_leads(customers.with_ids(db, named), len(theirs)), named)
    if shares:
        db.read_afresh()
