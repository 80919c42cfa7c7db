"""The types of arguments about reminders."""

from dataclasses import replace
from typing import Annotated

from tools.kit import finders
from tools.kit.arguments import DAYS, ClockTime, Day, Line, about
from tools.kit.finding import Finder, Kept
from tools.language.phrases import _
from tools.reminders.finders import later_today, own_reminders
from tools.reminders.rules import find


def _present(pattern: str) -> Kept:
    return Kept(lambda ctx, arguments: f"{find(ctx, str(arguments['reminder'])).due_at.astimezone(ctx.zone):{pattern}}")


WhichReminder = Annotated[Line, about("its id, or words of it"), Finder(own_reminders, _("Which reminder?"))]
ReminderDay = Annotated[Day, replace(DAYS, implied=later_today).taking(None, "to")]
NewDay = Annotated[Day, _present("%Y-%m-%d")]
NewTime = Annotated[ClockTime, _present("%H:%M")]

Switch = Annotated[bool, Finder(finders.switches, _("On or off?"))]
WhatToDo = Annotated[
    Line, Finder(finders.nothing, _("Of what should I remind you?"), is_text=True, takes_the_rest=True)
]
