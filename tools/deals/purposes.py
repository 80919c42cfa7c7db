"""Keeping a sale from being recorded on a home that is to let, and a letting on one that is for sale."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Literal

from store.brokerage.searching import TIMES_A_YEAR
from store.brokerage.stock import ListingValues
from tools.deals import rules
from tools.deals.finders import sold_listings
from tools.deals.results import money
from tools.kit.arguments import Sum
from tools.kit.finding import Finder, Found, Reading
from tools.kit.results import Refusal
from tools.language.money_talk import any_of, compiled
from tools.language.phrases import _
from tools.listings.plans import choosing

MOST_YEARS_OF_RENT = 5  # One payment of more than that is a sale's price.
LEAST_PERCENT_OF_A_PRICE = 10  # A year's rent is less.
_SELLING = ("sold", "sell", "bought", "purchased", "بعت", "بعنا", "اتباعت", "اتباع", "اشترى", "اشترت", "بيع")
_LETTING = ("rented", "leased", "let out", "let it", "let to", "أجرت", "أجرنا", "اتأجرت", "اتأجر", "استأجر", "استأجرت")
_VERBS = {"sale": compiled(any_of(_SELLING)), "rent": compiled(rf"{any_of(_LETTING)}|\blet(?= [a-z]*-?\d)")}


def require(listing: ListingValues, said: str | None, price: Sum | None) -> None:
    """`said` is the purpose that the user's words have. A price by the month or the year says it too."""
    if listing.purpose == "sale" and price and price.period:
        said = "rent"
    if said and said != listing.purpose:
        raise Refusal(_what_it_is_for(listing))


def require_a_price_of_its_kind(listing: ListingValues, mills: int) -> None:
    if not (asked := listing.price_mills):
        return
    about = {"fact": _what_it_is_for(listing), "amount": money(mills, listing.currency)}
    if listing.purpose == "sale" and mills * 100 < asked * LEAST_PERCENT_OF_A_PRICE:
        raise Refusal(_("{fact} {amount} is the size of a rent. Check it, or correct the listing's price.", **about))
    if listing.purpose == "rent" and mills > asked * TIMES_A_YEAR.get(listing.period, 12) * MOST_YEARS_OF_RENT:
        raise Refusal(_("{fact} {amount} is the size of a sale. Check it, or correct the listing's rent.", **about))


def _what_it_is_for(listing: ListingValues) -> str:
    if listing.purpose == "sale":
        return _("{ref} is for sale, not to let.", ref=listing.ref)
    return _("{ref} is to let, not for sale.", ref=listing.ref)


def purposes_at_odds(reading: Reading) -> Iterator[Found]:
    """Only one that the listing does not have, as the other goes without saying."""
    said = [(purpose, words) for purpose, verbs in _VERBS.items() for words, _match in reading.message.matches(verbs)]
    if len({purpose for purpose, _words in said}) != 1:
        return
    purpose, words = said[0]
    for named in reading.found(sold_listings)[:1]:
        with suppress(Refusal):
            listing = rules.listing_if_a_ref(reading.ctx, choosing.ref_and_plan(named.value)[0])
            if listing and listing.purpose != purpose:
                yield Found(purpose, words, is_shared=True, is_weak=True)


StatedPurpose = Annotated[Literal["sale", "rent"], Finder(purposes_at_odds)]
