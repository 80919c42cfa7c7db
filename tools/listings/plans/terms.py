"""A payment plan's terms, as they were stated. As text they are in the words that `reading` reads back."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from tools.language.numbers import unambiguous

MONTHS_BETWEEN = {"month": 1, "quarter": 3, "half_year": 6, "year": 12}
THE_REST = "the rest"
_ADVERBS = {"month": "monthly", "quarter": "quarterly", "half_year": "half yearly", "year": "yearly"}

Timing = Literal["after_signing", "on_day", "yearly", "before_delivery", "on_delivery", "after_delivery", "spread"]
_TIMINGS: dict[Timing, str] = {
    "after_signing": "after {months} months",
    "on_day": "on {day}",
    "yearly": "extra every year",
    "before_delivery": "during construction",
    "on_delivery": "on delivery",
    "after_delivery": "{months} months after delivery",
    "spread": "over {months} months after delivery",
}


class LumpSum(NamedTuple):
    """A part of the price that is paid apart from the down payment and the instalments."""

    share: str  # "10%", an amount, or THE_REST.
    timing: Timing
    months: int | None = None
    day: date | None = None

    def __str__(self) -> str:
        when = _TIMINGS[self.timing].format(months=self.months, day=self.day).removeprefix("None months ")
        return f"{_share(self.share)} {when}"


@dataclass(frozen=True)
class Terms:
    price: Decimal | None = None  # Without one of its own, a plan is at the listing's price.
    down_payment: str | None = None  # "10%", or an amount.
    years: float | None = None
    every: str | None = None
    instalment: Decimal | None = None
    lump_sums: tuple[LumpSum, ...] = ()

    def __bool__(self) -> bool:
        """A frequency alone is no plan."""
        return bool(self.price or self.down_payment or self.years or self.instalment or self.lump_sums)

    def __str__(self) -> str:
        parts = [
            self.price and f"price {unambiguous(self.price)}",
            self.down_payment and f"{_share(self.down_payment)} down",
            self.years and f"{self.years:g} years",
            self.every and _ADVERBS[self.every],
            self.instalment and f"instalment {unambiguous(self.instalment)}",
            *self.lump_sums,
        ]
        return ", ".join(str(part) for part in parts if part)


def is_an_amount(share: str | None) -> bool:
    return share is not None and share[-1].isdigit()


def _share(share: str) -> str:
    return unambiguous(Decimal(share)) if is_an_amount(share) else share
