"""The figures that a thread gives ground for: those of its results, its calls and what people wrote in it."""

import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from tools.language import moments
from tools.language.figures import Code, Day, Meaning, Number, Phone, Time, Unit, figures
from tools.language.message import Message
from tools.language.quantities import quantities
from tools.language.text import fold
from tools.language.vocabulary import WEEKDAYS

UNSOURCED = "unsourced"
LONGEST_REQUEST = 1000  # A longer message is a pasted text, and is read as a result's text is.

_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_ECHOES = (UNSOURCED, "text_to_paste")  # These only give the model its own words back.
_UNITS_OF_FIELDS: dict[Unit, re.Pattern[str]] = {
    "rooms": re.compile("rooms"),
    "amount": re.compile("price|amount|payment$|monthly|budget"),
    "size": re.compile("size|area"),
    "years": re.compile("years"),
    "percent": re.compile("percent|rate"),
    "count": re.compile("^(?:total|count|limit)$"),
}
_UNITS_OF_REQUESTS: dict[str | None, Unit] = {"bedrooms": "rooms", "bathrooms": "rooms", "price": "amount"}
_LABELS = re.compile("^(?:id|floor|page|next_page|viewing|offer|deal|reminder|file)$")
_MAY_HOLD_A_FIGURE = re.compile(r"[\d@]|day|tomorrow|[^\x00-\x7f]")


@dataclass
class Sources:
    numbers: dict[str, set[float]] = field(default_factory=lambda: defaultdict(set))  # By unit.
    codes: set[str] = field(default_factory=set)
    phones: set[str] = field(default_factory=set)
    dates: set[date] = field(default_factory=set)
    weekdays: set[str] = field(default_factory=set)
    times: set[int] = field(default_factory=set)

    def vouch_for(self, meaning: Meaning, today: date) -> bool:
        match meaning:
            case Number(unit, _value, low, high):
                return any(low <= each <= high for each in self.measuring(unit))
            case Code(letters):
                return letters in self.codes
            case Phone(digits):
                return any(each.endswith(digits) or digits.endswith(each) for each in self.phones)
            case Time(minutes):
                return not minutes.isdisjoint(self.times)
            case Day():
                is_a_named_weekday = meaning.day is None and meaning.name in self.weekdays
                return is_a_named_weekday or any(_could_be(meaning, each, today) for each in self.dates)

    def measuring(self, unit: Unit) -> set[float]:
        """A number whose unit is not known could be of any."""
        if unit == "number":
            return set().union(*self.numbers.values())
        return self.numbers[unit] | self.numbers["number"]

    def add_json(self, text: str, today: date) -> None:
        with suppress(ValueError, RecursionError):
            self.add(json.loads(text), today)

    def add(self, value: Any, today: date, name: str = "") -> None:
        if isinstance(value, dict):
            for inner_name, inner in value.items():
                if inner_name not in _ECHOES:
                    self.add(inner, today, inner_name.lower())
        elif isinstance(value, list):
            self.numbers["count"] |= _counts_in(value)
            for each in value:
                self.add(each, today, name)
        elif isinstance(value, str):
            self._add_text(value, today)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            self.numbers[_unit_of(name)].add(abs(value))

    def add_request(self, text: str, written_at: datetime) -> None:
        """People write "tomorrow at 5" and "مليونين ونص", which take more reading than a result does."""
        today = written_at.date()
        self.dates.add(today)
        self._add_text(text, today)
        if len(text) > LONGEST_REQUEST:
            return
        message = Message(text)
        numbers = quantities(message)
        days, times = moments.days(message, numbers, written_at), moments.times(message, numbers, written_at)
        for day in days:
            self._add_text(day.day, today)
        for time in times:
            self._add_text(time.time, today)
        in_a_time = {at for time in times if time.is_sure for at in time.words}
        for number in (each for each in numbers if each.start not in in_a_time):
            self.numbers[_UNITS_OF_REQUESTS.get(number.unit, "number")].add(float(number.value))

    def _add_text(self, text: str, today: date) -> None:
        if not _MAY_HOLD_A_FIGURE.search(text):
            return
        for meaning, _start, _end in figures(fold(text)):
            match meaning:
                case Number(unit, value):
                    self.numbers[unit].add(value)
                case Code(letters):
                    self.codes.add(letters)
                case Phone(digits):
                    self.phones.add(digits)
                    self.numbers["label"].add(float(digits[-4:]))  # "The one that ends in 6789."
                case Time(minutes):
                    self.times |= minutes
                case Day():
                    self._add_day(meaning, today)

    def _add_day(self, said: Day, today: date) -> None:
        if said.day and said.month:
            for year in [said.year] if said.year else range(today.year - 1, today.year + 2):
                with suppress(ValueError):
                    self.dates.add(date(year, said.month, said.day))
                    self.numbers["label"] |= {year, said.day}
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


def _counts_in(rows: list[Any]) -> set[float]:
    """A reader may count the rows, or those that have something in common."""
    facts = (fact for row in rows if isinstance(row, dict) for fact in row.items() if isinstance(fact[1], str | int))
    return {len(rows), *(count for count in Counter(facts).values() if count > 1)}
