"""Reading amounts as people write them. What could mean two things raises `ValueError`, with the cause."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tools.language.phrases import _
from tools.language.text import CURRENCY_SIGNS, fold, key
from tools.language.vocabulary import (
    AREAS,
    COUNTS,
    CURRENCIES,
    PERIODS,
    PRICE_ASIDES,
    SCALES,
    SHORTHANDS,
    SPELLED_AMOUNTS,
)

MAX_PRICE = 10**13
THREE_DECIMALS = {"KWD", "BHD", "OMR", "JOD"}

_NUMBER = re.compile(rf"((?:(?<![^\s{CURRENCY_SIGNS}])[.])?\d+(?:[.,'’]\d+| \d{{3}}(?!\d))*(?:e[+-]?\d{{1,2}}(?!\d))?)")
_PLAIN = re.compile(r"\d*(?:[.,]\d+)?(?:e[+-]?\d+)?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?")
_FORMATTED = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?: \d{3})+|\d(?:\.\d+)?e\+\d{1,2})(?![\d.,])")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_LAKHS = re.compile(r"(?<![\d,.])(\d{1,3}(?:\.\d+)?) ?l$")  # After a longer number, an L is a pound.
_PERCENT = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:[%٪]|percent|في الميه|بالميه)|[%٪] ?(\d+(?:[.,]\d+)?)")
_SQUARED = re.compile(r"(?<=[^\W\d])\^?2(?![\d.,])")


class Money(NamedTuple):
    amount: Decimal | None
    currency: str | None = None
    period: str | None = None


def unambiguous(value: float | Decimal) -> str:
    """Write a number so that no reader takes three decimals for thousands."""
    text = plain(Decimal(str(value)))
    return f"{text}0" if _EITHER_WAY.fullmatch(text) else text


def unformatted(text: str) -> str:
    """With a spreadsheet's "3 500 000" and "3.5E+06" as plain digits, which is how a sentence has them."""
    return _FORMATTED.sub(lambda found: plain(_number(found[0])), fold(text))


def money(text: str, scale: int = 1, currency: str | None = None) -> Money:
    """`scale` and `currency` are what the column's header says."""
    before, *terms = _NUMBER.split(_in_digits(_without_equivalent(fold(text))))
    if not terms:
        return Money(None)
    if before.rstrip().endswith(("-", "(")) or before.startswith("-"):
        raise ValueError(_("it is negative"))
    scales, stated, period = _around(currency, before, *terms[1::2])
    currency = stated or currency
    amount = sum(
        (_scaled(digits, own or scale, currency) for digits, own in zip(terms[::2], scales, strict=True)), Decimal(0)
    )
    if amount >= MAX_PRICE:
        raise ValueError(_("it is too large"))
    return Money(amount or None, stated, period)


def shorthand(text: str, usual_currency: str | None = None) -> str | None:
    """The currency that a short name, such as "EG" or "dinars", stands for."""
    codes = SHORTHANDS.get(key(text), [])
    return codes[0] if len(codes) == 1 else usual_currency if usual_currency in codes else None


def percentage(text: str) -> Decimal | None:
    """None unless that is all that the text is."""
    found = _PERCENT.fullmatch(fold(text).strip())
    return Decimal((found[1] or found[2]).replace(",", ".")) if found else None


def plain(number: Decimal) -> str:
    return format(number.normalize(), "f")


def area(text: str, unit: float = 1) -> float | None:
    """In square metres. Of "1,300 sqft / 121 sqm", it is the figure from which both come back as written."""
    terms = _NUMBER.split(_SQUARED.sub("", fold(text)))[1:]
    found = [(digits, _area_unit(after)) for digits, after in zip(terms[::2], terms[1::2], strict=True)]
    units = {each[1] for each in found}
    if not found or text.startswith("-") or (len(found) > 1 and (None in units or len(units) < len(found))):
        raise ValueError(_("it is not one size"))
    (digits, stated), *others = sorted(found, key=lambda each: each[1] != 1)
    size = _square_metres(digits, stated or unit)
    for other_digits, other_unit in others:
        if stated == 1 and other_unit and other_unit < 1:
            finer = _square_metres(other_digits, other_unit)
            if other_unit / 2 <= abs(finer - size) <= 0.5:
                return finer
    return size or None


