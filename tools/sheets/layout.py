"""Which column holds what. Each column is profiled by its values, its header is one more piece of evidence, and the
fields are then given out together, the surest first.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from tools.kit.results import Refusal
from tools.language.phrases import _, joined
from tools.language.text import key, shorten
from tools.sheets import cells
from tools.sheets.headers import INSIDE, Headers
from tools.sheets.tables import Row, Scorer, Table

SAMPLE = 300
ENOUGH = 20
MOST = 0.8  # Of a column's cells: enough for its values to speak for themselves.
HALF = 0.5
FEW = 0.2
MOST_FORMS = 5  # In one sheet, each with a column of its own for the same field.


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    header: str
    sample: Sequence[str]  # Of the cells that are not blank.
    rows: Sequence[Sequence[str]] = ()  # The row of each cell in the sample.
    _shares: dict[Any, float] = field(default_factory=dict)

    @classmethod
    def sampled_from(cls, rows: Iterable[Sequence[str]], at: int, header: str) -> "Column":
        filled = list(islice((row for row in rows if _cell_at(at, row)), SAMPLE))
        return cls(at, header, [row[at].strip() for row in filled], filled)

    def fills_the_gaps_of(self, others: Sequence["Column"]) -> bool:
        """Whether it speaks where they are silent, and seldom differs from them. Two forms in one sheet are so."""
        theirs = [{_cell_at(each.at, row) for each in others} - {""} for row in self.rows]
        differing = sum(bool(said) and cell not in said for cell, said in zip(self.sample, theirs, strict=True))
        return not all(theirs) and differing <= FEW * len(theirs)

    def share(self, test: Callable[[str], Any]) -> float:
        """Of the cells for which a test is true. To raise `ValueError` is to fail it."""
        if test not in self._shares:
            passing = {cell for cell in set(self.sample) if _passes(test, cell)}
            self._shares[test] = sum(cell in passing for cell in self.sample) / max(1, len(self.sample))
        return self._shares[test]

    def readable_share(self, read: Callable[[str], Any]) -> float:
        return self.share(lambda cell: read(cell) or True)

    @cached_property
    def uniqueness(self) -> float:
        return len(set(self.sample)) / max(1, len(self.sample))

    @property
    def name(self) -> str:
        return shorten(self.header, 40) or _("column {number}", number=self.at + 1)


@dataclass(frozen=True)
class Field:
    read: Callable[[str], Any]
    is_evident: Callable[[str], Any] | None = None  # True of a cell that could hardly be anything else.
    suits: Callable[[Column], bool] | None = None  # By default, half of the cells must be readable.
    has_known_words: bool = False  # Then a column with few evident cells is a poor one, whatever its header.
    repeats: bool = False  # It may take several columns.
    is_vital: bool = False  # A row whose cell cannot be read is unusable. Any other such cell is kept as text.
    must_be_clear: bool = False  # Two columns with the same claim to it are refused.


class Use(NamedTuple):
    field: str
    column: Column


@dataclass
class Layout:
    columns: list[Column]
    uses: list[Use]  # For each field, its surest column first.
    mapped: Collection[str] = ()  # The fields that a person has spoken for.
    is_exact: bool = False  # It is our own export, so nothing is lost by keeping only what is read from it.
    gap_fillers: list[Use] = field(default_factory=list)  # The uses that count only where the field's others are blank.

    def columns_of(self, name: str) -> list[Column]:
        return [use.column for use in self.uses if use.field == name]

    def column_of(self, name: str) -> Column | None:
        return next((use.column for use in self.uses if use.field == name), None)

    @property
    def fields(self) -> set[str]:
        return {use.field for use in self.uses}

    @property
    def unused(self) -> list[Column]:
        used = {use.column.at for use in self.uses}
        return [column for column in self.columns if column.at not in used]


# A noun's own knowledge: from a field, a column and what it weighs so far, to what it weighs.
Weigher = Callable[[str, Column, float], float]


def profile(table: Table) -> list[Column]:
    """A column that is seldom filled, as "Sold" may be, is looked for in every row."""
    rows = sampled(table)
    columns = [Column.sampled_from(rows, at, header) for at, header in enumerate(table.headers)]
    for column in (each for each in columns if len(each.sample) < ENOUGH and len(table.rows) > SAMPLE):
        filled = (row for row in table.rows if column.at < len(row) and row[column.at] and row != table.headers)
        columns[column.at] = Column.sampled_from(filled, column.at, column.header)
    return columns


def sampled(table: Table) -> list[Sequence[str]]:
    """The same each time. Rows that are repeated whole count once, so that they do not make an id look common."""
    chosen = Random(0).sample(table.rows, SAMPLE) if len(table.rows) > SAMPLE else table.rows
    rows: list[Sequence[str]] = [row for row in dict.fromkeys(map(tuple, chosen)) if list(row) != table.headers]
    return [row for row in rows if sum(map(bool, row)) > 1] or rows  # A lone cell is a heading, or a note.


def scorer(*vocabularies: Headers, mapped: Mapping[str, str]) -> Scorer:
    named = set(map(key, mapped.values())) - {""}

    def score(row: Row) -> int:
        labels = {cell for cell in row[:200] if len(cell) < 200 and not cell[:1].isdigit()}
        return max(sum(key(cell) in named or bool(each.evidence(cell)) for cell in labels) for each in vocabularies)

    return score


def assign(
    columns: list[Column], headers: Headers, fields: Mapping[str, Field], mapped: Mapping[str, str], weigh: Weigher
) -> Layout:
    """A field that is mapped to nothing is left without a column."""
    layout = Layout(columns, [Use(name, named(columns, wanted)) for name, wanted in mapped.items() if wanted], mapped)
    free = {name: each for name, each in fields.items() if name not in mapped}
    bids = [
        (weight, Use(name, column)) for column in layout.unused for name, weight in _bids(column, headers, free, weigh)
    ]
    bids.sort(key=lambda bid: -bid[0])
    for weight, (name, column) in bids:
        if column not in layout.unused:
            continue
        if name in layout.fields and not fields[name].repeats:
            is_named_so = name in headers.evidence(column.header) and weight >= INSIDE
            taken = layout.columns_of(name)
            if not is_named_so or len(taken) >= MOST_FORMS or not column.fills_the_gaps_of(taken):
                continue
            layout.gap_fillers.append(Use(name, column))
        elif fields[name].must_be_clear:
            twins = [use.column for other, use in bids if other == weight and use.field == name]
            _refuse_a_tie(
                name, [each for each in twins if each in layout.unused and not each.fills_the_gaps_of([column])]
            )
        layout.uses.append(Use(name, column))
    return layout


def named(columns: Sequence[Column], wanted: str) -> Column:
    """By header, or by number from 1."""
    found = [each for each in columns if each.header == wanted]
    found = found or [each for each in columns if key(each.header) == key(wanted)]
    if found:
        return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1]
    headers = joined(", ", [each.header for each in columns])
    raise Refusal(_("There is no column {wanted!r}. The columns are: {headers}.", wanted=wanted, headers=headers))


def header_of(table: Table, wanted: str) -> str:
    return wanted and named([Column(at, header, ()) for at, header in enumerate(table.headers)], wanted).header


def _cell_at(at: int, row: Sequence[str]) -> str:
    """Empty if it is blank."""
    cell = row[at].strip() if at < len(row) else ""
    return "" if cells.is_blank(cell) else cell


def _bids(column: Column, headers: Headers, fields: Mapping[str, Field], weigh: Weigher) -> Iterator[tuple[str, float]]:
    by_header = headers.evidence(column.header)
    may_speak_for_itself = not headers.is_about_something_else(column.header)
    for name, each in fields.items() if column.sample else ():
        weight = by_header.get(name, 0)
        evident = column.share(each.is_evident) if each.is_evident and (weight or may_speak_for_itself) else 0
        if not weight and evident < MOST:
            continue
        if not (each.suits(column) if each.suits else column.readable_share(each.read) >= HALF):
            continue
        if evident >= HALF:
            weight += 2
        elif each.has_known_words and evident < FEW:
            weight /= 3
        if (weight := weigh(name, column, weight)) > 0:
            yield name, weight


def _refuse_a_tie(name: str, twins: list[Column]) -> None:
    if len({tuple(each.sample) for each in twins}) > 1:
        each = [_("{header!r} (column {number})", header=each.header, number=each.at + 1) for each in twins]
        about = {"names": joined(_(" and "), each), "field": name, "number": twins[0].at + 1}
        raise Refusal(_("{names} could each be the {field}. Choose with map, as in {field}={number}.", **about))


def _passes(test: Callable[[str], Any], cell: str) -> bool:
    try:
        return bool(test(cell))
    except ValueError:
        return False
