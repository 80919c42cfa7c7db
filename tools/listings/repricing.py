"""A new price: an amount, or a change to the old one."""

from decimal import Decimal
from typing import Annotated, Any, NamedTuple

from pydantic import PlainValidator, WithJsonSchema

from store.brokerage.stock import ListingValues
from store.engine.tables import from_mills, to_mills
from tools.kit.arguments import Sum, amount
from tools.kit.finding import Finder
from tools.kit.results import Refusal
from tools.language import numbers, shares, wording
from tools.language.phrases import _, joined
from tools.language.text import fold
from tools.listings.detail_finders import new_prices
from tools.listings.editing import without_outdated_columns
from tools.listings.plans.carrying import carried_through

WILD = Decimal("0.25")


class Repricing(NamedTuple):
    direction: int  # 1 or -1 for a change, and 0 for a price.
    amount: Sum | None = None
    percent: Decimal | None = None

    def applied_to(self, listing: ListingValues, before: ListingValues | None = None) -> ListingValues:
        """Its plans follow. `before` is the listing without whatever else is being changed with its price."""
        before, price = before or listing, self._new_price(listing)
        owed = listing.remaining_mills or 0
        if price < owed <= (listing.price_mills or 0):
            about = {"price": from_mills(price), "owed": from_mills(owed)}
            said = {name: wording.money(each, listing.currency) for name, each in about.items()}
            reason = _("{price} is less than the {owed} that is still owed to the developer.", **said)
            raise Refusal(joined(": ", [listing.ref, reason]))
        repriced = listing._replace(price_mills=price)
        carried = carried_through(before, repriced, in_proportion=self.percent is not None)
        return without_outdated_columns(repriced, carried)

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
