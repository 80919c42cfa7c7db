"""A deal's commission, its VAT, and who has what of it."""

from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from typing import NamedTuple

from tools.language.numbers import THREE_DECIMALS

MONTHS_OF_RENT = " months"
_IN_A_YEAR = {"year": 1, "month": 12, "week": 52, "day": 365}


def of_months(asked: str, rent: Decimal, period: str) -> Decimal:
    """What "1 month" of a rent comes to."""
    return Decimal(asked.removesuffix(MONTHS_OF_RENT)) * rent * _IN_A_YEAR[period] / 12


class Rates(NamedTuple):
    """Percentages of the commission."""

    vat: float
    agent: float
    holder: float


class Split(NamedTuple):
    """The three shares add up to the commission exactly: the firm takes up the rounding. VAT is on top."""

    commission: Decimal
    vat: Decimal
    agent: Decimal
    holder: Decimal
    firm: Decimal

    @classmethod
    def of(cls, price: Decimal, asked: str, currency: str, rates: Rates) -> "Split":
        """`asked` is "2.5%", or an amount."""
        coin = Decimal("0.001" if currency in THREE_DECIMALS else "0.01")

        def part(whole: Decimal, percent: float | str, rounding: str) -> Decimal:
            return (whole * Decimal(str(percent)) / 100).quantize(coin, rounding)

        commission = part(price, asked[:-1], ROUND_HALF_UP) if asked.endswith("%") else Decimal(asked).quantize(coin)
        agent, holder = (part(commission, share, ROUND_DOWN) for share in (rates.agent, rates.holder))
        return cls(commission, part(commission, rates.vat, ROUND_HALF_UP), agent, holder, commission - agent - holder)
