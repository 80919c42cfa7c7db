"""Writing the stock to a sheet that imports back the same, and in which no text is a formula."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from store import stock
from store.db import Db
from store.stock import Listing
from store.tables import from_mills
from tools.kit.context import Refusal
from tools.language.numbers import unambiguous

HEADERS = [name.removesuffix("_mills") for name in Listing._fields[:-1]]
COLUMNS = {name: at for at, name in enumerate(HEADERS)}
XLSX_CELL = 32_767

_LOOKS_LIKE_FORMULA = re.compile(r"'*[=+\-@\t\r]")

Cell = str | float | None


def is_ours(headers: list[str]) -> bool:
    return headers[: len(HEADERS)] == HEADERS


def write(db: Db, path: Path) -> int:
    """Gives the number of listings written. Deleted ones are left out."""
    writers = {".csv": _write_csv, ".xlsx": _write_xlsx}
    if path.suffix.lower() not in writers:
        raise Refusal("Name a file that ends in .csv or .xlsx.")
    listings = [each.listing for each in stock.everything(db) if each.listing.status != "removed"]
    writers[path.suffix.lower()](path, _rows(listings))
    return len(listings)


def _rows(listings: list[Listing]) -> Iterator[list[Cell]]:
    others = list(dict.fromkeys(header for each in listings for header in json.loads(each.extra_json or "{}")))
    yield [*HEADERS, *map(_guarded, others)]
    for each in listings:
        price = None if each.price_mills is None else float(from_mills(each.price_mills))
        values = [price if name == "price" else getattr(each, name) for name in HEADERS]
        values += map(json.loads(each.extra_json or "{}").get, others)
        yield [_guarded(value) if isinstance(value, str) else value for value in values]


def _guarded(text: str) -> str:
    return f"'{text}" if _LOOKS_LIKE_FORMULA.match(text) else text


def _write_csv(path: Path, rows: Iterator[list[Cell]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to see UTF-8.
        csv.writer(file).writerows(
            [unambiguous(cell) if isinstance(cell, float) else cell for cell in row] for row in rows
        )


def _write_xlsx(path: Path, rows: Iterator[list[Cell]]) -> None:
    from xlsxwriter import Workbook

    with path.open("wb") as file, Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Listings")
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                if isinstance(cell, str) and len(cell) > XLSX_CELL:
                    raise Refusal(f"{row[0]} has a text too long for an Excel cell. Export to CSV.")
                if cell not in (None, ""):
                    (sheet.write_string if isinstance(cell, str) else sheet.write_number)(number, at, cell)
