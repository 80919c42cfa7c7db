"""The few listings that an agent can mention in a first call."""

from collections.abc import Sequence

from store.brokerage import searching
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from store.brokerage.listings import Listing, Market
from store.engine.db import Db
from tools.kit.views import filled
from tools.language.phrases import joined
from tools.listings.filters import Filter
from tools.listings.search import Search, describe_match
from tools.listings.wording import place

MOST_SHOWN = 3
NEAR_IN_PRICE = 5  # Within a fifth.


def in_words(db: Db, lead: Customer, enquiry: Enquiry | None) -> str:
    """Those that meet their needs, or else those that are like the one that they asked about."""
    asked_about = enquiry.listing if enquiry else None
    wanted = lead.needs or (_like(asked_about) if asked_about else {})
    if not wanted:
        return ""
    search = Search(db, Filter.of(**wanted))
    # Counting reads every match, and is needed only to choose among prices that do not compare.
    usual = [each for each in search.markets if (each.purpose, each.currency) == ("sale", db.org.currency)]
    found = _cheapest(search, search.markets if len(search.markets) < 2 else usual)
    if not found and len(search.markets) > 1:
        found = _cheapest(search, list(search.counts(by_price=True)))
    others = [each for each in found if each is not asked_about][:MOST_SHOWN]
    by_place: dict[str, list[str]] = {}
    for each in others:
        line = describe_match(each, search.criteria, with_its_place=False)
        by_place.setdefault(place(each.compound, each.district, each.city), []).append(line)
    return joined("\n", [line for where, lines in by_place.items() for line in (where, *lines)])


def _cheapest(search: Search, markets: list[Market]) -> Sequence[Listing]:
    return searching.page(search.db, search.criteria, markets, "price_asc", 0, MOST_SHOWN + 1) if markets else ()


def _like(listing: Listing) -> dict[str, object]:
    alike = {name: getattr(listing, name) for name in ("city", "district", "type", "purpose", "currency", "period")}
    if price := listing.price:
        alike |= {"min_price": price - price / NEAR_IN_PRICE, "max_price": price + price / NEAR_IN_PRICE}
    return filled(alike)
