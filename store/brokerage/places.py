"""The firm's own places."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Index, UniqueConstraint, bindparam, or_
from sqlalchemy.orm import Mapped, mapped_column

from store.brokerage.listings import Listing
from store.engine.db import Db, columns, in_batches, rows
from store.engine.tables import UNAUDITED, Json, Owned


class OwnPlace(Owned):
    """A place named in the firm's listings, or taught by a manager."""

    __tablename__ = "places"
    __table_args__ = (UniqueConstraint("org_id", "name"), Index(None, "org_id", "key"))
    audited = True

    name: Mapped[str]
    key: Mapped[str] = mapped_column(info=UNAUDITED)
    medians: Mapped[Json] = mapped_column(default=dict, info=UNAUDITED)  # Market to [price, price per m²], in mills.
    taught: Mapped[bool] = mapped_column(default=False)
    within: Mapped[str | None]
    aliases: Mapped[list[Any]] = mapped_column(default=list)
    latitude: Mapped[float | None]
    longitude: Mapped[float | None]


_TAUGHT = rows(OwnPlace).where(OwnPlace.taught)
_KEYED = columns(OwnPlace, OwnPlace.name).where(OwnPlace.key.in_(bindparam("keys", expanding=True)))
_MEDIANS = columns(OwnPlace, OwnPlace.name, OwnPlace.medians).where(
    OwnPlace.name.in_(bindparam("names", expanding=True))
)


def every(db: Db) -> Sequence[OwnPlace]:
    return db.all(rows(OwnPlace).order_by(OwnPlace.id))


def cities(db: Db) -> set[str]:
    return set(db.execute(columns(Listing, Listing.city).distinct()).scalars())


def taught(db: Db) -> Sequence[OwnPlace]:
    return db.all(_TAUGHT)


def names_keyed(db: Db, keys: Collection[str]) -> Sequence[str]:
    return db.execute(_KEYED, keys=list(keys)).scalars().all()


def medians(db: Db, names: Collection[str]) -> dict[str, Json]:
    return {row[0]: row[1] for row in db.execute(_MEDIANS, names=list(names))}


def listings_in(db: Db, names: Collection[str] | None) -> Iterable[Any]:
    """(city, district, compound, status, *market, price in mills, size), for these places or for all."""
    wanted = ("city", "district", "compound", "status", "purpose", "currency", "period", "price_mills", "size")
    query = columns(Listing, *(getattr(Listing, name) for name in wanted))
    if names is not None:
        query = query.where(or_(Listing.city.in_(names), Listing.district.in_(names), Listing.compound.in_(names)))
    return db.execute(query)


def forget_all_but(db: Db, names: Collection[str]) -> None:
    """What a manager has taught stays too."""
    unused = [place.id for place in every(db) if not place.taught and place.name not in names]
    for batch in in_batches(unused):
        db.delete(OwnPlace, OwnPlace.id.in_(batch))
