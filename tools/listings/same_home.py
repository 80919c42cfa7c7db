"""One home that is listed both for sale and to let. The two listings name each other, or are told by what they say."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from store.brokerage import listings, reminders, stock
from store.brokerage.listings import ON_THE_MARKET, Listing, Stated
from store.brokerage.reminders import Reminder
from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from store.engine.db import Db
from store.firm import members
from store.firm.members import Member
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.results import Refusal
from tools.kit.views import Action, View
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings import features, privacy
from tools.listings.results import details_action
from tools.listings.wording import LETTING_TERMS, STATUS_NAMES, describe, price

KIND = "same_home"  # Of reminder. Its text is the ref of the one to let, and on a second line that of the one sold.
COLUMN = "Same home as"  # One of a listing's own, with the other's ref.
LABELS = {"sale": _("Also for sale"), "rent": _("Also to let")}
_OTHER = {"sale": "rent", "rent": "sale"}
_CLUES = ("building", "address", "unit_number", "owner_phone")  # Two listings of one home share one of these.
_HOUSES = ("villa", "townhouse", "twin house", "house", "bungalow")
_PLACES = ("city", "district", "compound", "building")
# What is true of the home, whatever it is listed for. Its advert's words may name a price, and so are not.
_OF_THE_HOME = (
    *(*_PLACES, "address", "latitude", "longitude", "type", "bedrooms", "bathrooms", "size", "floor", "finishing"),
    *("furnished", "developer", "phase", "land_size", "garden_size", "photo", "more_photos"),
    *("holder", "holder_id", "unit_number", "owner_name", "owner_phone"),
)


def other_listings(ctx: ToolContext, listing: Stated) -> list[Listing]:
    """The same home's listings for the other purpose, as far as the caller can tell."""
    pairs = _candidates(ctx.db, [listing], (*ON_THE_MARKET, "rented"))
    return [other for _one, other in pairs if _is_the_same(listing, other, _shown_to(ctx))]


def other_purpose(ctx: ToolContext, first: Listing, asked: str | None) -> str:
    """The purpose of a second listing of the home, if the caller may add one."""
    privacy.require_right_to_change(ctx, first)
    purpose = asked or _OTHER[first.purpose]
    for each in (first, *other_listings(ctx, first)):
        if each.purpose == purpose:
            raise Refusal(_("That home is already listed so: {listing}.", listing=_in_brief(each)))
    return purpose


def copied(ctx: ToolContext, first: Listing, new: ListingValues) -> ListingValues:
    """The new listing, with all that the first says of the home."""
    home = ListingValues.of(first)
    home = home if privacy.is_trusted_with(ctx, first) else privacy.without_secrets(home)
    amenities = features.amenities(first.extra).items()
    columns = {name: "yes" if has else "no" for name, has in amenities if name not in LETTING_TERMS}
    new = new._replace(**{name: getattr(home, name) for name in _OF_THE_HOME})
    return new._replace(extra_json=to_json(columns | {COLUMN: first.ref}))


def facts(others: Sequence[Listing]) -> dict[str, str]:
    return {LABELS[others[0].purpose]: wording.some(list(map(_in_brief, others)), 5)} if others else {}


def asking_about_the_others(ctx: ToolContext, sold_ids: Collection[int]) -> Consequence:
    """Ask whether homes that were sold are still to let. Nothing is changed, as the buyer may want them let."""
    db = ctx.db
    sold = [each.listing for each in stock.with_ids(db, sold_ids) if each.listing.purpose == "sale"]
    pairs = list(_candidates(db, sold, ON_THE_MARKET))

    def apply() -> None:
        for one, other in pairs:
            for member in _whom_to_ask(db, one, other):
                reminders.add(db, KIND, member, db.now, text=f"{other.ref}\n{one.ref}")

    if not (known := [other.ref for one, other in pairs if _is_the_same(one, other, _shown_to(ctx))]):
        return Consequence(apply=apply)
    staying = _("{refs} stays as it is. I will ask whether to take it off the market.", refs=wording.some(known))
    return Consequence({LABELS["rent"]: staying}, apply)


