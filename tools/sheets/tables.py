"""Any supported file, as a header and rows of text."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.numbers import unambiguous
from tools.language.phrases import _
from tools.language.text import storable

MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 30_000_000
HEADER_WITHIN = 50
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json")

Row = list[str]
Scorer = Callable[[Row], int]  # How many of a row's cells are headers that we know.

_WIDE_CELL = re.compile(rb'c r="([A-Z]{2,3})\d+"[^>/]*>')
_CELL_ROW = re.compile(rb'c r="[A-Z]+(\d+)"')


class Table(NamedTuple):
    headers: Row
    rows: list[Row]
    first_number: int  # Of the first row, as a spreadsheet would count.
    sheet: str | None = None
    caption: str = ""  # What stands above the header.
    encoding: str = ""


def read(name: str, content: bytes, score: Scorer, sheet: str | None = None) -> Table:
    suffix = PurePath(name).suffix.lower()
    if content.lstrip()[:15].lower().startswith((b"<!doctype html", b"<html")):
        raise Refusal(_("{file} could not be read: it is a web page. Save the sheet as CSV or xlsx.", file=name))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        table = _workbook(name, content, score, sheet)
    else:
        text, encoding = uploads.decode(name, content)
        table = _records(name, text) if suffix == ".json" else _delimited(name, text, score)
        table = table._replace(encoding=encoding)
    if len(table.headers) > MAX_COLUMNS:
        raise Refusal(_("{file} is over the limit of {limit:,} columns.", file=name, limit=MAX_COLUMNS))
    return table


def _delimited(name: str, text: str, score: Scorer) -> Table:
    csv.field_size_limit(uploads.MAX_BYTES)

    def cells(source: str, delimiter: str, *, strict: bool) -> Any:
        return csv.reader(io.StringIO(source, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)

    tops = {each: list(islice(cells(text[:200_000], each, strict=False), HEADER_WITHIN)) for each in ",;\t|،"}
    delimiter = max(tops, key=lambda each: max(((score(row), len(row)) for row in tops[each]), default=(0, 0)))
    reader = cells(text, delimiter, strict=True)
    try:
        return _under_header(name, reader, score)
    except csv.Error:
        raise Refusal(
            _("{file} has a quotation mark out of place, at or before line {line}.", file=name, line=reader.line_num)
        ) from None


def _under_header(name: str, rows: Iterator[Row], score: Scorer) -> Table:
    top = list(islice(rows, HEADER_WITHIN))
    scores = [score(row) for row in top]
    if max(scores, default=0) < 2:
        first = next((", ".join(filter(None, row))[:200] for row in top if any(row)), _("nothing"))
        raise Refusal(
            _(
                "No header row was recognised in {file}, which starts with: {first}."
                " Name at least two columns with map, as in price=Cost.",
                file=name,
                first=first,
            )
        )
    at = scores.index(max(scores))
    everything = top + _at_most(name, rows, len(top) - at - 1)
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
    caption = " ".join(cell for row in everything[:at] for cell in row)[:1000]
    return Table([header.strip() for header in top[at]], everything[at + 1 :], at + 2, caption=caption)


def _at_most(name: str, rows: Iterable[Any], already: int = 0) -> list[Any]:
    kept = []
    for row in rows:
        kept.append(row)
        already += any(row)
        if already > MAX_ROWS or len(kept) > 3 * MAX_ROWS:
            raise Refusal(
                _("{file} is over the limit of {limit:,} rows. Split it into smaller files.", file=name, limit=MAX_ROWS)
            )
    return kept


def _workbook(name: str, content: bytes, score: Scorer, wanted: str | None) -> Table:
    try:
        if content.startswith(b"PK"):
            _check_extent(name, uploads.unzip(name, content))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [each.name for each in book.sheets_metadata if wanted or each.visible == SheetVisibleEnum.Visible]
        chosen = [title for title in titles if not wanted or title.casefold() == wanted.casefold()]
        sheets = {title: book.get_sheet_by_name(title) for title in chosen}
    except (CalamineError, zipfile.BadZipFile, RuntimeError, EOFError) as error:
        raise Refusal(_("{file} could not be read: it is damaged, locked, or not a workbook.", file=name)) from error
    if not sheets:
        raise Refusal(
            _(
                "{file} has no sheet called {wanted}. Its sheets are: {sheets}.",
                file=name,
                wanted=wanted,
                sheets=", ".join(titles),
            )
        )
    tops = {title: each.to_python(skip_empty_area=False, nrows=HEADER_WITHIN) for title, each in sheets.items()}
    scores = {title: max((score(_texts(row)) for row in top), default=0) for title, top in tops.items()}
    best = max(scores, key=lambda title: scores[title])
    # A summary or a list of agents shares a header or two with the listings; another sheet of listings shares most.
    if len(rivals := [title for title in scores if scores[title] >= max(2, scores[best] / 2)]) > 1:
        raise Refusal(
            _(
                "{file} has a table on several sheets: {sheets}. Choose one with sheet.",
                file=name,
                sheets=", ".join(rivals),
            )
        )
    table = _under_header(name, map(_texts, sheets[best].to_python(skip_empty_area=False)), score)
    _fill_merged_cells(table, sheets[best].merged_cell_ranges or [])
    return table._replace(sheet=best if len(titles) > 1 else None, caption=f"{best} {table.caption}")


def _fill_merged_cells(table: Table, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged down a column, such as a district, holds for each of its rows."""
    skipped = table.first_number - 1
    for (top, column), (bottom, _last_column) in ranges:
        spanned = table.rows[top - skipped : bottom - skipped + 1] if top >= skipped else []
        for row in (each for each in spanned[1:] if any(each) and column < len(each)):
            row[column] = spanned[0][column]


