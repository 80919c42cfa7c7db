"""A fee's charge: a percentage, months of rent, or an amount."""

import re
from decimal import ROUND_HALF_UP, Decimal

from store.brokerage.listings import Stated
from store.brokerage.searching import TIMES_A_YEAR
from tools.kit.arguments import Portion, amount
from tools.kit.results import Refusal
from tools.language import numbers, wording
from tools.language.phrases import _, plural
from tools.language.text import fold, shorten

MONTHS = " months"
MONTHS_OF_RENT = re.compile(
    r"(?:(?P<count>\d\d?(?:\.\d\d?)?|half an?|one|two|three|an?|نص|نصف) ?)?(?P<unit>months?|شهرين|شهور|اشهر|شهر)\b"
    r"(?: واحد)?(?:['’]?s?['’]? (?:of )?rent| ايجار)?"
)
_COUNTS = {"half a": "0.5", "نص": "0.5", "نصف": "0.5", "two": "2", "three": "3"}


def read(value: object) -> Portion:
    """Unlike a down payment, a fee may be a small amount, so only a % makes a percentage."""
    text = fold(shorten(str(value), 100)).strip()
    if months := months_of_rent(text):
        return months
    if (percent := numbers.percentage(text)) is not None:
        if percent > 100:
            raise ValueError(_("it is over 100%"))
        return Portion(f"{numbers.plain(percent)}%")
    if not any(letter.isdigit() for letter in text):
        raise ValueError(_("it holds no amount"))
    written = amount(text)
    if 0 < written < 20 and not written.currency:
        raise ValueError(_("it could be a percentage or an amount: write % or the whole amount"))
    charge = Portion(numbers.plain(written))
    charge.written = written
    return charge


def months_of_rent(folded: str) -> Portion | None:
    if not (found := MONTHS_OF_RENT.fullmatch(folded)):
        return None
    said = found["count"] or ("2" if found["unit"] == "شهرين" else "1")
    return Portion(f"{said if said[0].isdigit() else _COUNTS.get(said, '1')}{MONTHS}")


def is_an_amount(charge: str) -> bool:
    return charge[-1].isdigit()


def amount_of(charge: str, listing: Stated, price: Decimal) -> Decimal:
    """A percentage is of a sale's price, or of a year's rent."""
    if is_an_amount(charge):
        return Decimal(charge)
    if listing.purpose == "sale" and charge.endswith(MONTHS):
        raise Refusal(_("Months of rent are only for a letting."))
    whole = price * TIMES_A_YEAR[listing.period] if listing.purpose == "rent" else price
    part = Decimal(charge[:-1]) / 100 if charge.endswith("%") else Decimal(charge.removesuffix(MONTHS)) / 12
    return in_coins(whole * part, listing.currency)


def in_coins(exact: Decimal, currency: str, rounding: str = ROUND_HALF_UP) -> Decimal:
    return exact.quantize(Decimal("0.001" if currency in numbers.THREE_DECIMALS else "0.01"), rounding)


def in_words(charge: str, currency: str, purpose: str) -> str:
    if is_an_amount(charge):
        return wording.money(Decimal(charge), currency)
    if charge.endswith(MONTHS):
        return plural("{n} month's rent", "{n} months' rent", wording.number(Decimal(charge.removesuffix(MONTHS))))
    return _("{share} of a year's rent", share=str(charge)) if purpose == "rent" else str(charge)
