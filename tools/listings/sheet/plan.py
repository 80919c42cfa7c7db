"""What a file would change in the stock, and changing it."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter

from store.brokerage import stock
from store.brokerage.stock import ListingValues, Stocked
from store.engine.database import to_json
from store.engine.db import Db
from store.engine.tables import Json
from tools.language.phrases import _
from tools.listings import rules
from tools.listings.rules import REF_PREFIX, next_ref_number
from tools.listings.sheet.rows import Reading
from tools.sheets.problems import Problem

_AT = {name: at for at, name in enumerate(ListingValues._fields)}
_TERMS = ("ref", "status", "purpose", "currency", "period")
_VOLATILE = ("price_mills", "listed", "extra_json")


@dataclass
class Plan:
    new: list[ListingValues] = field(default_factory=list)
    changed: list[tuple[Stocked, ListingValues]] = field(default_factory=list)
    unchanged: int = 0
    repeated: int = 0
    conflicts: list[Problem] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # Taken off the market here, though the file still offers them.
    missing: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, db: Db, reading: Reading, stated: Collection[str], other_headers: Collection[str]) -> "Plan":
        """`stated` are the fields that the file has a column for: only there does an empty cell erase a value."""
        plan = cls()
        unclaimed = {each.listing.ref: each for each in stock.everything(db)}
        keyed, keyless = plan._distinct(reading)
        pairs = [(unclaimed.pop(each.ref, None), each) for each in keyed]
        pairs += _recognise(keyless, unclaimed)
        currency = db.org.currency or ""
        for stocked, listing in pairs:
            if stocked:
                plan._compare(stocked, listing, stated, other_headers)
            else:
                terms = (listing.status or "available", listing.purpose or "sale", listing.currency or currency)
                period = listing.period or "" if listing.purpose == "rent" else ""
                plan.new.append(ListingValues._make((listing.ref, *terms, period, *listing[len(_TERMS) :])))
        plan.missing = [ref for ref, each in unclaimed.items() if each.listing.status == "available"]
        return plan

    def apply(self, db: Db) -> None:
        db.allow_slow_work()
        taken = {each.ref for each in self.new}
        refs = (ref for number in count(next_ref_number(db)) if (ref := f"{REF_PREFIX}{number}") not in taken)
        named = [each if each.ref else each._replace(ref=next(refs)) for each in self.new]
        rules.save_in_bulk(db, named, self.changed)

    def _distinct(self, reading: Reading) -> tuple[list[ListingValues], list[ListingValues]]:
        first: dict[Hashable, tuple[int, ListingValues]] = {}
        for number, listing in zip(reading.numbers, reading.listings, strict=True):
            earlier, kept = first.setdefault(listing.ref or listing, (number, listing))
            self.repeated += earlier != number
            if kept != listing:
                self.conflicts.append(
                    Problem(
                        number,
                        _("it repeats {ref} with other details; row {row} is used", ref=listing.ref, row=earlier),
                    )
                )
        distinct = [listing for _number, listing in first.values()]
        return [each for each in distinct if each.ref], [each for each in distinct if not each.ref]

    def _compare(
        self, stocked: Stocked, read: ListingValues, stated: Collection[str], other_headers: Collection[str]
    ) -> None:
        old = stocked.listing
        merged = ListingValues._make(
            before if value is None and (name in _TERMS or name not in stated) else value
            for name, before, value in zip(ListingValues._fields, old, read, strict=True)
        )
        mended: Json = {"ref": old.ref} if not read.ref else {}
        if stocked.status_by_person and (merged.status == "available" or old.status == "removed"):
            mended["status"] = old.status
        if merged.purpose == "sale" and merged.period:
            mended["period"] = ""
        if old.extra_json and old.extra_json != read.extra_json:
            before = json.loads(old.extra_json)
            kept = {header: text for header, text in before.items() if header not in other_headers}
            after = kept | json.loads(read.extra_json or "{}")
            mended["extra_json"] = old.extra_json if after == before else to_json(after) if after else None
        merged = merged._replace(**mended) if mended else merged
        if stocked.status_by_person and old.status != "available" and read.status in (None, "available"):
            self.held.append(old.ref)
        if merged == old:
            self.unchanged += 1
        else:
            self.changed.append((stocked, merged))


def _recognise(
    listings: list[ListingValues], unclaimed: dict[str, Stocked]
) -> list[tuple[Stocked | None, ListingValues]]:
    """Pair rows that have no id with what is stored, the surest likeness first."""
    found: dict[int, Stocked] = {}
    for likeness in _likenesses(listings) if listings else ():
        if not unclaimed or len(found) == len(listings):
            break
        candidates = defaultdict(list)
        for stocked in reversed(unclaimed.values()):
            candidates[likeness(stocked.listing)].append(stocked)
        candidates.pop(None, None)
        for at, listing in enumerate(listings):
            if at not in found and (alike := candidates.get(likeness(listing))):
                found[at] = unclaimed.pop(alike.pop().listing.ref)
    return [(found.get(at), listing) for at, listing in enumerate(listings)]


def _likenesses(listings: list[ListingValues]) -> Iterator[Callable[[ListingValues], Hashable]]:
    used = [
        name
        for name in ListingValues._fields
        if name not in _TERMS and any(each[_AT[name]] is not None for each in listings)
    ]

    def all_but(*ignored: str) -> Callable[[ListingValues], Hashable]:
        compared = [_AT[name] for name in used if name not in ignored]
        enough = len(compared) >= (3 if ignored else 1)
        return itemgetter(*compared) if enough else lambda _listing: None

    yield all_but()
    yield lambda listing: listing.url
    yield all_but("price_mills")
    # A row that differs in its place, or in its link, is another property.
    yield from (all_but(name) for name in used if name not in ("price_mills", "city", "district", "address", "url"))
    if {"address", "title", "description"} & set(used):
        yield all_but(*_VOLATILE)
