"""An agent's own follow-ups and morning agenda."""

from datetime import UTC, datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from store import reminders
from store.db import Db
from store.tables import Json, Member
from tools.kit import clock, finders
from tools.kit.arguments import ClockTime, Day, Line
from tools.kit.context import Proposal, ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.language.text import key

AGENDA_AT = time(8)

What = Annotated[Line, Finder(finders.nothing, "Of what should I remind you?", is_text=True, takes_the_rest=True)]


@tool("remind me Sunday at 11 to call Omar", "فكرني بكرة الساعة ١٠ أكلم المالك", cues="remind")
def set_reminder(ctx: ToolContext, text: What, day: Day, time: ClockTime) -> Proposal:
    """Remind the user of something. Viewings have reminders already."""
    due_at = clock.future_moment(ctx, day, time)

    def apply() -> Json:
        reminders.add(ctx.db, "follow_up", ctx.user, due_at, text=text)
        ctx.db.journal.append({"table": "reminders", "before": None, "after": {"text": text, "due_at": due_at}})
        return {"reminder": text, "due_at": due_at.astimezone(ctx.zone).isoformat()}

    facts = {"Reminder": text, "When": clock.spoken(due_at, ctx.zone)}
    return Proposal("Set reminder", facts, f"reminder:{key(text)}", apply, due_at)


@tool("turn on my morning agenda", "stop sending my viewings each morning", cues="agenda enable disable")
def set_agenda(ctx: ToolContext, on: bool) -> Proposal:
    """Turn the user's morning agenda on or off."""

    def apply() -> Json:
        ctx.db.change(ctx.user, agenda=on)
        plan_agenda(ctx.db, ctx.user, ctx.zone)
        return {"morning_agenda": "on" if on else "off"}

    state = f"On: at {AGENDA_AT:%H:%M} ({ctx.zone}), on days with viewings" if on else "Off"
    return Proposal("Morning agenda", {"Morning agenda": state}, "agenda", apply)


def plan_agenda(db: Db, member: Member, zone: ZoneInfo) -> None:
    reminders.clear_agenda(db, member)
    if member.agenda:
        morning = datetime.combine(db.now.astimezone(zone).date(), AGENDA_AT, zone)
        reminders.add(db, "agenda", member, (morning if morning > db.now else morning + timedelta(1)).astimezone(UTC))
