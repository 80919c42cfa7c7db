"""Dates, in digits or with the month's name. What could be either of two raises `ValueError`, with the cause."""

import re
from collections.abc import Iterable
from datetime import date

from tools.language.phrases import _
from tools.language.text import fold, words
from tools.language.vocabulary import MONTHS

# "2027-01-14", "14/1/2027" or "14.01.27", but not "4.30-5.30".
IN_DIGITS = re.compile(
    r"(?<!\d)(?:(?P<iso>\d{4})|(?:(?<!\d[-/.])|(?<=20\d\d-))(?P<first>\d\d?))"
    r"(?P<mark>[-/.])(?P<second>\d\d?)(?:(?P=mark)|[-/.](?=20\d\d))(?P<third>(?(iso)\d\d?|(?:\d{4}|\d\d(?![-/.]\d))))(?!\d)"
)
IN_TEXT = re.compile(rf"(?<![A-Za-z])(?<![A-Za-z][-/]){IN_DIGITS.pattern}")  # Not the end of a ref.


def read(text: str, order: str | None = None) -> date:
    """The date in a text. `order` is "dmy" or "mdy", if it is known."""
    text = fold(text)
    if found := IN_DIGITS.search(text):
        year, month, day = parts_of(found, order)
    elif len(text) == 8 and text.isdecimal():
        year, month, day = int(text[:4]), int(text[4:6]), int(text[6:])
    elif (name := _month_in(text)) and len(figures := re.findall(r"(?<![\d:])\d{1,4}(?![\d:])", text)) == 2:
        day, year = map(int, reversed(figures) if len(figures[0]) == 4 else figures)
        year, month = _in_full(year), int(name)
    else:
        raise ValueError(_("it is not a date"))
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(_("there is no such date")) from None


def parts_of(found: re.Match[str], order: str | None) -> tuple[int, int, int]:
    """The year, month and day of a match of `IN_DIGITS`."""
    first, second, third = int(found["iso"] or found["first"]), int(found["second"]), int(found["third"])
    if found["iso"]:
        return first, second, third
    if not order and first != second:
        raise ValueError(_("the day and month could be either way round: set dates=dmy or dates=mdy"))
    return (_in_full(third), first, second) if order == "mdy" else (_in_full(third), second, first)


def order_of(texts: Iterable[str]) -> str | None:
    """Whether some dates put the day or the month first, if one of them settles that."""
    found = [each for text in texts if (each := IN_DIGITS.search(fold(text))) and each["first"]]
    orders = {"dmy" for each in found if int(each["first"]) > 12}
    orders |= {"mdy" for each in found if int(each["second"]) > 12}
    return orders.pop() if len(orders) == 1 else None


def _in_full(year: int) -> int:
    return year + 2000 * (year < 100)


def _month_in(text: str) -> str | None:
    return next(filter(None, (MONTHS.exactly(word) for word in words(text) if word.isalpha())), None)
