"""A thread's results as rows of fields. Plain conventions say what a field measures, so no tool is known by name."""

import re
from calendar import month_name
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from store.engine.tables import Json
from tools.language import moments
from tools.language.figures import Code, Day, Figure, Meaning, Phone, Time
from tools.language.message import Message
from tools.language.numerals import LARGEST
from tools.language.outline import Outline
from tools.language.prose import Prose
from tools.language.quantities import quantities
from tools.language.rounded_numbers import Number

UNSOURCED = "unsourced"
LONGEST_REQUEST = 1000  # A longer message is a pasted text, and is read as a result's text is.

_UNREAD = (UNSOURCED, "text_to_paste", "weekday", "currency", "period", "every", "sort", "limit")
# By a word of a number's name. Any other is an amount if a `currency` is beside it or above it, and else a count.
_UNITS = {
    "id|page|first|number|year|^(?:plan|payment|tenancy|cheque|deal|fee_deal)$": "number",
    "percent|rate|conversion|share$|override|rise": "percent",
    r"price|amount|budget|\d+_days": "amount",
    "sqft": "feet",
    "size|area": "size",
    "km": "distance",
    "count|^(?:total|leads|viewings)$": "count",
} | {each: each for each in ("bedrooms", "bathrooms", "floor", "years", "months", "weeks", "days", "hours", "minutes")}
_PERIODS = {"per_m2": "m2", "per_sqft": "sqft", "monthly": "month", "quarterly": "quarter", "yearly|annual": "year"}
_MONTH = re.compile(r"20\d\d-(?:0\d|1[012])")
_MAY_HOLD_A_FIGURE = re.compile(r"[\d@ ]|day|tomorrow|[^\x00-\x7f]")


class Field(NamedTuple):
    row: "Row"
    name: str  # Empty for a figure inside a text.
    value: Number | date | Time | Code | Phone
    day: date | None = None  # That of a date or a time.
    words: str = ""  # Those before a figure inside a text.

    @property
    def kind(self) -> str:
        return self.value.unit if isinstance(self.value, Number) else type(self.value).__name__

    @property
    def period(self) -> str | None:
        return self.value.period if isinstance(self.value, Number) else None

    @property
    def caption(self) -> str:
        """Its name, or for a mere `amount` the kind of its row, or the words before it in a text."""
        return self.row.names.get("kind", self.name) if self.name == "amount" else self.name or self.words

    @property
    def is_a_fact(self) -> bool:
        return bool(self.name) and not self.is_asked_for

    @property
    def is_asked_for(self) -> bool:
        """Whether it is what somebody wants or believes, and no fact of a row."""
        return self.row.key in ("asked", "filters", "earlier_terms") or self.name.startswith(("min_", "max_", "before"))


