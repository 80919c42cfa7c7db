"""The tools for reminders."""

from store.brokerage import reminders
from store.firm.access import Rank
from tools.kit import clock
from tools.kit.arguments import ClockTime
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal
from tools.kit.views import page_after, page_of
from tools.language import wording
from tools.language.phrases import _
from tools.language.text import key
from tools.listings.arguments import Page
from tools.reminders import rules
from tools.reminders.arguments import NewDay, NewTime, ReminderDay, Switch, WhatToDo, WhichReminder
from tools.reminders.regulars import AGENDA_AT, plan_regulars
from tools.reminders.results import (
    AgendaSwitched,
    ReminderCancelled,
    ReminderList,
    ReminderRow,
    ReminderSet,
    WeeklySwitched,
    text_of,
)

MOST_REMINDERS = 15


@tool(
    "remind me Sunday at 11 to call Omar",
    "فكرني بكرة الساعة ١٠ أكلم المالك",
    daily=True,
)
def set_reminder(ctx: ToolContext, text: WhatToDo, day: ReminderDay, time: ClockTime) -> Proposal:
    """Remind the user of something. Viewings have reminders already."""
    due_at = clock.future_moment(ctx, day, time)
    result = ReminderSet(reminder=text, due_at=due_at.astimezone(ctx.zone), zone=ctx.zone)

    def apply() -> ReminderSet:
        about = rules.customer_named_in(ctx, text)
        reminders.add(ctx.db, "follow_up", ctx.user, due_at, text=text, customer_id=about)
        ctx.db.journal.append({"table": "reminders", "before": None, "after": {"text": text, "due_at": due_at}})
        return result

    return Proposal(_("Set reminder"), result.view().facts, f"reminder:{key(text)}", apply, due_at)


@tool("what reminders do I have?")
def list_reminders(ctx: ToolContext, page: Page = 1) -> ReminderList:
    """List the user's reminders."""
    ctx.db.has_shown_secrets = True
    found = rules.own(ctx)
    shown = [ReminderRow.of(ctx, each) for each in page_of(found, page, MOST_REMINDERS)]
    return ReminderList(total=len(found), results=shown, next_page=page_after(page, MOST_REMINDERS, len(found)))


@tool(
    "move my reminder about the keys to Monday at 9",
    folded_into="change_reminder",
)
def move_reminder(ctx: ToolContext, reminder: WhichReminder, day: NewDay, time: NewTime) -> Proposal:
    """Move one of the user's reminders."""
    found, due_at = rules.find(ctx, reminder), clock.future_moment(ctx, day, time)
    result = ReminderSet(reminder=text_of(ctx, found), due_at=due_at.astimezone(ctx.zone), zone=ctx.zone)

    def apply() -> ReminderSet:
        ctx.db.journal.append({"table": "reminders", "before": {"due_at": found.due_at}, "after": {"due_at": due_at}})
        ctx.db.change(found, due_at=due_at)
        return result

    facts = result.view().facts | {_("Was"): wording.moment(found.due_at, ctx.zone)}
    return Proposal(_("Move reminder"), facts, f"reminder:{found.id}", apply, due_at)


@tool(
    "cancel the reminder about the keys",
    "delete reminder 2",
    folded_into="change_reminder",
)
def cancel_reminder(ctx: ToolContext, reminder: WhichReminder) -> Proposal:
    """Cancel one of the user's reminders."""
    found = rules.find(ctx, reminder)
    text = text_of(ctx, found)

    def apply() -> ReminderCancelled:
        ctx.db.journal.append({"table": "reminders", "before": {"due_at": found.due_at}, "after": None})
        ctx.db.remove(found)
        return ReminderCancelled(cancelled=text)

    facts: dict[str, str] = {_("Reminder"): text, _("When"): wording.moment(found.due_at, ctx.zone)}
    return Proposal(_("Cancel reminder"), facts, f"reminder:{found.id}", apply)


@tool(
    "send me the report every week",
    "stop the weekly report",
    needs=Rank.LEADER,
)
def set_weekly_report(ctx: ToolContext, on: Switch) -> Proposal:
    """Turn the user's weekly report on or off."""

    def apply() -> WeeklySwitched:
        ctx.db.change(ctx.user, weekly_report=on)
        plan_regulars(ctx.db, ctx.user, ctx.zone, "weekly")
        return WeeklySwitched(weekly_report="on" if on else "off")

    when = _("On: every Sunday at {time:%H:%M}.", time=AGENDA_AT)
    return Proposal(_("Weekly report"), {_("Weekly report"): when if on else _("Off")}, "weekly", apply)


@tool(
    "turn on my morning agenda",
    "stop sending my viewings each morning",
    "I want my day's plan every morning",
)
def set_agenda(ctx: ToolContext, on: Switch) -> Proposal:
    """Turn the user's morning agenda on or off."""

    def apply() -> AgendaSwitched:
        ctx.db.change(ctx.user, agenda=on)
        plan_regulars(ctx.db, ctx.user, ctx.zone, "agenda")
        return AgendaSwitched(morning_agenda="on" if on else "off")

    when = _("On: at {time:%H:%M} ({zone}), on days with viewings", time=AGENDA_AT, zone=wording.zone_name(ctx.zone))
    return Proposal(_("Morning agenda"), {_("Morning agenda"): when if on else _("Off")}, "agenda", apply)