def rooms(text: str) -> float:
    """Of "3 + maid", "3+1" and "7+", the first number is taken."""
    found = _NUMBER.findall(fold(text).partition("+")[0])
    if not found and (spelled := COUNTS.within(text)):
        return int(spelled)
    if len(found) != 1 or text.startswith("-") or (count := float(_number(found[0]))) > 200:
        raise ValueError(_("it is not one number of rooms"))
    return count


def _square_metres(digits: str, unit: float) -> float:
    """To two decimals, which is enough to give back a whole number of square feet."""
    if _EITHER_WAY.fullmatch(digits) and (unit > 1 or ("." in digits and float(digits) >= 10)):
        raise ValueError(_("its separator could mark decimals or thousands"))
    size = round(float(_number(digits)) * unit, 2)
    if size > 1e9:
        raise ValueError(_("it is too large"))
    return size


def _without_equivalent(text: str) -> str:
    """Of "£1,500 pcm (£346 pw)", the first is taken."""
    first, _bracket, aside = text.partition("(")
    return first if aside and PERIODS.within(first) and PERIODS.within(aside) else text


def _in_digits(text: str) -> str:
    if text.endswith("l"):
        return _LAKHS.sub(r"\1 lakh", text)
    for spelled, digits in () if text.isascii() else SPELLED_AMOUNTS.items():
        text = re.sub(spelled, digits, text)
    return text


def _number(digits: str, *, decimal: bool = False) -> Decimal:
    if not decimal and (grouped := _GROUPED.fullmatch(digits)):
        return Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    if _PLAIN.fullmatch(digits):
        return Decimal(digits.replace(",", "."))
    raise ValueError(_("its digits are grouped unevenly"))


def _scaled(digits: str, scale: int, currency: str | None) -> Decimal:
    if not _EITHER_WAY.fullmatch(digits):
        return _number(digits) * scale
    # No flat costs 92.0, so "92.000" is thousands; and "1.250M" is not over a billion.
    is_dot, in_millions = "." in digits, scale >= 10**6
    if is_dot and in_millions:
        return _number(digits, decimal=True) * scale
    if in_millions or (is_dot and (scale > 1 or currency in THREE_DECIMALS)):
        raise ValueError(_("its separator could mark decimals or thousands"))
    return _number(digits) * scale


@lru_cache(maxsize=1024)
def _around(usual_currency: str | None, before: str, *afters: str) -> tuple[list[int], str | None, str | None]:
    """What the words around the digits say: each number's scale, the currency and the period."""
    scales, rest = [], key(before)
    for after in afters:
        first, _space, others = key(after).partition(" ")
        scale = SCALES.exactly(first)
        scales.append(int(scale or 0))
        rest = f"{rest} {others if scale else key(after)}".strip()
    # "2 million and 500 thousand" is one price; "2 - 3 million" is not.
    if len(scales) > 1 and (0 in scales or scales != sorted(set(scales), reverse=True) or "-" in "".join(afters)):
        raise ValueError(_("it holds more than one number"))
    period, rest = PERIODS.take(rest)
    if currency := shorthand(" ".join(word for word in rest.split() if word not in PRICE_ASIDES), usual_currency):
        return scales, currency, period
    currency, rest = CURRENCIES.take(rest)
    again, without = CURRENCIES.take(rest)
    if again and (again == currency or "$" in before):  # "$500 CAD"
        currency, rest = again, without
    if unknown := [word for word in rest.split() if word not in PRICE_ASIDES]:
        raise ValueError(_("{word!r} is not understood", word=unknown[0]))
    return scales, currency, period


@lru_cache(maxsize=256)
def _area_unit(text: str) -> float | None:
    unit = AREAS.within(text)
    if not unit and key(text):
        raise ValueError(_("its unit is not understood"))
    return float(unit) if unit else None
