from typing import Annotated, Literal

from store.brokerage import listings
from store.brokerage.stock import ListingValues
from store.engine.tables import Json, to_mills
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter
from tools.kit import homes
from tools.kit.arguments import Amount, Currency, Line, Sum, about
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.uploads import UploadId
from tools.kit.views import View, filled
from tools.language.phrases import _, joined
from tools.language.wording import number
from tools.listings import distance, inventory, rules, search, stocktaking, wording
from tools.listings.arguments import (
    Address,
    Description,
    Destination,
    Features,
    GroupedBy,
    Limit,
    ListingRef,
    ListingRefs,
    Page,
    Sort,
)
from tools.listings.results import Comparison, Distance, Inventory, ListingDeleted, ListingDetails, SearchResult
from tools.listings.sheet import importer
from tools.listings.sheet.importer import Pairs
from tools.places.arguments import AnyPlace, City, District

MOST_COMPARED = 5

StatusFilter = Literal["available", "under_offer", "sold", "rented", "off_market", "any"]


@tool(
    "apartments in Alexandria under 3 million",
    "which is the cheapest?",
    "what do we have for Sara?",
    "I have a buyer who can pay 5 million for a villa",
    "anything suitable for Omar?",
    "which ones are sold?",
    "عايز شقة ٣ أوض في سموحة لحد ٥ مليون",
    cues="suits",
)
def search_properties(
    ctx: ToolContext,
    city: City | None = None,
    district: District | None = None,
    type: Annotated[homes.PropertyType | None, about("in the user's word")] = None,
    purpose: homes.Purpose | None = None,
    min_price: homes.MinPrice | None = None,
    max_price: homes.MaxPrice | None = None,
    currency: Currency | None = None,
    period: homes.Period | None = None,
    bedrooms: homes.Bedrooms | None = None,
    min_bedrooms: homes.MinBedrooms | None = None,
    max_bedrooms: homes.MaxBedrooms | None = None,
    min_bathrooms: homes.MinBathrooms | None = None,
    min_size: homes.MinSize | None = None,
    max_size: homes.MaxSize | None = None,
    words: Features | None = None,
    status: StatusFilter | None = None,
    for_customer: Annotated[CustomerFilter | None, about("use their saved needs")] = None,
    sort: Sort | None = None,
    page: Page = 1,
    limit: Limit = 5,
) -> SearchResult:
    """Find homes for sale or rent, cheapest first. Set only filters the user gave; in a follow-up, repeat them."""
    given: Json = {"city": city, "district": district, "type": type, "purpose": purpose, "status": status}
    given |= {"min_price": min_price, "max_price": max_price, "currency": currency, "period": period}
    given |= {"bedrooms": bedrooms, "min_bedrooms": min_bedrooms, "max_bedrooms": max_bedrooms, "words": words}
    given |= {"min_bathrooms": min_bathrooms or None, "min_size": min_size or None, "max_size": max_size}
    wanted = filled(given)
    for bound in filter(None, (min_price, max_price)):
        wanted = filled({"currency": bound.currency, "period": bound.period}) | wanted
    if for_customer:
        customer = customers.find_one(ctx, for_customer)
        if not customer.needs:
            hint = "Ask for them, and save them with update_customer."
            raise Refusal(_("{name} has no saved needs.", name=customer.name), hint=hint)
        wanted = search.saved_needs(customer.needs) | wanted
    result = search.results(ctx.db, wanted, sort, page, limit)
    again = {name: number(value) if name.endswith("_price") else value for name, value in wanted.items()}
    result.arguments = again | filled({"sort": sort, "limit": limit})
    return result


@tool(
    "how much is S1001?",
    "compare the first two",
    "tell me about the third one",
    "does it have parking?",
    "which floor is it on?",
    "is it still available?",
    cues="details compare where floor how_much how_many price size address description",
)
def get_property(ctx: ToolContext, ref: ListingRefs) -> Comparison:
    """Give all that is recorded of listings, side by side."""
    if len(ref) > MOST_COMPARED:
        raise Refusal(_("Ask for at most {limit} listings at a time.", limit=MOST_COMPARED))
    found = [rules.find(ctx.db, each) for each in ref]
    warnings = stocktaking.price_warnings(ctx.db, found)
    return Comparison(total=len(found), results=list(map(ListingDetails.of, found, warnings)))


@tool(
    "how many villas do we have?",
    "average price per metre by district",
    "give me a breakdown of our stock",
    "what do flats go for in Maadi?",
    cues="how_many average",
)
def get_inventory(
    ctx: ToolContext,
    by: GroupedBy = "type",
    place: AnyPlace | None = None,
    type: homes.PropertyType | None = None,
    purpose: homes.Purpose | None = None,
    bedrooms: homes.Bedrooms | None = None,
) -> Inventory:
    """Count available listings, with median price and price per m²."""
    matching = search.Search(
        ctx.db, filled({"district": place, "type": type, "purpose": purpose, "bedrooms": bedrooms})
    )
    if matching.unknown_place:
        near = matching.suggestions()
        reason = _("No place called {name} is known.", name=place)
        raise Refusal(reason, shown=View(notes=[joined(", ", near)]), suggestions=near)
    return inventory.count(matching, by)


@tool("is it near the airport?", "how far is S1001 from Smouha?", cues="far airport")
def calculate_distance(ctx: ToolContext, property: ListingRef, to: Destination) -> Distance:
    """Give the straight-line distance from a listing. There are no driving times."""
    return distance.measure(ctx.db, rules.find(ctx.db, property), to)


