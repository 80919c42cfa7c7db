"""The numbers, refs, phones, days and times in a text, each with what it could truly stand for."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tools.language import dates, emails, phones, times
from tools.language.prose import ENDS, STARTS, any_of, listed
from tools.language.rounded_numbers import CURRENCY, NUMBER, SCALE, UNIT, Number, number_in
from tools.language.vocabulary import MONTHS, WEEKDAYS

OVERMORROW = "the day after tomorrow"


class Code(NamedTuple):
    """A ref or an email address, without its case and its dashes."""

    letters: str

    @classmethod
    def of(cls, plain: str) -> "Code":
        return cls(re.sub("[-_/]", "", plain))


class Phone(NamedTuple):
    digits: str  # Without the zeros in front.


class Day(NamedTuple):
    """As much of it as was said."""

    name: str | None = None  # A weekday, or a day such as "tomorrow".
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


def figures(plain: str) -> list[Figure]:
    """In folded text, in their order. What one form has read is blanked out for those after it."""
    found = []
    for pattern, read in _FORMS:
        if matches := list(pattern.finditer(plain)):
            found += [Figure(meaning, *each.span()) for each in matches if (meaning := read(each))]
            plain = pattern.sub(lambda each: "\0" * len(each[0]), plain)
    return sorted(found, key=lambda figure: figure.start)


def _nothing(_found: re.Match[str]) -> None:
    return None


def _code(found: re.Match[str]) -> Code:
    return Code.of(found[0])


def _ref(found: re.Match[str]) -> Code | None:
    """Arabic in Latin letters has digits too, as in "sa3a" and "ta7t", but they come one at a time."""
    is_a_ref = re.search(r"\d\d|^[a-z]\d$|[-_/]\d", found[0])
    return _code(found) if is_a_ref else None


def _phone(found: re.Match[str]) -> Phone:
    return Phone(phones.dialled(found[0]).lstrip("+0"))


def _day(found: re.Match[str]) -> Day:
    given = found.groupdict("")
    month = given.get("month", "")
    parts = (given["day"], month if month.isdigit() else MONTHS.exactly(month), given.get("year"))
    return Day(WEEKDAYS.exactly(given["name"]), *(int(each) if each else None for each in parts))


def _day_in_digits(found: re.Match[str]) -> Day:
    year, month, day = dates.parts_of(found, "dmy")
    return Day(WEEKDAYS.exactly(found["name"] or ""), day, month, year)


def _time(found: re.Match[str]) -> Time:
    given = found.groupdict("")
    try:
        said = times.clock(given["hour"], given.get("minute"), times.DAY_PARTS.exactly(given.get("part", "")))
    except ValueError:  # Nothing bears out a time that there is not.
        return Time(frozenset())
    return Time(frozenset(each.hour * 60 + each.minute for each in said.either))


_PART_OF_DAY = rf"(?:(?<=:\d\d)|(?<=:\d\d )|(?!م{ENDS})){times.DAY_PART}"  # After a bare number, "م" is metres.
_HOUR = r"(?<![a-z\d.,])(?<!\d:)(?P<hour>[012]?\d)"
_MINUTE = r"(?P<minute>[0-5]\d)(?!\d)"
_NOT_AN_HOUR = rf"[.,]\d| ?(?:{SCALE}|{CURRENCY}|{UNIT}|و)"

_NTH = r"(?:st|nd|rd|th)"
_MONTH = rf"(?P<month>{any_of(each for each in MONTHS.phrases if not each.isdigit())})"
_YEAR = r"(?:,? (?P<year>20\d\d)(?!\d))?"
_WEEKDAY = rf"(?:{STARTS}(?P<name>{any_of(WEEKDAYS.phrases)})\W{{1,3}}(?:the )?)"
# "Sat", "sun" and "الحد" are words too, so a short name counts only beside a date.
_SHORT_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun", "الحد", "الاربع", "التلات", "اليوم")
_LONE_WEEKDAY = rf"{STARTS}(?P<name>{any_of(each for each in WEEKDAYS.phrases if each not in _SHORT_DAYS)}){ENDS}"

_NOT_A_REF = rf"(?:{CURRENCY}\d|{UNIT}|{listed('prefixes')}-)"  # As in "EGP650k", "m2" and "mid-2028".
_REF_TAIL = r"(?:[a-z]\w{0,20}|[-_/](?![a-z]+\d)\w{1,20}){0,4}"

# By an example: how each form is read, and its pattern.
_PATTERNS: dict[str, tuple[Callable[[re.Match[str]], Meaning | None], str]] = {
    "a link or a mention": (_nothing, r"(?:https?://|www\.)\S+|<[@#!][^<>]*>"),
    "1. in a list": (_nothing, r"(?m:^\W{0,4}[1-9]\d?[.)] )"),
    "sara@example.com": (_code, emails.IN_TEXT.pattern),
    OVERMORROW: (lambda _found: Day(OVERMORROW), rf"{STARTS}{listed('overmorrow')}{ENDS}"),
    "Thu 2027-01-07": (_day_in_digits, rf"{_WEEKDAY}?{dates.IN_TEXT.pattern}"),
    "T17:30:00+02:00": (_time, r"(?<=\0)t(?P<hour>\d\d):(?P<minute>\d\d)[\d:.+z-]*"),
    "+20 122 345 6789": (_phone, phones.IN_TEXT.pattern),
    "Thu 7 January": (_day, rf"{_WEEKDAY}?(?<![\w:.,])(?P<day>\d\d?){_NTH}? (?:of |من )?{_MONTH}{ENDS}{_YEAR}"),
    "Thu, Jan 7": (
        _day,
        rf"{_WEEKDAY}?(?<!\w){_MONTH}\.? (?P<day>\d\d?){_NTH}?(?![\w:]|[.,]\d| {_PART_OF_DAY}){_YEAR}",
    ),
    "Thu 7/1": (_day, rf"{_WEEKDAY}(?P<day>[0-3]?\d)/(?P<month>[01]?\d)(?!\d)"),
    "Thursday the 7th": (_day, rf"{_LONE_WEEKDAY}(?: the (?P<day>\d\d?){_NTH})?"),
    "5.30 pm": (_time, rf"{_HOUR}(?:[:.]{_MINUTE})? ?(?P<part>{_PART_OF_DAY})"),
    "17:30": (_time, rf"{_HOUR}:{_MINUTE}"),
    "at 5": (_time, rf"{STARTS}{listed('at')} (?P<hour>[012]?\d)(?=[ ,.;!?؟)]|$)(?!{_NOT_AN_HOUR})"),
    "MD-A-101": (
        _ref,
        rf"(?<![a-z0-9])(?!{_NOT_A_REF})(?=[a-z])(?:[a-z]{{1,6}}[-_/]){{0,3}}[a-z]{{0,12}}\d+{_REF_TAIL}",
    ),
    "per m2": (_nothing, r"(?<!\w)(?<!\d )(?:m|ft|م)2"),
}
_FORMS = [(re.compile(pattern), read) for read, pattern in _PATTERNS.values()] + [(NUMBER, number_in)]
