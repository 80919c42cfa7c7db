"""A thread's rows and fields by what an answer looks them up by, so that no check reads the whole thread."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from bot.figures.rows import Field, Row
from tools.language.figures import Code, Day, Meaning
from tools.language.rounded_numbers import Number

K = TypeVar("K")
V = TypeVar("V")

_NO_NAME = re.compile(r"[\d+]+\b|.*(?:\d\d|@|[a-z]\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Index:
    """It never changes, so a thread's later checks share it. Every list of rows or fields is in the thread's order."""

    rows_read: int = 0
    facts: list[Row] = field(default_factory=list)
    by_ref: dict[Meaning, list[Row]] = field(default_factory=dict)
    by_name: dict[str, list[tuple[str, Row]]] = field(default_factory=dict)  # Each with the key of the name.
    by_key_of_a_name: dict[str, list[Row]] = field(default_factory=dict)
    last_about: dict[object, Row] = field(default_factory=dict)  # By `Row.matter`.
    fields: list[Field] = field(default_factory=list)
    captions_of_numbers: frozenset[str] = frozenset()
    currencies: frozenset[str] = frozenset()
    # These hold positions in `fields`.
    _by_size: list[tuple[float, int]] = field(default_factory=list)
    _by_kind: dict[str | Code, list[int]] = field(default_factory=dict)  # Each code is a kind of its own.
    _by_caption: dict[tuple[str, str], list[int]] = field(default_factory=dict)  # With its row's key.

    def extended(self, rows: Sequence[Row]) -> "Index":
        facts = [row for row in rows if row.is_a_fact]
        fields = [each for row in rows for each in row.fields]
        placed = list(enumerate(fields, len(self.fields)))
        numbers = {at: each.value for at, each in placed if isinstance(each.value, Number)}
        kinds = ((each.value if isinstance(each.value, Code) else each.kind, at) for at, each in placed)
        return Index(
            rows_read=self.rows_read + len(rows),
            facts=self.facts + facts,
            by_ref=_with(self.by_ref, ((row.ref, row) for row in facts if row.ref)),
            by_name=_with(self.by_name, ((name, (key, row)) for row in facts for key, name in _own_names(row))),
            by_key_of_a_name=_with(self.by_key_of_a_name, ((key, row) for row in facts for key in row.names)),
            last_about=self.last_about | {row.matter: row for row in rows if row.key != "asked"},
            fields=self.fields + fields,
            captions_of_numbers=self.captions_of_numbers | {each.caption for at, each in placed if at in numbers},
            currencies=self.currencies.union(*(number.currencies for number in numbers.values())),
            _by_size=sorted(self._by_size + [(abs(number.value), at) for at, number in numbers.items()]),
            _by_kind=_with(self._by_kind, kinds),
            _by_caption=_with(self._by_caption, (((each.caption, each.row.key), at) for at, each in placed)),
        )

    def near(self, said: Meaning) -> list[Field]:
        """The fields that a figure may be. `Records.agree` holds of no other."""
        positions = {at for kind in _kinds_to_try(said) for at in self._by_kind.get(kind, ())}
        if isinstance(said, Number):
            first = bisect_left(self._by_size, min(said.low, abs(said.value)), key=lambda each: each[0])
            last = bisect_right(self._by_size, max(said.high, abs(said.value)), key=lambda each: each[0])
            positions.update(at for _size, at in self._by_size[first:last])
        return [self.fields[at] for at in sorted(positions)]

    def called(self, is_called: Callable[[Field], bool]) -> list[Field]:
        """The fields that pass a test which reads only a caption and a row's key."""
        groups = (alike for alike in self._by_caption.values() if is_called(self.fields[alike[0]]))
        return [self.fields[at] for at in sorted(at for alike in groups for at in alike)]


def _with(groups: dict[K, list[V]], more: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    added = defaultdict(list)
    for key, value in more:
        added[key].append(value)
    return groups | {key: groups.get(key, []) + values for key, values in added.items()}


def _own_names(row: Row) -> list[tuple[str, str]]:
    """Without those that only describe it."""
    names = () if row.key == "other" else row.names.items()
    return [(key, name) for key, name in names if key != "basis" and not _NO_NAME.match(name)]


def _kinds_to_try(said: Meaning) -> list[str | Code]:
    """Besides the numbers of its size."""
    match said:
        case Number(unit=unit):
            return ["duration", "date", "Time", "Phone"] if unit == "number" else []
        case Code(letters):
            return [said, "date"] if letters.startswith("q") else [said]
        case Day():
            return ["date"]
    return [type(said).__name__]
