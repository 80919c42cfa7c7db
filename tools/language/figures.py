"""The numbers, refs, phones, days and times in a text, each with what it could truly stand for."""

import re
from collections.abc import Callable
from datetime import date
from itertools import chain
from typing import NamedTuple

from tools.language import dates, emails, phones, speech, times
from tools.language.prose import ENDS, ORDINAL, ORDINALS, STARTS, VOCABULARY, any_of, listed
from tools.language.rounded_numbers import CURRENCY, NUMBER, SCALE, UNIT, Number, number_in, unit_named
from tools.language.text import is_arabic
from tools.language.vocabulary import MONTHS, WEEKDAYS

OVERMORROW = "the day after tomorrow"
FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1, OVERMORROW: 2}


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

    def could_be(self, known: date, today: date) -> bool:
        if self.name in FROM_TODAY:
            is_so_named = (known - today).days == FROM_TODAY[self.name]
        else:
            is_so_named = self.name in (None, WEEKDAYS.names[known.weekday()])
        parts = ((self.day, known.day), (self.month, known.month), (self.year, known.year))
        return is_so_named and all(given in (None, actual) for given, actual in parts)


class Time(NamedTuple):
    minutes: frozenset[int]  # After midnight. "At 5" could be either of two.


Meaning = Number | Code | Phone | Day | Time


class Figure(NamedTuple):
    meaning: Meaning
    start: int
    end: int

    @property
    def kind(self) -> str:
        """A number's unit, or else the name of its meaning's class."""
        return self.meaning.unit if isinstance(self.meaning, Number) else type(self.meaning).__name__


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


def _quarter(found: re.Match[str]) -> Code:
    return Code(f"q{ORDINALS[found['en'] or found['ar']]}")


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
    return _time_of(given["hour"], given.get("minute"), given.get("part", ""))


def _time_of(hour: str, minute: str | None, part: str) -> Time:
    try:
        said = times.clock(hour, minute, times.DAY_PARTS.exactly(part))
    except ValueError:  # Nothing bears out a time that there is not.
        return Time(frozenset())
    return Time(frozenset(each.hour * 60 + each.minute for each in said.either))


def _floor(found: re.Match[str]) -> Number:
    floor = int(found["digits"] or ORDINALS[found["word"]])
    return Number("floor", floor, floor, floor)


def _pair(found: re.Match[str]) -> Number | None:
    """Arabic has an ending for two of a thing."""
    unit = unit_named(found["noun"]) or unit_named(found["noun"].removesuffix("ت") + "ه")
    return Number("number", 2, 2, 2).measuring(unit) if unit else None


def _spoken_time(found: re.Match[str]) -> Time:
    hour = found["hour"] or ORDINALS.get(found["word"]) or speech.NUMBERS.exactly(found["word"]) or ""
    on_the_hour = _time_of(hour, None, found["part"] or "")
    return Time(frozenset(each + _PAST_THE_HOUR.get(found["past"], 0) for each in on_the_hour.minutes))


_PART_OF_DAY = rf"(?:(?<=:\d\d)|(?<=:\d\d )|(?!م{ENDS})){times.DAY_PART}"  # After a bare number, "م" is metres.
_HOUR = r"(?<![a-z\d.,])(?<!\d:)(?P<hour>[012]?\d)"
_MINUTE = r"(?P<minute>[0-5]\d)(?!\d)"
_NOT_AN_HOUR = rf"[.,]\d| ?(?:{SCALE}|{CURRENCY}|{UNIT}|و(?:نص|ربع| ?\d))"

_PAST_THE_HOUR = {"ونص": 30, "ونصف": 30, "والنصف": 30, "وربع": 15, "والربع": 15, "وتلت": 20, "الا ربع": -15}
_PAST = any_of(_PAST_THE_HOUR)
_AT_THE_HOUR = rf"{STARTS}(?:الساعه|(?:في|بحلول|قبل|حتي)(?= \w+ه (?:صباح|مساء|ظهر|عصر)))"
_SPELLED = any_of(each for each in speech.NUMBERS.phrases if not each.isdigit())

_NTH = r"(?:st|nd|rd|th)"
_MONTH = rf"(?P<month>{any_of(each for each in MONTHS.phrases if not each.isdigit())})"
_YEAR = r"(?:,? (?P<year>20\d\d)(?!\d))?"
_WEEKDAY = rf"(?:{STARTS}(?P<name>{any_of(WEEKDAYS.phrases)})\W{{1,3}}(?:the )?)"
# "Sat", "sun" and "الحد" are words too, so such a name counts only beside a date or a time.
_ALSO_A_WORD = (
    rf"(?<!يوم )(?:sat|sun|الحد|الاربع|التلات|(?<=في )اليوم|اليوم(?= ال)|الا[تث]نين){ENDS}(?! الساعه| الجاي| القادم)"
)
_LONE_WEEKDAY = rf"{STARTS}(?!{_ALSO_A_WORD})(?P<name>{any_of(WEEKDAYS.phrases)}){ENDS}"

