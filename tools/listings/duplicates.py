"""Listings that are probably the home that someone is about to add."""

from itertools import islice

from store.brokerage import listings, searching
from store.brokerage.listings import Listing
from store.brokerage.searching import Area, Criteria
from store.brokerage.stock import ListingValues
from tools.kit.context import ToolContext
from tools.language.text import key
from tools.listings import privacy

MOST_NAMED = 3
MOST_COMPARED = 2000


def of(ctx: ToolContext, new: ListingValues) -> list[Listing]:
    db = ctx.db
    place = new.compound or new.district or new.city or ""
    nearby = Criteria(None, (Area((place,)),), among={"type": [new.type]})
    markets = [market for market in listings.markets(db) if market.purpose == new.purpose]
    candidates = searching.page(db, nearby, markets, "newest", 0, MOST_COMPARED) if markets else []
    # A match on an owner or a unit number gives that away, so it counts only for someone who may see them.
    in_public = privacy.without_secrets(new)
    alike = (
        each
        for each in candidates
        if each.status not in ("sold", "rented") and _is_alike(each, new if privacy.may_show(ctx, each) else in_public)
    )
    return list(islice(alike, MOST_NAMED))


def _is_alike(stored: Listing, new: ListingValues) -> bool:
    """Nothing that both record may differ, and enough must agree. Two agents seldom quote quite the same figures."""
    pairs = [(getattr(stored, name), getattr(new, name)) for name in ("bedrooms", "floor", "unit_number")]
    if stored.building and new.building and key(stored.building) != key(new.building):
        return False
    agreements = [one == other for one, other in pairs if one is not None and other is not None]
    for name, tolerance in (("size", 0.03), ("price_mills", 0.1)):
        one, other = getattr(stored, name), getattr(new, name)
        if one and other:
            agreements.append(abs(one - other) <= tolerance * one)
    has_the_same_owner = bool(new.owner_phone and new.owner_phone in (stored.owner_phone or ""))
    has_the_same_address = bool(new.address and new.address.casefold() == (stored.address or "").casefold())
    if has_the_same_owner or has_the_same_address:
        return agreements.count(False) <= 1
    return all(agreements) and len(agreements) >= (2 if new.size else 3)
