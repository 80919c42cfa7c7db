"""The types of arguments that name a viewing, and how one is told from its customer, its listing or its day."""

from dataclasses import replace
from typing import Annotated, Literal

from store.engine.tables import Json
from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import DAYS, ClockTime, Day, Line, Text, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Kept
from tools.kit.homes import UNSAID
from tools.language.phrases import _
from tools.viewings import rules
from tools.viewings.finders import (
    colleagues_who_show,
    outcomes,
    outcomes_asked_about,
    phones_of_newcomers,
    remarks,
    viewings_to_cancel,
    viewings_to_move,
    viewings_to_report_on,
)


def _present(pattern: str) -> Kept:
    def written(ctx: ToolContext, arguments: Json) -> str:
        return rules.find(ctx, str(arguments["viewing"])).starts_at.astimezone(ctx.zone).strftime(pattern)

    return Kept(written)


_ViewingId = Annotated[Line, about("its id, or its customer's name")]
_WHICH = _("Which viewing? Name its customer, its listing or its day.")

ViewingToCancel = Annotated[_ViewingId, Finder(viewings_to_cancel, _WHICH)]
ViewingToMove = Annotated[_ViewingId, Finder(viewings_to_move, _WHICH)]
PastViewing = Annotated[_ViewingId, Finder(viewings_to_report_on, _WHICH)]
BookedDay = Annotated[Day, replace(DAYS, implied=finders.day_in_mind).taking(None, "to")]
NewDay = Annotated[Day, _present("%Y-%m-%d")]
NewTime = Annotated[ClockTime, _present("%H:%M")]
_Outcome = Literal["liked", "not_interested", "no_show"]
_HOW = _("Did they like it, were they not interested, or did they not come?")
Outcome = Annotated[_Outcome, Finder(outcomes, _HOW)]
OutcomeFilter = Annotated[_Outcome, Finder(outcomes_asked_about)]
Remarks = Annotated[Text, Finder(remarks, is_text=True)]
ShownBy = Annotated[Line, about("a colleague, if not the user"), Finder(colleagues_who_show, is_name=True)]
CustomersPhone = Annotated[
    Line, about("a new customer's"), Input(_("Phone")), Finder(phones_of_newcomers, is_name=True)
]
# For a customer who has several viewings. The reader finds the viewing itself, and so needs neither.
WhichListing = Annotated[Line, about("if several"), UNSAID]
WhichDay = Annotated[Day, about("if several"), UNSAID]
