"""From a row of text to the values of its fields, whatever kind of thing the row is."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from tools.language.phrases import _, cause_of
from tools.language.text import key, shorten
from tools.language.vocabulary import TOTALS
from tools.sheets import cells
from tools.sheets.layout import Column, Field, Layout, Use
from tools.sheets.tables import Row

Reader = Callable[[str], Any]
remembered = lru_cache(maxsize=50_000)


class Several(dict[str, Any]):
    """What a reader gives for a cell that speaks of more than one field, as "sold" and "for rent" in one column do."""


class Undecided(ValueError):
    """A cell that is understood, but offers a choice. It is kept as text, and its row is used even if it is vital."""


class Unread(NamedTuple):
    cause: str
    spoils_the_row: bool = True  # If its field is vital.


class Cells(NamedTuple):
    found: dict[str, Any]
    unread: list[tuple[Use, str]]  # Each with its cause.


class RowReader:
    def __init__(
        self,
        layout: Layout,
        fields: Mapping[str, Field],
        reader_for: Callable[[Use], Reader],
        merge: Callable[[str, Any, Any], Any] = lambda _field, first, _second: first,
    ) -> None:
        """`merge` settles a field that two columns speak of."""
        self._width, self._fields, self._merge = len(layout.columns), fields, merge
        self._gap_fillers = {use.column.at for use in layout.gap_fillers}
        self._readers = [(use, use.column.at, _careful(use, reader_for(use))) for use in layout.uses]

    def read(self, row: Row) -> Cells:
        """Raises `ValueError`, with the cause, if the row cannot be used. It pads a short row."""
        if len(row) != self._width:
            _fit(row, self._width)
        found: dict[str, Any] = {}
        unread: list[tuple[Use, str]] = []
        for use, at, reader in self._readers:
            if not (cell := row[at]) or (value := reader(cell)) is None:
                continue
            if at in self._gap_fillers and use.field in found:
                if value != found[use.field] and type(value) is not Several:
                    unread.append((use, _("another column says otherwise")))
            elif type(value) is Unread:
                if self._fields[use.field].is_vital and value.spoils_the_row:
                    raise ValueError(complaint(use.column, cell, value.cause))
                unread.append((use, value.cause))
            elif type(value) is Several:
                self._add(found, value)
            else:
                found[use.field] = self._merge(use.field, found[use.field], value) if use.field in found else value
        first = next(filter(None, row), "")
        if 0 < len(first) < 24 and not first[-1].isdigit() and _is_total(first):
            raise ValueError(_("it is a total"))
        return Cells(found, unread)

    def _add(self, found: dict[str, Any], said: Several) -> None:
        for name, each in said.items():
            found[name] = self._merge(name, found[name], each) if name in found else each


def complaint(column: Column, cell: str, cause: str) -> str:
    return _("{header} is {cell!r}, and {cause}", header=column.name, cell=shorten(cell, 40), cause=cause)


def labelled(columns: Collection[Column]) -> list[tuple[int, str]]:
    """Each column's place, with a distinct name for it."""
    headers = {column.at: cells.unguard(column.header) for column in columns}
    seen = Counter(headers.values())
    return [
        (at, header if header and seen[header] == 1 else f"{header} (column {at + 1})".strip())
        for at, header in headers.items()
    ]


def _careful(use: Use, read: Reader) -> Reader:
    def reader(cell: str) -> Any:
        if cells.is_an_error(cell):
            return Unread(_("its formula has failed"))
        try:
            return None if cells.is_blank(cell) else read(cells.unguard(cell))
        except ValueError as error:
            return Unread(cause_of(error), spoils_the_row=not isinstance(error, Undecided))

    seldom_repeats = use.column.uniqueness > 0.95 and use.field in ("ref", "description", "phone", "note")
    return reader if seldom_repeats else remembered(reader)


def _fit(row: Row, width: int) -> None:
    if any(row[width:]):
        about = {"cells": len(row), "headers": width}
        raise ValueError(_("it has {cells} cells under {headers} headers: a separator may lack its quotes", **about))
    row += [""] * (width - len(row))


@lru_cache(maxsize=1024)
def _is_total(cell: str) -> bool:
    return key(cell) in TOTALS or key(cell).partition(" ")[0] in TOTALS
