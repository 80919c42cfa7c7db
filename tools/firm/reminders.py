"""What each kind of reminder says when it comes due, and the morning agenda."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from store.brokerage import reminders, viewings
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import ViewingState
from store.engine.db import Db
from store.firm.members import Member
from tools.customers.results import name_and_phone
from tools.deals import notices as dealing
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.views import View
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings import matches
from tools.listings.wording import describe
from tools.pipeline import leads
from tools.pipeline import notices as handing
from tools.reports import rules as reports
from tools.viewings import notices

AGENDA_AT = time(8)
SUNDAY = 6  # The first working day, in Egypt and most of the Gulf.


def notice(ctx: ToolContext, reminder: Reminder) -> View | None:
    """From the rows as they are now. None if it is no longer needed. It only reads, as it may take a while."""
    return _NOTICES[reminder.kind](ctx, reminder)


def plan_regulars(db: Db, member: Member, zone: ZoneInfo, *kinds: str) -> None:
    """The next morning agenda, and the next weekly report."""
    for kind in kinds:
        reminders.clear(db, kind, member_id=member.id)
        morning = datetime.combine(db.now.astimezone(zone).date(), AGENDA_AT, zone)
        while morning <= db.now or (kind == "weekly" and morning.weekday() != SUNDAY):
            morning += timedelta(1)
        if member.weekly_report if kind == "weekly" else member.agenda:
            reminders.add(db, kind, member, morning.astimezone(UTC))


def _follow_up(ctx: ToolContext, reminder: Reminder) -> View:
    facts: dict[str, str] = {_("Note"): reminder.text or "", _("When"): wording.moment(reminder.due_at, ctx.zone)}
    return View(_("Reminder"), facts=facts, is_card=True)


def _weekly(ctx: ToolContext, _reminder: Reminder) -> View | None:
    return reports.weekly(ctx) if ctx.user.is_manager else None


def _agenda(ctx: ToolContext, _reminder: Reminder) -> View | None:
    now = ctx.db.now.astimezone(ctx.zone)
    if now.time() < AGENDA_AT:
        return None  # An earlier day's, after downtime. Today's is still to come.
    tomorrow = clock.midnight(now.date() + timedelta(1), ctx.zone)
    facts: dict[str, str] = {}
    for each in viewings.between(ctx.db, now, tomorrow, agent_id=ctx.user.id, status=ViewingState.BOOKED):
        label = f"{each.starts_at.astimezone(ctx.zone):%H:%M} #{each.id}"
        facts[label] = joined("\n", [name_and_phone(ctx, each.customer), describe(each.listing)])
    return View(_("Today's viewings"), facts=facts, is_card=True) if facts else None


_NOTICES: dict[str, Callable[[ToolContext, Reminder], View | None]] = {
    "viewing": notices.before,
    "outcome": notices.after,
    "revised": notices.revised,
    "follow_up": _follow_up,
    "agenda": _agenda,
    "weekly": _weekly,
    "matches": matches.notice,
    "unclaimed": leads.left_waiting,
    "untouched": leads.left_waiting,
    "given": handing.given,
    "taken": handing.taken,
    "left": handing.left,
    "outbid": dealing.outbid,
    "held": dealing.held,
}
