"""The types of arguments about a plan."""

import re
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PlainValidator, WithJsonSchema

from tools.kit import terms
from tools.kit.arguments import Amount, Line, Portion, Share, Sum, about, portion
from tools.kit.finding import Finder
from tools.kit.spreading import Arguments
from tools.language.phrases import _
from tools.language.text import fold, shorten
from tools.listings.arguments import REFS, ListingRef
from tools.listings.plans import finders, reading
from tools.listings.plans.terms import LumpSum

_CASH = re.compile(r"\b(?:for |in )?(?:cash|كاش)\b")
MOST_LUMP_SUMS = 30


class Extras(NamedTuple):
    """What a list of lump sums says."""

    lump_sums: tuple[LumpSum, ...] | None = None  # An empty one takes a plan's own away.
    down_payment: str | None = None  # The first part of a 20/40/40.
    maintenance: str | None = None
    share_a_month: str | None = None  # As in "1% monthly".
    currencies: tuple[str, ...] = ()


class Discount(NamedTuple):
    share: Portion
    is_for_cash: bool


def _extras(value: Any) -> Extras:
    texts = [fold(shorten(str(each), 300)) for each in (value if isinstance(value, list) else [value])]
    if texts == ["none"]:
        return Extras(())
    found: list[reading.Clause] = []
    for text in texts[: MOST_LUMP_SUMS + 1]:
        said, rest = reading.clauses(re.sub(r"(?<!extra )\b(?:every year|yearly$)", "extra every year", text))
        if not said or re.search(r"\d", rest) or {each.about for each in said} - {"lump_sum", *Extras._fields}:
            raise ValueError(_("write a lump sum like 5% after 3 months, or 10% on delivery"))
        found += said
    if len(found) > MOST_LUMP_SUMS:
        raise ValueError(_("a plan may have up to {most} lump sums", most=MOST_LUMP_SUMS))
    last = {each.about: each.value for each in found}
    lump_sums = tuple(each.value for each in found if each.about == "lump_sum")
    currencies = tuple(each.currency for each in found if each.currency)
    return Extras(
        lump_sums or None, last.get("down_payment"), last.get("maintenance"), last.get("share_a_month"), currencies
    )


def _discount(value: Any) -> Discount:
    text = fold(shorten(str(value), 100))
    return Discount(portion(_CASH.sub("", text).strip()), bool(_CASH.search(text)))


_REFS = replace(REFS, find=finders.refs_with_their_plans)
ListingOrItsPlan = Annotated[ListingRef, about('a ref, or "REF plan 2"'), _REFS]
ListingOrNone = Annotated[ListingOrItsPlan, replace(_REFS, stand_in="price")]
PlanPrice = Annotated[Amount, Finder(finders.prices, novelty=1.5)]
DownPayment = Annotated[Share, Finder(finders.down_payments, field="deposit")]
Years = Annotated[terms.Years, Finder(finders.years, field="years")]
Frequency = Annotated[terms.Frequency, Finder(finders.frequencies)]
LumpSums = Annotated[
    list[str],
    PlainValidator(_extras),
    WithJsonSchema({"type": "array", "items": {"type": "string"}}),
    about('"5% after 3 months", "10% on delivery", "40% over 2 years after delivery", "60/40", "8% maintenance"'),
    Finder(finders.lump_sums),
]
DiscountOff = Annotated[
    Discount,
    PlainValidator(_discount),
    WithJsonSchema({"type": "string", "description": '"5%" off these terms, or "30% cash"'}),
    Finder(finders.discounts, is_passing=True),
]
WhichPlan = Annotated[Line, about('its number, or "8 years"'), Finder(finders.named_plans, _("Which plan?"))]
InstalmentsPaid = Annotated[
    int, Field(ge=0, le=480), Finder(finders.instalments_paid, _("How many instalments have been paid?"))
]
Premium = Annotated[Amount, about("the seller's over"), Finder(finders.premiums)]


class GivenTerms(Arguments):
    price: PlanPrice | None = None
    down_payment: DownPayment | None = None
    years: Years | None = None
    every: Frequency | None = None
    lump_sums: LumpSums | None = None
    discount: DiscountOff | None = None

    @property
    def extras(self) -> Extras:
        return self.lump_sums if isinstance(self.lump_sums, Extras) else Extras()

    @property
    def down(self) -> str | None:
        return self.down_payment or self.extras.down_payment

    @property
    def currencies(self) -> list[str]:
        """Those in which its amounts were written."""
        portions = (self.down_payment, self.discount and self.discount.share)
        amounts = [self.price, *(each.written for each in portions if each)]
        return [*(each.currency for each in amounts if each and each.currency), *self.extras.currencies]

    def require(self, currency: str) -> None:
        for each in self.currencies:
            written = Sum(0)
            written.currency = each
            written.require(currency, "")