@tool(
    "add a villa in New Cairo for 18 million",
    "new listing: 2 bed flat in Maadi, 4 million",
    "an owner gave us a shop in Glim to sell, list it",
    cues="add",
)
def create_property(
    ctx: ToolContext,
    type: homes.PropertyType,
    purpose: homes.Purpose | None = None,
    price: Amount | None = None,
    currency: Currency | None = None,
    period: homes.Period | None = None,
    city: City | None = None,
    district: District | None = None,
    address: Address | None = None,
    bedrooms: homes.Bedrooms | None = None,
    bathrooms: homes.Bathrooms | None = None,
    size: homes.Area | None = None,
    description: Description | None = None,
) -> Proposal:
    """Add a listing."""
    if not (city or district):
        raise Refusal(_("A listing needs a city or a district."))
    rent_period = period or (price.period if price else None)
    is_rent = purpose == "rent" if purpose else bool(rent_period)
    city, district = rules.locate(ctx.db, city, district)
    new = ListingValues(
        ref="",
        purpose="rent" if is_rent else "sale",
        currency=currency or _currency_of(ctx, price),
        period=(rent_period or "month") if is_rent else "",
        price_mills=to_mills(price) if price else None,
        type=type,
        bedrooms=bedrooms,
        bathrooms=bathrooms,
        size=size or None,
        city=city,
        district=district,
        address=address,
        description=description,
        listed=ctx.today.isoformat(),
    )
    facts = {
        _("Property"): wording.describe(new),
        _("Bathrooms"): None if bathrooms is None else str(bathrooms),
        _("Description"): description,
    }
    subject = f"new listing:{type}:{wording.whereabouts(new)}"
    return Proposal(_("Add listing"), filled(facts), subject, lambda: ListingDetails.of(rules.add(ctx.db, new)))


@tool(
    "S1001 is sold",
    "the owner cut S1002 to 2.4 million",
    "it has 2 bathrooms, fix that",
    "the price of S1003 went up",
    "S1002 اتأجرت",
    cues="change address description",
)
def update_property(
    ctx: ToolContext,
    property: ListingRef,
    price: Amount | None = None,
    status: homes.Status | None = None,
    type: homes.PropertyType | None = None,
    district: District | None = None,
    address: Address | None = None,
    bedrooms: homes.Bedrooms | None = None,
    bathrooms: homes.Bathrooms | None = None,
    size: homes.Area | None = None,
    description: Description | None = None,
) -> Proposal:
    """Change a listing's price or details, or mark it sold, rented or available."""
    listing = rules.find(ctx.db, property)
    if listing.status == "removed" and not ctx.user.is_manager:
        raise Refusal(_("Only a manager can change a deleted listing."))
    if price:
        price.require(listing.currency, listing.period)
    given: Json = {
        "price_mills": to_mills(price) if price else None,
        "status": status,
        "type": type,
        "address": address,
    }
    given = filled(
        given | {"bedrooms": bedrooms, "bathrooms": bathrooms, "size": size or None, "description": description}
    )
    if district:
        given["city"], given["district"] = rules.locate(ctx.db, listing.city, district)
    values = {name: value for name, value in given.items() if value != getattr(listing, name)}
    if not values:
        raise Refusal(_("That would change nothing in {ref}.", ref=listing.ref))

    def apply() -> ListingDetails:
        rules.change(ctx.db, listing, **values)
        return ListingDetails.of(listing)

    before = ListingValues.of(listing)
    after = before._replace(**values)
    facts = {_("Property"): wording.describe(listing), **wording.differences(before, after)}
    if after.status != "available":
        facts |= rules.booked_viewings(ctx, listing)
    return Proposal(_("Update listing"), facts, f"listing:{listing.id}:{','.join(values)}", apply)


@tool("delete S1001", "this ad is a duplicate, take it down", cues="delete", for_managers=True)
def delete_property(ctx: ToolContext, property: ListingRef) -> Proposal:
    """Remove a listing, keeping its history."""
    listing = rules.find(ctx.db, property)
    if listing.status == "removed":
        raise Refusal(_("{ref} is already deleted.", ref=listing.ref))

    def apply() -> ListingDeleted:
        rules.change(ctx.db, listing, status="removed")
        return ListingDeleted(deleted=listing.ref)

    facts = {_("Property"): wording.describe(listing), **rules.booked_viewings(ctx, listing)}
    return Proposal(_("Delete listing"), facts, f"listing:{listing.id}:status", apply)


@tool(for_managers=True, reads=importer.SUFFIXES)
def import_listings(
    ctx: ToolContext,
    file: UploadId,
    set: Annotated[Pairs | None, about('where the file is silent: "city=Cairo", "type=villa", "currency=EGP"')] = None,
    map: Annotated[Pairs | None, about('FIELD=COLUMN: "price=Cost"')] = None,
    sheet: Line | None = None,
) -> Proposal:
    """Import an uploaded sheet of listings."""
    return importer.propose(ctx, file, set or [], map or [], sheet)


def _currency_of(ctx: ToolContext, price: Sum | None) -> str:
    """The one that was written beside it, the firm's, or the only one in its stock."""
    in_use = {market.currency for market in listings.markets(ctx.db)}
    if stated := (price and price.currency) or ctx.org.currency:
        return stated
    if price and len(in_use) != 1:
        raise Refusal(_("Which currency is the price in?"))
    return in_use.pop() if len(in_use) == 1 else ""
