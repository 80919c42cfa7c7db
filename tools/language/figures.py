"""The amounts, counts, refs, phones, days and times in a sentence, each with what it could truly stand for."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tools.language import speech
from tools.language.message import Message
from tools.language.prose import ENDS, STARTS, VOCABULARY, any_of, listed
from tools.language.quantities import quantities
from tools.language.vocabulary import CURRENCIES, MONTHS, SCALES, WEEKDAYS

Unit = Literal["amount", "count", "rooms", "size", "percent", "years", "number"]

SQUARE_FOOT = 0.09290304
# However few digits are written, "3 million" does not stand for 2.6.
LOOSEST = {None: 0.05, "about": 0.1, "under": 0.2, "over": 0.2}


class Number(NamedTuple):
    unit: Unit
    value: float
    low: float
    high: float

    @property
    def is_round(self) -> bool:
        return self.value == float(f"{self.value:.2g}")


class Code(NamedTuple):
    """A ref or an email address, without its case and its dashes."""

    letters: str


class Phone(NamedTuple):
    digits: str  # Without the zeros in front.


class Day(NamedTuple):
    """As much of it as was said."""

    name: str | None = None  # A weekday, "today", "tomorrow" or "yesterday".
    day: int | None = None
    month: int | None = None
    year: int | None = None


class Time(NamedTuple):
    minutes: frozenset[int]  # After midnight. "At 5" could be either of two.


Meaning = Number | Code | Phone | Day | Time


class Figure(NamedTuple):
    meaning: Meaning
    start: int
    end: int


_UNITS = {name: re.compile(any_of(words)) for name, words in VOCABULARY["units"].items()}
_HEDGES = {name: any_of(words) for name, words in VOCABULARY["hedges"].items()}
_CURRENCY = rf"(?:{any_of(each for each in CURRENCIES.phrases if each not in ('try', 'all', 'm'))}|ج\.م|د\.ا|ر\.س)"
_MONTH = any_of(MONTHS.phrases[at] for at, each in enumerate(MONTHS.phrases) if not each.isdigit())
# "Sat", "sun" and "الحد" are words too, so a short name counts only beside a date.
_SHORT_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun", "الحد", "الاربع", "التلات", "اليوم")
_DAY_NAME = any_of(WEEKDAYS.phrases)
_LONE_DAY_NAME = any_of(each for each in WEEKDAYS.phrases if each not in _SHORT_DAYS)
_NTH = r"(?:st|nd|rd|th)"
_PART_OF_DAY = rf"(?:{listed('morning')}|{listed('evening')}){ENDS}"
_SCALE = rf"{any_of([*(each for each in SCALES.phrases if not each.isdigit()), 'مليونا', 'ألفا'])}(?![^\W_])"
_DIGITS = r"\d+(?:,\d{2,3}(?!\d)|(?<!\d{4}) \d{3}(?=(?: \d{3})+(?!\d))|(?<= \d{3}) \d{3}(?!\d)|\.\d+)*"
_SPELLED = any_of([*(each for each in speech.NUMBERS.phrases if not each.isdigit()), *VOCABULARY["lists"]["doubles"]])
_WORDY = rf"(?:{_SPELLED}|{listed('halves')}|مليون){ENDS}"
_AND = r"(?: and | و ?)"

_PATTERNS = {
    "ignored": r"(?:https?://|www\.)\S+|<[@#!][^>]*>|(?m:^\W{0,4}\d{1,2}[.)] )",
    "email": r"(?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)+",
    "iso": rf"(?:{STARTS}(?P<name1>{_DAY_NAME})\W{{1,3}})?(?<!\d)(?P<year1>\d{{4}})-(?P<month1>\d\d)-(?P<day1>\d\d)"
    r"(?:t(?P<stamp>\d\d:\d\d)[\d:.+z-]*)?",
    "phone": r"(?<![\d,.:])(?:\+|\(?0)(?:[ ()-]{0,2}\d){8,14}(?![\d:])",
    "date": rf"(?:{STARTS}(?P<name2>{_DAY_NAME})\W{{1,3}}(?:the )?)?(?:"
    rf"(?<![\w:.,])(?P<day2>\d\d?){_NTH}? (?:of |من )?(?P<month2>{_MONTH}){ENDS}"
    rf"|(?<!\w)(?P<month3>{_MONTH})\.? (?P<day3>\d\d?){_NTH}?(?![\w:]|[.,]\d| {_PART_OF_DAY})"
    r"|(?<![\w/])(?P<day4>[0-3]?\d)/(?P<month4>[01]?\d)(?=/20\d\d|(?(name2)(?!\d)|(?!))))"
    r"(?:(?:,? |/)(?P<year2>20\d\d)(?!\d))?",
    "day": rf"{STARTS}(?P<name3>{_LONE_DAY_NAME}){ENDS}(?: the (?P<day5>\d\d?){_NTH})?",
    "time": r"(?<![\w.,])(?<!\d:)(?P<hour1>[012]?\d)"
    rf"(?::(?P<minute1>[0-5]\d)(?!\d)|(?:\.(?P<minute2>[0-5]\d))?(?= ?{_PART_OF_DAY}))(?: ?(?P<part>{_PART_OF_DAY}))?",
    "hour": rf"{STARTS}{listed('at')} (?P<hour2>[012]?\d)(?=[ ,.;!?؟)]|$)"
    rf"(?![.,]\d| ?(?:{_SCALE}|{_CURRENCY}|{_PART_OF_DAY}|%|percent|و))",
    "code": rf"(?<![a-z0-9])(?!{_CURRENCY}\d)(?:[a-z]{{1,6}}[-_/]){{0,3}}[a-z]{{0,6}}(?<=[a-z_/-])\d+"
    r"(?:[a-z]\w*|[-_/](?![a-z]+\d)\w+)*",
    "number": rf"(?:(?<!\d)(?P<digits>{_DIGITS})(?: ?(?P<scale>{_SCALE})"
    rf"(?P<more>{_AND}(?:{listed('halves')}{ENDS}|\d{{3}}(?: {_SCALE}|(?![\d,.]\d| ?[^\W\d]))))?)?"
    rf"|{STARTS}(?P<words>{_WORDY}(?:(?:{_AND}|[ -]| a )(?:{_WORDY}|{_SCALE}))*))"
    rf"(?:[ -]?(?P<unit>{'|'.join(each.pattern for each in _UNITS.values())}){ENDS})?",
}
_FIGURE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()))
_LEAD_IN = re.compile(
    rf"(?:{STARTS}(?P<counting>{listed('counting')}) )?(?:only |just )?"
    rf"(?:{STARTS}(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _HEDGES.items())}) ?)?"
    rf"(?:{STARTS}(?P<currency>{_CURRENCY}) ?)?$"
)
_CURRENCY_AFTER = re.compile(rf" ?{_CURRENCY}{ENDS}")
_ABOUT_AFTER = re.compile(rf"(?: {_CURRENCY})? {listed('about_after')}")
# As in "12 available 3-bedroom flats".
_COUNTED_LATER = re.compile(
    rf"(?: (?!of |are |in |for |at |and |or |to )[a-z0-9-]+){{1,3}}? {_UNITS['count'].pattern}\b"
)
_RANGE_ON = re.compile(
    rf"(?: ?- ?| to | and | or | و ?| الي | ل ?)(?:{_CURRENCY} )?(?P<to>{_DIGITS}) ?(?P<scale>{_SCALE})"
)
_LOOK_BACK = 40


def figures(plain: str) -> Iterator[Figure]:
    """In folded text."""
    for found in _FIGURE.finditer(plain):
        for meaning in _meanings(found):
            yield Figure(meaning, *found.span())


def _meanings(found: re.Match[str]) -> Iterator[Meaning]:
    match found.lastgroup:
        case "email" | "code":
            yield Code(re.sub("[-_/]", "", found[0]))
        case "phone":
            yield Phone(re.sub(r"\D", "", found[0]).lstrip("0"))
        case "iso" | "date" | "day":
            yield _day(found)
            if found["stamp"]:
                yield _time(*found["stamp"].split(":"))
        case "time":
            yield _time(found["hour1"], found["minute1"] or found["minute2"], found["part"])
        case "hour":
            yield _time(found["hour2"])
        case "number" if number := _number(found):
            yield number


def _day(found: re.Match[str]) -> Day:
    given = {name.rstrip("12345"): text for name, text in found.groupdict().items() if text and name[-1].isdigit()}
    month = MONTHS.exactly(given.get("month", "").lstrip("0")) or given.get("month")
    day, month_number, year = (int(each) if each else None for each in (given.get("day"), month, given.get("year")))
    return Day(WEEKDAYS.exactly(given.get("name", "")), day, month_number, year)


def _time(hour: str, minute: str | None = None, part_of_day: str | None = None) -> Time:
    if part_of_day:
        is_morning = re.fullmatch(listed("morning"), part_of_day)
        hours = {int(hour) % 12 + (0 if is_morning else 12)}
    else:
        could_be_afternoon = int(hour) < 12 and not hour.startswith("0")
        hours = {int(hour), int(hour) + 12 * could_be_afternoon}
    return Time(frozenset(each * 60 + int(minute or 0) for each in hours))


def _number(found: re.Match[str]) -> Number | None:
    text, (start, end) = found.string, found.span()
    lead_in = _LEAD_IN.search(text, max(0, start - _LOOK_BACK), start)
    assert lead_in  # All of it is optional.
    value, is_scaled = _value(found)
    if value is None:
        return None
    unit = next((name for name, words in _UNITS.items() if words.fullmatch(found["unit"] or "")), None)
    if is_scaled or lead_in["currency"] or _CURRENCY_AFTER.match(text, end):
        unit = unit if is_scaled and unit in ("size", "feet") else "amount"
    elif not unit and (lead_in["counting"] or _COUNTED_LATER.match(text, end)) and value % 1 == 0:
        unit = "count"
    if found["words"] and (not unit or value <= 1):  # "The first one", "a quarter".
        return None
    hedge = next((name for name in _HEDGES if lead_in[name]), "about" if _ABOUT_AFTER.match(text, end) else None)
    low, high = _rounded_from(value, found["digits"] or "", hedge, is_scaled=is_scaled)
    if unit == "feet":
        return Number("size", value * SQUARE_FOOT, low * SQUARE_FOOT - 0.5, high * SQUARE_FOOT + 0.5)
    return Number(unit or "number", value, low, high)


def _value(found: re.Match[str]) -> tuple[float | None, bool]:
    """And whether it was given in thousands or millions."""
    if found["words"] or found["more"]:
        spoken = quantities(Message(found["words"] or found.string[found.start() : found.end("more")]))
        return (float(spoken[0].value), spoken[0].scale > 1) if spoken else (None, False)
    digits = re.sub("[, ]", "", found["digits"])
    if digits.count(".") > 1:  # As in "2.900.000".
        digits = digits.replace(".", "")
    value, word = float(digits), found["scale"]
    if not word and (on := _RANGE_ON.match(found.string, found.end())):  # "2.5 to 3 million"
        word = on["scale"] if value < float(re.sub(r"[^\d.]|\.(?=.*\.)", "", on["to"])) else None
    if not word or (word == "m" and value >= 80):  # Those are metres.
        return value, False
    return value * int(SCALES.exactly(word) or SCALES.exactly(word[:-1]) or 1), True


def _rounded_from(value: float, digits: str, hedge: str | None, *, is_scaled: bool) -> tuple[float, float]:
    """The least and the most that would be written so. A figure in full, with no "about", is meant exactly."""
    if not (hedge or is_scaled):
        slack = min(0.5 / 10 ** len(digits.partition(".")[2]), value * LOOSEST[None])
        return value - slack, value + slack
    significant = f"{value:.6f}".rstrip("0").rstrip(".")
    if "." in significant:
        step = 10.0 ** -len(significant.partition(".")[2])
    else:
        step = 10.0 ** (len(significant) - len(significant.rstrip("0")))
    furthest = value * LOOSEST[hedge]
    if hedge == "under":
        return value - furthest, value
    if hedge == "over":
        return value, value + furthest
    slack = min(step if hedge else step / 2, furthest) * 1.000001
    return value - slack, value + slack
