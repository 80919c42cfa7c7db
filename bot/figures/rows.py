"""A result as rows of fields. Plain conventions say what a field measures, so no tool is known by name."""

import re
from calendar import month_name
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

from store.engine.tables import Json
from tools.language.figures import Code, Day, Figure, Phone, Time
from tools.language.numerals import LARGEST
from tools.language.outline import Outline
from tools.language.rounded_numbers import Number

UNSOURCED = "unsourced"
UNREAD = (UNSOURCED, "text_to_paste", "weekday", "currency", "period", "every", "sort", "limit")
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
    position: int = 0  # Among all the rows of its thread.
    parts: list["Row"] = field(default_factory=list)  # Itself, and all that hang under it.

    @property
    def is_a_fact(self) -> bool:
        return self.key not in ("asked", "filters")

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
        return {key: text for key, text in texts if isinstance(text, str) and 1 < len(text) < 40 and key not in UNREAD}

    @property
    def matter(self) -> object:
        """The same for a row and a later one that takes its place. Any payment schedule takes that of another."""
        return "schedule" in self.data or self.identity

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
            for each in () if name in UNREAD else value if isinstance(value, list) else [value]:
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
        unit, period = _measure_in(name)
        if name == "vat" and not self.data.keys() & {"commission", "amount"}:  # With nothing to be charged on.
            unit = "percent"
        is_a_tally = name.endswith("s") and abs(value) < 1000
        unit = unit or ("amount" if currency and not is_a_tally else "count" if abs(value) < 1000 else "number")
        number = Number("number", value, value, value).measuring(unit)
        if unit != "amount":
            return number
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


def groups_of(rows: Sequence[Row]) -> list[list[Row]]:
    """The parts that a list falls into by any one field, such as its rows' status or whether they have `needs`."""
    groups: dict[tuple[str, object], list[Row]] = defaultdict(list)
    for name, row in product(set[str]().union(*(each.data for each in rows)), rows):
        value = row.data.get(name)
        groups[name, value if isinstance(value, str | int) else bool(value)].append(row)
    return list(groups.values())


@lru_cache(maxsize=1024)
def _measure_in(name: str) -> tuple[str | None, str | None]:
    """The unit and the period that a number's name says, if it does."""
    unit = next((unit for words, unit in _UNITS.items() if re.search(rf"(?:^|_)(?:{words})(?:_|$)", name)), None)
    return unit, next((period for words, period in _PERIODS.items() if re.search(words, name)), None)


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
