"""Restoring the digits that a sheet's number formats hide, such as those of 2,949,750 shown as "2.9M"."""

import csv
import io
import re
from decimal import Decimal
from typing import Any

from tools.language import numbers
from tools.language.text import fold
from tools.language.vocabulary import SCALES
from tools.sheets import workbooks
from tools.sheets.tables import HEADER_WITHIN, Row

_DIGITS = re.compile(r"\d+(?:[.,٫٬'’\s]\d+)*")
_WORD_AFTER_DIGITS = re.compile(r"\d\s?([^\W\d]+)\b(?!²)")
# A format may show a number as it is, in thousands, millions or billions, or as a percentage.
_FACTORS = [Decimal(10) ** power for power in (0, -3, -6, -9, 2)]


def has_short_amounts(shown: bytes) -> bool:
    return any(map(SCALES.exactly, set(_WORD_AFTER_DIGITS.findall(shown.decode(errors="replace")))))


def restored(name: str, shown: bytes, workbook: bytes) -> bytes:
    """`shown` is one tab's CSV, with its cells as they are displayed. `workbook` has that tab's exact values."""
    rows = list(csv.reader(io.StringIO(shown.decode(errors="surrogateescape"), newline="")))
    exact = max(workbooks.values(name, workbook), key=lambda sheet: _likeness(rows, sheet), default=[])
    for row, values in zip(rows, exact, strict=False):
        for at, value in enumerate(values[: len(row)]):
            if type(value) in (int, float):
                row[at] = _in_full(row[at], Decimal(f"{value:.15g}"))
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode(errors="surrogateescape")


def _likeness(rows: list[Row], sheet: list[list[Any]]) -> int:
    """A workbook does not say which of its sheets a link means, so the tab is known by its words."""
    pairs = zip(rows[: HEADER_WITHIN * 4], sheet, strict=False)
    return sum(bool(cell) and cell == value for row, values in pairs for cell, value in zip(row, values, strict=False))


def _in_full(cell: str, value: Decimal) -> str:
    """The cell with all its digits, and with the currency and the scale that it shows."""
    if len(found := _DIGITS.findall(cell)) != 1:
        return cell
    digits = fold(found[0])
    whole = Decimal(re.sub(r"\D", "", digits))
    last_group = re.search(r"[.,](\d+)$", digits)
    places = len(last_group[1]) if last_group else 0
    is_scaled = has_short_amounts(cell.encode()) and "." in digits
    # The three digits at the end of "2,950" are thousands, and those of "2.950M" are decimals.
    for decimals in (0, 3) if places == 3 and not is_scaled else (places,):
        shown, step = whole.scaleb(-decimals), Decimal(1).scaleb(-decimals)
        for exact in (abs(value) * factor for factor in _FACTORS):
            if shown and abs(exact - shown) <= step / 2:
                return cell if exact == shown else cell.replace(found[0], numbers.unambiguous(exact))
    return cell
