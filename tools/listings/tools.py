"""The tools for listings."""

from typing import Annotated

from store.engine.database import to_json
from store.firm.access import Rank
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter
from tools.kit import clock, homes, pictures
from tools.kit.arguments import about
from tools.kit.context import ToolContext
from tools.kit.members import name_of_colleague
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.spreading import Spread
from tools.kit.views import View, filled
from tools.language.phrases import _, joined
from tools.listings import (
    adding,
    bulk,
    changes,
    distance,
    inventory,
    own_columns,
    ownership,
    photos,
    privacy,
    rules,
    search,
    stocktaking,
    updating,
    wording,
)
from tools.listings.adding import NewListing
from tools.listings.arguments import (
    Destination,
    GroupedBy,
    Header,
    IsPrivate,
    Limit,
    ListingRef,
    ListingRefs,
    NewHolder,
    Page,
    Phase,
    Sort,
)
from tools.listings.changes import Change
from tools.listings.details import Comparison, ListingDetails
from tools.listings.editing import Details, MoreDetails
from tools.listings.filters import Filter
from tools.listings.inventory import Inventory
from tools.listings.repricing import NewPrice
from tools.listings.results import Distance, ListingDeleted, SearchResult
from tools.listings.updating import Update
from tools.places.arguments import AnyPlace, Compounds, Developer, Districts, SourceName

MOST_COMPARED = 5


@tool(
    "apartments in Alexandria under 3 million",
    "which is the cheapest?",
    "what do we have for Sara?",
    "I have a buyer who can pay 5 million for a villa",
    "anything suitable for Omar?",
    "which ones are sold?",
    "3 bedrooms with up to 1 million down, delivered by 2028",
    "ground floor, with instalments of 50k a month over 8 years",
    "2 bed to rent, 4 cheques",
    "عايز شقة ٣ أوض في سموحة لحد ٥ مليون",
    daily=True,
)
def search_properties(
    ctx: ToolContext,
    filters: Annotated[Filter, Spread()],
    for_customer: Annotated[CustomerFilter | None, about("use their saved needs")] = None,
    sort: Sort | None = None,
    page: Page = 1,
    limit: Limit = 5,
) -> SearchResult:
    """Find homes for sale or rent, cheapest first. Set only filters the user gave; in a follow-up, repeat them."""
    wanted = filters.settled(ctx.org.size_unit)
    if wanted.agent:
        wanted = wanted.but(agent=name_of_colleague(ctx, wanted.agent))
    if wanted.owner:
        wanted = wanted.but(owner=ownership.find(ctx, wanted.owner))
    if wanted.permit_expiry_by:
        wanted = wanted.but(permit_expiry_by=clock.resolve_day(ctx, wanted.permit_expiry_by).isoformat())
    if for_customer:
        customer = customers.find_one(ctx, for_customer)
        if not customer.needs:
            hint = "Ask for them, and save them with update_customer."
            raise Refusal(_("{name} has no saved needs.", name=customer.name), hint=hint)
        wanted = wanted.over(Filter.of(**customer.needs))
    result = search.results(ctx.db, wanted, sort, page, ctx.page_size(limit))
    result.arguments = wanted.as_arguments() | filled({"sort": sort, "limit": limit})
    return result


