"""How the reader finds a report's subject and period in a message."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language import moments
from tools.language.message import Message

_SUBJECTS = {"source": "sources", "conversion": "sources", "pipeline": "pipeline", "team": "agents"}
_MONTHS_IN = {"month": 1, "quarter": 3, "years": 12}
_STEPS = {"last": -1, "it": 0, "next": 1}


def report_subjects(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for at in message.places_of(*_SUBJECTS):
        this_week = [each for week in message.places_of("week") for each in _with_this(message, week)]
        is_by_default = message.term(at) == "team"  # The agents' report is of this week.
        yield Found(_SUBJECTS[message.term(at) or ""], [at, *(this_week if is_by_default else ())])
    for at in message.places_of("deal", "commission") if "report" in message.terms else ():
        yield Found("deals", [at])


def _with_this(message: Message, at: int) -> list[int]:
    return next(([at, each] for each in (at - 1, at + 1) if message.term(each) == "it"), [])


def _periods(reading: Reading, *, looking_back: bool) -> Iterator[tuple[Sequence[int], date, int]]:
    """(words, first day, months), from "last quarter", "in December" and "Q4"."""
    message, today = reading.message, reading.ctx.today
    for words, year, month in moments.named_months(message):
        turn = -(month > today.month) if looking_back else month < today.month
        yield words, date(year or today.year + turn, month, 1), 1
    for at in message.places_of_words("q"):
        if message.key(at + 1) in ("1", "2", "3", "4"):
            month = 3 * int(message.key(at + 1)) - 2
            yield [at, at + 1], date(today.year - (month > today.month), month, 1), 3
    for at in message.places_of(*_MONTHS_IN):
        length = _MONTHS_IN[message.term(at) or ""]
        for beside in [each for each in (at - 1, at + 1) if message.term(each) in _STEPS][:1]:
            step = _STEPS[message.term(beside) or ""] * length - (today.month - 1) % length
            yield [at, beside], _months_after(today, step), length
    for at, word in enumerate(message.words):
        if word.key in (str(today.year), str(today.year - 1)) and not reading.found(finders.days):
            yield [at], date(int(word.key), 1, 1), 12


def _months_after(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


def period_ends(reading: Reading) -> Iterator[Found]:
    """A report looks back, by whole months and years as well as by days."""
    today = reading.ctx.today
    for words, first, months in _periods(reading, looking_back=True):
        last = _months_after(first, months) - timedelta(1)
        for role, day in (("min", first), ("max", today if first <= today < last else last)):
            yield Found(day.isoformat(), words, role=role, is_shared=True)
        return
    yield from reading.found(finders.days)
    for at in reading.message.places_of("week") if _asks_for_a_bare_week(reading) else ():
        for role, day in (("min", today - timedelta(6)), ("max", today)):
            yield Found(day.isoformat(), [at], role=role, is_shared=True)


def _asks_for_a_bare_week(reading: Reading) -> bool:
    """As "each agent's week" does. It need only be said where an earlier report's days would stay in force."""
    return not reading.found(finders.days) and any("until" in each.arguments for each in reading.thread)


def first_months(reading: Reading) -> Iterator[Found]:
    for words, first, _months in _periods(reading, looking_back=False):
        yield Found(first.isoformat(), words)
