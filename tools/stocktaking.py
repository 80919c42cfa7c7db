"""What is kept beside the listings so that a search need not work it out: markets, place names and usual prices."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import median_low

from store import customers, places, reminders
from store.db import Db
from store.properties import Market, market_of
from store.tables import Json, Member, OwnPlace, Property
from tools.atlas import place_key

FAR_BELOW = 0.25
ENOUGH_TO_COMPARE = 5


def refresh(db: Db, only: Collection[Property] | None = None) -> None:
    """Call after listings have changed: some, or by default any."""
    names = None if only is None else {name for each in only for name in (each.city, each.district) if name}
    markets = {tuple(market) for market in db.org.markets} | set(map(market_of, only)) if only else set()
    prices: dict[str, dict[tuple[str, ...], list[tuple[int, float | None]]]] = defaultdict(lambda: defaultdict(list))
    for city, district, status, purpose, currency, period, price, size in places.listings_in(db, names):
        markets.add(market := (purpose, currency, period))
        for name in (city, district):
            by_market = prices[name]
            if price and status == "available":
                by_market[market].append((price, size))
    db.change(db.org, markets=sorted(map(list, markets)))
    known = {place.name: place for place in places.every(db)}
    new = []
    for name in filter(None, prices if names is None else names):
        medians = {
            Market(*market).key: _medians(found)
            for market, found in prices[name].items()
            if len(found) >= ENOUGH_TO_COMPARE
        }
        if name not in known:
            new.append({"name": name, "key": place_key(name), "medians": medians})
        elif known[name].medians != medians:
            db.change(known[name], medians=medians)
    db.insert(OwnPlace, *new)


def announce_matches(db: Db) -> None:
    """Have each agent told what this write has brought for their customers."""
    for agent_id in customers.agents_with_needs(db):
        reminders.add(db, "matches", db.one(Member, agent_id), db.now, revision=db.org.revision)


def price_warnings(db: Db, listings: Sequence[Property]) -> Iterable[Json]:
    """For each listing, a warning to merge into its result, or nothing."""
    medians = places.medians(db, {name for each in listings for name in (each.district, each.city) if name})
    for each in listings:
        market, price = market_of(each).key, each.price_mills
        name = next((name for name in (each.district, each.city) if name and market in medians.get(name, ())), None)
        usual, usual_per_m2 = medians[name][market] if name else (0, 0)
        expected = usual_per_m2 * each.size if each.size and usual_per_m2 else usual
        is_low = price is not None and price < FAR_BELOW * expected
        yield {"warning": f"Far below the usual price in {name}: it may be a down payment."} if is_low else {}


def _medians(found: list[tuple[int, float | None]]) -> list[int]:
    per_m2 = [price / size for price, size in found if size]
    return [median_low(price for price, _ in found), round(median_low(per_m2 or [0]))]
