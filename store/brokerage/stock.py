"""Reading and writing listings by the hundred thousand, as plain tuples through the driver."""

from collections import namedtuple
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress, repeat
from operator import attrgetter, is_not, itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from store.brokerage.listings import Listing, Stated
from store.engine.db import Condition, Db, columns, in_batches
from store.firm.members import Member

if TYPE_CHECKING:  # No checker can follow a named tuple whose fields are read from a class.

    class _Values(Stated, tuple[Any, ...]):
        _fields: ClassVar[tuple[str, ...]]

        def __new__(cls, ref: str, **values: Any) -> Self: ...
        def _replace(self, **values: Any) -> Self: ...
        def _asdict(self) -> dict[str, Any]: ...
        @classmethod
        def _make(cls, values: Iterable[Any]) -> Self: ...

else:
    _USUAL = {"status": "available", "purpose": "sale", "currency": "", "period": ""}
    _Values = namedtuple("_Values", Stated.__annotations__, defaults=map(_USUAL.get, Stated.__annotations__))


class ListingValues(_Values):
    """What is stated of a listing, as a named tuple."""

    __slots__ = ()

    @classmethod
    def of(cls, row: Listing) -> "ListingValues":
        return cls._make(_VALUES_OF(row))

    def _replace(self, **changed: Any) -> Self:
        """As a named tuple's own, which is slow because it looks up each of the sixty fields."""
        values = list(self)
        for name, value in changed.items():
            values[_PLACE_OF[name]] = value
        return self._make(values)

    def differing_from(self, other: "ListingValues") -> dict[str, Any]:
        return {name: own for name, own, others in zip(self._fields, self, other, strict=True) if own != others}


class Derived(NamedTuple):
    words: str
    down_mills: int | None
    monthly_mills: int | None
    delivery_year: int | None


class Marks(NamedTuple):
    """What is known of how a listing came to be as it is. `Listing` says what each means."""

    revision: int
    was_mills: int | None
    set_by_hand: str
    stated_status: str
    stated_after_deal: int


class Stocked(NamedTuple):
    id: int
    marks: Marks
    listing: ListingValues

    @classmethod
    def of(cls, row: Listing) -> "Stocked":
        return cls(row.id, Marks._make(getattr(row, name) for name in Marks._fields), ListingValues.of(row))


_PLACE_OF = {name: at for at, name in enumerate(ListingValues._fields)}
_VALUES_OF = attrgetter(*ListingValues._fields)
_WRITTEN = (*ListingValues._fields, *Derived._fields, *Marks._fields)


def everything(db: Db, *where: Condition) -> Iterator[Stocked]:
    wanted = (getattr(Listing, name) for name in ("id", *Marks._fields, *ListingValues._fields))
    values_start = 1 + len(Marks._fields)
    db.allow_slow_work()
    for row in db.execute(columns(Listing, *wanted).where(*where).order_by(Listing.id)):
        yield Stocked(row[0], Marks._make(row[1:values_start]), ListingValues._make(row[values_start:]))


def with_ids(db: Db, ids: Collection[int]) -> list[Stocked]:
    return [each for batch in in_batches(sorted(ids)) for each in everything(db, Listing.id.in_(batch))]


def added_in(db: Db, revision: int) -> Sequence[int]:
    added = columns(Listing, Listing.id).where(Listing.added_in == revision)
    return db.execute(added.order_by(Listing.id)).scalars().all()


def held_by(db: Db, member: Member) -> list[Stocked]:
    is_named = Listing.holder_id.is_(None) & (Listing.holder == member.name)
    return list(everything(db, (Listing.holder_id == member.id) | is_named, Listing.status != "removed"))


def insert(db: Db, new: Sequence[ListingValues], derive: Callable[[ListingValues], Derived]) -> None:
    """A column that is empty in all of them is left out, as SQLite's driver is slow to bind a null."""
    places = range(len(ListingValues._fields))
    is_used = [any(map(is_not, map(itemgetter(at), new), repeat(None))) for at in places]
    constant = {"revision": db.org.revision, "added_in": db.org.revision, "org_id": db.org_id}
    names = (*compress(ListingValues._fields, is_used), *Derived._fields, "stated_status", *constant)
    values = ((*compress(listing, is_used), *derive(listing), listing.status, *constant.values()) for listing in new)
    cursor = db.driver.cursor()
    if db.is_postgres:
        with cursor.copy(f"COPY properties ({', '.join(names)}) FROM STDIN") as copy:
            for row in values:
                copy.write_row(row)
    else:
        cursor.executemany(
            f"INSERT INTO properties ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})", values
        )


def update(db: Db, changed: Iterable[tuple[Stocked, Derived]]) -> None:
    mark = "%s" if db.is_postgres else "?"
    assignments = ", ".join(f"{name} = {mark}" for name in _WRITTEN)
    values: Iterator[Any] = ((*each.listing, *derived, *each.marks, db.org_id, each.id) for each, derived in changed)
    db.driver.cursor().executemany(f"UPDATE properties SET {assignments} WHERE org_id = {mark} AND id = {mark}", values)


def give_those_named(db: Db, name: str, to: Member) -> None:
    """Those that a sheet gave to someone by name, before they were a member."""
    is_theirs = Listing.holder_id.is_(None) | (Listing.holder_id == to.id)
    db.update(Listing, Listing.holder == name, is_theirs, holder_id=to.id, holder=to.name)
