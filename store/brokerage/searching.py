"""Searching and counting listings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from math import ceil, floor
from typing import Any, NamedTuple

from sqlalchemy import Select, and_, case, false, func, or_, true

from store.brokerage.imports import Import, ImportedRow
from store.brokerage.listings import Listing, Market
from store.brokerage.plans import FormerPlan, ListingPlan, PlanFigures, PlanTable
from store.brokerage.prices import PriceChange
from store.brokerage.viewings import Viewing
from store.engine.db import Condition, Db, columns, having, rows
from store.engine.tables import to_mills
from store.firm.audit import AuditEntry
from store.firm.members import AgentIds

TIMES_A_YEAR = {"year": 1, "month": 12, "week": 52, "day": 365}
_OF_A_PLAN = PlanFigures._fields[1:]  # A listing has these columns too.
_HAS_PLAN_ROWS = Listing.id.in_(columns(ListingPlan, ListingPlan.listing_id))


# Building a condition costs more than running it, and a firm asks about the same few places, types and markets.
_built_once = lru_cache(2000)


class Area(NamedTuple):
    """A listing is in it if its city, district or compound has one of the names, or its address one of the parts."""

    names: tuple[str, ...] = ()
    in_address: tuple[str, ...] = ()


class Term(NamedTuple):
    """One thing that is asked for in words."""

    spellings: tuple[tuple[str, ...], ...]  # Any one of them will do, with all of its words.
    denial: str = ""  # A listing with this word is ruled out, whatever else it says.


class Range(NamedTuple):
    """Both ends are in it."""

    least: Any = None  # A number, or a date as text.
    most: Any = None

    def has(self, value: float | None) -> bool:
        if value is None:
            return self == Range()
        return (self.least is None or self.least <= value) and (self.most is None or value <= self.most)


class Owners(NamedTuple):
    """Whose listings are wanted, by the names and phones as they are stored."""

    names: tuple[str, ...]
    phones: tuple[str, ...]
    holder_ids: AgentIds  # Only what these hold is looked at.


class Count(NamedTuple):
    total: int
    unrecorded: dict[str, int]  # By column: those that are left out only for lacking something that was asked about.


@dataclass(frozen=True)
class Criteria:
    """A listing that lacks a value fails any test of it.

    What is asked of a plan must all hold for one and the same plan, and the prices are then that plan's.
    """

    status: str | None = "available"
    areas: tuple[Area, ...] = ()
    words: tuple[Term, ...] = ()
    among: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # A column's wanted values.
    ranges: Mapping[str, Range] = field(default_factory=dict)
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    per: str = ""  # The period of those prices, for rents.
    new_in_revision: int | None = None
    only: int | None = None  # One listing's id.
    vacant_by: date | None = None  # Then what is still rented counts as available too, if it is vacant by that day.
    # What is ruled out. A listing that does not record its place, type or floor is not ruled out by it.
    outside: Area | None = None
    other_than: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # A column's unwanted values.
    owners: Owners | None = None
    untouched_since: datetime | None = None

    @cached_property
    def of_a_plan(self) -> dict[str, Range]:
        """The bounds on a plan's figures, its price among them. Empty if no plan is asked about."""
        asked = {name: self.ranges[name] for name in _OF_A_PLAN if name in self.ranges}
        least, most = (None if each is None else to_mills(each) for each in (self.min_price or None, self.max_price))
        return asked and asked | {"price_mills": Range(least, most)}

    def admits(self, plan: PlanFigures) -> bool:
        return all(bounds.has(getattr(plan, name)) for name, bounds in self.of_a_plan.items())

    def matching_plans(self, column: Any, table: PlanTable = ListingPlan) -> Select[*tuple[Any, ...]]:
        bounds = (_between(getattr(table, name), *each) for name, each in self.of_a_plan.items())
        return columns(table, column).where(*chain.from_iterable(bounds))

    def conditions(self, markets: Sequence[Market]) -> list[Condition]:
        return [*self.certain(markets), *self.tests().values()]

    def certain(self, markets: Sequence[Market], *, unpriced: bool = False) -> Iterator[Condition]:
        """All but the `tests`."""
        has_the_status = _is_one_of("status", self.status) if self.status else Listing.status != "removed"
        if self.vacant_by:
            is_vacated = and_(Listing.status == "rented", Listing.vacant_from <= self.vacant_by)
            has_the_status = is_vacated if self.status == "rented" else _is_one_of("status", "available") | is_vacated
        yield has_the_status
        if markets:
            yield or_(*(and_(*self._in_market(market, unpriced)) for market in markets))
        yield from map(_is_inside, self.areas)
        if self.outside and any(self.outside):
            yield _is_inside(self.outside).is_not(true())
        for name, values in self.other_than.items():
            yield _is_among(name, values).is_not(true())
        yield from map(_says, self.words)
        if self.new_in_revision is not None:
            yield Listing.revision == self.new_in_revision
        if self.only:
            yield Listing.id == self.only
        if self.owners:
            yield from having(Listing, {"holder_id": self.owners.holder_ids})
            yield or_(Listing.owner_name.in_(self.owners.names), Listing.owner_phone.in_(self.owners.phones))
        if self.untouched_since:
            yield ~_is_touched_since(self.untouched_since)

    def tests(self) -> dict[str, Condition]:
        """By the column that each is of."""
        found = {name: _is_among(name, values) for name, values in self.among.items()}
        for name, (least, most) in self.ranges.items():
            bounds = and_(*_between(getattr(Listing, name), least, most))
            if name in _OF_A_PLAN:
                bounds = (bounds & ~_HAS_PLAN_ROWS) | Listing.id.in_(self.matching_plans(ListingPlan.listing_id))
            found[name] = found[name] & bounds if name in found else bounds
        return found

    def _in_market(self, market: Market, unpriced: bool) -> Iterator[Condition]:
        yield _is_of(market)
        if unpriced:
            yield Listing.price_mills.is_(None)
            return
        rate = Fraction(TIMES_A_YEAR[self.per], TIMES_A_YEAR[market.period]) if self.per and market.period else 1
        least = ceil(to_mills(self.min_price) * rate) if self.min_price else None
        most = None if self.max_price is None else floor(to_mills(self.max_price) * rate)
        for bound in _between(Listing.price_mills, least, most):
            yield bound | _HAS_PLAN_ROWS if self.of_a_plan else bound
        if self.new_in_revision is not None and self.of_a_plan:
            yield Listing.id.not_in(self.matching_plans(FormerPlan.listing_id, FormerPlan))
        elif self.new_in_revision is not None:
            is_new = Listing.was_mills.is_(None)
            yield is_new if most is None else or_(is_new, Listing.was_mills > most)