@dataclass(eq=False)
class Row:
    """One object of a result's JSON."""

    data: Json
    key: str  # What it hangs under in its parent.
    turn: int
    today: date
    parent: "Row | None" = None
    siblings: list["Row"] = field(default_factory=list)  # The list that it is in, with itself.
    arguments: Json = field(default_factory=dict)  # Of the call that it is the result of.

    @cached_property
    def lineage(self) -> list["Row"]:
        return [self, *(self.parent.lineage if self.parent else ())]

    @cached_property
    def names(self) -> dict[str, str]:
        """Its short texts, by which a sentence may pick it out. A search goes by its filters."""
        filters = self.data.get("filters", self.arguments if "overall" in self.data else None)
        first, last = (str(self.data.get("month") or self.data.get(each)) for each in ("day", "until"))
        month = {"month": month_name[int(first[5:7])]} if _MONTH.match(first) and first[:7] == last[:7] else {}
        texts = ((filters if isinstance(filters, dict) else {}) | self.data | month).items()
        return {key: text for key, text in texts if isinstance(text, str) and 1 < len(text) < 40 and key not in _UNREAD}

    @cached_property
    def ref(self) -> Code | None:
        """That of the listing that it is, or is about."""
        bare = {key for key, text in self.names.items() if not re.search("[ @]", text)}
        return next((each.value for each in self.fields if each.name in bare and isinstance(each.value, Code)), None)

    @cached_property
    def identity(self) -> object:
        """The same for two results that tell of one record. Ids are unique only among records of one kind."""
        identity = self.data.get("id"), self.ref, self.names.get("name"), "starts_at" in self.data
        return identity if "ref" in self.data or "id" in self.data else self

    @cached_property
    def fields(self) -> list[Field]:
        found: list[Field] = []
        for name, value in self.data.items():
            for each in () if name in _UNREAD else value if isinstance(value, list) else [value]:
                if isinstance(each, str) and not (each.isdecimal() and self.key == "other"):
                    found += self._in_text(name, each)
                elif number := self.number(name, each):
                    found.append(Field(self, name, number))
            if name.endswith("_days"):  # The 30 days of "up_to_30_days".
                found += self._in_text(name, name.replace("_", " "))
        return found

    @cached_property
    def has_counts(self) -> bool:
        return bool(self.siblings) and any(each.kind == "count" for each in self.fields)

    def number(self, name: str, value: Any) -> Number | None:
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < LARGEST:
            return None
        currency = next((str(row.data["currency"]) for row in self.lineage if row.data.get("currency")), None)
        unit = next((unit for words, unit in _UNITS.items() if re.search(rf"(?:^|_)(?:{words})(?:_|$)", name)), None)
        if name == "vat" and not self.data.keys() & {"commission", "amount"}:  # With nothing to be charged on.
            unit = "percent"
        is_a_tally = name.endswith("s") and abs(value) < 1000
        unit = unit or ("amount" if currency and not is_a_tally else "count" if abs(value) < 1000 else "number")
        number = Number("number", value, value, value).measuring(unit)
        if unit != "amount":
            return number
        period = next((period for words, period in _PERIODS.items() if re.search(words, name)), None)
        is_periodic = re.search("price|rent|amount|value|index", name) and "_for_the_" not in name
        beside = "every" if "instal" in name else "period" if is_periodic else ""
        return number._replace(
            currencies=frozenset([currency] if currency else ()),
            period=period or str(self.data.get(beside) or "") or None,
        )

    def _in_text(self, name: str, text: str) -> Iterator[Field]:
        day = None
        for meaning, start, _end in _figures_in(text):
            if isinstance(meaning, Day):
                if day := date_of(meaning, self.today):
                    yield Field(self, name, day, day)
            elif isinstance(meaning, Number):
                words = text[:start].lower() if name == "what" else ""  # A timeline's "Offered EGP 2M".
                yield Field(self, "", meaning._replace(low=meaning.value, high=meaning.value), words=words)
            elif isinstance(meaning, Time) and self.key != "asked":  # A result's clock has 24 hours.
                yield Field(self, name, Time(frozenset(sorted(meaning.minutes)[:1])), day)
            else:
                yield Field(self, name, meaning, day)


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

    def add_request(self, text: str, written_at: datetime) -> None:
        """People write "tomorrow at 5" and "مليونين ونص", which take more reading than a result does."""
        self.turn, self.today, self.request = self.turn + 1, written_at.date(), Prose(text[:LONGEST_REQUEST]).plain
        self.applied.clear()
        self.add({"text": text, "understood": list(_understood(text[:LONGEST_REQUEST], written_at))}, "asked")

    def add(self, data: Json, key: str = "", parent: Row | None = None, arguments: Json | None = None) -> Row:
        self.rows.append(row := Row(data, key, self.turn, self.today, parent, arguments=arguments or {}))
        for name, value in data.items():
            values = [] if name in _UNREAD else value if isinstance(value, list) else [value]
            self.texts += [each for each in values if isinstance(each, str) and "{" in each]
            inner = [self.add(each, key if key == "asked" else name, row) for each in values if isinstance(each, dict)]
            for each in inner if isinstance(value, list) else ():
                each.siblings = inner
        return row

    @cached_property
    def fields(self) -> list[Field]:
        return [each for row in self.rows for each in row.fields]

    @cached_property
    def facts(self) -> list[Row]:
        return [row for row in self.rows if row.key not in ("asked", "filters")]

    @cached_property
    def latest(self) -> list[Row]:
        """The rows of the last turn that had any."""
        return [row for row in self.facts if row.turn == self.facts[-1].turn]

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
    def field_names(self) -> frozenset[str]:
        return frozenset(each.caption for each in self.fields if isinstance(each.value, Number))

    @cached_property
    def currencies(self) -> set[str]:
        numbers = (each.value for each in self.fields if isinstance(each.value, Number))
        return {currency for number in numbers for currency in number.currencies} | set(filter(None, [self.currency]))

    def is_outdated(self, known: Field) -> bool:
        """Whether a later result gives the same thing another value, or a later search has another total."""
        if known.name == "total" and "filters" in known.row.data and known.row not in self.latest:
            return any("filters" in row.data for row in self.latest)
        for row, name in zip(known.row.lineage, (known.name, *(each.key for each in known.row.lineage)), strict=False):
            later = self._last_of.get("schedule" in row.data or row.identity, row)
            is_newer = later.turn > row.turn or "approved_by" in later.lineage[-1].data
            if is_newer and name in later.data and later.data[name] != row.data.get(name):
                return True
        return False

    @cached_property
    def _last_of(self) -> dict[object, Row]:
        """The last row about each record. Any payment schedule takes the place of an earlier one."""
        return {"schedule" in row.data or row.identity: row for row in self.rows if row.key != "asked"}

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


@lru_cache(maxsize=4096)
def _figures_in(text: str) -> list[Figure]:
    return Outline(text).figures if _MAY_HOLD_A_FIGURE.search(text.lower()) else []


def date_of(said: Day, today: date) -> date | None:
    """The next one that fits, or else the last."""
    if said.year and said.month and said.day:
        with suppress(ValueError):
            day = date(said.year, said.month, said.day)
            return day if said.could_be(day, today) else None
    days = (today + timedelta(ahead) for ahead in (*range(183), *range(-1, -184, -1)))
    return next((day for day in days if said.could_be(day, today)), None)


def _understood(text: str, written_at: datetime) -> Iterator[str]:
    message = Message(text)
    numbers = quantities(message)
    yield from (written_at.date().isoformat(), f"{written_at:%H:%M}")
    yield from (each.day for each in moments.days(message, numbers, written_at))
    yield from (each.time for each in moments.times(message, numbers, written_at))
    yield from (f"{each.value:f}" for each in numbers if each.value > 12)
