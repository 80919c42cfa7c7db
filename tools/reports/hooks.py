"""The weekly report."""

from store.brokerage.reminders import Reminder
from tools.kit.context import ToolContext
from tools.kit.hooks import on_reminder
from tools.kit.views import View
from tools.reports import summaries


@on_reminder("weekly")
def send_the_weekly_report(ctx: ToolContext, _reminder: Reminder) -> View | None:
    return summaries.weekly(ctx) if ctx.access.sees_colleagues else None
