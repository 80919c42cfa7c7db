"""The only ways to change listings, so that what follows from a change always follows."""

from collections.abc import Sequence
from datetime import timedelta
from operator import attrgetter
from typing import Any, NamedTuple

from store.brokerage import listings, plans, prices, reminders, statuses, stock
from store.brokerage.by_hand import including
from store.brokerage.listings import READY, Listing
from store.brokerage.plans import FormerPlan, PlanFigures
from store.brokerage.prices import PriceChange
from store.brokerage.statuses import TAKEN, Dealings
from store.brokerage.stock import Derived, ListingValues, Marks, Stocked
from store.engine import references
from store.engine.db import Db
from store.firm.members import Member
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.listings import keywords, permits, stocktaking, values
from tools.listings.events import AddressChanged, CameWithinReach, LeftTheMarket, PutBack
from tools.listings.plans import stored
from tools.listings.wording import whereabouts

REF_PREFIX = "P"
FEW = 20  # Of more listings than this, it is quicker to take stock of all.
_PLACE = attrgetter("address", "building", "compound", "district", "city")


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


def consequences(ctx: ToolContext, changes: Sequence[Change], *, buyer_id: int | None = None) -> Consequence:
    """What those changes would do to other nouns."""
    restated = [each for each in changes if each.before.status != each.after.status]
    gone = {each.stocked.id: each.after.status for each in restated if each.after.status != "available"}
    back = [each.stocked.id for each in restated if each.after.status == "available"]
    moved = [each.stocked.id for each in changes if _has_moved(each) and each.after.status not in TAKEN.values()]
    happenings = ((gone, LeftTheMarket(gone, buyer_id)), (back, PutBack(back)), (moved, AddressChanged(moved)))
    return hooks.consequences(ctx, *(event for ids, event in happenings if ids))


def as_they_would_stand(db: Db, changes: Sequence[Change]) -> list[Change]:
    """With the statuses that they would have if a sheet said so, since that overrides no deal and no offer."""
    dealings = statuses.dealings_of(db, [each.stocked.id for each in changes])
    return [_standing(each, _stated(each), dealings[each.stocked.id]) for each in changes]


def given_dealings(db: Db, listing: Listing, **changed: Any) -> Change:
    """What a change to its `Dealings` would do to a listing."""
    stocked, [dealings] = Stocked.of(listing), statuses.dealings_of(db, [listing.id]).values()
    return _standing(Change(stocked, stocked.listing), stocked.marks, dealings._replace(**changed))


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


def follow_dealings(
    ctx: ToolContext, listing: Listing, *, has_a_new_deal: bool = False, is_given_up: bool = False
) -> None:
    """Bring a listing's status up to date, after one of its offers, deals or tenancies has changed.

    A new deal overrides whatever status was stated before it. A tenant's giving it up overrides any deal too.
    """
    stocked, [dealings] = Stocked.of(listing), statuses.dealings_of(ctx.db, [listing.id]).values()
    marks = stocked.marks
    if has_a_new_deal or is_given_up:
        marks = marks._replace(stated_status="available")
    if is_given_up:
        marks = marks._replace(stated_after_deal=dealings.latest_deal)
    change = _standing(Change(stocked, stocked.listing), marks, dealings)
    if has_a_new_deal or is_given_up or change.after != change.before:
        _write(ctx, [], [change], [_marks(ctx.db, change, marks)])
        ctx.db.touched.insert(0, listing)
        if listing.holder_id not in (None, ctx.user.id):
            reminders.add(ctx.db, "held", ctx.db.one(Member, listing.holder_id or 0), ctx.db.now, text=listing.ref)


def save(
    ctx: ToolContext, new: Sequence[ListingValues] = (), changes: Sequence[Change] = (), *, by_person: bool = False
) -> None:
    """Add and change listings. No sheet overwrites what is set `by_person`, and such a status overrides any deal."""
    dealings = statuses.dealings_of(ctx.db, [each.stocked.id for each in changes])
    standing, marks = [], []
    for change in changes:
        its_dealings, stated = dealings[change.stocked.id], _stated(change)
        if by_person:
            edited = change.after.differing_from(change.before)
            stated = stated._replace(set_by_hand=including(stated.set_by_hand, edited))
        if by_person and change.before.status != change.after.status:
            stated = stated._replace(stated_after_deal=its_dealings.latest_deal)
            # These end as a consequence, except that a home may be under offer before its tenant has left.
            is_let = its_dealings.is_let and change.after.status == "under_offer"
            its_dealings = its_dealings._replace(has_an_accepted_offer=False, is_let=is_let)
        standing.append(_standing(change, stated, its_dealings))
        marks.append(_marks(ctx.db, standing[-1], stated))
    _write(ctx, new, standing, marks)


def undoing(ctx: ToolContext, revision: int, added: Sequence[Stocked], restored: Sequence[Stocked]) -> Consequence:
    """As if a write had never been: it leaves no price history, and is news to nobody. `restored` are as they were."""
    db, ids = ctx.db, [each.id for each in restored]
    dealings, present = statuses.dealings_of(db, ids), {each.id: each for each in stock.with_ids(db, ids)}
    changes = [_standing(Change(present[each.id], each.listing), each.marks, dealings[each.id]) for each in restored]
    following = consequences(ctx, changes)

    def apply() -> None:
        db.change(db.org, last_ref_number=next_ref_number(db) - 1)  # Or an old button would come to mean a new listing.
        references.erase(db, {Listing: [each.id for each in added]})
        _rewrite(db, changes, [each.marks for each in restored])
        permits.plan_reminders(ctx, [(each.before, each.after) for each in changes])
        prices.forget(db, revision, ids)
        refs = [each.listing.ref for each in added]
        db.journal.append({"table": "properties", "refs": refs, "before": None, "after": {"removed": len(added)}})
        stocktaking.refresh(db)
        following.apply()

    return Consequence(following.facts, apply)


