"""What is kept beside the listings so that a search need not work it out: markets, features, places, usual prices."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import median_low

from store.brokerage import listings, places
from store.brokerage.listings import Listing, Market, market_of
from store.brokerage.places import OwnPlace
from store.brokerage.stock import ListingValues
from store.engine.db import Db
from store.engine.tables import Json
from tools.language.phrases import _
from tools.listings import features
from tools.places.atlas import place_key

FAR_BELOW = 0.25
ENOUGH_TO_COMPARE = 5

PricesByMarket = dict[tuple[str, ...], list[tuple[int, float | None]]]  # Each price with its size.


def refresh(db: Db, only: Collection[ListingValues] | None = None) -> None:
    """Call after listings have changed: some, or by default any."""
    names = None if only is None else _places_of(only)
    markets = {*map(tuple, db.org.markets), *map(market_of, only)} if only is not None else set()
    prices: dict[str, PricesByMarket] = defaultdict(lambda: defaultdict(list))
    for city, district, compound, status, purpose, currency, period, price, size in places.listings_in(db, names):
        market = (purpose, currency, period)
        markets.add(market)
        for name in {city, district, compound}:
            by_market = prices[name]  # A place is known even if nothing in it is for sale.
            if price and status == "available":
                by_market[market].append((price, size))
    db.change(db.org, markets=sorted(map(list, markets)), features=_features(db, only))
    if names is None:
        places.forget_all_but(db, prices.keys())
    _keep_medians(db, {name: prices[name] for name in sorted(filter(None, prices if names is None else names))})


def price_warnings(db: Db, listings: Sequence[Listing]) -> list[str]:
    """For each listing a warning, or an empty string."""
    medians = places.medians(db, _places_of(listings))
    return [_price_warning(each, medians) for each in listings]


def _features(db: Db, only: Collection[ListingValues] | None) -> list[str]:
    if only is None:
        return features.spoken_of(listings.own_columns(db))
    return features.spoken_of((each.extra_json for each in only), db.org.features)


def _price_warning(listing: Listing, medians: dict[str, Json]) -> str:
    market = market_of(listing).key
    for name in (listing.district, listing.city):
        if name and market in medians.get(name, ()):
            usual, usual_per_m2 = medians[name][market]
            expected = usual_per_m2 * listing.size if listing.size and usual_per_m2 else usual
            is_low = listing.price_mills is not None and listing.price_mills < FAR_BELOW * expected
            return _("Far below the usual price in {place}: it may be a down payment.", place=name) if is_low else ""
    return ""


def _places_of(listings: Collection[Listing | ListingValues]) -> set[str]:
    return {name for each in listings for name in (each.city, each.district, each.compound) if name}


def _keep_medians(db: Db, prices: dict[str, PricesByMarket]) -> None:
    known = {place.name: place for place in places.every(db)}
    new = []
    for name, by_market in prices.items():
        comparable = {market: found for market, found in by_market.items() if len(found) >= ENOUGH_TO_COMPARE}
        medians = {Market(*market).key: _medians(found) for market, found in comparable.items()}
        if name not in known:
            new.append({"name": name, "key": place_key(name), "medians": medians})
        elif known[name].medians != medians:
            db.change(known[name], medians=medians)
    db.insert(OwnPlace, *new)


def _medians(found: list[tuple[int, float | None]]) -> list[int]:
    per_m2 = [price / size for price, size in found if size]
    return [median_low(price for price, _size in found), round(median_low(per_m2 or [0]))]
