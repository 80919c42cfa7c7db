"""The columns of a sheet of viewings."""

import re
from datetime import date, time
from functools import partial

from tools.language import phones
from tools.language.phrases import _
from tools.language.text import fold
from tools.language.vocabulary import VIEWING_STATES
from tools.sheets import cells
from tools.sheets.layout import Field
from tools.sheets.reading import Several

OUTCOMES = ("liked", "not_interested", "no_show")
EARLIEST_HOUR = 8  # A bare "5:30" is in the afternoon.
_CLOCK = r"(\d{1,2})(?:[:. ](\d\d)(?::\d\d)?)? ?(am|pm|صباحا|مساء|ص|م)?"
_TIME = re.compile(rf"(?:at |from |الساعه |من )?{_CLOCK}(?: ?(?:[-–]|to|till|الي|ل) ?{_CLOCK})?")
_DATE = re.compile(r"^.*(?:\d{4}-\d\d-\d\d|[-/. ]\d{4}|/\d\d)[ t,]+")


def clock_time(cell: str) -> time:
    """Of a span, such as "4 to 5 pm", its start. A date may stand before it."""
    found = _TIME.fullmatch(_DATE.sub("", fold(cell).replace("a.m.", "am").replace("p.m.", "pm")))
    if not found or int(found[1]) > (12 if found[3] else 23) or int(found[2] or 0) > 59:
        raise ValueError(_("it is not a time"))
    hour, half = int(found[1]), found[3]
    if not half and found[6] and hour <= 12 and hour % 12 <= int(found[4]) % 12:
        half = found[6]
    if half:
        hour = hour % 12 + (12 if half in ("pm", "م", "مساء") else 0)
    return time(hour + 12 if not half and 0 < hour < EARLIEST_HOUR else hour, int(found[2] or 0))


def day(order: str | None, cell: str) -> Several:
    """It may have its time with it."""
    found = Several(day=date.fromisoformat(cells.day(order, cell)))
    return Several(found, time=clock_time(cell)) if re.search(r"\d:\d\d", fold(cell)) else found


def _feedback(cell: str) -> Several:
    outcome = VIEWING_STATES.exactly(cell) or VIEWING_STATES.exactly(re.split("[.,;:]", cell)[0])
    if VIEWING_STATES.exactly(cell.split()[0]) == "cancelled":
        return Several(notes=cell, status="cancelled")
    return Several(notes=cell, **({"outcome": outcome} if outcome in OUTCOMES else {}))


FIELDS = {
    "day": Field(cells.day_in_either_order, is_vital=True),
    "time": Field(clock_time, is_vital=True),
    "customer": Field(cells.words_only),
    "phone": Field(str, phones.is_surely_a_phone),
    "ref": Field(cells.ref, is_vital=True),
    "agent": Field(cells.words_only),
    "status": Field(partial(cells.meaning, VIEWING_STATES), VIEWING_STATES.exactly, is_vital=True),
    "feedback": Field(_feedback, repeats=True),
}
