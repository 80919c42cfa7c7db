"""A part of a price, such as a down payment or a commission. It is kept as it was meant: "10%", or "600000"."""

from decimal import ROUND_HALF_UP, Decimal

from tools.language import numbers
from tools.language.phrases import _
from tools.language.text import fold, words
from tools.language.vocabulary import NOTHING


def read(text: str, scale: int = 1, *, is_a_percentage: bool = False) -> str:
    """`scale` and `is_a_percentage` are what a column's header says. Nobody pays ten pounds down, so 10 is 10%."""
    percent = numbers.percentage(text)
    if percent is None:
        if "%" in text or "٪" in text:
            raise ValueError(_("it is not one percentage"))
        amount = _amount(text, scale)
        if amount > 100 and not is_a_percentage:
            return numbers.plain(amount)
        if amount == 1 or (amount > 1 and amount % 1 and not is_a_percentage):
            raise ValueError(_("it could be a percentage or an amount: write % or the whole amount"))
        percent = amount * 100 if amount < 1 else amount
    if percent > 100:
        raise ValueError(_("it is over 100%"))
    return f"{numbers.plain(percent)}%"


def amount_of(share: str, whole: Decimal) -> Decimal:
    """A percentage comes to whole pounds, dirhams or riyals."""
    return rounded(whole * Decimal(share[:-1]) / 100) if share.endswith("%") else Decimal(share)


def rounded(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal(1), ROUND_HALF_UP)


def _amount(text: str, scale: int) -> Decimal:
    if not NOTHING.isdisjoint(words(text)) and not any(letter.isdigit() for letter in text):
        return Decimal(0)
    if fold(text).startswith("0.") and scale == 1 and fold(text)[2:].isdecimal():
        return Decimal(fold(text))
    amount = numbers.money(text, scale).amount
    if amount is None and not any(letter.isdigit() for letter in text):
        raise ValueError(_("it holds no amount"))
    return amount or Decimal(0)
