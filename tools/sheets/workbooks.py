"""A workbook's sheet, as its owner sees it."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.language.text import key
from tools.sheets import formatting
from tools.sheets.tables import HEADER_WITHIN, MAX_CELLS, MAX_ROWS, Scorer, Table, texts, under_header

_WIDE_CELL = re.compile(rb'c r="([A-Z]{2,3})\d+"[^>/]*>')
_CELL_ROW = re.compile(rb'c r="[A-Z]+(\d+)"')


def read(name: str, content: bytes, score: Scorer, wanted: str | None) -> Table:
    with _opened(name, content) as book:
        titles = [each.name for each in book.sheets_metadata if wanted or each.visible == SheetVisibleEnum.Visible]
        chosen = _called(wanted, titles) if wanted else titles
        sheets = {title: book.get_sheet_by_name(title) for title in chosen}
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
    scores = {title: max((score(texts(row)) for row in top), default=0) for title, top in tops.items()}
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
    table = under_header(name, map(texts, sheets[best].to_python(skip_empty_area=False)), score)
    _fill_merged_cells(table, sheets[best].merged_cell_ranges or [])
    if content.startswith(b"PK"):
        table = formatting.applied(table, uploads.unzip(name, content), best)
    return table._replace(sheet=best if len(titles) > 1 else None, titles=[best, *table.titles])


def values(name: str, content: bytes) -> Iterator[list[list[Any]]]:
    """Each sheet's cells, as they are stored."""
    with _opened(name, content) as book:
        for title in book.sheet_names:
            yield book.get_sheet_by_name(title).to_python(skip_empty_area=False)


@contextmanager
def _opened(name: str, content: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if content.startswith(b"PK"):
            _check_extent(name, uploads.unzip(name, content))
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (CalamineError, zipfile.BadZipFile, RuntimeError, EOFError) as error:
        raise Refusal(_("{file} could not be read: it is damaged, locked, or not a workbook.", file=name)) from error


def _called(wanted: str, titles: list[str]) -> list[str]:
    """The sheets of that name. Spaces, case and punctuation count only where they tell two sheets apart."""
    exactly = [title for title in titles if title == wanted]
    but_for_case = [title for title in titles if title.strip().casefold() == wanted.strip().casefold()]
    letters = key(wanted).replace(" ", "")
    return exactly or but_for_case or [title for title in titles if key(title).replace(" ", "") == letters]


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
                    width = max(width, formatting.column_number(letters))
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