@tool(
    "how much is S1001?",
    "compare the first two",
    "tell me about the third one",
    "does it have parking?",
    "which floor is it on?",
    "is it still available?",
    "give me the owner's phone",
    "when does its permit expire?",
    daily=True,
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
    matching = search.Search(ctx.db, Filter.of(district=place, type=type, purpose=purpose, bedrooms=bedrooms))
    if matching.places.unknown:
        near = matching.places.suggestions()
        reason = _("No place called {name} is known.", name=place)
        raise Refusal(reason, shown=View(notes=[joined(", ", near)]), suggestions=near)
    return inventory.count(matching, by)


@tool("is it near the airport?", "how far is S1001 from Smouha?")
def calculate_distance(ctx: ToolContext, property: ListingRef, to: Destination) -> Distance:
    """Give the straight-line distance from a listing. There are no driving times."""
    return distance.measure(ctx.db, rules.find(ctx.db, property), to)


@tool(
    "add a villa in New Cairo for 18 million",
    "new listing: 2 bed flat in Maadi, 4 million",
    "an owner gave us a shop in Glim to sell, list it",
    folded_into="save_property",
)
def create_property(ctx: ToolContext, new: Annotated[NewListing, Spread()], set: Details | None = None) -> Proposal:
    """Add a listing, which the user then holds."""
    return adding.propose(ctx, new, set or [])


@tool(
    "S1001 is sold",
    "the owner cut S1002 to 2.4 million",
    "it has 2 bathrooms, fix that",
    "the price of S1003 went up by 5%",
    "the permit of S1004 was renewed until 15 March",
    "S1002 اتأجرت",
    folded_into="save_property",
)
def update_property(
    ctx: ToolContext,
    property: ListingRef,
    update: Annotated[Update, Spread()],
    agent: NewHolder | None = None,
    set: MoreDetails | None = None,
) -> Proposal:
    """Change a listing's price or details, or mark it sold, rented or available."""
    return updating.propose(ctx, rules.find(ctx.db, property), update, agent, set or [])


@tool("raise all of Palm Court by 5%", "take every unit of that developer off the market", needs=Rank.ADMIN)
def update_properties(
    ctx: ToolContext,
    source: SourceName | None = None,
    compound: Compounds | None = None,
    developer: Developer | None = None,
    phase: Phase | None = None,
    district: Districts | None = None,
    type: homes.PropertyTypes | None = None,
    bedrooms: homes.Bedrooms | None = None,
    refs: bulk.Refs | None = None,
    price: NewPrice | None = None,
    status: homes.Status | None = None,
    agent: NewHolder | None = None,
) -> Proposal:
    """Give the available listings that match a new price, status or agent, on one card."""
    wanted = Filter.of(
        source=source, compound=compound, developer=developer, district=district, type=type, bedrooms=bedrooms
    )
    if not (price or status or agent):
        raise Refusal(_("Give a price, a status or an agent for them."))
    chosen = bulk.chosen(ctx, wanted, phase, refs or [], to_relist=status == "available")
    subject = f"listings:{to_json(filled(wanted.given | {'phase': phase, 'refs': refs}))}"
    return bulk.propose(ctx, chosen, subject, price, status, agent)


@tool("delete S1001", "this ad is a duplicate, take it down", needs=Rank.MANAGER)
def delete_property(ctx: ToolContext, property: ListingRef) -> Proposal:
    """Remove a listing, keeping its history."""
    listing = rules.find(ctx.db, property)
    if listing.status == "removed":
        raise Refusal(_("{ref} is already deleted.", ref=listing.ref))

    def apply() -> ListingDeleted:
        changes.change(ctx, listing, status="removed")
        return ListingDeleted(deleted=listing.ref)

    following = changes.consequences(ctx, [Change.of(listing, status="removed")])
    facts = {_("Property"): wording.describe(listing), **following.facts}
    return Proposal(_("Delete listing"), facts, f"listing:{listing.id}:status", apply)


@tool("add these photos to S1001", reads=pictures.SUFFIXES, button=_("Add to a listing"))
def add_photos(ctx: ToolContext, property: ListingRef, files: photos.Dropped) -> Proposal:
    """Add attached photos to a listing."""
    listing = rules.find(ctx.db, property)
    privacy.require_right_to_change(ctx, listing)
    return photos.adding(ctx, listing, files)


@tool(for_the_model=False)
def remove_photos(ctx: ToolContext, property: ListingRef) -> Proposal:
    """Remove the photos that were added to a listing."""
    listing = rules.find(ctx.db, property)
    privacy.require_right_to_change(ctx, listing)
    return photos.removing(ctx, listing)


@tool("make the Net Price column private", needs=Rank.MANAGER)
def set_column_privacy(ctx: ToolContext, column: Header, private: IsPrivate) -> Proposal:
    """Say whether a column of the imported sheets is private, or seen by all."""
    return own_columns.propose_privacy(ctx, column, private=private)