# To be from no source, or held by nobody, is not a gap in the record.
_NEVER_UNRECORDED = ("source", "holder", "holder_id")


def count(db: Db, criteria: Criteria, *within: Market) -> Count:
    tests = criteria.tests()
    open_to_doubt = [name for name in tests if name not in _NEVER_UNRECORDED]
    lenient = [or_(test, _lacks(name)) if name in open_to_doubt else test for name, test in tests.items()]
    query = _counting(*open_to_doubt)
    possible, total, *recorded = db.execute(query.where(*criteria.certain(within), *lenient)).one()
    unrecorded = {name: possible - each for name, each in zip(open_to_doubt, recorded, strict=True)}
    if within and (criteria.min_price or criteria.max_price is not None):
        unpriced = columns(Listing, func.count()).where(*criteria.certain(within, unpriced=True), *tests.values())
        unrecorded["price_mills"] = db.execute(unpriced).scalar_one()
    return Count(total, {name: each for name, each in unrecorded.items() if each})


def page(db: Db, criteria: Criteria, within: Sequence[Market], sort: str, offset: int, limit: int) -> Sequence[Listing]:
    price: Any = Listing.price_mills
    if criteria.of_a_plan:
        cheapest = criteria.matching_plans(func.min(ListingPlan.price_mills))
        price = func.coalesce(cheapest.where(ListingPlan.listing_id == Listing.id).scalar_subquery(), price)
    order = _order(sort, price, in_several_markets=len(within) > 1)
    query = rows(Listing).where(*criteria.conditions(within)).order_by(*order)
    return db.all(query.offset(offset).limit(limit))


def ids(db: Db, criteria: Criteria, within: Sequence[Market]) -> set[int]:
    return set(db.execute(columns(Listing, Listing.id).where(*criteria.conditions(within))).scalars())


def figures(db: Db, criteria: Criteria, market: Market, by: str) -> Sequence[Any]:
    """(group, price in mills, size) for every match."""
    query = columns(Listing, getattr(Listing, by), Listing.price_mills, Listing.size)
    return db.execute(query.where(*criteria.conditions([market]))).all()


