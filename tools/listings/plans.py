"""The arithmetic of a payment plan. Instalments are equal and carry no interest, as the market's do."""

from dataclasses import dataclass
from decimal import Decimal
from math import ceil

from store.brokerage.listings import Stated
from store.engine.tables import from_mills
from tools.language import shares

MONTHS_BETWEEN = {"month": 1, "quarter": 3, "half_year": 6, "year": 12}
USUAL_FREQUENCY = "month"
# A stated instalment is often rounded, so it shows that the plan has a price of its own only beyond this.
ROUNDING = Decimal("0.01")


@dataclass(frozen=True)
class Schedule:
    """The down payment and the instalments add up to the price exactly: the last takes up the rounding."""

    price: Decimal
    down_payment: Decimal
    years: float
    every: str

    @property
    def financed(self) -> Decimal:
        return self.price - self.down_payment

    @property
    def months(self) -> int:
        return max(1, round(self.years * 12))

    @property
    def count(self) -> int:
        return ceil(self.months / MONTHS_BETWEEN[self.every])

    @property
    def instalment(self) -> Decimal:
        nearest = shares.rounded(self.financed / self.count)
        leaves_a_last_one = nearest * (self.count - 1) < self.financed
        return nearest if leaves_a_last_one else self.financed // self.count

    @property
    def last_instalment(self) -> Decimal:
        return self.financed - self.instalment * (self.count - 1)

    @property
    def monthly(self) -> Decimal:
        return shares.rounded(self.financed / self.months)


def plan_price(listing: Stated) -> Decimal | None:
    """What a buyer who pays in instalments pays in all. An advert's headline is often the cash price, and far lower."""
    if listing.plan_price_mills:
        return from_mills(listing.plan_price_mills)
    price = None if listing.price_mills is None else from_mills(listing.price_mills)
    due_now = _stated_down_payment(listing)
    if due_now is None:
        return price
    if listing.remaining_mills is not None:
        return due_now + from_mills(listing.remaining_mills)
    if listing.instalment_mills and listing.years:
        total = due_now + _instalments_in_all(listing, frequency(listing))
        return price if price and total <= price * (1 + ROUNDING) else total  # Lump sums make up what is short.
    return price


def frequency(listing: Stated) -> str:
    """If it is not recorded, it is the rarest at which the stated instalment pays for the home."""
    price = from_mills(listing.plan_price_mills or listing.price_mills or 0)
    if listing.every or not (price and listing.instalment_mills and listing.years):
        return listing.every or USUAL_FREQUENCY
    down = _stated_down_payment(listing) or shares.amount_of(listing.down_payment or "0", price)
    enough = [every for every in MONTHS_BETWEEN if down + _instalments_in_all(listing, every) >= price * (1 - ROUNDING)]
    return enough[-1] if enough else USUAL_FREQUENCY


def down_payment(listing: Stated) -> Decimal | None:
    if (stated := _stated_down_payment(listing)) is not None:
        return stated
    price = plan_price(listing)
    if price and listing.down_payment:
        return shares.amount_of(listing.down_payment, price)
    if price and listing.remaining_mills is not None:
        return max(Decimal(0), price - from_mills(listing.remaining_mills))
    return None


def monthly(listing: Stated) -> Decimal | None:
    """The instalments, spread evenly over their months."""
    if listing.instalment_mills:
        return shares.rounded(from_mills(listing.instalment_mills) / MONTHS_BETWEEN[frequency(listing)])
    price, down = plan_price(listing), down_payment(listing)
    if price is None or down is None or not listing.years or down > price:
        return None
    return Schedule(price, down, listing.years, USUAL_FREQUENCY).monthly


def _instalments_in_all(listing: Stated, every: str) -> Decimal:
    return from_mills(listing.instalment_mills or 0) * Schedule(Decimal(0), Decimal(0), listing.years or 0, every).count


def _stated_down_payment(listing: Stated) -> Decimal | None:
    """As an amount. On a resale it is all that the seller gets: what they have paid, and their premium."""
    if listing.paid_mills is not None:
        return from_mills(listing.paid_mills + (listing.premium_mills or 0))
    is_an_amount = listing.down_payment and not listing.down_payment.endswith("%")
    return Decimal(listing.down_payment or 0) if is_an_amount else None