def notice(ctx: ToolContext, reminder: Reminder) -> View | None:
    to_let, sold = (listings.find(ctx.db, ref) for ref in (reminder.text or "").split("\n"))
    if not (to_let and sold) or to_let.status not in ON_THE_MARKET or sold.status != "sold":
        return None
    withdraw = Action(_("Take it off the market"), "update_property", {"property": to_let.ref, "status": "off_market"})
    return View(
        _("This home was sold. Is it still to let?"),
        facts={_("Sold"): describe(sold, with_its_price=False), _("Still listed"): describe(to_let)},
        notes=[_("If it is, there is nothing to do.")],
        actions=[withdraw, details_action(to_let.ref)],
        is_card=True,
    )


def _candidates(db: Db, of: Sequence[Stated], statuses: Sequence[str]) -> Iterator[tuple[Stated, Listing]]:
    """Each of some listings of one purpose, with those of the other that share a clue with it."""
    if not of or _OTHER[of[0].purpose] not in (market.purpose for market in listings.markets(db)):
        return
    by_clue: dict[tuple[str, str], list[Listing]] = defaultdict(list)
    for clue in _CLUES:
        stated = {value for each in of if (value := getattr(each, clue))}
        for other in listings.sharing(db, _OTHER[of[0].purpose], statuses, clue, stated):
            by_clue[clue, key(getattr(other, clue))].append(other)
    for one in of:
        sharing = (other for clue in _CLUES for other in by_clue.get((clue, key(getattr(one, clue) or "")), ()))
        named = listings.find(db, ref) if (ref := _named_by(one)) else None
        linked = [named] if named and named.purpose != one.purpose and named.status in statuses else []
        yield from ((one, other) for other in dict.fromkeys([*linked, *sharing]))


def _named_by(listing: Stated) -> str | None:
    ref: str | None = json.loads(listing.extra_json or "{}").get(COLUMN)
    return ref


def _is_the_same(one: Stated, other: Stated, may_see: Callable[[Stated], bool]) -> bool:
    """Nothing that both record may differ, and enough must agree.

    A match on an owner or a unit number gives that away, so it counts only for someone who may see both.
    """
    if _named_by(one) == other.ref:
        return True
    names = [*_PLACES, "type", "bedrooms", "floor", "address"]
    names += ["unit_number", "owner_phone"] if may_see(one) and may_see(other) else []
    pairs = {name: (getattr(one, name), getattr(other, name)) for name in names}
    agrees = {name: key(str(pair[0])) == key(str(pair[1])) for name, pair in pairs.items() if None not in pair}
    if one.size and other.size:
        agrees["size"] = abs(one.size - other.size) <= 0.03 * one.size
    same = {name for name in agrees if agrees[name]}
    if agrees.keys() - same - {"address", "owner_phone"}:  # Either may be written in two ways.
        return False
    if "unit_number" in same:
        return not same.isdisjoint(("building", "compound", "address", "owner_phone"))
    if "owner_phone" in same:
        return "size" in same and not same.isdisjoint(_PLACES)
    is_placed = {"building", "floor"} <= same or ("address" in same and ("floor" in same or one.type in _HOUSES))
    return is_placed and "size" in same and agrees.get("owner_phone", True)


def _whom_to_ask(db: Db, sold: Stated, to_let: Listing) -> list[Member]:
    """Its holder, or the managers if it has none or only they can tell that it is the same home."""
    if not _is_the_same(sold, to_let, lambda _listing: True):
        return []
    holder = db.get(Member, to_let.holder_id or 0)
    if holder and holder.is_staff and _is_the_same(sold, to_let, lambda each: each.holder_id == holder.id):
        return [holder]
    return [each for each in members.every(db) if each.is_manager]


def _shown_to(ctx: ToolContext) -> Callable[[Stated], bool]:
    return lambda listing: privacy.may_show(ctx, listing)


def _in_brief(listing: Listing) -> str:
    status = None if listing.status == "available" else STATUS_NAMES[listing.status]
    return joined(" · ", [listing.ref, price(listing), status])
