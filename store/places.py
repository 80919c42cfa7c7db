"""The firm's own places."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import bindparam, or_

from store.db import Db, columns, rows
from store.tables import Json, OwnPlace, Property

_TAUGHT = rows(OwnPlace).where(OwnPlace.taught)
_KEYED = columns(OwnPlace, OwnPlace.name).where(OwnPlace.key.in_(bindparam("keys", expanding=True)))
_MEDIANS = columns(OwnPlace, OwnPlace.name, OwnPlace.medians).where(
    OwnPlace.name.in_(bindparam("names", expanding=True))
)


def every(db: Db) -> Sequence[OwnPlace]:
    return db.all(rows(OwnPlace).order_by(OwnPlace.id))


def cities(db: Db) -> set[str]:
    return set(db.execute(columns(Property, Property.city).distinct()).scalars())


def taught(db: Db) -> Sequence[OwnPlace]:
    return db.all(_TAUGHT)


def names_keyed(db: Db, keys: Collection[str]) -> Sequence[str]:
    return db.execute(_KEYED, keys=list(keys)).scalars().all()


def medians(db: Db, names: Collection[str]) -> dict[str, Json]:
    return {row[0]: row[1] for row in db.execute(_MEDIANS, names=list(names))}


def listings_in(db: Db, names: Collection[str] | None) -> Sequence[Any]:
    """(city, district, status, purpose, currency, period, price in mills, size), for these places or for all."""
    wanted = ("city", "district", "status", "purpose", "currency", "period", "price_mills", "size")
    query = columns(Property, *(getattr(Property, name) for name in wanted))
    if names is not None:
        query = query.where(or_(Property.city.in_(names), Property.district.in_(names)))
    return db.execute(query).all()
