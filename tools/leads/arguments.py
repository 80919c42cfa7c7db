"""The types of arguments about routing and working hours."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tools.customers.arguments import LeadSource, SilentDays, StageFilter
from tools.kit.annotations import Input
from tools.kit.arguments import ClockTime, Line, ListedNames, Several, about, alternatives
from tools.kit.finding import Finder
from tools.language.phrases import _
from tools.language.vocabulary import WEEKDAYS
from tools.leads import finders

_WEEK = WEEKDAYS.names[:7]
_EVERY_DAY = ("all", "every day", "everyday", "daily", "كل يوم")


def weekdays(text: str) -> frozenset[int]:
    """Read "sun-thu" or "Saturday, Monday to Wednesday". Monday is 0."""
    if text.lower() in _EVERY_DAY:
        return frozenset(range(7))
    days = set()
    for run in alternatives(text) or [""]:
        ends = [WEEKDAYS.exactly(each.strip()) or "" for each in re.split("[-–]| to | إلى | الى ", run)]
        if len(ends) > 2 or not set(ends) <= set(_WEEK):
            raise ValueError(_("write days like Sunday-Thursday, or all"))
        first, last = _WEEK.index(ends[0]), _WEEK.index(ends[-1])
        days |= {(first + ahead) % 7 for ahead in range((last - first) % 7 + 1)}
    return frozenset(days)


def _checked_days(text: str) -> str:
    weekdays(text)
    return text


_TO_WHOM = _("To whom?")

RuleTakers = Annotated[
    ListedNames,
    about('agents to take turns, with commas, or "holder" or "claim"'),
    Input(_("Agents (with commas), holder or claim")),
    Finder(finders.takers_of_a_rule, _TO_WHOM),
]
TurnsChange = Annotated[
    Literal["add", "remove"], about("only those agents, and keep the others"), Finder(finders.changes_of_turns)
]
RuleSource = Annotated[LeadSource, about("else the default rule"), Finder(finders.sources_named, is_name=True)]
RuleMinutes = Annotated[
    int,
    Field(ge=1, le=43_200),
    about("of working time, before it is passed on"),
    Input(_("Minutes to get in touch")),
    Finder(finders.minutes_allowed),
]
WorkingDays = Annotated[
    Several,
    AfterValidator(_checked_days),
    about("such as Sunday-Thursday"),
    Input(_("Working days (Sunday-Thursday)")),
    Finder(finders.working_days),
]
Opens = Annotated[ClockTime, Input(_("Opens at"), "time"), Finder(finders.working_times, roles=("min",))]
Closes = Annotated[ClockTime, Input(_("Closes at"), "time"), Finder(finders.working_times, roles=("max",))]

NewAgents = Annotated[
    ListedNames,
    about('agents to share them, with commas, or "claim"'),
    Input(_("Agents (with commas) or claim")),
    Finder(finders.takers_of_customers, _TO_WHOM),
]
PresentAgent = Annotated[Line, about('who has them now, or "nobody"'), Finder(finders.present_agents, is_name=True)]
ChosenSource = Annotated[LeadSource, Finder(finders.sources_named, is_name=True)]
ChosenCampaign = Annotated[Line, Finder(finders.campaigns_meant, is_name=True)]
WhichImport = Annotated[Line, about('added by an import: its id, file or "last"'), Finder(finders.imports_meant)]
ChosenStage = Annotated[StageFilter, about("else all that are open"), Finder(finders.stages_meant)]
StaleDays = Annotated[SilentDays, Finder(finders.days_of_silence)]
