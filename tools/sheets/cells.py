"""Reading one cell. A reader raises `ValueError`, with the cause, at what it does not understand."""

import html
import re
from collections.abc import Iterable
from datetime import date, timedelta

from tools.language.phrases import _
from tools.language.text import fold, key, one_line, words
from tools.language.vocabulary import ANSWERS, BLANKS, MONTHS, NEGATIONS, Lexicon

MAX_NAME = 200
_LONGEST_BLANK = max(map(len, BLANKS)) + 4
_URL = re.compile(r"https?://[^\s<>|\"\\]{3,1500}(?<![,;'\]])")
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?!\d)")
_EXCEL_EPOCH = date(1899, 12, 30)
_TAG = re.compile(r"</?(?:a|b|i|u|p|br|div|span|li|ul|ol|em|strong|font|td|h\d)(?:\s[^<>]{0,500})?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:nbsp|amp|quot|apos|#\d{2,5}|#x[0-9a-f]{2,4});")
_ERROR = re.compile(r"#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#+)", re.IGNORECASE)
_GUARDED = re.compile(r"'+[=+\-@\t\r]")
_MARKS = dict.fromkeys("1✓✔☑✅√", "yes") | dict.fromkeys("0✗✘❌", "no")


def is_blank(cell: str) -> bool:
    return len(cell) <= _LONGEST_BLANK and not cell.isdigit() and key(cell) in BLANKS and cell[:1] not in _MARKS


def unguard(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return cell[1:] if _GUARDED.match(cell) else cell


def name(cell: str) -> str:
    if len(cell) > MAX_NAME:
        raise ValueError(_("it is over {limit} characters long", limit=MAX_NAME))
    return one_line(without_markup(cell))


def words_only(cell: str) -> str:
    """A name, and not a number."""
    if not any(letter.isalpha() for letter in cell):
        raise ValueError(_("it is a number"))
    return name(cell)


def without_markup(cell: str) -> str:
    """A scraper leaves the page's tags in."""
    if "<" in cell:
        cell = re.sub(" ?,", ",", _TAG.sub(" ", cell)).strip() if _TAG.search(cell) else cell
    return _ENTITY.sub(lambda found: html.unescape(found[0]), cell) if "&" in cell else cell


def is_an_error(cell: str) -> bool:
    """Such as #DIV/0!, which is what a formula shows when it fails."""
    return cell[:1] == "#" and bool(_ERROR.fullmatch(cell))


def answer(cell: str) -> str | None:
    return ANSWERS.exactly(cell) or _MARKS.get(fold(cell).removesuffix("\N{VARIATION SELECTOR-16}"))


def yes_or_no(cell: str) -> bool:
    if not answer(cell):
        raise ValueError(_("it is not yes or no"))
    return answer(cell) == "yes"


def ref(cell: str) -> str:
    if cell.isascii() and cell.isalnum() and len(cell) <= MAX_NAME:
        return cell
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise ValueError(_("a spreadsheet has rounded it"))
    whole = re.fullmatch(r"(\d+)[.,]0|([1-9]\d{0,2}(?:[, '’]\d{3})+)|(\d+)", fold(cell))
    return name(re.sub(r"\D", "", whole[1] or whole[2] or whole[3]) if whole else cell)


def meaning(lexicon: Lexicon, cell: str) -> str:
    if exact := lexicon.exactly(cell):
        return exact
    if len(found := lexicon.all_within(cell)) != 1 or NEGATIONS.intersection(words(cell)):
        raise ValueError(_("it is not one of: {names}", names=", ".join(lexicon.names[:8])))
    return found.pop()


def degrees(limit: int, cell: str) -> float | None:
    try:
        value = float(re.sub(r"^\((.+)\)$", r"-\1", fold(cell)).replace(",", "."))  # An accountant's minus.
    except ValueError:
        raise ValueError(_("it is not a number")) from None
    if not abs(value) <= limit:
        raise ValueError(_("it is not a coordinate"))
    return value or None  # Zero stands for "none" far more often than for the equator.


def url(cell: str) -> str:
    if not (found := _URL.search(cell)):
        raise ValueError(_("it is not a web address"))
    return found[0]


def urls(cell: str) -> list[str]:
    found = _URL.findall(re.sub(r"[,;](?=http)", " ", cell))
    return list(dict.fromkeys(found or [url(cell)]))


def date_order(cells: Iterable[str]) -> str | None:
    """Whether a column's dates put the day or the month first, if some date in it settles that."""
    found = [each for cell in cells if (each := _NUMERIC_DATE.search(fold(cell))) and len(each[1]) < 3]
    orders = {"dmy" for each in found if int(each[1]) > 12} | {"mdy" for each in found if int(each[2]) > 12}
    return orders.pop() if len(orders) == 1 else None


def day(order: str | None, cell: str) -> str:
    text = fold(cell)
    if text.isdecimal() and len(text) == 5:
        return (_EXCEL_EPOCH + timedelta(int(text))).isoformat()
    if numeric := _NUMERIC_DATE.search(text) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        first, second, third = map(int, numeric.groups())
        if first < 1000 and not order and first != second:
            raise ValueError(_("the day and month could be either way round: set dates=dmy or dates=mdy"))
        year_last = (third, first, second) if order == "mdy" else (third, second, first)
        parts = (first, second, third) if first > 999 else year_last
    elif (month := _month_in(text)) and len(figures := re.findall(r"(?<![\d:])\d{1,4}(?![\d:])", text)) == 2:
        day_of_month, year = map(int, reversed(figures) if len(figures[0]) == 4 else figures)
        parts = (year, int(month), day_of_month)
    else:
        raise ValueError(_("it is not a date"))
    try:
        return date(parts[0] + 2000 * (parts[0] < 100), *parts[1:]).isoformat()
    except ValueError:
        raise ValueError(_("there is no such date")) from None


def day_in_either_order(cell: str) -> str:
    """For telling that a column is of dates. Its order is settled later, from all its cells."""
    return day(date_order([cell]) or "dmy", cell)


def _month_in(text: str) -> str | None:
    return next(filter(None, (MONTHS.exactly(word) for word in words(text) if word.isalpha())), None)
