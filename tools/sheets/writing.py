"""Writing a table in which no text is a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path

from tools.kit.results import Refusal
from tools.language.numbers import unambiguous
from tools.language.phrases import _

XLSX_CELL = 32_767
COLUMN_WIDTH = 17  # Enough for a date with its time, which Excel would otherwise show as "####".
_LOOKS_LIKE_FORMULA = re.compile(r"'*[=+\-@\t\r]")

Cell = str | float | date | None


def write(path: Path, title: str, rows: Iterable[Sequence[Cell]]) -> None:
    match path.suffix.lower():
        case ".csv":
            _write_csv(path, rows)
        case ".xlsx":
            path.write_bytes(workbook(title, rows))
        case _other:
            raise Refusal(_("Name a file that ends in .csv or .xlsx."))


def _guarded(row: Sequence[Cell]) -> list[Cell]:
    return [f"'{cell}" if isinstance(cell, str) and _LOOKS_LIKE_FORMULA.match(cell) else cell for cell in row]


def _write_csv(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to see UTF-8.
        csv.writer(file).writerows(
            [unambiguous(cell) if isinstance(cell, float) else cell for cell in _guarded(row)] for row in rows
        )


def workbook(title: str, rows: Iterable[Sequence[Cell]]) -> bytes:
    from xlsxwriter import Workbook  # Slow to import, and seldom needed.

    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
        day, moment = (book.add_format({"num_format": each}) for each in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm"))
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(map(_guarded, rows)):
            if not number:
                sheet.set_column(0, len(row) - 1, COLUMN_WIDTH)
            for at, cell in enumerate(row):
                if isinstance(cell, str) and len(cell) > XLSX_CELL:
                    raise Refusal(_("{row} has a text too long for an Excel cell. Export to CSV.", row=row[0]))
                if isinstance(cell, str) and cell:
                    sheet.write_string(number, at, cell, None if number else bold)
                elif isinstance(cell, int | float):
                    sheet.write_number(number, at, cell)
                elif isinstance(cell, date):
                    sheet.write_datetime(number, at, cell, moment if isinstance(cell, datetime) else day)
    return file.getvalue()
