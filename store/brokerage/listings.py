"""Searching and counting listings."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Index, UniqueConstraint, bindparam, func, or_
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.db import Condition, Db, columns, rows
from store.engine.tables import Owned, from_mills, referable, to_mills


class Listing(Owned):
    __tablename__ = "properties"
    __table_args__ = referable(
        UniqueConstraint("org_id", "ref"),
        # In price order within a market, and wide enough to count a usual search without reading a row.
        Index(
            "ix_properties_search",
            *("org_id", "status", "purpose", "currency", "period", "price_mills"),
            *("city", "district", "type", "bedrooms"),
        ),
    )
    audited = True

    ref: Mapped[str]
    status: Mapped[str]
    purpose: Mapped[str]
    currency: Mapped[str]  # Empty where it is not recorded.
    period: Mapped[str]  # Empty for a sale.
    price_mills: Mapped[int | None]
    type: Mapped[str | None]
    bedrooms: Mapped[int | None]
    bathrooms: Mapped[float | None]
    size: Mapped[float | None]  # Square metres.
    city: Mapped[str | None]
    district: Mapped[str | None]
    address: Mapped[str | None]
    latitude: Mapped[float | None]
    longitude: Mapped[float | None]
    title: Mapped[str | None]
    description: Mapped[str | None]
    url: Mapped[str | None]
    photo: Mapped[str | None]
    listed: Mapped[str | None]  # An ISO date.
    extra_json: Mapped[str | None]

    words: Mapped[str]  # Its text, folded for search.
    revision: Mapped[int]  # The org's revision when it came on the market, or its price last fell.
    was_mills: Mapped[int | None]  # The price before that fall.
    status_by_person: Mapped[bool] = mapped_column(server_default="0")  # Then no file puts it back on the market.

    @property
    def price(self) -> Decimal | None:
        return None if self.price_mills is None else from_mills(self.price_mills)

    @property
    def extra(self) -> dict[str, str]:
        return json.loads(self.extra_json) if self.extra_json else {}


_PER_M2 = Listing.price_mills / Listing.size
ORDERS: dict[str, Any] = {
    "price_asc": Listing.price_mills.asc(),
    "price_desc": Listing.price_mills.desc(),
    "size_asc": Listing.size.asc(),
    "size_desc": Listing.size.desc(),
    "price_per_m2_asc": _PER_M2.asc(),
    "price_per_m2_desc": _PER_M2.desc(),
    "newest": Listing.listed.desc(),
}
_BY_REF = rows(Listing).where(Listing.ref == bindparam("ref"))
_BY_REF_IN_ANY_CASE = rows(Listing).where(func.lower(Listing.ref) == func.lower(bindparam("ref")))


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
        yield Listing.status == self.status if self.status else Listing.status != "removed"
        if len(markets) == 1:
            yield Listing.purpose == markets[0].purpose
            yield Listing.currency == markets[0].currency
            yield Listing.period == markets[0].period
        elif markets:
            yield (Listing.purpose + ":" + Listing.currency + ":" + Listing.period).in_(m.key for m in markets)
        for names in self.places:
            yield or_(Listing.city.in_(names), Listing.district.in_(names))
        for word in self.words:
            yield Listing.words.contains(word, autoescape=True)
        for name in self.in_address:  # The address is the first line of `words`.
            yield Listing.words.like(f"%{re.sub('[%_/]', '_', name)}%\n%", escape="/")
        lowest, highest = (None if price is None else to_mills(price) for price in (self.min_price, self.max_price))
        for compare, value in (
            (Listing.type.__eq__, self.type),
            (Listing.price_mills.__ge__, lowest or None),
            (Listing.price_mills.__le__, highest),
            (Listing.bedrooms.__eq__, self.bedrooms),
            (Listing.bedrooms.__ge__, self.min_bedrooms or None),
            (Listing.bedrooms.__le__, self.max_bedrooms),
            (Listing.bathrooms.__ge__, self.min_bathrooms),
            (Listing.size.__ge__, self.min_size),
            (Listing.size.__le__, self.max_size),
        ):
            if value is not None:
                yield compare(value)
        if self.new_in_revision is not None:
            yield Listing.revision == self.new_in_revision
            is_new = Listing.was_mills.is_(None)
            yield is_new if highest is None else or_(is_new, Listing.was_mills > highest)


def markets(db: Db) -> list[Market]:
    return [Market(*market) for market in db.org.markets]


def market_of(listing: Any) -> Market:
    return Market(listing.purpose, listing.currency, listing.period)


def find(db: Db, ref: str) -> Listing | None:
    return db.first(_BY_REF, ref=ref) or db.first(_BY_REF_IN_ANY_CASE, ref=ref)


def refs_starting(db: Db, prefix: str) -> Sequence[str]:
    return db.execute(columns(Listing, Listing.ref).where(Listing.ref.startswith(prefix))).scalars().all()


def any_mentions(db: Db, folded: str) -> bool:
    mentioning = columns(Listing, Listing.id).where(Listing.words.contains(folded, autoescape=True))
    return db.execute(mentioning.limit(1)).first() is not None


def count(db: Db, criteria: Criteria, *within: Market) -> int:
    return int(db.execute(columns(Listing, func.count()).where(*criteria.conditions(within))).scalar_one())


def page(db: Db, criteria: Criteria, within: Sequence[Market], sort: str, offset: int, limit: int) -> Sequence[Listing]:
    order = [ORDERS[sort].nulls_last(), Listing.id.desc() if sort == "newest" else Listing.id]
    if len(within) > 1 and sort.startswith("price"):
        order[:0] = [Listing.purpose.desc(), Listing.currency, Listing.period]
    return db.all(rows(Listing).where(*criteria.conditions(within)).order_by(*order).offset(offset).limit(limit))


def figures(db: Db, criteria: Criteria, market: Market, by: str) -> Sequence[Any]:
    """(group, price in mills, size) for every match."""
    query = columns(Listing, getattr(Listing, by), Listing.price_mills, Listing.size)
    return db.execute(query.where(*criteria.conditions([market]))).all()


def news(db: Db, revision: int) -> Sequence[Any]:
    """What a write brought or made cheaper: (city, district, type, bedrooms, *market, price before, lowest price)."""
    kind = (Listing.city, Listing.district, Listing.type, Listing.bedrooms)
    group = (*kind, Listing.purpose, Listing.currency, Listing.period, Listing.was_mills)
    query = columns(Listing, *group, func.min(Listing.price_mills))
    return db.execute(query.where(Listing.revision == revision, Listing.status == "available").group_by(*group)).all()


def count_by_status(db: Db) -> dict[str, int]:
    query = columns(Listing, Listing.status, func.count()).where(Listing.status != "removed")
    return {row[0]: row[1] for row in db.execute(query.group_by(Listing.status).order_by(Listing.status))}
