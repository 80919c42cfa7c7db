"""The only ways to change listings, so that what follows from a change always follows."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from store.brokerage import listings, prices, stock
from store.brokerage.listings import READY, Listing
from store.brokerage.prices import PriceChange
from store.brokerage.stock import Derived, ListingValues, Marks, Stocked
from store.engine.db import Db
from store.engine.tables import to_mills
from tools.kit.context import ToolContext
from tools.listings import keywords, matches, plans, stocktaking
from tools.stock import values
from tools.stock.booked import BookedViewings

REF_PREFIX = "P"
FEW = 20  # Of more listings than this, it is quicker to take stock of all.


class Change(NamedTuple):
    stocked: Stocked
    after: ListingValues

    @classmethod
    def of(cls, listing: Listing, **changed: Any) -> "Change":
        stocked = Stocked.of(listing)
        return cls(stocked, stocked.listing._replace(**changed))

    @property
    def before(self) -> ListingValues:
        return self.stocked.listing


def booked_viewings(ctx: ToolContext, changes: Sequence[Change]) -> BookedViewings:
    return BookedViewings(ctx, {each.stocked.id: (each.before, each.after) for each in changes})


def add(ctx: ToolContext, new: ListingValues) -> Listing:
    ref = f"{REF_PREFIX}{next_ref_number(ctx.db)}"
    save(ctx, new=[new._replace(ref=ref)])
    added = listings.find(ctx.db, ref)
    assert added
    ctx.db.touched.append(added)
    return added


def change(ctx: ToolContext, listing: Listing, **changed: Any) -> None:
    save(ctx, changes=[Change.of(listing, **changed)], by_person=True)
    ctx.db.touched.insert(0, listing)


def save(
    ctx: ToolContext, new: Sequence[ListingValues] = (), changes: Sequence[Change] = (), *, by_person: bool = False
) -> None:
    """No later import undoes a status that was set `by_person`."""
    db, booked = ctx.db, booked_viewings(ctx, changes)
    written = [Stocked(each.stocked.id, _marks(db, each, by_person), each.after) for each in changes]
    if new:
        stock.insert(db, new, partial(derived, db))
    _rewrite(db, changes, written)
    db.insert(
        PriceChange, *(_price_change(db, each) for each in changes if each.before.price_mills != each.after.price_mills)
    )
    if new or not changes:
        refs = [each.ref for each in new]
        db.journal.append({"table": "properties", "refs": refs, "before": None, "after": {"added": len(new)}})
    touched = [*new[:FEW], *(listing for each in changes[:FEW] for listing in (each.before, each.after))]
    stocktaking.refresh(db, touched if len(touched) < FEW else None)
    booked.follow()
    if new or any(each.marks.revision == db.org.revision for each in written):
        matches.announce(db)


def undo(ctx: ToolContext, revision: int, added: Sequence[Stocked], restored: Sequence[tuple[Change, Marks]]) -> None:
    """As if a write had never been: it leaves no price history, and is news to nobody."""
    db, changes = ctx.db, [each for each, _marks in restored]
    booked = booked_viewings(ctx, changes)
    db.change(db.org, last_ref_number=next_ref_number(db) - 1)  # Or an old button would come to mean a new listing.
    stock.delete(db, [each.id for each in added])
    _rewrite(db, changes, [Stocked(each.stocked.id, marks, each.after) for each, marks in restored])
    prices.forget(db, revision, [each.stocked.id for each in changes])
    refs = [each.listing.ref for each in added]
    db.journal.append({"table": "properties", "refs": refs, "before": None, "after": {"removed": len(added)}})
    stocktaking.refresh(db)
    booked.follow()


def derived(db: Db, listing: ListingValues) -> Derived:
    down = monthly = None
    has_a_plan = listing.down_payment or listing.instalment_mills or listing.paid_mills or listing.remaining_mills
    if has_a_plan and listing.purpose == "sale":
        down, monthly = plans.down_payment(listing), plans.monthly(listing)
    return Derived(
        keywords.of(listing),
        None if down is None else to_mills(down),
        None if monthly is None else to_mills(monthly),
        _delivery_year(db, listing.delivery) if listing.delivery else None,
    )


def next_ref_number(db: Db) -> int:
    numbers = (ref.removeprefix(REF_PREFIX) for ref in listings.refs_starting(db, REF_PREFIX))
    return 1 + max([db.org.last_ref_number, *(int(each) for each in numbers if each.isdecimal())])


def _rewrite(db: Db, changes: Sequence[Change], written: Sequence[Stocked]) -> None:
    stock.update(db, ((each, derived(db, each.listing)) for each in written))
    for each in changes:
        before, after = each.before.differing_from(each.after), each.after.differing_from(each.before)
        db.journal.append({"table": "properties", "ref": each.after.ref, "before": before, "after": after})
    db.read_afresh()


def _marks(db: Db, change: Change, by_person: bool) -> Marks:
    """A listing is news to customers if it is back on the market, or cheaper."""
    before, after, revision = change.before, change.after, db.org.revision
    marks = change.stocked.marks._replace(changed_in=revision)
    if by_person and before.status != after.status:
        marks = marks._replace(status_by_person=True)
    if after.status != "available":
        return marks
    if before.status != "available":
        return marks._replace(revision=revision, was_mills=None)
    if after.price_mills is not None and (before.price_mills is None or after.price_mills < before.price_mills):
        return marks._replace(revision=revision, was_mills=before.price_mills)
    return marks


def _price_change(db: Db, change: Change) -> dict[str, Any]:
    amounts = {"before_mills": change.before.price_mills, "after_mills": change.after.price_mills}
    return {"listing_id": change.stocked.id, "at": db.now, "revision": db.org.revision, **amounts}


def _delivery_year(db: Db, delivery: str) -> int | None:
    if months := values.months_until(delivery):
        return (db.now + timedelta(days=30.5 * months)).year
    return READY if delivery == "ready" else values.year_of(delivery)
