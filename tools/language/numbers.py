"""The amount, size or count in a cell or an argument. What could mean two things raises `ValueError`."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tools.language import numerals
from tools.language.message import Message
from tools.language.numerals import EITHER_WAY
from tools.language.phrases import _
from tools.language.quantities import first_number
from tools.language.text import CURRENCY_SIGNS, fold, key, words
from tools.language.vocabulary import AREAS, COUNTS, CURRENCIES, PERIODS, PRICE_ASIDES, SCALES, SHORTHANDS

MAX_PRICE = numerals.LARGEST
THREE_DECIMALS = numerals.THREE_DECIMALS

_NUMBER = re.compile(rf"((?:(?<![^\s{CURRENCY_SIGNS}])[.])?\d+(?:[.,'’]\d+| \d{{3}}(?!\d))*(?:e[+-]?\d{{1,2}}(?!\d))?)")
_FORMATTED = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?: \d{3})+|\d(?:\.\d+)?e\+\d{1,2})(?![\d.,])")
# What takes more reading than digits and a scale: "نص مليون", "two million", "3 million and a half", "2m 500k".
_SPOKEN = re.compile(
    r"(?:^|[^\d\s] |\bب)(?:million|thousand|مليون|ملايين|الف|الاف)(?:ين)?\b"
    r"|\d ?[^\W\d]+(?: \S+)? ?(?:\d|\band |\bو|\bالا )"
)
_LONGEST_SPOKEN = 60
_BEFORE_AN_AND = re.compile(r" (\S+)(?= (?:and|و) ?\d)")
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
    return f"{text}0" if EITHER_WAY.fullmatch(text) else text


def unformatted(text: str) -> str:
    """With a spreadsheet's "3 500 000" and "3.5E+06" as plain digits, which is how a sentence has them."""
    return _FORMATTED.sub(lambda found: plain(numerals.read(found[0])), fold(text))


def money(text: str, scale: int = 1, currency: str | None = None) -> Money:
    """`scale` and `currency` are what the column's header says."""
    before, *terms = _NUMBER.split(_in_digits(_without_equivalent(fold(text))))
    if not terms:
        return Money(None)
    if before.rstrip().endswith(("-", "(")) or before.startswith("-"):
        raise ValueError(_("it is negative"))
    if len(terms) > 2:
        raise ValueError(_("it holds more than one number"))
    own_scale, stated, period = _around(currency, before, terms[1])
    amount = numerals.amount(terms[0], own_scale or scale, stated or currency)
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
    if len(found) != 1 or text.startswith("-") or (count := float(numerals.read(found[0]))) > 200:
        raise ValueError(_("it is not one number of rooms"))
    return count


def _square_metres(digits: str, unit: float) -> float:
    """To two decimals, which is enough to give back a whole number of square feet."""
    if EITHER_WAY.fullmatch(digits) and (unit > 1 or ("." in digits and float(digits) >= 10)):
        raise ValueError(_("its separator could mark decimals or thousands"))
    size = round(float(numerals.read(digits)) * unit, 2)
    if size > 1e9:
        raise ValueError(_("it is too large"))
    return size


def _without_equivalent(text: str) -> str:
    """Of "£1,500 pcm (£346 pw)", the first is taken."""
    first, _bracket, aside = text.partition("(")
    return first if aside and PERIODS.within(first) and PERIODS.within(aside) else text


def _in_digits(text: str) -> str:
    """With a spoken amount as digits and one scale, which a header's scale then leaves alone."""
    if text.endswith("l"):
        text = _LAKHS.sub(r"\1 lakh", text)
    if text.isdecimal() or len(text) > _LONGEST_SPOKEN or not _SPOKEN.search(text) or not _has_a_scale(text):
        return text
    if (inside := _BEFORE_AN_AND.search(text)) and CURRENCIES.exactly(inside[1]):  # "2 مليون جنيه و500 ألف"
        text = text.replace(inside[0], "", 1) + inside[0]
    message = Message(text, by_sound=False)
    said = first_number(message)
    if not said or said.value < 1000 or (typed := message.typed(said.words)) == "million":
        return text
    return text.replace(typed, f"{unambiguous(said.value / 1000)} thousand ", 1)


def _has_a_scale(text: str) -> bool:
    return any(SCALES.exactly(word) or "مليون" in word or word == "الفين" for word in words(text) if word.isalpha())


@lru_cache(maxsize=1024)
def _around(usual_currency: str | None, before: str, after: str) -> tuple[int, str | None, str | None]:
    """What the words around the digits say: the scale or 0, the currency and the period."""
    first, _space, others = key(after).partition(" ")
    scale = int(SCALES.exactly(first) or 0)
    rest = f"{key(before)} {others if scale else key(after)}".strip()
    period, rest = PERIODS.take(rest)
    if currency := shorthand(" ".join(word for word in rest.split() if word not in PRICE_ASIDES), usual_currency):
        return scale, currency, period
    currency, rest = CURRENCIES.take(rest)
    again, without = CURRENCIES.take(rest)
    if again and (again == currency or "$" in before):  # "$500 CAD"
        currency, rest = again, without
    if unknown := [word for word in rest.split() if word not in PRICE_ASIDES]:
        raise ValueError(_("{word!r} is not understood", word=unknown[0]))
    return scale, currency, period


@lru_cache(maxsize=256)
def _area_unit(text: str) -> float | None:
    unit = AREAS.within(text)
    if not unit and key(text):
        raise ValueError(_("its unit is not understood"))
    return float(unit) if unit else None
