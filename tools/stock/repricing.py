"""A new price: an amount, or a change to the old one."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, NamedTuple

from pydantic import PlainValidator, WithJsonSchema

from store.brokerage import listings
from store.brokerage.stock import ListingValues
from store.engine.tables import from_mills, to_mills
from tools.kit import finders
from tools.kit.arguments import Sum, amount
from tools.kit.finding import Finder, Found, Reading
from tools.kit.results import Refusal
from tools.language import numbers, shares, steps
from tools.language.phrases import _
from tools.language.quantities import Quantity
from tools.language.text import fold
from tools.listings import plans
from tools.listings.arguments import refs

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


def _new_prices(reading: Reading) -> Iterator[Found]:
    """As in "cut it by 200k" and "up 5%", or else the price itself."""
    message = reading.message
    direction, verbs = steps.of_an_amount(message)
    for said in (each for each in reading.quantities if each.unit in ("percent", "price", None)):
        signed = {"+": 1, "-": -1}.get(message.key(said.start - 1), 0) if message.is_joined(said.start) else 0
        if signed or (direction and (steps.is_a_step(message, said) or _is_too_small_for_a_price(reading, said))):
            size = f"{numbers.plain(said.value)}{'%' if said.unit == 'percent' else ''}"
            step = f"{'+' if (signed or direction) > 0 else '-'}{size}"
            yield Found(step, sorted({*verbs, *said.words}), english=f"by {step}")
            return
    for found in reading.found(finders.prices):
        yield replace(found, words=[*found.words, *verbs]) if found.evidence == "stated" else found


def _is_too_small_for_a_price(reading: Reading, said: Quantity) -> bool:
    """Arabic has no word for the "by" of "cut it by 100k"."""
    if said.unit != "price" or said.bound or reading.message.term(reading.message.before(said.start)) == "to":
        return False
    named = (listings.find(reading.ctx.db, each.value) for each in reading.found(refs)[:1])
    return all(each and to_mills(said.value) * 2 < (each.price_mills or 0) for each in named)


NewPrice = Annotated[
    Repricing,
    PlainValidator(_repricing),
    WithJsonSchema({"type": "string", "description": '"2500000", or a change: "+5%", "-200k"'}),
    Finder(_new_prices, _("How much?")),
]
