"""The tools for leads."""

from store.brokerage import customers
from store.brokerage.customers import OPEN, Customer
from tools.customers import enquiries, rules
from tools.customers.handover import Handover
from tools.customers.records import CustomerRecord
from tools.customers.tools import create_customer
from tools.kit import uploads
from tools.kit.arguments import Id, Note, Phone, Text
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import View
from tools.language.phrases import _
from tools.leads import drafts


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
def note_enquiry(ctx: ToolContext, phone: Phone, note: Note | None = None) -> Proposal:
    """Tell a customer's agent that they have enquired again. One who was lost is reopened."""
    if not (known := customers.with_phone(ctx.db, rules.normal_phone(ctx, phone))):
        raise Refusal(_("No customer of yours matches {text!r}.", text=phone))
    return enquiries.propose(ctx, known[0], note)


@tool(for_the_model=False)
def claim_lead(ctx: ToolContext, customer: Id) -> Proposal:
    """Take a lead that has no agent. The first to ask gets it."""
    lead = ctx.db.get(Customer, customer)
    if lead and lead.agent:
        raise Refusal(_("{agent} has already claimed that lead.", agent=lead.agent.name))
    if not lead or lead.stage not in OPEN:
        raise Refusal(_("That lead is no longer on offer."))

    def apply() -> CustomerRecord:
        clashes = Handover.of_a_customer(ctx, lead, ctx.user).apply().clashes
        return CustomerRecord.of(ctx, lead).model_copy(update={"note": _("They are yours."), "clashes": clashes})

    return Proposal(_("Claim lead"), {_("Lead"): f"#{lead.id}", _("Agent"): ctx.user.name}, f"claim:{lead.id}", apply)
