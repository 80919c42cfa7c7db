"""The types of arguments that say what a report or a target is of, and for when."""

from dataclasses import replace
from typing import Annotated, Literal

from tools.kit.arguments import DAYS, Day, about
from tools.kit.finding import Finder
from tools.reports.finders import first_months, period_ends, report_subjects

Subject = Annotated[Literal["deals", "pipeline", "sources", "agents"], Finder(report_subjects)]
FirstDayBack = Annotated[Day, replace(DAYS, find=period_ends).taking(None, "min")]
LastDayBack = Annotated[Day, about("last day of a range"), replace(DAYS, find=period_ends).taking("to", "max")]
FirstMonth = Annotated[Day, replace(DAYS, find=first_months)]
