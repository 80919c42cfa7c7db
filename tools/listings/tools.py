from typing import Annotated, Literal

from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter
from tools.kit import homes, terms
from tools.kit.arguments import Currency, about
from tools.kit.context import ToolContext
from tools.kit.members import name_of_colleague
from tools.kit.registry import tool
from tools.kit.results import Refusal
from tools.kit.views import View, filled
from tools.language.phrases import _, joined
from tools.listings import distance, inventory, payments, rules, search, stocktaking
from tools.listings.arguments import (
    Destination,
    Excluded,
    GroupedBy,
    Holder,
    Limit,
    ListingRef,
    ListingRefs,
    Page,
    Sort,
)
from tools.listings.details import Comparison, ListingDetails
from tools.listings.payments import Payments
from tools.listings.results import Distance, Inventory, SearchResult
from tools.places.arguments import AnyPlace, Cities, Compounds, Developer, Districts, SourceName

MOST_COMPARED = 5
_NOT_FILTERS = ("ctx", "for_customer", "sort", "page", "limit")

StatusFilter = Literal["available", "under_offer", "sold", "rented", "off_market", "any"]


@tool(
    "apartments in Alexandria under 3 million",
    "which is the cheapest?",
    "what do we have for Sara?",
    "I have a buyer who can pay 5 million for a villa",
    "anything suitable for Omar?",
    "which ones are sold?",
    "3 bedrooms with up to 1 million down, delivered by 2028",
    "ground floor, with instalments of 50k a month over 8 years",
    "عايز شقة ٣ أوض في سموحة لحد ٥ مليون",
)
def search_properties(
    ctx: ToolContext,
    city: Cities | None = None,
    district: Districts | None = None,
    compound: Compounds | None = None,
    developer: Developer | None = None,
    type: homes.PropertyTypes | None = None,
    purpose: homes.Purpose | None = None,
    min_price: homes.MinPrice | None = None,
    max_price: homes.MaxPrice | None = None,
    currency: Currency | None = None,
    period: homes.Period | None = None,
    max_down_payment: terms.MaxDownPayment | None = None,
    max_monthly: terms.MaxMonthly | None = None,
    min_years: terms.Years | None = None,
    delivery_by: terms.DeliveryBy | None = None,
    bedrooms: homes.Bedrooms | None = None,
    min_bedrooms: homes.MinBedrooms | None = None,
    max_bedrooms: homes.MaxBedrooms | None = None,
    min_bathrooms: homes.MinBathrooms | None = None,
    min_size: homes.MinSize | None = None,
    max_size: homes.MaxSize | None = None,
    min_floor: homes.MinFloor | None = None,
    max_floor: homes.MaxFloor | None = None,
    finishing: homes.Finishing | None = None,
    words: homes.Features | None = None,
    exclude: Excluded | None = None,
    status: StatusFilter | None = None,
    source: SourceName | None = None,
    agent: Holder | None = None,
    for_customer: Annotated[CustomerFilter | None, about("use their saved needs")] = None,
    sort: Sort | None = None,
    page: Page = 1,
    limit: Limit = 5,
) -> SearchResult:
    """Find homes for sale or rent, cheapest first. Set only filters the user gave; in a follow-up, repeat them."""
    given = {name: value for name, value in locals().items() if name not in _NOT_FILTERS}
    wanted = homes.as_filters(given, ctx.org.size_unit)
    if agent:
        wanted["agent"] = name_of_colleague(ctx, agent)
    if for_customer:
        customer = customers.find_one(ctx, for_customer)
        if not customer.needs:
            hint = "Ask for them, and save them with update_customer."
            raise Refusal(_("{name} has no saved needs.", name=customer.name), hint=hint)
        wanted = search.with_saved_needs(wanted, customer.needs)
    result = search.results(ctx.db, wanted, sort, page, limit)
    result.arguments = homes.as_arguments(wanted) | filled({"sort": sort, "limit": limit})
    return result


@tool(
    "how much is S1001?",
    "compare the first two",
    "tell me about the third one",
    "does it have parking?",
    "which floor is it on?",
    "is it still available?",
    "give me the owner's phone",
)
def get_property(ctx: ToolContext, ref: ListingRefs) -> Comparison:
    """Give all that is recorded of listings, side by side."""
    if len(ref) > MOST_COMPARED:
        raise Refusal(_("Ask for at most {limit} listings at a time.", limit=MOST_COMPARED))
    found = [rules.find(ctx.db, each) for each in ref]
    warnings = stocktaking.price_warnings(ctx.db, found)
    shown = [ListingDetails.seen_by(ctx, *each) for each in zip(found, warnings, strict=True)]
    return Comparison(total=len(found), results=shown)


@tool(
    "how many villas do we have?",
    "average price per metre by district",
    "give me a breakdown of our stock",
    "what do flats go for in Maadi?",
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
    if matching.places.unknown:
        near = matching.places.suggestions()
        reason = _("No place called {name} is known.", name=place)
        raise Refusal(reason, shown=View(notes=[joined(", ", near)]), suggestions=near)
    return inventory.count(matching, by)


@tool(
    "is it near the airport?",
    "how far is S1001 from Smouha?",
)
def calculate_distance(ctx: ToolContext, property: ListingRef, to: Destination) -> Distance:
    """Give the straight-line distance from a listing. There are no driving times."""
    return distance.measure(ctx.db, rules.find(ctx.db, property), to)


@tool(
    "what would she pay each quarter?",
    "instalments on S1001 with 20% down over 5 years",
    "show me the payment plan",
    "القسط هيبقى كام في الشهر؟",
)
def calculate_payments(
    ctx: ToolContext,
    property: ListingRef,
    down_payment: terms.DownPayment | None = None,
    years: terms.Years | None = None,
    every: terms.Frequency | None = None,
) -> Payments:
    """Work out a listing's instalments. What is left out is taken from its own plan."""
    listing = rules.find(ctx.db, property)
    if down_payment:
        down_payment.require(listing.currency)
    return payments.calculate(listing, down_payment, years, every)
