"""Reading the cells that only a sheet of listings has."""

import re
from itertools import pairwise

from tools.language import numbers
from tools.language.phrases import _
from tools.language.text import fold, words
from tools.language.vocabulary import ANSWERS, BEDROOM_WORDS, COUNTS, STATUSES
from tools.sheets import cells


def status(header: str, cell: str) -> str:
    """A yes or a no answers its header, such as "Sold?"."""
    if not (answer := ANSWERS.exactly(cell)):
        return cells.meaning(STATUSES, cell)
    asked = STATUSES.within(header) or "available"
    if answer == "yes":
        return asked
    return "off_market" if asked == "available" else "available"


def bedrooms(cell: str) -> int:
    if (count := numbers.rooms(cell)) != int(count):
        raise ValueError(_("it is not a whole number"))
    return int(count)


def bedrooms_in_title(title: str) -> int | None:
    counts = set()
    for before, word in pairwise(words(title)):
        count = before if before.isdecimal() and len(before) < 3 else COUNTS.exactly(before)
        if word in BEDROOM_WORDS and count:
            counts.add(int(count))
    is_range = re.search(r"\d ?(?:[-/&,]|to|and|or) ?\d+[ -]?b", fold(title))
    return counts.pop() if len(counts) == 1 and not is_range else None
