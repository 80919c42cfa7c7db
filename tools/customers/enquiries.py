"""A customer whom the firm knows has enquired again. Their agent is told, and one who was lost is reopened."""

from dataclasses import replace

from store.brokerage import absences, customers, enquiries, reminders
from store.brokerage.customers import Customer, Stage
from store.brokerage.enquiries import Enquiry
from store.brokerage.reminders import Reminder
from store.engine.tables import Json
from store.firm import access
from tools.customers import campaigns, editing, rules
from tools.customers.campaigns import CameBy
from tools.customers.enquiry_rows import EnquiryRow
from tools.customers.events import Reopened
from tools.customers.records import CustomerRecord
from tools.customers.results import STAGE_NAMES, name_and_phone, name_of
from tools.kit import hooks, notices
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Result
from tools.kit.views import Action, Link, View, Words, filled
from tools.language import names, wording
from tools.language.phrases import _, joined

REOPENED = _("They were lost, and are reopened.")


class EnquiryNoted(Result):
    told: Words

    def view(self) -> View:
        return View(text=_("It is noted, and {whom} will be told.", whom=self.told))


def returning(ctx: ToolContext, name: str, phone: str, came_by: CameBy) -> Customer | None:
    """The one with that phone, if adding them can only mean that they have enquired again.

    So it is for one who was lost. For any other the name must fit, as a phone may be mistyped, and a source or a
    campaign must be given.
    """
    for each in filter(ctx.may_know, customers.with_phone(ctx.db, rules.normal_phone(ctx, phone))):
        is_their_name = names.is_heard_in(name, each.name) or names.is_heard_in(each.name, name)
        if each.stage == Stage.LOST or (is_their_name and any(came_by)):
            return each
    return None


def propose(
    ctx: ToolContext, customer: Customer, note: str | None, came_by: CameBy, details: Json | None = None
) -> Proposal:
    """To a colleague the card says nothing of the customer, nor whether they were lost."""
    ctx.db.has_shown_secrets = True
    is_known, whom = ctx.may_know(customer), customer.agent.name if customer.agent else _("a manager")
    news = {name: value for name, value in (details or {}).items() if value != getattr(customer, name)}

    def apply() -> Result:
        if news:
            editing.save(ctx, customer, news)
        if any(came_by):
            campaigns.add(ctx, customer, came_by)
        record(ctx, customer, note or "")
        return CustomerRecord.of(ctx, customer) if is_known else EnquiryNoted(told=whom)

    is_reopened = is_known and customer.stage == Stage.LOST
    facts = {
        _("Customer"): name_and_phone(ctx, customer) if is_known else name_of(ctx, customer),
        _("Stage"): wording.change(STAGE_NAMES[Stage.LOST], STAGE_NAMES[Stage.NEW]) if is_reopened else None,
        **editing.differences(ctx, customer, news),
        **came_by.facts(),
        _("Note"): note,
        _("To be told"): whom if customer.agent is not ctx.user else None,
    }
    return Proposal(_("They have enquired again"), filled(facts), f"enquiry:{customer.id}", apply)


def record(ctx: ToolContext, customer: Customer, note: str) -> None:
    rules.note(ctx, customer, note, "enquiry")
    is_news_to_their_agent = reopen(ctx, customer) and customer.agent is not ctx.user
    if not (is_news_to_their_agent and any(hooks.answers(ctx, Reopened(customer, filled({_("Note"): note}))))):
        tell(ctx, customer, note)


def reopen(ctx: ToolContext, customer: Customer) -> bool:
    """They have been in touch. Gives whether they were lost, and so are new again."""
    db = ctx.db
    reopened = {"stated_stage": Stage.NEW, "stated_at": db.now} if customer.stage == Stage.LOST else {}
    rules.change(ctx, customer, touched_at=db.now, **reopened)
    rules.derive_stages(ctx, [customer.id])
    return bool(reopened)


def announce(
    ctx: ToolContext, customer: Customer, enquiry: Enquiry, changes: dict[str, str], *, was_lost: bool
) -> None:
    """Tell their agent of an enquiry that came by itself. If that one is not at work, the office is told."""
    if was_lost and any(hooks.answers(ctx, Reopened(customer, changes))):
        return
    db, agent = ctx.db, customer.agent
    row, who = EnquiryRow.of(enquiry, ctx.zone), joined(", ", [customer.name, wording.phone(customer.phone)])
    is_away = customer.agent_id in absences.who_is_away(db)
    absence = _("{name} is away.", name=agent.name) if agent and is_away else ""
    text = joined(" ", [REOPENED if was_lost else None, absence])
    facts = row.beside_needs(db, customer.needs, changes) if changes else row.facts()
    view = replace(_card(customer, {_("Customer"): who, **facts}, row.links()), text=text)
    news = {"Customer": who, "enquiry": row.as_json()}
    if agent:
        notices.tell(db, agent, view, [customer.id], news=news, topic=enquiries.topic(agent.id))
    if is_away or not (agent and agent.is_staff):
        others = (each for each in access.office(db) if each is not agent)
        notices.tell_each(db, others, view, [customer.id], news=news)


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
    return _card(customer, filled({_("Customer"): name_and_phone(ctx, customer), _("Note"): reminder.text}), [])


def _card(customer: Customer, facts: dict[str, str], links: list[Link]) -> View:
    details = Action(_("Details"), "get_customer", {"customer": str(customer.id)})
    return View(_("They have enquired again"), facts=facts, links=links, actions=[details], is_card=True)
