"""The columns of a sheet of viewings."""

import re
from datetime import date
from functools import partial

from tools.language import phones
from tools.language.text import fold
from tools.language.vocabulary import VIEWING_STATES
from tools.sheets import cells
from tools.sheets.layout import Field
from tools.sheets.reading import Several

OUTCOMES = ("liked", "not_interested", "no_show")


def day(order: str | None, cell: str) -> Several:
    """It may have its time with it."""
    found = Several(day=date.fromisoformat(cells.day(order, cell)))
    return Several(found, time=cells.clock_time(cell)) if re.search(r"\d:\d\d", fold(cell)) else found


def _feedback(cell: str) -> Several:
    outcome = VIEWING_STATES.exactly(cell) or VIEWING_STATES.exactly(re.split("[.,;:]", cell)[0])
    if VIEWING_STATES.exactly(cell.split()[0]) == "cancelled":
        return Several(notes=cell, status="cancelled")
    return Several(notes=cell, **({"outcome": outcome} if outcome in OUTCOMES else {}))


FIELDS = {
    "day": Field(cells.day_in_either_order, is_vital=True),
    "time": Field(cells.clock_time, is_vital=True),
    "customer": Field(cells.words_only),
    "phone": Field(str, phones.is_surely_a_phone),
    "ref": Field(cells.ref, is_vital=True),
    "agent": Field(cells.words_only),
    "status": Field(partial(cells.meaning, VIEWING_STATES), VIEWING_STATES.exactly, is_vital=True),
    "feedback": Field(_feedback, repeats=True),
}
