"""What a follow-up and the morning agenda say when they come due."""

from datetime import timedelta

from store.brokerage import viewings
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import ViewingState
from tools.customers.results import name_and_phone
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.hooks import on_reminder
from tools.kit.views import View
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings.wording import describe
from tools.reminders.regulars import AGENDA_AT


@on_reminder("follow_up")
def follow_up(ctx: ToolContext, reminder: Reminder) -> View:
    facts: dict[str, str] = {_("Note"): reminder.text or "", _("When"): wording.moment(reminder.due_at, ctx.zone)}
    return View(_("Reminder"), facts=facts, is_card=True)


@on_reminder("agenda")
def agenda(ctx: ToolContext, _reminder: Reminder) -> View | None:
    now = ctx.db.now.astimezone(ctx.zone)
    if now.time() < AGENDA_AT:
        return None  # An earlier day's, after downtime. Today's is still to come.
    tomorrow = clock.midnight(now.date() + timedelta(1), ctx.zone)
    facts: dict[str, str] = {}
    for each in viewings.between(ctx.db, now, tomorrow, agent_id=ctx.user.id, status=ViewingState.BOOKED):
        label = f"{each.starts_at.astimezone(ctx.zone):%H:%M} #{each.id}"
        facts[label] = joined("\n", [name_and_phone(ctx, each.customer), describe(each.listing)])
    return View(_("Today's viewings"), facts=facts, is_card=True) if facts else None
