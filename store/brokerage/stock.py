"""Reading and writing listings by the hundred thousand, as plain tuples through the driver."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from store.brokerage.listings import Listing
from store.engine.db import Db, columns


class ListingValues(NamedTuple):
    """The part of a listing that a file can state."""

    ref: str
    status: str = "available"
    purpose: str = "sale"
    currency: str = ""
    period: str = ""
    price_mills: int | None = None
    type: str | None = None
    bedrooms: int | None = None
    bathrooms: float | None = None
    size: float | None = None
    city: str | None = None
    district: str | None = None
    address: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    title: str | None = None
    description: str | None = None
    url: str | None = None
    photo: str | None = None
    listed: str | None = None
    extra_json: str | None = None

    @classmethod
    def of(cls, row: Listing) -> "ListingValues":
        return cls._make(getattr(row, name) for name in cls._fields)


class Stocked(NamedTuple):
    id: int
    status_by_person: bool
    revision: int
    was_mills: int | None
    listing: ListingValues


_WRITTEN = (*ListingValues._fields, "words", "revision", "was_mills")


def everything(db: Db) -> Iterator[Stocked]:
    wanted = (getattr(Listing, name) for name in (*Stocked._fields[:-1], *ListingValues._fields))
    db.allow_slow_work()
    for row in db.execute(columns(Listing, *wanted).order_by(Listing.id)):
        yield Stocked(row[0], row[1], row[2], row[3], ListingValues._make(row[4:]))


def insert(db: Db, new: Sequence[tuple[ListingValues, str]]) -> None:
    """Add (listing, words) pairs."""
    names = ", ".join((*_WRITTEN, "org_id"))
    tail = (db.org.revision, None, db.org_id)
    values = ((*listing, words, *tail) for listing, words in new)
    cursor = db.driver.cursor()
    if db.is_postgres:
        with cursor.copy(f"COPY properties ({names}) FROM STDIN") as copy:
            for row in values:
                copy.write_row(row)
    else:
        cursor.executemany(f"INSERT INTO properties ({names}) VALUES ({', '.join('?' * (len(_WRITTEN) + 1))})", values)


def update(db: Db, changed: Sequence[tuple[int, ListingValues, str, int, int | None]]) -> None:
    """Rewrite (id, listing, words, revision, price before) rows."""
    mark = "%s" if db.is_postgres else "?"
    assignments = ", ".join(f"{name} = {mark}" for name in _WRITTEN)
    values: Iterator[Any] = ((*listing, *derived, db.org_id, row_id) for row_id, listing, *derived in changed)
    db.driver.cursor().executemany(f"UPDATE properties SET {assignments} WHERE org_id = {mark} AND id = {mark}", values)
