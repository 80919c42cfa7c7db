"""A customer whom the firm knows has enquired again. Their agent is told, and one who was lost is reopened."""

from store.brokerage import customers, reminders
from store.brokerage.customers import Customer, Stage
from store.brokerage.enquiries import Enquiry
from store.brokerage.reminders import Reminder
from store.engine.db import Db, Job
from store.engine.tables import Json
from store.firm import members
from store.firm.members import TERMINAL
from tools.customers import editing, rules
from tools.customers.enquiry_rows import EnquiryRow
from tools.customers.records import CustomerRecord
from tools.customers.results import STAGE_NAMES, name_and_phone, name_of
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Result
from tools.kit.views import Action, View, Words, filled
from tools.language import wording
from tools.language.phrases import _

FROM_A_SOURCE = "enquiry_from_a_source"  # The kind of a reminder whose text is an enquiry's id.


class EnquiryNoted(Result):
    told: Words

    def view(self) -> View:
        return View(text=_("It is noted, and {whom} will be told.", whom=self.told))


def lost_customer(ctx: ToolContext, phone: str) -> Customer | None:
    """The one with that phone, if the caller may know that they are lost."""
    known = customers.with_phone(ctx.db, rules.normal_phone(ctx, phone))
    return next((each for each in known if each.stage == Stage.LOST and ctx.may_know(each)), None)


def propose(ctx: ToolContext, customer: Customer, note: str | None, details: Json | None = None) -> Proposal:
    """To a colleague the card says nothing of the customer, nor whether they were lost."""
    ctx.db.has_shown_secrets = True
    is_known, whom = ctx.may_know(customer), customer.agent.name if customer.agent else _("a manager")
    news = {name: value for name, value in (details or {}).items() if value != getattr(customer, name)}

    def apply() -> Result:
        if news:
            editing.save(ctx, customer, news)
        record(ctx, customer, note or "")
        return CustomerRecord.of(ctx, customer) if is_known else EnquiryNoted(told=whom)

    is_reopened = is_known and customer.stage == Stage.LOST
    facts = {
        _("Customer"): name_and_phone(ctx, customer) if is_known else name_of(ctx, customer),
        _("Stage"): wording.change(STAGE_NAMES[Stage.LOST], STAGE_NAMES[Stage.NEW]) if is_reopened else None,
        **editing.differences(ctx, customer, news),
        _("Note"): note,
        _("To be told"): whom if customer.agent is not ctx.user else None,
    }
    return Proposal(_("They have enquired again"), filled(facts), f"enquiry:{customer.id}", apply)


def record(ctx: ToolContext, customer: Customer, note: str) -> None:
    rules.note(ctx, customer, note, "enquiry")
    reopen(ctx, customer)
    tell(ctx, customer, note)


def reopen(ctx: ToolContext, customer: Customer) -> None:
    """They have been in touch. If they were lost, they are new again."""
    db = ctx.db
    reopened = {"stated_stage": Stage.NEW, "stated_at": db.now} if customer.stage == Stage.LOST else {}
    rules.change(ctx, customer, touched_at=db.now, **reopened)
    rules.derive_stages(ctx, [customer.id])


def announce(db: Db, customer: Customer, enquiry: Enquiry) -> None:
    """Tell their agent, or else the managers, of an enquiry that came by itself. It does not wait for a tick."""
    agent = customer.agent
    readers = [agent] if agent and agent.is_staff else [each for each in members.staff(db) if each.is_manager]
    for reader in readers:
        reminders.add(db, FROM_A_SOURCE, reader, db.now, customer_id=customer.id, text=str(enquiry.id))
        if reader.surface != TERMINAL:
            db.jobs.add(Job("remind", db.org_id, f"{reader.surface}:{FROM_A_SOURCE}"))


def tell(ctx: ToolContext, customer: Customer, note: str, revision: int | None = None) -> None:
    """Their agent, or else the managers. The revision is that of an import, whose undo takes this back."""
    db, about = ctx.db, {"customer_id": customer.id, "text": note, "revision": revision}
    if not (customer.agent and customer.agent.is_staff):
        reminders.add_for_managers(db, "enquiry", db.now, **about)
    elif customer.agent is not ctx.user:
        reminders.add(db, "enquiry", customer.agent, db.now, **about)


def notice(ctx: ToolContext, reminder: Reminder) -> View | None:
    customer = ctx.db.get(Customer, reminder.customer_id or 0)
    if not customer or not ctx.may_know(customer):
        return None
    facts, links = filled({_("Customer"): name_and_phone(ctx, customer)}), []
    if reminder.kind != FROM_A_SOURCE:
        facts |= filled({_("Note"): reminder.text})
    elif enquiry := ctx.db.get(Enquiry, int(reminder.text or 0)):
        row = EnquiryRow.of(ctx, enquiry)
        facts, links = facts | row.facts(), row.links()
    details = Action(_("Details"), "get_customer", {"customer": str(customer.id)})
    return View(_("They have enquired again"), facts=facts, links=links, actions=[details], is_card=True)
