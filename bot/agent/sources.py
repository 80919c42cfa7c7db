"""The figures that a thread gives ground for: those of its results, its calls and what people wrote in it."""

import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import chain
from typing import Any, TypeGuard

from tools.language import moments
from tools.language.figures import OVERMORROW, Code, Day, Meaning, Phone, Time, figures
from tools.language.message import Message
from tools.language.quantities import quantities
from tools.language.rounded_numbers import Number, Unit
from tools.language.text import fold
from tools.language.vocabulary import WEEKDAYS

UNSOURCED = "unsourced"
LONGEST_REQUEST = 1000  # A longer message is a pasted text, and is read as a result's text is.

_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1, OVERMORROW: 2}
_ECHOES = (UNSOURCED, "text_to_paste")  # These only give the model its own words back.
_UNITS_OF_FIELDS: dict[Unit, re.Pattern[str]] = {
    "bedrooms": re.compile("bedrooms"),
    "bathrooms": re.compile("bathrooms"),
    "amount": re.compile("price|amount|payment$|monthly|budget|commission|value|target"),
    "size": re.compile("size|area"),
    "years": re.compile("years"),
    "percent": re.compile("percent|rate"),
    "count": re.compile("^(?:total|count)$"),
}
_UNITS_OF_REQUESTS: dict[str | None, Unit] = {"bedrooms": "bedrooms", "bathrooms": "bathrooms", "price": "amount"}
_LABELS = re.compile("^(?:(?:.*_)?id|floor|limit|page|next_page|viewing|offer|deal|reminder|file)$")
_FIXED = ("bedrooms", "bathrooms", "size")  # A listing has one of each, but many amounts: offers, a commission.
_PARTS_OF_A_PRICE = ("down_payment", "maintenance", "commission", "paid", "remaining")
_MAY_HOLD_A_FIGURE = re.compile(r"[\d@]|day|tomorrow|[^\x00-\x7f]")

Numbers = dict[str, list[float]]  # By unit, in the order in which they were read.


