"""The changes to deals that other nouns follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from store.brokerage.customers import Customer
from store.brokerage.deals import Deal
from store.brokerage.listings import Listing
from tools.deals.commission import Agreement
from tools.deals.letting import Letting
from tools.kit.hooks import Change


@dataclass(frozen=True)
class Let(Change):
    """A letting is being closed."""

    listing: Listing
    tenant: Customer
    agreement: Agreement
    day: date
    given: Letting
    booked: Sequence[Deal]  # Its deal, once that is stored.


@dataclass(frozen=True)
class Repriced(Change):
    deal: Deal
    price_mills: int


@dataclass(frozen=True)
class FellThrough(Change):
    """An answer's summary holds what this changes in the `Dealings` of its listing."""

    deal: Deal
