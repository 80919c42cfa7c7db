"""What a file would change in the stock, and changing it."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter

from store import stock
from store.database import to_json
from store.db import Db
from store.stock import Listing, Stocked
from store.tables import Json
from tools import stocktaking
from tools.importing.rows import Problem, Reading
from tools.listings import search_words
from tools.properties import REF_PREFIX, news, next_ref_number

_AT = {name: at for at, name in enumerate(Listing._fields)}
_TERMS = ("ref", "status", "purpose", "currency", "period")
_VOLATILE = ("price_mills", "listed", "extra_json")


@dataclass
class Plan:
    new: list[Listing] = field(default_factory=list)
    changed: list[tuple[Stocked, Listing]] = field(default_factory=list)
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
                plan.new.append(Listing._make((listing.ref, *terms, period, *listing[len(_TERMS) :])))
        plan.missing = [ref for ref, each in unclaimed.items() if each.listing.status == "available"]
        return plan

    def apply(self, db: Db) -> None:
        db.allow_slow_work()
        taken = {each.ref for each in self.new}
        refs = (ref for number in count(next_ref_number(db)) if (ref := f"{REF_PREFIX}{number}") not in taken)
        named = (each if each.ref else each._replace(ref=next(refs)) for each in self.new)
        stock.insert(db, [(each, search_words(each)) for each in named])
        rewritten = []
        for stocked, listing in self.changed:
            is_news, was_mills = news(stocked.listing, listing)
            marks = (db.org.revision, was_mills) if is_news else (stocked.revision, stocked.was_mills)
            rewritten.append((stocked.id, listing, search_words(listing), *marks))
            before, after = _differing(stocked.listing, listing), _differing(listing, stocked.listing)
            db.journal.append({"table": "properties", "ref": listing.ref, "before": before, "after": after})
        stock.update(db, rewritten)
        db.journal.append({"table": "properties", "before": None, "after": {"added": len(self.new)}})
        stocktaking.refresh(db)
        stocktaking.announce_matches(db)

    def _distinct(self, reading: Reading) -> tuple[list[Listing], list[Listing]]:
        first: dict[Hashable, tuple[int, Listing]] = {}
        for number, listing in zip(reading.numbers, reading.listings, strict=True):
            earlier, kept = first.setdefault(listing.ref or listing, (number, listing))
            self.repeated += earlier != number
            if kept != listing:
                self.conflicts.append(
                    Problem(number, f"it repeats {listing.ref} with other details; row {earlier} is used")
                )
        return [each for _, each in first.values() if each.ref], [each for _, each in first.values() if not each.ref]

    def _compare(
        self, stocked: Stocked, read: Listing, stated: Collection[str], other_headers: Collection[str]
    ) -> None:
        old = stocked.listing
        merged = Listing._make(
            before if value is None and (name in _TERMS or name not in stated) else value
            for name, before, value in zip(Listing._fields, old, read, strict=True)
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


def _recognise(listings: list[Listing], unclaimed: dict[str, Stocked]) -> list[tuple[Stocked | None, Listing]]:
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


def _likenesses(listings: list[Listing]) -> Iterator[Callable[[Listing], Hashable]]:
    used = [
        name for name in Listing._fields if name not in _TERMS and any(each[_AT[name]] is not None for each in listings)
    ]

    def all_but(*ignored: str) -> Callable[[Listing], Hashable]:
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


def _differing(listing: Listing, other: Listing) -> dict[str, object]:
    return {
        name: value for name, value, another in zip(Listing._fields, listing, other, strict=True) if value != another
    }