def _check_extent(name: str, archive: zipfile.ZipFile) -> None:
    """The reader keeps a sheet's whole rectangle in memory, so one far cell would cost gigabytes."""
    for member in (each for each in archive.namelist() if each.endswith(".xml") and "sheets/" in each):
        width, height, tail = 26, 0, b""
        with archive.open(member) as sheet:
            while chunk := sheet.read(2**22):
                chunk, tail = tail + chunk, chunk[-200:]
                for letters in set(_WIDE_CELL.findall(chunk)):
                    width = max(width, sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters))))
                if last := _CELL_ROW.match(chunk, max(0, chunk.rfind(b'c r="', 0, max(0, chunk.rfind(b"</c>"))))):
                    height = max(height, int(last[1]))
        if height > MAX_ROWS + HEADER_WITHIN or width * height > MAX_CELLS:
            raise Refusal(
                _(
                    "{file} has a sheet that reaches row {row:,},"
                    " and is over the limit of {rows:,} rows or {cells:,} cells.",
                    file=name,
                    row=height,
                    rows=MAX_ROWS,
                    cells=MAX_CELLS,
                )
            )


def _records(name: str, text: str) -> Table:
    try:
        records = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(_("{file} is not valid JSON ({cause}).", file=name, cause=str(error)[:100])) from None
    if isinstance(records, dict):  # RESO keeps them under "value"; others choose their own name.
        lists = [each for each in records.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        records = records.get("value", lists[0] if len(lists) == 1 else None)
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        raise Refusal(_("{file} should hold one list of objects, one for each row.", file=name))
    flat = [dict(_flatten(record)) for record in _at_most(name, records)]
    headers = list(dict.fromkeys(header for record in flat for header in record))
    if len(headers) * len(flat) > MAX_CELLS:
        raise Refusal(_("{file} is over the limit of {limit:,} cells.", file=name, limit=MAX_CELLS))
    return Table(_texts(headers), [_texts(map(record.get, headers)) for record in flat], 1)


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict) and not prefix:
            yield from _flatten(value, f"{name} ")
        elif not name.startswith("@odata"):
            yield f"{prefix}{name}", value


def _texts(cells: Iterable[Any]) -> Row:
    return [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    match cell:
        case str():
            return cell if cell.isascii() and "\0" not in cell else storable(cell)
        case None:
            return ""
        case float():
            return str(int(cell)) if cell.is_integer() else unambiguous(cell)
        case datetime() | date():
            return cell.isoformat()[:10]
        case list() if all(isinstance(each, str) for each in cell):
            return storable(", ".join(cell))
        case list() | dict():
            return storable(json.dumps(cell, ensure_ascii=False))
    return str(cell)
