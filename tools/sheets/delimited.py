"""CSV and its kin, as a table. A row with a stray quotation mark or byte is set aside, and the rest are read."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets import tables
from tools.sheets.tables import HEADER_WITHIN, STRAY_BYTE, BrokenRow, Row, Scorer, Table

DELIMITERS = ",;\t|،"
MOST_BROKEN = 1000
# The NULs with which a fixed-width export fills its cells. After a digit they may be damage.
_PADDING = re.compile(rf'(?<![\d\0])\0++(?=[{DELIMITERS}"\r\n]|$)')


def read(name: str, text: str, score: Scorer) -> Table:
    csv.field_size_limit(uploads.MAX_BYTES)
    text = _PADDING.sub("", text) if "\0" in text else text
    rows = _Rows(name, text, _delimiter(text[:200_000], score))
    try:
        table = tables.under_header(name, iter(rows), score)
    except Refusal:
        if rows.broken and rows.broken[0].number == 1:
            raise _unreadable(name, rows.broken[0]) from None
        raise
    if rows.broken and rows.broken[0].number < table.first_number:  # A title or a header speaks for every row.
        raise _unreadable(name, rows.broken[0])
    return table._replace(broken=rows.broken)


class _Rows:
    """A text's rows. An empty one stands in for each that is broken, so that the others keep their numbers."""

    def __init__(self, name: str, text: str, delimiter: str) -> None:
        self._name, self._delimiter = name, delimiter
        self._file = io.StringIO(text, newline="")
        self._has_stray_bytes = bool(STRAY_BYTE.search(text))
        self.broken: list[BrokenRow] = []

    def __iter__(self) -> Iterator[Row]:
        reader = _reader(self._file, self._delimiter, strict=True)
        number, width, is_after_a_break = 0, 0, False
        texts: dict[str, str] = {}  # Most cells repeat, and each text is kept once.
        while True:
            number, start = number + 1, self._file.tell()
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error:
                self._file.seek(start)
                is_after_a_break = True
                yield self._set_aside(number, _("it has a quotation mark out of place"), self._file.readline())
                continue
            if is_after_a_break and row and len(row) < width:  # It is the rest of a cell of several lines.
                yield self._set_aside(number, _("it follows a quotation mark that is out of place"), ",".join(row))
            elif self._has_stray_bytes and any(map(STRAY_BYTE.search, row)):
                yield self._set_aside(number, _("it holds a byte that is not text"), ",".join(row))
            else:
                width, is_after_a_break = len(row) or width, is_after_a_break and not row
                yield list(map(texts.setdefault, row, row))

    def _set_aside(self, number: int, cause: str, text: str) -> Row:
        self.broken.append(BrokenRow(number, cause, text))
        if len(self.broken) > MOST_BROKEN:
            raise _unreadable(self._name, self.broken[0])
        return []


def _delimiter(start: str, score: Scorer) -> str:
    """The one that gives the best header."""

    def best_header(delimiter: str) -> tuple[int, int]:
        top = islice(_reader(io.StringIO(start, newline=""), delimiter, strict=False), HEADER_WITHIN)
        return max(((score(row), len(row)) for row in top), default=(0, 0))

    return max(DELIMITERS, key=best_header)


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _unreadable(name: str, row: BrokenRow) -> Refusal:
    return Refusal(_("{file} could not be read at row {row}: {cause}.", file=name, row=row.number, cause=row.cause))
