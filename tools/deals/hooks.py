"""A customer's deals on their timeline, and the reminder of a part that is overdue."""

from datetime import date

from store.brokerage import deals
from store.brokerage.deals import STANDING, Deal
from store.brokerage.reminders import Reminder
from store.engine.tables import from_mills
from tools.customers import rules as customers
from tools.customers.events import Line, TimelineWanted
from tools.deals import cards
from tools.deals.posting import OVERDUE
from tools.deals.results import DEAL_STATES, PartRow, amount, is_theirs, with_vat
from tools.kit.context import ToolContext
from tools.kit.hooks import on, on_reminder
from tools.kit.views import Action, View
from tools.language import wording
from tools.language.phrases import _, joined


@on(TimelineWanted)
def give_their_deals(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    lines = []
    for deal in deals.matching(ctx.db, customer_id=event.customer.id):
        if customers.sees_dealings(ctx, event.customer, deal.agent_id):
            price = wording.money(from_mills(deal.price_mills), deal.currency, deal.period)
            closed = _("Deal on {ref} at {price}", ref=deal.listing.ref, price=price)
            state = DEAL_STATES[deal.status] if is_theirs(ctx, deal) or deal.status not in STANDING else None
            lines.append(Line(deal.closed_at, joined(" · ", [closed, state]), deal.agent.name))
    return lines


@on_reminder(OVERDUE)
def tell_of_an_overdue_part(ctx: ToolContext, reminder: Reminder) -> View | None:
    deal, due_on = ctx.db.one(Deal, reminder.deal_id or 0), date.fromisoformat(reminder.text or "")
    if not (late := [each for each in deal.parts if each.due_on == due_on and each.owed_mills]):
        return None
    net, gross = sum(each.outstanding_mills for each in late), sum(each.owed_mills for each in late)
    facts: dict[str, str] = {
        _("Deal"): cards.naming(ctx, deal),
        _("Owed by"): joined(", ", [PartRow.of(ctx, deal, each).payer for each in late]),
        _("Outstanding"): with_vat(amount(net), amount(gross), deal.currency),
        _("Was due on"): wording.day(due_on),
    }
    received = Action(_("Part received"), "record_payment", {"deal": deal.id}, asks=["amount"])
    return View(
        _("A commission is overdue"),
        facts=facts,
        actions=[received] if ctx.access.runs_the_office else [],
        is_card=True,
    )