def owners(db: Db, holder_ids: AgentIds) -> Sequence[Any]:
    """Each (name, phones) among what those agents hold."""
    held = columns(Listing, Listing.owner_name, Listing.owner_phone).where(*having(Listing, {"holder_id": holder_ids}))
    return db.execute(held.distinct()).all()


def any_in(db: Db, *areas: Area) -> bool:
    inside = columns(Listing, Listing.id).where(*map(_is_inside, areas))
    return db.execute(inside.limit(1)).first() is not None


@_built_once
def _counting(*open_to_doubt: str) -> Select[*tuple[Any, ...]]:
    """All, those that record every one of the columns, and those that record each."""
    recorded = [func.count().filter(~_lacks(name)) for name in open_to_doubt]
    is_complete = and_(true(), *(~_lacks(name) for name in open_to_doubt))
    return columns(Listing, func.count(), func.count().filter(is_complete), *recorded)


def _order(sort: str, price: Any, *, in_several_markets: bool) -> list[Any]:
    if sort == "newest":
        return [Listing.listed.desc().nulls_last(), Listing.id.desc()]
    measure, _, direction = sort.rpartition("_")
    apart: list[Any] = []
    if in_several_markets and measure != "size":
        price = price * case(TIMES_A_YEAR, value=Listing.period, else_=1)
        apart = [Listing.purpose.desc(), Listing.currency, Listing.period == ""]
    by = {"price": price, "size": Listing.size, "price_per_m2": price / Listing.size}[measure]
    return [*apart, (by.asc() if direction == "asc" else by.desc()).nulls_last(), Listing.id]


def _between(column: Any, least: float | str | None, most: float | str | None) -> Iterator[Condition]:
    if least is not None:
        yield column >= least
    if most is not None:
        yield column <= most


@_built_once
def _is_of(market: Market) -> Condition:
    return and_(Listing.purpose == market.purpose, Listing.currency == market.currency, Listing.period == market.period)


@_built_once
def _is_inside(area: Area) -> Condition:
    named = [_is_one_of(level, *area.names) for level in ("city", "district", "compound")] if area.names else []
    return or_(false(), *named, *map(_address_has, area.in_address))


def _is_among(name: str, values: Sequence[Any]) -> Condition:
    is_one = _is_one_of(name, *values)
    if name == "type" and "studio" in values:  # Many firms list one as an apartment with no bedroom.
        return is_one | and_(Listing.type == "apartment", Listing.bedrooms.is_not_distinct_from(0))
    return is_one


@_built_once
def _is_one_of(name: str, *values: Any) -> Condition:
    column = getattr(Listing, name)
    condition: Condition = column == values[0] if len(values) == 1 else column.in_(values)
    return condition


@_built_once
def _lacks(name: str) -> Condition:
    missing: Condition = getattr(Listing, name).is_(None)
    return missing & ~_HAS_PLAN_ROWS if name in _OF_A_PLAN else missing


def _is_touched_since(moment: datetime) -> Condition:
    """Whether it was listed, changed, repriced or viewed since then, or has had an offer or a booking."""
    imported = columns(ImportedRow, ImportedRow.row_id).join(Import, Import.id == ImportedRow.import_id)
    imported = imported.where(ImportedRow.table_name == Listing.__tablename__, Import.at > moment)
    on_record = (AuditEntry.listing_id.is_not(None), AuditEntry.at > moment)
    news = (
        columns(AuditEntry, AuditEntry.listing_id).where(*on_record),
        columns(PriceChange, PriceChange.listing_id).where(PriceChange.at > moment),
        columns(Viewing, Viewing.listing_id).where(Viewing.starts_at > moment, Viewing.status != "cancelled"),
        imported.where(~ImportedRow.is_added, ImportedRow.after.is_not(None)),
    )
    is_new = case(
        (Listing.listed.is_(None), Listing.id.in_(imported.where(ImportedRow.is_added))),
        else_=Listing.listed > moment.date().isoformat(),
    )
    return or_(is_new, *map(Listing.id.in_, news))


def _says(term: Term) -> Condition:
    is_said = or_(*(and_(*map(_has_word, spelling)) for spelling in term.spellings))
    return is_said & ~_has_word(term.denial) if term.denial else is_said


def _has_word(word: str) -> Condition:
    """Or a longer one that starts with it. Every word is stored after a space."""
    return Listing.words.contains(f" {word}" if word[0].isalnum() else word, autoescape=True)


def _address_has(part: str) -> Condition:
    """The address is the first line of `words`."""
    return Listing.words.like(f"%{re.sub('[%_/]', '_', part)}%\n%", escape="/")
