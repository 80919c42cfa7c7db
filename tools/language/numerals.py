"""Numbers in digits, whichever marks they have for thousands and decimals: "2,500,000", "2 500 000", "2,5"."""

import re
from decimal import Decimal

from tools.language.phrases import _

LARGEST = 10**13
THREE_DECIMALS = {"KWD", "BHD", "OMR", "JOD"}
ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
# One space may part two numbers, as in "floor 3 120 sqm", so running text needs two of them. A phone has no such end.
IN_TEXT = r"(?<![\d+])(?<!\d )[1-9١-٩]\d{0,2}(?:\s\d{3}){2,4}(?![\d:])|\d+(?:[.,٫٬]\d+|['’]\d{3}(?!\d))*"
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # Its mark could be for decimals or for thousands.

_MOST_DIGITS = 50
_PLAIN = re.compile(r"\d*(?:[.,]\d+)?(?:e[+-]?\d+)?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,'’\s])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?")


def read(digits: str, *, has_decimals: bool = False) -> Decimal:
    """The value of folded digits. Three after a mark are thousands, unless the caller knows them for decimals."""
    if len(digits) > _MOST_DIGITS:
        raise ValueError(_("it is too large"))
    if has_decimals and EITHER_WAY.fullmatch(digits):
        return Decimal(digits.replace(",", "."))
    if grouped := _GROUPED.fullmatch(digits):
        return Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    if _PLAIN.fullmatch(digits):
        return Decimal(digits.replace(",", "."))
    raise ValueError(_("its digits are grouped unevenly"))


def amount(digits: str, scale: int = 1, currency: str | None = None) -> Decimal:
    """The value of digits that count money. No flat costs 92.0, so "92.000" is thousands; "1.250M" is no billion."""
    is_dot, in_millions = "." in digits, scale >= 10**6
    is_unclear = not is_dot if in_millions else is_dot and (scale > 1 or currency in THREE_DECIMALS)
    if is_unclear and EITHER_WAY.fullmatch(digits):
        raise ValueError(_("its separator could mark decimals or thousands"))
    return read(digits, has_decimals=in_millions) * scale