_NTH_FLOOR = rf"(?:(?P<digits>\d\d?){_NTH}?|(?:ال)?(?P<word>{ORDINAL}))"
_SINGULARS = (each.removesuffix("ة") + "ت" * each.endswith("ة") for each in chain(*VOCABULARY["units"].values()))
_ARABIC_NOUNS = any_of(each for each in _SINGULARS if is_arabic(each) and len(each) > 2)

_NOT_A_REF = rf"(?:{CURRENCY}\d|{UNIT}|{listed('prefixes')}-)"  # As in "EGP650k", "m2" and "mid-2028".
_REF_TAIL = r"(?:[a-z]\w{0,20}|[-_/](?![a-z]+\d)\w{1,20}){0,4}"

# By an example: how each form is read, and its pattern.
_PATTERNS: dict[str, tuple[Callable[[re.Match[str]], Meaning | None], str]] = {
    "a link or a mention": (_nothing, r"(?:https?://|www\.)\S+|<[@#!][^<>]*>"),
    "1. in a list": (_nothing, r"(?m:^\W{0,4}[1-9]\d?[.)] )"),
    "a place with a number": (_nothing, rf"(?<!\d){listed('numbered_places')}(?! 20\d\d)"),
    "the 31 of 31-60 days": (_nothing, rf"(?<![\w.,:])(?:[01]|[369][01]) ?{listed('up_to')} ?(?=[369]0 ?(?:day|يوم))"),
    "the third quarter": (_quarter, rf"(?P<en>{ORDINAL}) quarter\b|(?<=ربع )ال(?P<ar>{ORDINAL}){ENDS}"),
    "sara@example.com": (_code, emails.IN_TEXT.pattern),
    OVERMORROW: (lambda _found: Day(OVERMORROW), rf"{STARTS}{listed('overmorrow')}{ENDS}"),
    "Thu 2027-01-07": (_day_in_digits, rf"{_WEEKDAY}?{dates.IN_TEXT.pattern}"),
    "T17:30:00+02:00": (_time, r"(?<=\0)t(?P<hour>\d\d):(?P<minute>\d\d)[\d:.+z-]*"),
    "+20 122 345 6789": (_phone, phones.IN_TEXT.pattern),
    "Thu 7 January": (_day, rf"{_WEEKDAY}?(?<![a-z\d:.,])(?P<day>\d\d?){_NTH}? (?:of |من )?{_MONTH}{ENDS}{_YEAR}"),
    "Thu, Jan 7": (
        _day,
        rf"{_WEEKDAY}?(?<!\w){_MONTH}\.? (?P<day>\d\d?){_NTH}?(?![\w:]|[.,]\d| {_PART_OF_DAY}){_YEAR}",
    ),
    "Thu 7/1": (_day, rf"{_WEEKDAY}(?P<day>[0-3]?\d)/(?P<month>[01]?\d)(?!\d)"),
    "70/30": (_nothing, r"(?<![\w/])[1-9][05]/[1-9][05](?![\w/])"),
    "Thursday the 7th": (_day, rf"{_LONE_WEEKDAY}(?: the (?P<day>\d\d?){_NTH})?"),
    "the 7th": (_day, rf"(?P<name>)(?:(?<=on the )|(?<=يوم ))(?P<day>\d\d?){_NTH}?(?![\w:/]|[.,]\d|.floor)"),
    "الساعة خمسة ونص": (
        _spoken_time,
        rf"{_AT_THE_HOUR} (?:(?:ال)?(?P<word>{ORDINAL}|{_SPELLED})|(?P<hour>\d\d?)(?= {_PAST}))"
        rf"(?: (?P<past>{_PAST}))?{ENDS}(?: (?P<part>{times.DAY_PART}))?",
    ),
    "5.30 pm": (_time, rf"{_HOUR}(?:[:.]{_MINUTE})? ?(?P<part>{_PART_OF_DAY})"),
    "noon": (lambda _found: Time(frozenset([720])), r"\b(?:noon|midday)\b"),
    "17:30": (_time, rf"{_HOUR}:{_MINUTE}"),
    "at 5": (_time, rf"{STARTS}{listed('at')} (?P<hour>[012]?\d)(?=[ ,.;!?؟)]|$)(?!{_NOT_AN_HOUR})"),
    "8th floor": (_floor, rf"(?<![\w.,]){_NTH_FLOOR}(?<!\d)[ -]floor"),
    "floor 8": (_floor, rf"{STARTS}(?:floor|(?:ال|ل)?(?:دور|طابق)):? {_NTH_FLOOR}(?![\w%]|[.,]\d)"),
    "غرفتين": (
        _pair,
        rf"{STARTS}(?:ال(?=غرف|اوض))?(?P<noun>{_ARABIC_NOUNS})(?:ين|ان){ENDS}",
    ),
    "MD-A-101": (
        _ref,
        rf"(?<![a-z0-9])(?!{_NOT_A_REF})(?=[a-z])(?:[a-z]{{1,6}}[-_/]){{0,3}}[a-z]{{0,12}}\d+{_REF_TAIL}",
    ),
}
_FORMS = [(re.compile(pattern), read) for read, pattern in _PATTERNS.values()] + [(NUMBER, number_in)]
