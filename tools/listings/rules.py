"""Finding a listing, and the only ways to change one, so that what follows from a change always follows."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

from store.brokerage import listings, stock, viewings
from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues, Stocked
from store.brokerage.viewings import ViewingState
from store.engine.db import Db
from store.engine.tables import Json
from tools.customers.results import name_of
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import View, filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import fold, one_line
from tools.listings import matches, search, stocktaking
from tools.listings.results import ListingRow
from tools.listings.wording import STATUS_NAMES
from tools.places import atlas
from tools.places.locations import Locator

REF_PREFIX = "P"
MOST_SIMILAR = 3
SIMILAR_PRICES = (Decimal("0.7"), Decimal("1.3"))


def find(db: Db, ref: str) -> Listing:
    listing = listings.find(db, ref) or listings.find(db, fold(ref).lstrip("#"))
    if not listing:
        hint = "Take a ref from the results of search_properties."
        raise Refusal(_("There is no listing with ref {ref!r}.", ref=ref), hint=hint)
    return listing


def add(db: Db, values: ListingValues) -> Listing:
    values = values._replace(ref=f"{REF_PREFIX}{next_ref_number(db)}")
    listing = db.add(Listing(**values._asdict(), words=_search_words(values), revision=db.org.revision))
    _follow_up(db, [listing], is_news=True)
    return listing


def change(db: Db, listing: Listing, **values: Any) -> None:
    """For a change that a person has approved. No later import undoes a status that is set here."""
    before = ListingValues.of(listing)
    after = before._replace(**values)
    marks = _news_marks(db, before, after)
    by_person: Json = {"status_by_person": True} if "status" in values else {}
    db.change(listing, **values, **marks, **by_person, words=_search_words(after))
    _follow_up(db, [listing], is_news=bool(marks))


def save_in_bulk(db: Db, new: Sequence[ListingValues], changed: Sequence[tuple[Stocked, ListingValues]]) -> None:
    """`add` and `change` for an import, which is too large to go row by row."""
    stock.insert(db, [(each, _search_words(each)) for each in new])
    rewritten = []
    for stocked, after in changed:
        marks: Json = {"revision": stocked.revision, "was_mills": stocked.was_mills} | _news_marks(
            db, stocked.listing, after
        )
        rewritten.append((stocked.id, after, _search_words(after), marks["revision"], marks["was_mills"]))
        old, now = _differing(stocked.listing, after), _differing(after, stocked.listing)
        db.journal.append({"table": "properties", "ref": after.ref, "before": old, "after": now})
    stock.update(db, rewritten)
    added = {"table": "properties", "refs": [each.ref for each in new], "before": None, "after": {"added": len(new)}}
    db.journal.append(added)
    _follow_up(db, None, is_news=True)


def next_ref_number(db: Db) -> int:
    numbers = (ref.removeprefix(REF_PREFIX) for ref in listings.refs_starting(db, REF_PREFIX))
    return 1 + max((int(each) for each in numbers if each.isdecimal()), default=0)


def locate(db: Db, city: str | None, district: str | None) -> tuple[str | None, str | None]:
    """Their usual spellings, and the city of a district."""
    locator = Locator.for_names(atlas.taught(db), [[name for name in (city, district) if name]], db.org.currency)
    return locator.locate(city or "", district or "", "")[:2]


def require_available(ctx: ToolContext, listing: Listing) -> None:
    if listing.status == "available":
        return
    similar = _similar(ctx.db, listing)
    reason = _("{ref} is no longer available: it is {status}.", ref=listing.ref, status=STATUS_NAMES[listing.status])
    shown = View(items=[each.item() for each in similar], notes=[_("These are similar:")] if similar else [])
    raise Refusal(reason, shown=shown, similar=[each.as_json() for each in similar])


def booked_viewings(ctx: ToolContext, listing: Listing) -> dict[str, str]:
    """For a card that takes a listing off the market: the viewings that somebody will have to move or cancel."""
    lines = []
    for each in viewings.between(ctx.db, ctx.db.now, listing_id=listing.id, status=ViewingState.BOOKED):
        line = joined(", ", [joined(" ", [f"#{each.id}", wording.moment(each.starts_at, ctx.zone)]), each.agent.name])
        if ctx.may_see(each.agent_id):
            line = _("{viewing} with {customer}", viewing=line, customer=name_of(ctx, each.customer))
        lines.append(line)
    return filled({_("Viewings still booked"): joined("\n", lines)})


def _follow_up(db: Db, only: Collection[Listing] | None, *, is_news: bool) -> None:
    stocktaking.refresh(db, only)
    if is_news:
        matches.announce(db)


def _news_marks(db: Db, before: ListingValues, after: ListingValues) -> Json:
    """What to store if a change could bring a listing to a new customer: it is back on the market, or cheaper."""
    if after.status != "available":
        return {}
    if before.status != "available":
        return {"revision": db.org.revision, "was_mills": None}
    if after.price_mills is not None and (before.price_mills is None or after.price_mills < before.price_mills):
        return {"revision": db.org.revision, "was_mills": before.price_mills}
    return {}


def _search_words(listing: ListingValues) -> str:
    """The address is on a line of its own, so that a search can look in it alone."""
    rest = f"{listing.title or ''} {listing.description or ''} {listing.extra_json or ''}".replace("\n", " ")
    return fold(f"{one_line(listing.address or '')}\n{rest}")


def _differing(listing: ListingValues, other: ListingValues) -> Json:
    pairs = zip(ListingValues._fields, listing, other, strict=True)
    return {name: value for name, value, another in pairs if value != another}


def _similar(db: Db, listing: Listing) -> list[ListingRow]:
    """At about its price in its district; failing that, at any price there; failing that, elsewhere in its city."""
    alike = filled({name: getattr(listing, name) for name in ("type", "bedrooms", "purpose", "currency", "period")})
    nearby = filled({"district": listing.district or listing.city})
    prices = {}
    if listing.price:
        prices = {"min_price": listing.price * SIMILAR_PRICES[0], "max_price": listing.price * SIMILAR_PRICES[1]}
    for wanted in (alike | nearby | prices, alike | nearby, alike | filled({"city": listing.city}) | prices):
        if found := search.results(db, wanted, limit=MOST_SIMILAR).results:
            return found
    return []
