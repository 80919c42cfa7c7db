"""Writing a table in which no text is a formula."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tools.kit.results import Refusal
from tools.language.numbers import unambiguous
from tools.language.phrases import _

XLSX_CELL = 32_767
_LOOKS_LIKE_FORMULA = re.compile(r"'*[=+\-@\t\r]")

Cell = str | float | None


def write(path: Path, title: str, rows: Iterable[Sequence[Cell]]) -> None:
    guarded = ([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    match path.suffix.lower():
        case ".csv":
            _write_csv(path, guarded)
        case ".xlsx":
            _write_xlsx(path, title, guarded)
        case _other:
            raise Refusal(_("Name a file that ends in .csv or .xlsx."))


def _guarded(text: str) -> str:
    return f"'{text}" if _LOOKS_LIKE_FORMULA.match(text) else text


def _write_csv(path: Path, rows: Iterator[list[Cell]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to see UTF-8.
        csv.writer(file).writerows(
            [unambiguous(cell) if isinstance(cell, float) else cell for cell in row] for row in rows
        )


def _write_xlsx(path: Path, title: str, rows: Iterator[list[Cell]]) -> None:
    from xlsxwriter import Workbook

    with path.open("wb") as file, Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet(title)
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                if isinstance(cell, str) and len(cell) > XLSX_CELL:
                    raise Refusal(_("{row} has a text too long for an Excel cell. Export to CSV.", row=row[0]))
                if isinstance(cell, str) and cell:
                    sheet.write_string(number, at, cell)
                elif isinstance(cell, int | float):
                    sheet.write_number(number, at, cell)
