"""Listings."""

import json
from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Index, UniqueConstraint, bindparam, func, or_, text
from sqlalchemy.orm import Mapped, mapped_column

from store.brokerage.by_hand import SetByHand
from store.engine.db import Db, columns, in_batches, rows
from store.engine.tables import UNAUDITED, Owned, from_mills, referable, within_org

ON_THE_MARKET = ("available", "under_offer")
READY = 0  # The delivery year of what is already built.
_HAS_ANOTHER_REF = text("code <> ref")


class Stated:
    """The columns that a file or a person can state. Exports have them in this order, so a new one goes last."""

    ref: Mapped[str]
    status: Mapped[str]  # As `statuses.status` gives it.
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
    extra_json: Mapped[str | None]  # A sheet's own columns, as they were written.

    source: Mapped[str | None]  # The sheet or feed that it came from. None if a person added it.
    code: Mapped[str | None]  # Its id there, which is its ref too unless another source had that first.
    compound: Mapped[str | None]
    developer: Mapped[str | None]
    phase: Mapped[str | None]
    sale_type: Mapped[str | None]  # primary or resale.
    finishing: Mapped[str | None]
    furnished: Mapped[bool | None]
    floor: Mapped[int | None]
    land_size: Mapped[float | None]
    garden_size: Mapped[float | None]
    delivery: Mapped[str | None]  # As exact as it was given: "ready", "2028" or "Q4 2028".
    more_photos: Mapped[str | None]  # One address to a line.

    down_payment: Mapped[str | None]  # A share of the price, "10%", or an amount, "600000". So is maintenance.
    years: Mapped[float | None]
    every: Mapped[str | None]
    instalment_mills: Mapped[int | None]
    plan_price_mills: Mapped[int | None]  # Where paying in instalments costs more than the price.
    maintenance: Mapped[str | None]
    paid_mills: Mapped[int | None]
    premium_mills: Mapped[int | None]
    remaining_mills: Mapped[int | None]

    holder: Mapped[str | None]  # A sheet may name an agent who is not a member.
    holder_id: Mapped[int | None]
    unit_number: Mapped[str | None]
    owner_name: Mapped[str | None]
    owner_phone: Mapped[str | None]
    net_mills: Mapped[int | None]
    private_notes: Mapped[str | None]
    private_json: Mapped[str | None]  # Those of a sheet's own columns that are personal.

    lump_sums: Mapped[str | None]  # Of the plan above, as "5% after 3 months, 10% on delivery".
    more_plans: Mapped[str | None]  # One to a line, each with its price and terms.

    cheques: Mapped[int | None]  # The most in which a year's rent may be paid.
    building: Mapped[str | None]
    permit: Mapped[str | None]  # To advertise it.
    permit_expiry: Mapped[str | None]  # An ISO date.


class Listing(Stated, SetByHand, Owned):
    __tablename__ = "properties"
    if_it_names_the_erased = "stay"
    __table_args__ = referable(
        UniqueConstraint("org_id", "ref"),
        # In price order within a market, and wide enough to count a usual search without reading a row.
        Index(
            "ix_properties_search",
            *("org_id", "status", "purpose", "currency", "period", "price_mills"),
            *("city", "district", "type", "bedrooms", "compound", "finishing", "floor"),
            *("down_mills", "monthly_mills", "years", "delivery_year", "developer", "source", "holder_id"),
        ),
        Index(None, "org_id", "code", sqlite_where=_HAS_ANOTHER_REF, postgresql_where=_HAS_ANOTHER_REF),
        within_org("holder_id", "members", cascades=False),
    )
    audited = True

    # Worked out from what is stated, for searching. Those of a plan are its first plan's.
    words: Mapped[str] = mapped_column(info=UNAUDITED)
    down_mills: Mapped[int | None] = mapped_column(info=UNAUDITED)
    monthly_mills: Mapped[int | None] = mapped_column(info=UNAUDITED)
    delivery_year: Mapped[int | None] = mapped_column(info=UNAUDITED)

    added_in: Mapped[int | None] = mapped_column(info=UNAUDITED)  # The org's revision.
    # The org's revision when it came on the market, or its price or a plan last got easier.
    revision: Mapped[int] = mapped_column(info=UNAUDITED)
    was_mills: Mapped[int | None] = mapped_column(info=UNAUDITED)  # The price before that.
    stated_status: Mapped[str] = mapped_column(server_default="available")  # The latest word of a person or a sheet.
    stated_after_deal: Mapped[int] = mapped_column(server_default="0")  # The latest deal that a person's word overrode.
    vacant_from: Mapped[date | None]  # While it is still rented, and its tenant is known to be leaving.

    @property
    def price(self) -> Decimal | None:
        return None if self.price_mills is None else from_mills(self.price_mills)

    @property
    def extra(self) -> dict[str, str]:
        return json.loads(self.extra_json) if self.extra_json else {}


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


