"""Finders for spans of time: a number of days, and months by their names."""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from tools.kit.finding import Found, Reading
from tools.language import moments
from tools.language.message import Message

DAYS_IN: dict[str | None, int] = {"days": 1, "week": 7, "month": 30, "years": 365}


class Months(NamedTuple):
    """One, or several in a row."""

    words: range
    first: date
    last: date


def lengths_in_days(reading: Reading) -> Iterator[Found]:
    """As in "3 weeks", "a month" and "half a year". The role is that of any "over" or "under"."""
    message = reading.message
    for at, word in enumerate(message.words):
        count = next((each for each in reading.quantities if at in each.words or each.end == at), None)
        days = 1 if count and word.key == "يوم" else DAYS_IN.get(word.term)  # With no number, "يوم" is "on".
        if not days or (word.term == "years" and message.has_any("instalment", "plan", "deposit")):
            continue
        if count:
            yield Found(int(count.value * days), sorted({*count.words, at}), role=count.bound)
        elif message.term(before := message.before(at)) == "half":
            yield Found(days // 2, range(before, at + 1))
        else:
            yield Found(days, [at])


def months(reading: Reading, *, looking_back: bool) -> Iterator[Months]:
    """With no year, a month is the next of that name, or the last after "since" or when looking back."""
    message, today = reading.message, reading.ctx.today
    for words, year, month in moments.named_months(message):
        is_past = looking_back or message.key(words.start - 1) in ("since", "منذ")
        nearest = today.year - (month > today.month) if is_past else today.year + (month < today.month)
        yield _month(words, year or nearest, month)


def runs_of_months(reading: Reading, *, looking_back: bool) -> list[Months]:
    """As `months`, but "from March to May" is one run."""
    message, named = reading.message, list(months(reading, looking_back=looking_back))
    if len(named) != 2 or not _are_joined(message, *named):
        return named
    start, end = named
    turns_the_year = end.first.month < start.first.month
    if not _has_a_year(message, end):
        end = _month(end.words, start.first.year + turns_the_year, end.first.month)
    elif not _has_a_year(message, start):
        start = _month(start.words, end.first.year - turns_the_year, start.first.month)
    return [Months(range(start.words.start, end.words.stop), start.first, end.last)]


def both_ends(first: date, last: date, words: Sequence[int], roles: Sequence[str] = ("min", "max")) -> list[Found]:
    ends = zip(roles, (first, last), strict=True)
    return [Found(day.isoformat(), words, role=role, is_shared=True) for role, day in ends]


def days_or_their_span(days: Sequence[Found]) -> list[Found]:
    """The two ends of "last month" are given all its words, so that either can be used alone."""
    words = sorted({at for each in days if each.role in ("min", "max") for at in each.words})
    return [replace(day, words=words, is_shared=True) if day.role in ("min", "max") else day for day in days]


def _month(words: range, year: int, month: int) -> Months:
    return Months(words, date(year, month, 1), date(year, month, monthrange(year, month)[1]))


def _are_joined(message: Message, start: Months, end: Months) -> bool:
    joint = start.words.stop
    is_a_joint = message.term(joint) in ("to", "and") or message.key(joint) in ("-", "–", "لحد", "حتي")
    return is_a_joint and end.words.start == joint + 1 and (message.term(joint) != "and" or "between" in message.terms)


def _has_a_year(message: Message, month: Months) -> bool:
    return message.key(month.words[-1]).isdecimal()