def rewrite(db: Db, changed: Sequence[Stocked]) -> None:
    """Stores listings as they now are, with all that is worked out from them. Nothing else follows."""
    stock.update(db, ((each, _derived(db, each.listing, stored.figures_of(each.listing))) for each in changed))
    plans.replace(db, {each.id: _to_search(each.listing) for each in changed})
    db.read_afresh()


def _to_search(listing: ListingValues) -> list[PlanFigures]:
    return stored.figures_to_search(listing, stored.figures_of(listing))


def _derived(db: Db, listing: ListingValues, figures: Sequence[PlanFigures]) -> Derived:
    first = figures[0] if figures else None
    return Derived(
        keywords.of(listing),
        first.down_mills if first else None,
        first.monthly_mills if first else None,
        _delivery_year(db, listing.delivery) if listing.delivery else None,
    )


def next_ref_number(db: Db) -> int:
    numbers = (ref.removeprefix(REF_PREFIX) for ref in listings.refs_starting(db, REF_PREFIX))
    return 1 + max([db.org.last_ref_number, *(int(each) for each in numbers if each.isdecimal())])


def _write(ctx: ToolContext, new: Sequence[ListingValues], changes: Sequence[Change], marks: Sequence[Marks]) -> None:
    db, following = ctx.db, consequences(ctx, changes)
    if new:
        _insert(db, new)
    _rewrite(db, changes, marks)
    permits.plan_reminders(ctx, [*((None, each) for each in new), *((each.before, each.after) for each in changes)])
    news = [each for each, its_marks in zip(changes, marks, strict=True) if its_marks.revision == db.org.revision]
    plans.replace(db, {each.stocked.id: _plans_on_offer(each.before) for each in news}, FormerPlan)
    repriced = (each for each in changes if each.before.price_mills != each.after.price_mills)
    db.insert(PriceChange, *(_price_change(db, each) for each in repriced))
    if new or not changes:
        refs = [each.ref for each in new]
        db.journal.append({"table": "properties", "refs": refs, "before": None, "after": {"added": len(new)}})
    touched = [*new[:FEW], *(listing for each in changes[:FEW] for listing in (each.before, each.after))]
    stocktaking.refresh(db, touched if len(touched) < FEW else None)
    following.apply()
    if new or news:
        hooks.consequences(ctx, CameWithinReach()).apply()


def _insert(db: Db, new: Sequence[ListingValues]) -> None:
    figures: list[list[PlanFigures]] = []

    def derive(listing: ListingValues) -> Derived:
        its_figures = stored.figures_of(listing)
        figures.append(stored.figures_to_search(listing, its_figures))
        return _derived(db, listing, its_figures)

    stock.insert(db, new, derive)
    if any(figures):
        ids = stock.added_in(db, db.org.revision)[-len(new) :]
        plans.replace(db, {its_id: each for its_id, each in zip(ids, figures, strict=True) if each})


def _rewrite(db: Db, changes: Sequence[Change], marks: Sequence[Marks]) -> None:
    written = [
        Stocked(change.stocked.id, its_marks, change.after) for change, its_marks in zip(changes, marks, strict=True)
    ]
    rewrite(db, written)
    for each in changes:
        before, after = each.before.differing_from(each.after), each.after.differing_from(each.before)
        db.journal.append({"table": "properties", "ref": each.after.ref, "before": before, "after": after})


def _stated(change: Change) -> Marks:
    """Its marks, with the status that the change states, if it states one."""
    if change.before.status == change.after.status:
        return change.stocked.marks
    return change.stocked.marks._replace(stated_status=change.after.status)


def _standing(change: Change, marks: Marks, dealings: Dealings) -> Change:
    status = statuses.status(change.after.purpose, marks.stated_status, marks.stated_after_deal, dealings)
    return change._replace(after=change.after._replace(status=status))


def _has_moved(change: Change) -> bool:
    return _PLACE(change.before) != _PLACE(change.after) and whereabouts(change.before) != whereabouts(change.after)


def _marks(db: Db, change: Change, marks: Marks) -> Marks:
    """A listing is news to customers if it is back on the market, is cheaper, or has an easier plan."""
    before, after, revision = change.before, change.after, db.org.revision
    if after.status != "available":
        return marks
    if before.status != "available":
        return marks._replace(revision=revision, was_mills=None)
    if after.price_mills is not None and (before.price_mills is None or after.price_mills < before.price_mills):
        return marks._replace(revision=revision, was_mills=before.price_mills)
    former = _plans_on_offer(before)
    if any(all(map(plan.beats, former)) for plan in _plans_on_offer(after)):
        return marks._replace(revision=revision, was_mills=before.price_mills or 0)
    return marks


def _plans_on_offer(listing: ListingValues) -> list[PlanFigures]:
    return stored.figures_of(listing) if listing.status == "available" else []


def _price_change(db: Db, change: Change) -> dict[str, Any]:
    amounts = {"before_mills": change.before.price_mills, "after_mills": change.after.price_mills}
    return {"listing_id": change.stocked.id, "at": db.now, "revision": db.org.revision, **amounts}


def _delivery_year(db: Db, delivery: str) -> int | None:
    if months := values.months_until(delivery):
        return (db.now + timedelta(days=30.5 * months)).year
    return READY if delivery == "ready" else values.year_of(delivery)