def markets(db: Db) -> list[Market]:
    return [Market(*market) for market in db.org.markets]


def market_of(listing: Stated) -> Market:
    return Market(listing.purpose, listing.currency, listing.period)


def find(db: Db, ref: str) -> Listing | None:
    return db.first(_BY_REF, ref=ref) or db.first(_BY_REF_IN_ANY_CASE, ref=ref)


def refs_starting(db: Db, prefix: str) -> Sequence[str]:
    return db.execute(columns(Listing, Listing.ref).where(Listing.ref.startswith(prefix))).scalars().all()


def refs_numbered(db: Db, digits: str) -> list[str]:
    """Such as S1042 and AP-1042, for 1042."""
    ending = db.execute(columns(Listing, Listing.ref).where(Listing.ref.endswith(digits))).scalars()
    return [ref for ref in ending if ref.removesuffix(digits).rstrip("-").isalpha()]


def with_code(db: Db, code: str) -> Sequence[Listing]:
    """Those that had to be given another ref."""
    return db.all(rows(Listing).where(_HAS_ANOTHER_REF, Listing.code == code, Listing.status != "removed"))


def names_in(db: Db, column: str) -> list[str]:
    """Each compound, developer, source or holder that a listing has."""
    wanted = getattr(Listing, column)
    return list(db.execute(columns(Listing, wanted).where(wanted.is_not(None)).distinct().order_by(wanted)).scalars())


def own_columns(db: Db) -> Sequence[str]:
    """Each distinct `extra_json`."""
    stated = columns(Listing, Listing.extra_json).where(Listing.extra_json.is_not(None), Listing.status != "removed")
    return db.execute(stated.distinct()).scalars().all()


def sharing(db: Db, purpose: str, statuses: Sequence[str], column: str, values: Collection[str]) -> list[Listing]:
    """Those that have one of the values in that column, in any case."""
    among = rows(Listing).where(Listing.status.in_(statuses), Listing.purpose == purpose)
    stored = getattr(Listing, column)
    return [
        listing
        for batch in in_batches(sorted(values))
        for listing in db.all(among.where(stored.in_(batch) | func.lower(stored).in_([each.lower() for each in batch])))
    ]


def lies_within(db: Db, inner: Sequence[str], outer: Sequence[str]) -> bool:
    """Whether some listing says so."""
    in_a_city = or_(Listing.district.in_(inner), Listing.compound.in_(inner)) & Listing.city.in_(outer)
    in_a_district = Listing.compound.in_(inner) & Listing.district.in_(outer)
    return db.execute(columns(Listing, Listing.id).where(in_a_city | in_a_district).limit(1)).first() is not None


def news(db: Db, revision: int) -> Sequence[Any]:
    """What a write brought or made cheaper: (city, district, compound, type, bedrooms, *market, was, lowest)."""
    kind = (Listing.city, Listing.district, Listing.compound, Listing.type, Listing.bedrooms)
    group = (*kind, Listing.purpose, Listing.currency, Listing.period, Listing.was_mills)
    query = columns(Listing, *group, func.min(Listing.price_mills))
    return db.execute(query.where(Listing.revision == revision, Listing.status == "available").group_by(*group)).all()


def count_by_status(db: Db) -> dict[str, int]:
    query = columns(Listing, Listing.status, func.count()).where(Listing.status != "removed")
    return {row[0]: row[1] for row in db.execute(query.group_by(Listing.status).order_by(Listing.status))}
