"""Finding the listing that is meant, and checking that it is on the market."""

from decimal import Decimal

from store.brokerage import interest, listings, searching
from store.brokerage.listings import Listing, Market
from store.brokerage.searching import Area, Criteria
from store.engine.db import Db
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language.phrases import _
from tools.language.text import fold, key
from tools.listings import areas, search
from tools.listings.filters import Filter
from tools.listings.results import ListingRow
from tools.listings.wording import STATUS_NAMES, interest_in_words
from tools.places import atlas
from tools.places.locations import Locator

MOST_SIMILAR = 3
SIMILAR_PRICES = (Decimal("0.7"), Decimal("1.3"))


def find(db: Db, ref: str) -> Listing:
    listing = listings.find(db, ref) or listings.find(db, fold(ref).lstrip("#"))
    if not listing and len(renamed := listings.with_code(db, ref)) == 1:
        listing = renamed[0]
    if not listing:
        hint = "Take a ref from the results of search_properties."
        raise Refusal(_("There is no listing with ref {ref!r}.", ref=ref), hint=hint)
    return listing


def with_colleagues(ctx: ToolContext, ref: str | None) -> str:
    """The note for an agent who lists a listing's viewings or offers, and is shown only their own."""
    if not ref or ctx.access.runs_the_office:
        return ""
    listing = find(ctx.db, ref)
    so_far = interest_in_words(*interest.counts(ctx.db, listing.id))
    about = {"ref": listing.ref, "so_far": so_far}
    said = _("Only yours are listed. With your colleagues', {ref} has had {so_far}.", **about)
    if ctx.access.led:
        said = _("Only your team's are listed. With the others', {ref} has had {so_far}.", **about)
    return said if so_far else ""


def locate(
    db: Db, city: str | None, district: str | None, compound: str | None = None
) -> tuple[str | None, str | None, str | None]:
    """Their usual spellings, the city of a district, and the place of a compound that other listings are in."""
    names = areas.names_like(db, "compound", compound) if compound else []
    if len(names) == 1 and (neighbour := _newest(db, Criteria(None, among={"compound": names}))):
        compound = neighbour.compound
        if not (city or district):
            return neighbour.city, neighbour.district, compound
    locator = Locator.for_names(atlas.taught(db), [[name for name in (city, district) if name]], db.org.currency)
    return *locator.locate(city or "", district or "", "")[:2], compound


def in_building(db: Db, name: str | None, city: str | None) -> Listing | None:
    """A listing in the building of that very name, from which another there takes its place."""
    known = [each for each in listings.names_in(db, "building") if key(each) == key(name)] if name else []
    inside = Criteria(None, (Area((city,)),) if city else (), among={"building": known})
    return _newest(db, inside) if known else None


def require_available(ctx: ToolContext, listing: Listing) -> None:
    if listing.status == "available" or listing.vacant_from:
        return
    similar = _similar(ctx.db, listing)
    reason = _("{ref} is no longer available: it is {status}.", ref=listing.ref, status=STATUS_NAMES[listing.status])
    shown = View(items=[each.item() for each in similar], notes=[_("These are similar:")] if similar else [])
    raise Refusal(reason, shown=shown, similar=[each.as_json() for each in similar])


def _newest(db: Db, criteria: Criteria) -> Listing | None:
    return next(iter(searching.page(db, criteria, [], "newest", 0, 1)), None)


def _similar(db: Db, listing: Listing) -> list[ListingRow]:
    """At about its price in its district; failing that, at any price there; failing that, elsewhere in its city."""
    alike = Filter.of(**{name: getattr(listing, name) for name in ("type", "bedrooms", *Market._fields)})
    nearby = alike.but(district=listing.district or listing.city)
    prices = {}
    if listing.price:
        prices = {"min_price": listing.price * SIMILAR_PRICES[0], "max_price": listing.price * SIMILAR_PRICES[1]}
    for wanted in (nearby.but(**prices), nearby, alike.but(city=listing.city, **prices)):
        if found := search.results(db, wanted, limit=MOST_SIMILAR).results:
            return found
    return []
