"""The tools for leads."""

from typing import Annotated

from store.brokerage import assignments, customers
from store.brokerage.assignments import Way
from store.brokerage.customers import OPEN, Customer
from store.firm.access import Rank
from tools.calls import buttons
from tools.customers import enquiries
from tools.customers.campaigns import CameBy
from tools.customers.handover import Handover
from tools.customers.rules import normal_phone
from tools.customers.tools import create_customer
from tools.customers.wanting import Wanting
from tools.kit import uploads
from tools.kit.arguments import Id, Line, Note, Phone, Text
from tools.kit.context import ToolContext
from tools.kit.people import require_an_agent
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal, Result
from tools.kit.spreading import Spread
from tools.kit.views import View
from tools.language.phrases import _
from tools.leads import drafts, messages, rotation, rules, sharing_out
from tools.leads.arguments import (
    Closes,
    NewAgents,
    Opens,
    RuleMinutes,
    RuleSource,
    RuleTakers,
    TurnsChange,
    WorkingDays,
    weekdays,
)
from tools.leads.results import ClaimedLead, Routing
from tools.leads.selection import Selection


@tool(for_the_model=False, reads=[uploads.QUOTATION], button=_("Save as lead"))
def save_lead(ctx: ToolContext, text: Text) -> Proposal:
    """Add the customer whom a forwarded message is from, or about."""
    lead = drafts.lead_in(text)
    if "name" not in lead:
        form = drafts.form_for(text, longest_note=500)  # A button holds only so much.
        raise Refusal(_("I found no name in it."), shown=View(actions=[form]))
    proposal = create_customer.run(ctx, lead)
    assert isinstance(proposal, Proposal)
    return proposal


@tool(for_the_model=False)
def note_enquiry(
    ctx: ToolContext,
    phone: Phone,
    note: Note | None = None,
    source: Line | None = None,
    campaign: Line | None = None,
    advert: Line | None = None,
) -> Proposal:
    """Tell a customer's agent that they have enquired again. One who was lost is reopened."""
    if not (known := customers.with_phone(ctx.db, normal_phone(ctx, phone))):
        raise Refusal(_("No customer of yours matches {text!r}.", text=phone))
    return enquiries.propose(ctx, known[0], note, CameBy(source, campaign, advert))


@tool(for_the_model=False)
def claim_lead(ctx: ToolContext, customer: Id) -> Proposal:
    """Take a lead that has no agent. The first to ask gets it."""
    require_an_agent(ctx.user)
    # In this order, a claim that commits between the two reads is seen with its winner.
    is_posted = any(each.way == Way.CLAIM and each.is_posted for each in assignments.waiting(ctx.db, [customer]))
    lead = ctx.db.get(Customer, customer)
    if lead and lead.agent:
        raise Refusal(_("{agent} has already claimed that lead.", agent=lead.agent.name))
    if not lead or not (is_posted or (lead.stage in OPEN and ctx.may_know(lead))):
        raise Refusal(_("That lead is no longer on offer."))

    def apply() -> Result:
        moved = Handover.of_a_customer(ctx, lead, ctx.user).apply()
        enquiry = messages.latest_enquiry(ctx.db, lead)
        waits = assignments.waiting(ctx.db, [lead.id])
        news = {
            "briefing": messages.new_lead(ctx, lead, enquiry, waits[0], "") if waits else View(),
            "note": _("They are yours."),
            "clashes": moved.clashes,
            "buttons": buttons.outcomes(lead),
            "links": messages.ways_to_reply(lead, enquiry),
        }
        return ClaimedLead.of(ctx, lead).model_copy(update=news | {"also": moved.work()})

    return Proposal(_("Claim lead"), {_("Lead"): f"#{lead.id}", _("Agent"): ctx.user.name}, f"claim:{lead.id}", apply)


@tool("route Facebook leads to Mona and Karim in turn", "new leads go to the listing's holder", needs=Rank.ADMIN)
def set_routing(
    ctx: ToolContext,
    to: RuleTakers,
    source: RuleSource | None = None,
    minutes: RuleMinutes | None = None,
    change: TurnsChange | None = None,
) -> Proposal:
    """Set who gets new leads from now on."""
    if change:
        source, to = rotation.changed(ctx, source, to, is_joining=change == "add")
    return rules.propose_rule(ctx, source, to, minutes)


@tool("show the routing rules", "who is away?", "what are our working hours?", needs=Rank.ADMIN)
def list_routing(ctx: ToolContext) -> Routing:
    """List the routing rules, the working hours and who is away."""
    return rules.listed(ctx)


@tool("remove the routing rule for Facebook", "stop routing leads", needs=Rank.ADMIN)
def remove_routing(ctx: ToolContext, source: RuleSource | None = None) -> Proposal:
    """Remove a routing rule."""
    return rules.propose_removal(ctx, source)


@tool("we work Saturday to Thursday, 10 to 7", "set our working hours to 9am-5pm", needs=Rank.ADMIN)
def set_working_hours(
    ctx: ToolContext, days: WorkingDays | None = None, opens: Opens | None = None, closes: Closes | None = None
) -> Proposal:
    """Set the firm's working days and hours, in which a lead's minutes are counted."""
    return rules.propose_hours(ctx, weekdays(days) if days else None, opens, closes)


@tool(
    "share out the unassigned leads between Mona and Karim",
    "give Karim's leads silent for 14 days to Mona",
    needs=Rank.LEADER,
)
def assign_customers(
    ctx: ToolContext, to: NewAgents, which: Annotated[Selection, Spread()], wanting: Annotated[Wanting, Spread()]
) -> Proposal:
    """Give all the customers that match some filters to other agents, or offer them to be claimed."""
    chosen = which.agents(ctx, wanting)
    return sharing_out.propose(ctx, chosen, to, which.in_words(ctx, wanting), are_stale=bool(which.silent_days))