@dataclass
class Sources:
    numbers: Numbers = field(default_factory=lambda: defaultdict(list))  # Those that are no listing's own.
    listings: dict[str, Numbers] = field(default_factory=dict)  # By ref.
    columns: dict[str, list[list[float]]] = field(default_factory=lambda: defaultdict(list))  # Of results, by unit.
    codes: set[str] = field(default_factory=set)
    phones: set[str] = field(default_factory=set)
    dates: set[date] = field(default_factory=set)
    weekdays: set[str] = field(default_factory=set)
    times: set[int] = field(default_factory=set)
    _measured: dict[tuple[Unit, str | None], list[float]] = field(default_factory=dict)  # Until more is read.

    def vouch_for(self, meaning: Meaning, today: date, ref: str | None = None) -> bool:
        match meaning:
            case Number(unit):
                return any(map(meaning.could_be, self.measuring(unit, ref)))
            case Code(letters):
                return letters in self.codes
            case Phone(digits):
                return any(each.endswith(digits) or digits.endswith(each) for each in self.phones)
            case Time(minutes):
                return not minutes.isdisjoint(self.times)
            case Day():
                is_a_named_weekday = meaning.day is None and meaning.name in self.weekdays
                return is_a_named_weekday or any(_could_be(meaning, each, today) for each in self.dates)

    def measuring(self, unit: Unit, ref: str | None = None) -> list[float]:
        """What is said of one listing is not borne out by another. A number with no unit could be of any."""
        ref = ref if ref in self.listings else None
        if ref and unit in _FIXED and (own := self.listings[ref].get(unit)):
            return own
        if (unit, ref) not in self._measured:
            held = [self.listings[ref], self.numbers] if ref else [self.numbers, *self.listings.values()]
            lists = (
                values for each in held for name, values in each.items() if unit == "number" or name in (unit, "number")
            )
            self._measured[unit, ref] = list(dict.fromkeys(chain.from_iterable(lists)))
        return self._measured[unit, ref]

    def add_json(self, text: str, today: date) -> None:
        with suppress(ValueError, RecursionError):
            self.add(json.loads(text), today)

    def add(self, value: Any, today: date, name: str = "", into: Numbers | None = None) -> None:
        self._measured.clear()
        into = self.numbers if into is None else into
        if isinstance(value, dict):
            into = self._listing(value["ref"]) if isinstance(value.get("ref"), str) else into
            for inner_name, inner in value.items():
                if inner_name not in _ECHOES:
                    self.add(inner, today, inner_name.lower(), into)
            _add_ratios(value, into)
        elif isinstance(value, list):
            self._add_rows(value)
            for each in value:
                self.add(each, today, name, into)
        elif isinstance(value, str):
            self._add_text(value, today, into)
        elif _is_a_number(value):
            into[_unit_of(name)].append(abs(value))

    def add_request(self, text: str, written_at: datetime) -> None:
        """People write "tomorrow at 5" and "مليونين ونص", which take more reading than a result does."""
        today = written_at.date()
        self.dates.add(today)
        self.add(text, today)
        if len(text) > LONGEST_REQUEST:
            return
        message = Message(text)
        numbers = quantities(message)
        days, times = moments.days(message, numbers, written_at), moments.times(message, numbers, written_at)
        for day in days:
            self.add(day.day, today)
        for time in times:
            self.add(time.time, today)
        in_a_time = {at for time in times if time.is_sure for at in time.words}
        for number in (each for each in numbers if each.start not in in_a_time):
            self.numbers[_UNITS_OF_REQUESTS.get(number.unit, "number")].append(float(number.value))

    def _listing(self, ref: str) -> Numbers:
        return self.listings.setdefault(Code.of(fold(ref)).letters, defaultdict(list))

    def _add_rows(self, values: list[Any]) -> None:
        """A reader may count the rows, or those that have something in common, or add up a column."""
        facts = [fact for row in values if isinstance(row, dict) for fact in row.items()]
        shared = Counter(fact for fact in facts if isinstance(fact[1], str | int))
        self.numbers["count"] += [len(values), *(count for count in shared.values() if count > 1)] if values else [0]
        columns = defaultdict(list)
        for name, value in facts:
            if _is_a_number(value):
                columns[name].append(value)
        for name, column in columns.items():
            self.columns[_unit_of(name)].append(column)

    def _add_text(self, text: str, today: date, into: Numbers) -> None:
        if not _MAY_HOLD_A_FIGURE.search(text):
            return
        for meaning, _start, _end in figures(fold(text)):
            match meaning:
                case Number(unit, value):
                    into[unit].append(value)
                case Code(letters):
                    self.codes.add(letters)
                case Phone(digits):
                    self.phones.add(digits)
                    self.numbers["label"].append(float(digits[-4:]))  # "The one that ends in 6789."
                case Time(minutes):
                    self.times |= minutes
                case Day():
                    self._add_day(meaning, today)

    def _add_day(self, said: Day, today: date) -> None:
        if said.day and said.month:
            for year in [said.year] if said.year else range(today.year - 1, today.year + 2):
                with suppress(ValueError):
                    self.dates.add(date(year, said.month, said.day))
                    self.numbers["label"] += [year, said.day]
        elif said.name in _FROM_TODAY:
            self.dates.add(today + timedelta(_FROM_TODAY[said.name]))
        elif said.name:
            self.weekdays.add(said.name)
            ahead = (WEEKDAYS.names.index(said.name) - today.weekday()) % 7
            self.dates.add(today + timedelta(ahead or 7))


def _could_be(said: Day, known: date, today: date) -> bool:
    if said.name in _FROM_TODAY:
        is_so_named = (known - today).days == _FROM_TODAY[said.name]
    else:
        is_so_named = said.name in (None, WEEKDAYS.names[known.weekday()])
    parts = ((said.day, known.day), (said.month, known.month), (said.year, known.year))
    return is_so_named and all(given in (None, actual) for given, actual in parts)


def _unit_of(field_name: str) -> str:
    if _LABELS.match(field_name):
        return "label"
    return next((unit for unit, names in _UNITS_OF_FIELDS.items() if names.search(field_name)), "number")


def _add_ratios(record: dict[str, Any], into: Numbers) -> None:
    """The price of a metre, and a down payment or a fee as a share of the price."""
    numbers = {name: value for name, value in record.items() if _is_a_number(value) and value > 0}
    if price := numbers.get("price"):
        into["amount"] += [price / numbers["size"]] if "size" in numbers else []
        into["percent"] += [100 * numbers[name] / price for name in _PARTS_OF_A_PRICE if name in numbers]


def _is_a_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)
