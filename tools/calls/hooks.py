"""Calls on a customer's timeline, and the reminder to try again."""

from store.brokerage import calls, reminders
from store.brokerage.customers import Customer, Stage
from store.firm import access
from tools.calls import buttons
from tools.calls.results import OUTCOME_NAMES, day_and_time
from tools.customers.events import Contacted, Line, TimelineWanted
from tools.customers.timeline import LONGEST_NOTE
from tools.kit import notices
from tools.kit.alarms import on_alarm
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on
from tools.kit.views import View, filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import shorten

ALARM = "call_again"


@on(TimelineWanted)
def give_their_calls(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    lines = []
    for call in calls.of(ctx.db, event.customer.id):
        said = [_("Call"), OUTCOME_NAMES[call.outcome], shorten(call.note or "", LONGEST_NOTE)]
        lines.append(Line(call.at, joined(" · ", said), call.agent.name))
    return lines


@on(Contacted)
def drop_the_reminder_to_try_again(ctx: ToolContext, event: Contacted) -> Consequence:
    return Consequence(apply=lambda: reminders.clear(ctx.db, ALARM, customer_id=event.customer.id))


@on_alarm(ALARM)
def remind_their_agent(ctx: ToolContext, customer_id: int | None) -> None:
    """Whoever has them by now. A customer of the whole firm is for whoever called."""
    customer = ctx.db.one(Customer, customer_id or 0)
    last = calls.of(ctx.db, customer.id)[-1]
    caller = access.of(ctx.db, last.agent)
    if customer.stage == Stage.LOST or (customer.offered_at and not caller.runs_the_office):
        return
    facts = {
        _("Customer"): customer.name,
        _("Phone"): wording.phone(customer.phone),
        _("Last call"): joined(" · ", [day_and_time(last.at.astimezone(ctx.zone)), OUTCOME_NAMES[last.outcome]]),
    }
    links, actions = buttons.whatsapp(customer), buttons.outcomes(customer)
    view = View(_("Time to call again"), facts=filled(facts), links=links, actions=actions, is_card=True)
    circle = caller.circle if customer.offered_at else None
    notices.tell(ctx.db, customer.agent or last.agent, view, [customer.id], private_to=circle)
