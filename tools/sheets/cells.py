"""Reading one cell. A reader raises `ValueError`, with the cause, at what it does not understand."""

import html
import re
from datetime import date, time, timedelta

from tools.language import dates, times
from tools.language.phrases import _
from tools.language.text import fold, key, one_line, words
from tools.language.vocabulary import ANSWERS, BLANKS, NEGATIONS, Lexicon

MAX_NAME = 200
_LONGEST_BLANK = max(map(len, BLANKS)) + 4
_URL = re.compile(r"https?://[^\s<>|\"\\]{3,1500}(?<![,;'\]])")
_EXCEL_EPOCH = date(1899, 12, 30)
_DATE_BEFORE_A_TIME = re.compile(r"^.*(?:\d{4}-\d\d-\d\d|[-/. ]\d{4}|/\d\d)[ t,]+")
_SPAN = re.compile(r"(?:at |from |الساعه |من )?(?P<start>.+?)(?: ?(?:[-–]|to|till|الي|ل) ?(?P<end>\d.*))?")
_TAG = re.compile(r"</?(?:a|b|i|u|p|br|div|span|li|ul|ol|em|strong|font|td|h\d)(?:\s[^<>]{0,500})?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:nbsp|amp|quot|apos|#\d{2,5}|#x[0-9a-f]{2,4});")
_ERROR = re.compile(r"#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#+)", re.IGNORECASE)
_GUARDED = re.compile(r"'+[=+\-@\t\r]")
_MARKS = dict.fromkeys("1✓✔☑✅√", "yes") | dict.fromkeys("0✗✘❌", "no")

date_order = dates.order_of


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


def day(order: str | None, cell: str) -> str:
    if len(cell) == 5 and cell.isdecimal():
        return (_EXCEL_EPOCH + timedelta(int(cell))).isoformat()
    return dates.read(cell, order).isoformat()


def day_in_either_order(cell: str) -> str:
    """For telling that a column is of dates. Its order is settled later, from all its cells."""
    return day(dates.order_of([cell]) or "dmy", cell)


def clock_time(cell: str) -> time:
    """A time, or the start of a span such as "4 to 5 pm". A date may stand before it."""
    if not (span := _SPAN.fullmatch(_DATE_BEFORE_A_TIME.sub("", fold(cell)))):
        raise ValueError(_("it is not a time"))
    start = times.read(span["start"])
    end = times.read(span["end"]) if span["end"] else None
    if end and not span["end"][-1].isdigit():  # Its "pm" may be the start's too.
        return max((each for each in start.either if each <= end.at), default=start.in_working_hours)
    return start.in_working_hours
