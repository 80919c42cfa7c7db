"""The types of arguments that say what a report or a target is of, and for when."""

from dataclasses import replace
from typing import Annotated, Literal

from tools.kit.arguments import DAYS, Day, Line, about
from tools.kit.finding import Finder
from tools.kit.members import Colleague
from tools.kit.people import colleagues_or_teams
from tools.reports.finders import first_months, period_ends, report_subjects, splits, target_measures, whose_figures

_ENDS = replace(DAYS, find=period_ends)

Subject = Annotated[
    Literal["deals", "owed", "payouts", "vat", "pipeline", "sources", "agents", "campaigns", "lost", "response"],
    Finder(report_subjects, novelty=4),  # To name one is to ask anew, with none of the last report's days or agent.
]
LostBy = Annotated[Literal["agent", "source"], about("for lost"), Finder(splits)]
WhoseFigures = Annotated[Line, Finder(whose_figures, is_name=True)]
AgentOrTeam = Annotated[Colleague, Finder(colleagues_or_teams, is_name=True)]
FirstDayBack = Annotated[Day, _ENDS.taking(None, "min")]
LastDayBack = Annotated[Day, about("last day of a range"), _ENDS.taking("to", "max")]
FirstDayAgainst = Annotated[Day, about("first day of a period to compare deals with"), _ENDS.taking("against")]
LastDayAgainst = Annotated[Day, about("its last, if its length differs"), _ENDS.taking("against_until")]
FirstMonth = Annotated[Day, replace(DAYS, find=first_months)]
Measure = Annotated[Literal["commission", "sales"], Finder(target_measures)]
