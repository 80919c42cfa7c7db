"""A thread's results, and whether a typed figure is the value of one of their fields."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from itertools import takewhile

from bot.figures.index import Index
from bot.figures.rows import UNREAD, Field, Row
from store.engine.tables import Json
from tools.language import moments
from tools.language.figures import Code, Day, Meaning, Phone, Time
from tools.language.message import Message
from tools.language.prose import Prose
from tools.language.quantities import quantities
from tools.language.rounded_numbers import Number

LONGEST_REQUEST = 1000  # A longer message is a pasted text, and is read as a result's text is.


@dataclass
class Records:
    """All that one writer's model has been told in a thread. Its own earlier words are no part of that."""

    today: date
    currency: str | None = None  # The firm's, for an amount that has none beside it.
    rows: list[Row] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # As they were typed or stored.
    request: str = ""  # Folded.
    writer: str = ""  # Of the request, and so the "you" of its answer.
    turn: int = 0
    applied: Counter[str] = field(default_factory=Counter)  # The writes done for this request, by tool.
    _index: Index = field(default_factory=Index)

    def add_request(self, text: str, written_at: datetime) -> None:
        """People write "tomorrow at 5" and "مليونين ونص", which take more reading than a result does."""
        self.turn, self.today, self.request = self.turn + 1, written_at.date(), Prose(text[:LONGEST_REQUEST]).plain
        self.applied.clear()
        self.add({"text": text, "understood": list(_understood(text[:LONGEST_REQUEST], written_at))}, "asked")

    def add(self, data: Json, key: str = "", parent: Row | None = None, arguments: Json | None = None) -> Row:
        row = Row(data, key, self.turn, self.today, parent, arguments=arguments or {}, position=len(self.rows))
        self.rows.append(row)
        for name, value in data.items():
            values = [] if name in UNREAD else value if isinstance(value, list) else [value]
            self.texts += [each for each in values if isinstance(each, str) and "{" in each]
            inner = [self.add(each, key if key == "asked" else name, row) for each in values if isinstance(each, dict)]
            for each in inner if isinstance(value, list) else ():
                each.siblings = inner
        row.parts = self.rows[row.position :]
        return row

    def indexed(self) -> Index:
        """Only the rows that have been added since the last time are read."""
        if unread := self.rows[self._index.rows_read :]:
            self._index = self._index.extended(unread)
        return self._index

    @property
    def fields(self) -> list[Field]:
        return self.indexed().fields

    @property
    def facts(self) -> list[Row]:
        return self.indexed().facts

    @cached_property
    def latest(self) -> list[Row]:
        """The rows of the last turn that had any."""
        facts = self.facts
        return list(takewhile(lambda row: row.turn == facts[-1].turn, reversed(facts)))[::-1]

    @cached_property
    def the_one_thing(self) -> list[Row]:
        """What an answer that names nothing is about, if this turn's results hold only one thing."""
        is_one = not any(len(row.siblings) > 1 and row.key == "results" for row in self.latest)
        return [row for row in self.latest if is_one and row.turn == self.turn and "error" not in row.data]

    @cached_property
    def in_no_list(self) -> list[Field]:
        """The latest totals, the figures inside texts, and the user's own. The latest come first."""
        totals = {row for row in self.latest if len(row.siblings) < 2}
        return [each for each in reversed(self.fields) if not each.is_a_fact or each.row in totals]

    @cached_property
    def lists(self) -> list[list[Row]]:
        """The latest first, back to the last turn that listed several results."""
        heads = [row for row in reversed(self.facts) if row.siblings and row is row.siblings[0]]
        since = next((row.turn for row in heads if row.key == "results" and len(row.siblings) > 1), 0)
        return [row.siblings for row in heads if row.turn >= since]

    @cached_property
    def currencies(self) -> frozenset[str]:
        return self.indexed().currencies.union(filter(None, [self.currency]))

    def equal_to(self, said: Meaning) -> list[Field]:
        return [each for each in self.indexed().near(said) if self.agree(said, each)]

    def is_outdated(self, known: Field) -> bool:
        """Whether a later result gives the same thing another value, or a later search has another total."""
        if known.name == "total" and "filters" in known.row.data and known.row not in self.latest:
            return any("filters" in row.data for row in self.latest)
        for row, name in zip(known.row.lineage, (known.name, *(each.key for each in known.row.lineage)), strict=False):
            later = self.indexed().last_about.get(row.matter, row)
            is_newer = later.turn > row.turn or "approved_by" in later.lineage[-1].data
            if is_newer and name in later.data and later.data[name] != row.data.get(name):
                return True
        return False

    def loose(self, number: Number) -> Field:
        """A figure of the answer's own, which belongs to no row."""
        return Field(Row({}, "", self.turn, self.today), "", number._replace(low=number.value, high=number.value))

    def agree(self, said: Meaning, known: Field) -> bool:
        """Whether a typed figure is a field's value, rounding allowed."""
        match said, known.value:
            case Number(unit="number", value=value), Number(unit="duration"):  # "Nine years against 8."
                return value == known.row.data.get(known.name)
            case Number(), Number() as number:
                is_a_limit = known.is_asked_for and said.hedge in ("under", "over")  # It is repeated, not rounded.
                is_equal = said.value == number.value if is_a_limit else said.could_be(abs(number.value))
                return is_equal and self.is_measured_alike(said, known)
            case Day(), date() as day:
                return said.could_be(day, self.today)
            case Number(unit="number", value=value), date() as day:
                return value in (day.year, day.day) and (value > 12 or known.name in ("day", "until"))
            case Number(unit="number", value=value), Time(minutes):  # "From 5 to 5:30."
                return value < 13 and value % 12 in {each / 60 % 12 for each in minutes} and not known.is_asked_for
            case Number(unit="number", value=value), Phone(digits):  # "The one that ends in 6789."
                return value == int(digits[-4:])
            case Code(letters), date() as day:
                return letters == f"q{(day.month + 2) // 3}"
            case Time(minutes), Time(others):
                return not minutes.isdisjoint(others)
            case Phone(digits), Phone(others):
                return digits.endswith(others) or others.endswith(digits)
        return isinstance(said, Code) and isinstance(known.value, Code) and said == known.value

    def is_measured_alike(self, said: Meaning, known: Field) -> bool:
        if not (isinstance(said, Number) and isinstance(number := known.value, Number)):
            return False
        has_no_unit = number.unit == "number" and (said.value > 12 or known.is_asked_for or not known.name)
        is_loose = has_no_unit and said.unit not in ("bathrooms", "floor", "duration")
        currencies = number.currencies or self.currencies
        is_for_a_span = said.period == "month" and any(
            row.data.keys() & {"until", "month"} for row in known.row.lineage
        )
        has_no_period = not number.period and (not known.name or known.is_asked_for or is_for_a_span)
        return (
            (said.unit in (number.unit, "number") or is_loose)
            and not (said.currencies and currencies and said.currencies.isdisjoint(currencies))
            and (said.period in (None, number.period) or has_no_period)
        )


def _understood(text: str, written_at: datetime) -> Iterator[str]:
    message = Message(text)
    numbers = quantities(message)
    yield from (written_at.date().isoformat(), f"{written_at:%H:%M}")
    yield from (each.day for each in moments.days(message, numbers, written_at))
    yield from (each.time for each in moments.times(message, numbers, written_at))
    yield from (f"{each.value:f}" for each in numbers if each.value > 12)
