"""A new price: an amount, or a change to the old one."""

from decimal import Decimal
from typing import Annotated, Any, NamedTuple

from pydantic import PlainValidator, WithJsonSchema

from store.brokerage.stock import ListingValues
from store.engine.tables import from_mills, to_mills
from tools.kit.arguments import Sum, amount
from tools.kit.finding import Finder
from tools.kit.results import Refusal
from tools.language import numbers, shares
from tools.language.phrases import _
from tools.language.text import fold
from tools.listings import plans
from tools.listings.detail_finders import new_prices

WILD = Decimal("0.25")


class Repricing(NamedTuple):
    direction: int  # 1 or -1 for a change, and 0 for a price.
    amount: Sum | None = None
    percent: Decimal | None = None

    def applied_to(self, listing: ListingValues) -> ListingValues:
        """What a plan's figures add up to moves with the price. A price of its own moves only by a percentage."""
        price = self._new_price(listing)
        repriced = listing._replace(price_mills=price)
        if not listing.price_mills or price == listing.price_mills:
            return repriced
        is_one_price = plans.plan_price(listing) == from_mills(listing.price_mills)
        if is_one_price and listing.paid_mills is not None:  # What is owed to the developer does not change.
            return repriced._replace(premium_mills=max(0, (listing.premium_mills or 0) + price - listing.price_mills))
        if self.percent is not None:
            plan, instalment = (
                each and self._moved(each) for each in (listing.plan_price_mills, listing.instalment_mills)
            )
            return repriced._replace(plan_price_mills=plan, instalment_mills=instalment)
        if is_one_price and listing.instalment_mills and listing.years:
            return repriced._replace(plan_price_mills=None, instalment_mills=None, every=plans.frequency(listing))
        return repriced

    def _new_price(self, listing: ListingValues) -> int:
        if self.amount is not None:
            self.amount.require(listing.currency, listing.period)
        if self.amount is not None and not self.direction:
            return to_mills(self.amount)
        if listing.price_mills is None:
            raise Refusal(_("{ref} has no price to change. Give it the whole amount.", ref=listing.ref))
        price = self._moved(listing.price_mills)
        if not 0 < from_mills(price) < numbers.MAX_PRICE:
            raise Refusal(_("That would leave {ref} with no usable price.", ref=listing.ref))
        return price

    def _moved(self, mills: int) -> int:
        step = self.amount if self.amount is not None else shares.rounded(from_mills(mills) * (self.percent or 0) / 100)
        return mills + self.direction * to_mills(step)


def is_wild(before: ListingValues, after: ListingValues) -> bool:
    old, new = before.price_mills, after.price_mills
    return bool(old and new is not None and abs(new - old) > old * WILD)


def _repricing(value: Any) -> Repricing:
    text = fold(str(value)).strip()
    direction = {"+": 1, "-": -1, "–": -1}.get(text[:1], 0)
    size = text[1:].strip() if direction else text
    if (percent := numbers.percentage(size)) is not None:
        if not direction:
            raise ValueError(_("write +{size} for a rise or -{size} for a cut", size=size))
        return Repricing(direction, percent=percent)
    if "%" in size or not (sum_ := amount(size if direction else value)):
        raise ValueError(_("it holds no amount"))
    return Repricing(direction, sum_)


NewPrice = Annotated[
    Repricing,
    PlainValidator(_repricing),
    WithJsonSchema({"type": "string", "description": '"2500000", or a change: "+5%", "-200k"'}),
    Finder(new_prices, _("How much?")),
]
