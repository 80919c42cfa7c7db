"""Searching and counting listings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, or_

from store.db import Condition, Db, columns, rows
from store.tables import Property, to_mills

_PER_M2 = Property.price_mills / Property.size
ORDERS: dict[str, Any] = {
    "price_asc": Property.price_mills.asc(),
    "price_desc": Property.price_mills.desc(),
    "size_asc": Property.size.asc(),
    "size_desc": Property.size.desc(),
    "price_per_m2_asc": _PER_M2.asc(),
    "price_per_m2_desc": _PER_M2.desc(),
    "newest": Property.listed.desc(),
}
_BY_REF = rows(Property).where(Property.ref == bindparam("ref"))
_MEDIA = columns(Property, Property.ref, Property.url, Property.photo).where(
    Property.ref.in_(bindparam("refs", expanding=True))
)
_BY_REF_IN_ANY_CASE = rows(Property).where(func.lower(Property.ref) == func.lower(bindparam("ref")))


class Market(NamedTuple):
    """Listings whose prices can be compared with each other."""

    purpose: str
    currency: str
    period: str

    @property
    def key(self) -> str:
        return ":".join(self)


@dataclass(frozen=True)
class Criteria:
    """Bounds are inclusive, and a listing that lacks a value fails any bound on it."""

    status: str | None = "available"
    places: tuple[tuple[str, ...], ...] = ()  # The city or district is in each of these groups of names.
    words: tuple[str, ...] = ()
    in_address: tuple[str, ...] = ()
    type: str | None = None
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    bedrooms: int | None = None
    min_bedrooms: int | None = None
    max_bedrooms: int | None = None
    min_bathrooms: float | None = None
    min_size: float | None = None
    max_size: float | None = None
    new_in_revision: int | None = None

    def conditions(self, markets: Sequence[Market]) -> Iterator[Condition]:
        yield Property.status == self.status if self.status else Property.status != "removed"
        if len(markets) == 1:
            yield Property.purpose == markets[0].purpose
            yield Property.currency == markets[0].currency
            yield Property.period == markets[0].period
        elif markets:
            yield (Property.purpose + ":" + Property.currency + ":" + Property.period).in_(m.key for m in markets)
        for names in self.places:
            yield or_(Property.city.in_(names), Property.district.in_(names))
        for word in self.words:
            yield Property.words.contains(word, autoescape=True)
        for name in self.in_address:  # The address is the first line of `words`.
            yield Property.words.like(f"%{re.sub('[%_/]', '_', name)}%\n%", escape="/")
        lowest, highest = (None if price is None else to_mills(price) for price in (self.min_price, self.max_price))
        for compare, value in (
            (Property.type.__eq__, self.type),
            (Property.price_mills.__ge__, lowest or None),
            (Property.price_mills.__le__, highest),
            (Property.bedrooms.__eq__, self.bedrooms),
            (Property.bedrooms.__ge__, self.min_bedrooms or None),
            (Property.bedrooms.__le__, self.max_bedrooms),
            (Property.bathrooms.__ge__, self.min_bathrooms),
            (Property.size.__ge__, self.min_size),
            (Property.size.__le__, self.max_size),
        ):
            if value is not None:
                yield compare(value)
        if self.new_in_revision is not None:
            yield Property.revision == self.new_in_revision
            is_new = Property.was_mills.is_(None)
            yield is_new if highest is None else or_(is_new, Property.was_mills > highest)


def markets(db: Db) -> list[Market]:
    return [Market(*market) for market in db.org.markets]


def market_of(listing: Any) -> Market:
    return Market(listing.purpose, listing.currency, listing.period)


def find(db: Db, ref: str) -> Property | None:
    return db.first(_BY_REF, ref=ref) or db.first(_BY_REF_IN_ANY_CASE, ref=ref)


def media(db: Db, refs: list[str]) -> dict[str, dict[str, str | None]]:
    return {ref: {"url": url, "photo": photo} for ref, url, photo in db.execute(_MEDIA, refs=refs)}


def refs_starting(db: Db, prefix: str) -> Sequence[str]:
    return db.execute(columns(Property, Property.ref).where(Property.ref.startswith(prefix))).scalars().all()


def any_mentions(db: Db, folded: str) -> bool:
    mentioning = columns(Property, Property.id).where(Property.words.contains(folded, autoescape=True))
    return db.execute(mentioning.limit(1)).first() is not None


def count(db: Db, criteria: Criteria, *within: Market) -> int:
    return int(db.execute(columns(Property, func.count()).where(*criteria.conditions(within))).scalar_one())


def page(
    db: Db, criteria: Criteria, within: Sequence[Market], sort: str, offset: int, limit: int
) -> Sequence[Property]:
    order = [ORDERS[sort].nulls_last(), Property.id.desc() if sort == "newest" else Property.id]
    if len(within) > 1 and sort.startswith("price"):
        order[:0] = [Property.purpose.desc(), Property.currency, Property.period]
    return db.all(rows(Property).where(*criteria.conditions(within)).order_by(*order).offset(offset).limit(limit))


def figures(db: Db, criteria: Criteria, market: Market, by: str) -> Sequence[Any]:
    """(group, price in mills, size) for every match."""
    query = columns(Property, getattr(Property, by), Property.price_mills, Property.size)
    return db.execute(query.where(*criteria.conditions([market]))).all()


def count_by_status(db: Db) -> dict[str, int]:
    query = columns(Property, Property.status, func.count()).where(Property.status != "removed")
    return {row[0]: row[1] for row in db.execute(query.group_by(Property.status).order_by(Property.status))}
