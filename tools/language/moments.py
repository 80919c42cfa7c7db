"""The days and times of day in a sentence."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from tools.language import dates
from tools.language.message import Message
from tools.language.numerals import ORDINAL_ENDINGS
from tools.language.quantities import FRACTIONS, Quantity
from tools.language.speech import HOURS, NUMBERS
from tools.language.text import fold
from tools.language.times import DAY_PARTS, EARLIEST_HOUR, clock
from tools.language.vocabulary import MONTHS, WEEKDAYS

_SATURDAY = 5  # The first day of the week.
_DAY_AND_MONTH = re.compile(r"(?<![\w/])(\d\d?)/(\d\d?)(?![\w/])")
_CLOCK = re.compile(r"(\d\d?)[:.](\d\d)")
_FOUR_DIGIT_CLOCK = re.compile(r"[01]\d[0-5][05]")
_DAY_PARTS = ("morning", "noon", "evening")
_UNITS = {"minutes": timedelta(minutes=1), "hours": timedelta(hours=1), "days": timedelta(1), "week": timedelta(7)}
# As terms, these are "at", "on" and "over".
_UNITS |= {fold("ساعة"): _UNITS["hours"], "يوم": _UNITS["days"], "min": _UNITS["minutes"]}


class SaidDay(NamedTuple):
    day: str  # As the tools take it: a weekday, "today", "tomorrow", "yesterday" or a date.
    words: range
    end: Literal["min", "max"] | None = None  # Which end of a week or a month it is.


class SaidTime(NamedTuple):
    time: str
    words: range
    is_sure: bool  # A bare number may be something else.


class Length(NamedTuple):
    words: range
    time: timedelta


def days(message: Message, numbers: list[Quantity], now: datetime) -> list[SaidDay]:
    today = now.date()
    dated = list(_dates(message, numbers, today))
    spans = list(_weeks_and_months(message, today))
    named = [_named_day(message, words, name, today) for words, name in message.phrases(WEEKDAYS.exactly)]
    if len(named) == 1 and len(spans) == 2 and named[0].day in WEEKDAYS.names[:7]:  # "Tuesday next week"
        first = date.fromisoformat(spans[0].day)
        day = first + timedelta((WEEKDAYS.names.index(named[0].day) - first.weekday()) % 7)
        places = [*named[0].words, *spans[0].words, *spans[1].words]
        return [SaidDay(day.isoformat(), range(min(places), max(places) + 1))]
    for at, said in enumerate(dated):  # "Thursday 14 January" is one day, if the two agree.
        weekday = WEEKDAYS.names[date.fromisoformat(said.day).weekday()]
        for same in [each for each in named if each.day == weekday and 0 <= said.words.start - each.words.stop <= 1]:
            named.remove(same)
            dated[at] = said._replace(words=range(same.words.start, said.words.stop))
    this_evening = (at for at in message.places_of("morning", "evening") if message.key(at - 1) == "this")
    named += [SaidDay("today", range(at - 1, at)) for at in this_evening]
    ahead = [
        SaidDay(moment.date().isoformat(), words if _is_in_days(message, words) else words[:1])
        for words, moment in _from_now(message, numbers, now)
    ]
    return sorted([*dated, *spans, *named, *ahead], key=lambda each: each.words.start)


def times(message: Message, numbers: list[Quantity], now: datetime) -> list[SaidTime]:
    found = [SaidTime(f"{moment:%H:%M}", words[1:], True) for words, moment in _from_now(message, numbers, now)]
    found = [each for each in found if not _is_in_days(message, each.words)]
    in_a_date = {at for each in _dates(message, numbers, now.date()) for at in each.words}
    for words, hour, minute, is_written_as_time in _clock_readings(message, numbers):
        if words.start in in_a_date:
            continue
        if time := _time_of_day(message, words, hour, minute, is_sure=is_written_as_time):
            found.append(time)
    if not any(each.is_sure for each in found):
        found += [SaidTime("12:00", range(at, at + 1), True) for at in message.places_of("noon")]
    return found


def _is_in_days(message: Message, words: range) -> bool:
    return any(message.term(at) in ("days", "week") or message.key(at) == "يوم" for at in words)


def _named_day(message: Message, words: range, name: str, today: date) -> SaidDay:
    before, after = message.before(words.start), words.stop + (message.key(words.stop) == "اللي")
    if name == "tomorrow" and message.key(before) in ("after", "بعد", "عقب"):
        start = before - (message.term(before - 1) == "days")
        return SaidDay((today + timedelta(2)).isoformat(), range(start, words.stop))
    if name == "today" and message.term(before) == "from" and message.term(before - 1) == "week":
        return SaidDay((today + timedelta(7)).isoformat(), range(before - 1, words.stop))
    if name not in WEEKDAYS.names[:7]:
        return SaidDay(name, words)
    ahead = (WEEKDAYS.names.index(name) - today.weekday()) % 7
    for beside in (before, after):
        both = range(min(beside, words.start), max(beside + 1, words.stop))
        is_in_word_order = message.key(beside).isascii() == (beside == before)
        if message.term(beside) == "last" and is_in_word_order:
            return SaidDay((today + timedelta(ahead - 7)).isoformat(), both)
        if message.term(beside) == "next" and is_in_word_order:
            return SaidDay(name if ahead else (today + timedelta(7)).isoformat(), both)
    return SaidDay(name, words)


def _dates(message: Message, numbers: list[Quantity], today: date) -> Iterator[SaidDay]:
    for words, year, month, day in _written_dates(message, numbers, today):
        with suppress(ValueError):  # There is no such date, so its words go unused.
            found = date(year or today.year, month, day)
            if not year and (today - found).days > 182:
                found = found.replace(year=today.year + 1)
            elif not year and (found - today).days > 330:
                found = found.replace(year=today.year - 1)
            yield SaidDay(found.isoformat(), words)


def _written_dates(message: Message, numbers: list[Quantity], today: date) -> Iterator[tuple[range, int, int, int]]:
    """(words, year or 0, month, day)."""
    for words, match in message.matches(dates.IN_TEXT):
        yield words, *dates.parts_of(match, "dmy")
    for words, match in message.matches(_DAY_AND_MONTH):
        yield words, 0, int(match[2]), int(match[1])
    for number in (each for each in numbers if each.value % 1 == 0 and 1 <= each.value <= 31 and not each.unit):
        start = next(at for at in number.words if message.term(at) not in ("under", "over"))
        is_ordinal = message.key(number.end) in ORDINAL_ENDINGS
        end = number.end + is_ordinal
        after = end + (message.term(end) == "of")
        if month := _month_at(message, after):
            end = after + 1
        elif not message.key(start - 2)[:1].isdigit() and (month := _month_at(message, start - 1)):
            start -= 1
        elif is_ordinal and _is_day_of_month(message, number):
            coming = today if number.value >= today.day else today.replace(day=28) + timedelta(4)
            yield range(start, end), coming.year, coming.month, int(number.value)
        if month:
            year = int(message.key(end)) if re.fullmatch(r"20\d\d", message.key(end)) else 0
            yield range(start, end + bool(year)), year, month, int(number.value)


def _is_day_of_month(message: Message, number: Quantity) -> bool:
    """Unlike "the 2nd one" and "the 7th floor"."""
    before = message.before(number.start)
    if message.key(number.end + 1) == "one" or message.term(number.end + 1) in ("floor", "listing"):
        return False
    is_led_to = message.term(before) in ("on", "to") and message.term(before - 1) not in ("details", "more", "offer")
    return number.value > 5 or is_led_to or bool(WEEKDAYS.exactly(message.key(before)))


def _month_at(message: Message, at: int) -> int:
    return int(MONTHS.exactly(message.key(at)) or 0) if message.key(at).isalpha() else 0


def named_months(message: Message) -> Iterator[tuple[range, int, int]]:
    """(words, year or 0, month), of those that are no part of a date."""
    for at in range(len(message.words)):
        year = int(message.key(at + 1)) if re.fullmatch(r"20\d\d", message.key(at + 1)) else 0
        has_a_day = message.key(at - 1).isdecimal() or message.key(at - 1) in ORDINAL_ENDINGS
        has_a_day |= message.key(at + 1).isdecimal() and len(message.key(at + 1)) <= 2
        is_a_verb = message.key(at) == "may" and message.term(at - 1) not in ("in", "for", "of", "from")
        is_a_verb &= message.key(at - 1) not in ("by", "until")
        is_a_verb &= not (message.term(at - 1) in ("to", "and") and _month_at(message, at - 2))  # "March to May"
        if (month := _month_at(message, at)) and not has_a_day and not is_a_verb:
            yield range(at - (message.term(at - 1) == "month"), at + 1 + bool(year)), year, month


def _weeks_and_months(message: Message, today: date) -> Iterator[SaidDay]:
    """Each as its first day and its last."""
    for at in message.places_of("week", "month"):
        beside = [each for each in (at - 1, at + 1, at + 2) if message.term(each) in ("it", "next", "last")]
        if not beside:
            continue
        shift = {"it": 0, "next": 1, "last": -1}[message.term(beside[0]) or ""]
        if message.term(at) == "week":
            first = today - timedelta((today.weekday() - _SATURDAY) % 7) + timedelta(weeks=shift)
            last = first + timedelta(6)
        else:
            first = (today.replace(day=15) + timedelta(30 * shift)).replace(day=1)
            last = (first + timedelta(31)).replace(day=1) - timedelta(1)
        yield SaidDay(first.isoformat(), range(beside[0], beside[0] + 1), "min")
        yield SaidDay(last.isoformat(), range(at, at + 1), "max")


def _from_now(message: Message, numbers: list[Quantity], now: datetime) -> Iterator[tuple[range, datetime]]:
    for words, length in lengths_of_time(message, numbers):
        if not (whole := counted_from_now(message, words)):
            continue
        if now.tzinfo and not _is_in_days(message, words):  # Hours pass as they do, though the clocks may change.
            yield whole, (now.astimezone(UTC) + length).astimezone(now.tzinfo)
        else:
            yield whole, now + length


def counted_from_now(message: Message, length: range) -> range | None:
    """All the words of "in 2 hours", "بعد نص ساعة" and "three days from now"."""
    before = message.before(length.start)
    if message.term(before) == "in" or message.key(before) in ("بعد", "عقب", "كمان"):
        return range(before, length.stop)
    if message.term(length.stop) == "from" and message.key(length.stop + 1) == "now":
        return range(length.start, length.stop + 2)
    return None


def lengths_of_time(message: Message, numbers: list[Quantity]) -> Iterator[Length]:
    for at, word in enumerate(message.words):
        if not (unit := _UNITS.get(word.key) or _UNITS.get(word.term or "")):
            continue
        number = next((each for each in numbers if at in (each.end - 1, each.end)), None)
        before = message.before(at)
        if number and number.value < 1000 and word.key != "يوم":
            yield Length(range(number.start, at + 1), unit * float(number.value))
        elif fraction := FRACTIONS.get(message.term(before) or ""):
            yield Length(range(before, at + 1), unit * float(fraction))
        elif _is_one(message, numbers, at):
            more = FRACTIONS.get(message.term(at + 2) or "", 0) if message.term(at + 1) == "and" else 0
            yield Length(range(at, at + (3 if more else 1)), unit * float(1 + more))


def _is_one(message: Message, numbers: list[Quantity], at: int) -> bool:
    """As "an hour" is, and unlike "الساعة ٥", "يوم الخميس" and "next week"."""
    if message.key(at).isascii():
        ends_with_its_direction = message.key(at + 1) in ("after", "before") and at + 2 == len(message.words)
        return message.key(at - 1) in ("a", "an", "one") or ends_with_its_direction
    is_named = any(each.start == at + 1 for each in numbers) or WEEKDAYS.exactly(message.key(at + 1))
    return not is_named and "ال" not in message.typed([at]) and message.term(at) != "minutes"


def _clock_readings(message: Message, numbers: list[Quantity]) -> Iterator[tuple[range, str, str, bool]]:
    """(words, hour, minute, whether only a time is written so)."""
    for at, word in enumerate(message.words):
        if any(at in number.words and number.scale > 1 for number in numbers):  # "At 2.25 million"
            continue
        if found := _CLOCK.fullmatch(word.key):
            yield range(at, at + 1), found[1], found[2], ":" in word.key
        elif _FOUR_DIGIT_CLOCK.fullmatch(word.key) and not message.is_joined(at):
            yield range(at, at + 1), word.key[:2], word.key[2:], False
    for number in [*numbers, *_ordinal_hours(message)]:
        start, end = number.start, number.end
        is_a_position = message.term(start - 1) == "number" or message.key(start - 1) == "."
        if not number.is_bare or number.value >= 24 or not message.key(start).isalnum() or is_a_position:
            continue
        minutes = round(number.value * 60)
        if message.term(end) == "minus" and message.term(end + 1) in FRACTIONS:  # "خمسة إلا ربع"
            minutes, end = minutes - round(FRACTIONS[message.term(end + 1) or ""] * 60), end + 2
        elif message.term(start - 2) in FRACTIONS and message.key(start - 1) in ("past", "to"):
            part = round(FRACTIONS[message.term(start - 2) or ""] * 60)
            minutes, start = minutes + (part if message.key(start - 1) == "past" else -part), start - 2
        elif message.key(end) in ("thirty", "30", "15", "45") and message.term(end + 1) not in ("bedrooms", "minutes"):
            minutes, end = minutes + int(message.key(end).replace("thirty", "30")), end + 1
        if minutes > 0 and message.key(end) not in ORDINAL_ENDINGS:
            hour = str(minutes // 60).zfill(2 if message.key(number.start).startswith("0") else 1)
            yield range(start, end), hour, str(minutes % 60), (start, end) != (number.start, number.end)


def _ordinal_hours(message: Message) -> Iterator[Quantity]:
    """Formal Arabic says "the third hour": "الساعة الثالثة والنصف"."""
    for words, hour in message.phrases(HOURS.exactly):
        if is_an_hour(message, words) and not NUMBERS.exactly(message.key(words.start)):
            fraction = FRACTIONS.get(message.term(words.stop + 1) or "", 0) if message.term(words.stop) == "and" else 0
            yield Quantity(Decimal(hour) + fraction, words.start, words.stop + 2 * bool(fraction))


def is_an_hour(message: Message, words: range) -> bool:
    is_labelled = message.term(words.start - 1) == "at" or message.term(words.stop) in _DAY_PARTS
    return is_labelled and not message.key(words.start).isascii()


def _time_of_day(message: Message, words: range, hour: str, minute: str, *, is_sure: bool) -> SaidTime | None:
    end = words.stop + (message.term(words.stop) == "oclock")
    attached = end
    while message.term(attached) in ("in", "the", "at"):
        attached += 1
    part = None
    if message.key(end) in ("am", "م"):
        part, end = DAY_PARTS.exactly(message.key(end)), end + 1
    elif message.term(attached) in _DAY_PARTS:
        part, end = _day_part(message, attached), attached + 1
    elif int(hour) <= 12 and not hour.startswith("0"):  # As in "tomorrow morning at 9".
        part = next((_day_part(message, at) for each in _DAY_PARTS for at in message.places_of(each)), None)
    try:
        said = clock(hour, minute, part)
    except ValueError:
        return None
    before = message.before(words.start, skipping=("around",))
    is_beside_a_day = any(WEEKDAYS.exactly(message.key(at)) for at in (before, end))
    is_sure = is_sure or end > words.stop or message.term(before) == "at" or is_beside_a_day
    if said.is_open and message.key(words.start) == str(EARLIEST_HOUR):  # That is as likely in the evening.
        is_sure = False
    return SaidTime(f"{said.in_working_hours:%H:%M}", range(words.start, end), is_sure)


def _day_part(message: Message, at: int) -> str | None:
    """The night is told from the evening only by its spelling."""
    return DAY_PARTS.exactly(message.typed([at])) or message.term(at)
