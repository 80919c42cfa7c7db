"""A header and rows of text, and finding the header among a file's first rows."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import islice, pairwise, zip_longest
from typing import Any, NamedTuple

from tools.kit.results import Refusal
from tools.language.numbers import unambiguous
from tools.language.phrases import _
from tools.language.text import storable
from tools.sheets.problems import Problem

MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 30_000_000
HEADER_WITHIN = 50
STRAY_BYTE = re.compile("[\x00\udc80-\udcff]")  # As it is after decoding with "surrogateescape".

Row = list[str]
Scorer = Callable[[Row], int]  # How many of a row's cells are headers that we know.


class BrokenRow(NamedTuple):
    """A row, a card or a record that could not be split into cells."""

    number: int
    cause: str
    text: str = ""

    @property
    def pieces(self) -> set[str]:
        """What may have been its cells. Its id is among them."""
        return {each.strip() for each in re.split(r'[,;\t|،"<>\[\]{}:\n]', self.text)}


class Table(NamedTuple):
    headers: Row
    rows: list[Row]
    first_number: int  # Of the first row, as a spreadsheet would count.
    sheet: str | None = None
    titles: Sequence[str] = ()  # The lines above the header, after the sheet's own name.
    encoding: str = ""
    left_out: Sequence[int] = ()  # The numbers of the rows that are hidden or struck through.
    is_a_feed: bool = False
    broken: Sequence[BrokenRow] = ()  # Each has an empty row in its place.

    @property
    def problems(self) -> list[Problem]:
        return [Problem(each.number, each.cause) for each in self.broken]

    def cells_at(self, at: int) -> set[str]:
        return {row[at] for row in self.rows if at < len(row)}

    def numbered(self) -> Iterator[tuple[int, Row]]:
        """Without empty rows, and without the header where it is repeated."""
        for number, written in enumerate(self.rows, self.first_number):
            row = [cell.strip() for cell in written]
            if any(row) and row != self.headers:
                yield number, row


def under_header(name: str, rows: Iterator[Row], score: Scorer) -> Table:
    top = list(islice(rows, HEADER_WITHIN))
    _join_a_header_of_two_rows(top, score)
    scores = [score(row) for row in top]
    at = scores.index(max(scores)) if max(scores, default=0) >= 2 else _looks_like_a_header(top)
    if at is None:
        first = next((", ".join(filter(None, row))[:200] for row in top if any(row)), _("nothing"))
        raise Refusal(
            _(
                "No header row was recognised in {file}, which starts with: {first}."
                " Name at least two columns with map, as in price=Cost.",
                file=name,
                first=first,
            )
        )
    everything = top + at_most(name, rows, len(top) - at - 1)
    for other, row in enumerate(everything):
        if not any(cell[-1:].isdigit() for cell in row) and row != top[at] and score(row) >= max(3, scores[at] * 0.6):
            if abs(other - at) > 1:
                raise Refusal(
                    _(
                        "{file} holds two tables, with headers in rows {first} and {second}."
                        " Give each a sheet or a file of its own.",
                        file=name,
                        first=min(at, other) + 1,
                        second=max(at, other) + 1,
                    )
                )
            everything[other] = []  # The same header, in another language.
    titles = [" ".join(filter(None, row))[:300] for row in everything[:at] if any(row)]
    return Table([header.strip() for header in top[at]], everything[at + 1 :], at + 2, titles=titles)


def at_most(name: str, rows: Iterable[Any], already: int = 0) -> list[Any]:
    kept = []
    for row in rows:
        kept.append(row)
        already += any(row)
        if already > MAX_ROWS or len(kept) > 3 * MAX_ROWS:
            raise Refusal(
                _("{file} is over the limit of {limit:,} rows. Split it into smaller files.", file=name, limit=MAX_ROWS)
            )
    return kept


def texts(cells: Iterable[Any]) -> Row:
    return [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    match cell:
        case str():
            return cell if cell.isascii() and "\0" not in cell else storable(cell)
        case None:
            return ""
        case float():
            return str(int(cell)) if cell.is_integer() else unambiguous(cell)
        case datetime() if cell.time() != time.min:
            return f"{cell:%Y-%m-%d %H:%M}"
        case datetime() | date():
            return cell.isoformat()[:10]
        case list() if all(isinstance(each, str) for each in cell):
            return storable(", ".join(cell))
        case list() | dict():
            return storable(json.dumps(cell, ensure_ascii=False))
    return str(cell)


def _join_a_header_of_two_rows(top: list[Row], score: Scorer) -> None:
    """Where "Price" spans "Cash" and "Instalments", and the other headers are two cells high."""
    at = next((at for at, row in enumerate(top[:-1]) if score(row) >= 2), None)
    if at is None:
        return
    pairs = list(zip_longest(top[at], top[at + 1], fillvalue=""))
    is_words = not any(letter.isdigit() for _upper, lower in pairs for letter in lower.rstrip("2²)"))
    has_a_span = any(all(one) and other[1] and not other[0] for one, other in pairwise(pairs))
    if is_words and has_a_span and any(upper and not lower for upper, lower in pairs):
        span, joined = "", []
        for upper, lower in pairs:
            span = upper or span
            joined.append(f"{span} {lower}" if lower else upper)
        top[at : at + 2] = [[], joined]


def _looks_like_a_header(top: list[Row]) -> int | None:
    """In a language that we do not know: the first wide row, if it is all words and has numbers under it."""
    at = next((at for at, row in enumerate(top) if sum(map(bool, row)) >= 3), None)
    if at is None or any(letter.isdigit() for cell in top[at] for letter in cell.removesuffix("2")):
        return None
    return at if any(cell[-1:].isdigit() for row in top[at + 1 :] for cell in row) else None
