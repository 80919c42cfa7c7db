"""The types of arguments that name a reminder, or move one."""

from dataclasses import replace
from typing import Annotated

from tools.firm.finders import later_today, own_reminders
from tools.firm.follow_ups import find
from tools.kit.arguments import DAYS, ClockTime, Day, Line, about
from tools.kit.finding import Finder, Kept
from tools.language.phrases import _


def _present(pattern: str) -> Kept:
    return Kept(lambda ctx, arguments: f"{find(ctx, str(arguments['reminder'])).due_at.astimezone(ctx.zone):{pattern}}")


WhichReminder = Annotated[Line, about("its id, or words of it"), Finder(own_reminders, _("Which reminder?"))]
ReminderDay = Annotated[Day, replace(DAYS, implied=later_today).taking(None, "to")]
NewDay = Annotated[Day, _present("%Y-%m-%d")]
NewTime = Annotated[ClockTime, _present("%H:%M")]
