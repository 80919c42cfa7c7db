"""The tools for listings."""

from typing import Annotated, Literal

from store.brokerage import listings
from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from store.engine.tables import Json, to_mills
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter
from tools.kit import homes, pictures, terms
from tools.kit.arguments import Amount, Currency, Sum, about
from tools.kit.context import ToolContext
from tools.kit.members import find_member, name_of_colleague
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import View, filled
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings import (
    bulk,
    cards,
    changes,
    distance,
    duplicates,
    editing,
    inventory,
    payments,
    photos,
    privacy,
    rules,
    search,
    stocktaking,
    wording,
)
from tools.listings.arguments import (
    Address,
    Description,
    Destination,
    Details,
    Excluded,
    GroupedBy,
    Header,
    Holder,
    IsPrivate,
    Limit,
    ListingRef,
    ListingRefs,
    MoreDetails,
    NewHolder,
    NewType,
    OwnerName,
    OwnerPhone,
    Page,
    Phase,
    Sort,
)
from tools.listings.changes import Change
from tools.listings.details import Comparison, ListingDetails
from tools.listings.headers import HEADERS, MAIN_FIELDS
from tools.listings.payments import Payments
from tools.listings.repricing import NewPrice
from tools.listings.results import Distance, Inventory, ListingDeleted, ListingsChanged, PrivacySet, SearchResult
from tools.places.arguments import (
    AnyPlace,
    Cities,
    City,
    Compound,
    Compounds,
    Developer,
    District,
    Districts,
    SourceName,
)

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


RENTED_BY_THE_YEAR = ("AED", "SAR")


@tool(
    "add a villa in New Cairo for 18 million",
    "new listing: 2 bed flat in Maadi, 4 million",
    "an owner gave us a shop in Glim to sell, list it",
)
def create_property(
    ctx: ToolContext,
    type: NewType,
    purpose: homes.Purpose | None = None,
    price: Amount | None = None,
    currency: Currency | None = None,
    period: homes.Period | None = None,
    city: City | None = None,
    district: District | None = None,
    compound: Compound | None = None,
    address: Address | None = None,
    bedrooms: homes.Bedrooms | None = None,
    bathrooms: homes.Bathrooms | None = None,
    size: homes.Area | None = None,
    description: Description | None = None,
    down_payment: terms.DownPayment | None = None,
    years: terms.Years | None = None,
    owner: OwnerName | None = None,
    owner_phone: OwnerPhone | None = None,
    set: Details | None = None,
) -> Proposal:
    """Add a listing, which the user then holds."""
    rent_period = period or (price.period if price else None)
    is_rent = purpose == "rent" if purpose else bool(rent_period)
    city, district, compound = rules.locate(ctx.db, city, district, compound)
    if not (city or district):
        raise Refusal(_("A listing needs a city or a district."))
    currency = currency or _currency_of(ctx, price)
    plain = ListingValues(
        ref="",
        purpose="rent" if is_rent else "sale",
        currency=currency,
        period=(rent_period or _usual_period(ctx, currency)) if is_rent else "",
        price_mills=to_mills(price) if price else None,
        type=type,
        bedrooms=bedrooms,
        size=size.in_m2(ctx.org.size_unit) if size else None,
        city=city,
        district=district,
        compound=compound,
        address=address,
        listed=ctx.today.isoformat(),
    )
    said = {"down_payment": down_payment, "years": years, "owner_name": owner, "owner_phone": owner_phone}
    new = editing.stated(ctx, plain._replace(bathrooms=bathrooms, description=description), said, set or [])
    if ctx.own_agent_id:
        new = new._replace(holder=ctx.user.name, holder_id=ctx.user.id)
    facts = {_("Property"): wording.describe(new), **cards.gained(plain, new)}
    if alike := duplicates.of(ctx, new):
        facts[WARNING] = _("This may already be listed:\n{listings}", listings=joined("\n", map(cards.held, alike)))

    def apply() -> ListingDetails:
        return ListingDetails.seen_by(ctx, changes.add(ctx, new))

    secrets = cards.gained(plain, new, with_secrets=True) if ctx.address.is_direct else {}
    subject = f"new listing:{type}:{wording.whereabouts(new)}"
    return Proposal(_("Add listing"), facts, subject, apply, off_the_record=secrets)


@tool(
    "S1001 is sold",
    "the owner cut S1002 to 2.4 million",
    "it has 2 bathrooms, fix that",
    "the price of S1003 went up by 5%",
    "S1002 اتأجرت",
)
def update_property(
    ctx: ToolContext,
    property: ListingRef,
    price: NewPrice | None = None,
    period: homes.Period | None = None,
    status: homes.Status | None = None,
    type: homes.PropertyType | None = None,
    district: District | None = None,
    compound: Compound | None = None,
    address: Address | None = None,
    bedrooms: homes.Bedrooms | None = None,
    bathrooms: homes.Bathrooms | None = None,
    size: homes.Area | None = None,
    description: Description | None = None,
    down_payment: terms.DownPayment | None = None,
    years: terms.Years | None = None,
    owner: OwnerName | None = None,
    owner_phone: OwnerPhone | None = None,
    agent: NewHolder | None = None,
    set: MoreDetails | None = None,
) -> Proposal:
    """Change a listing's price or details, or mark it sold, rented or available."""
    listing = rules.find(ctx.db, property)
    privacy.require_right_to_change(ctx, listing)
    if listing.status == "removed" and not ctx.user.is_manager:
        raise Refusal(_("Only a manager can change a deleted listing."))
    given: Json = {"status": status, "type": type, "address": address, "bedrooms": bedrooms, "bathrooms": bathrooms}
    given = filled(given | {"size": size.in_m2(ctx.org.size_unit) if size else None, "description": description})
    if district:
        given["city"], given["district"], _compound = rules.locate(ctx.db, listing.city, district)
    before = ListingValues.of(listing)
    is_trusted = privacy.is_trusted_with(ctx, listing)
    if not is_trusted:
        before = privacy.without_secrets(before)  # So that no answer depends on what they are.
    said = {"down_payment": down_payment, "years": years, "owner_name": owner, "owner_phone": owner_phone}
    after = editing.stated(ctx, before._replace(**given), said | {"compound": compound}, set or [])
    after = _with_period(after, period)
    after = price.applied_to(after) if price else after
    if not is_trusted and privacy.has_secrets(listing) and (agent or privacy.has_secrets(after)):
        raise Refusal(_("Only a manager can change the owner or the agent of {ref}.", ref=listing.ref))
    brings_its_owner = not is_trusted and (after.owner_name or after.owner_phone)  # That earns a holder's share.
    if agent or brings_its_owner:
        holder = find_member(ctx, agent) if agent else ctx.user
        after = after._replace(holder=holder.name, holder_id=holder.id)
    if not (changed := after.differing_from(before)):
        raise Refusal(_("That would change nothing in {ref}.", ref=listing.ref))

    def apply() -> ListingDetails:
        changes.change(ctx, listing, **changed)
        return ListingDetails.seen_by(ctx, listing)

    change = Change.of(listing, **changed)
    facts = {_("Property"): wording.describe(listing), **wording.differences(before, after)}
    facts |= changes.consequences(ctx, [change]).facts | cards.warning([change])
    secrets = wording.differences(before, after, with_secrets=True) if ctx.address.is_direct else {}
    subject = f"listing:{listing.id}:{','.join(changed)}"
    return Proposal(_("Update listing"), facts, subject, apply, off_the_record=secrets)


@tool(
    "raise all of Palm Court by 5%",
    "take every unit of that developer off the market",
    for_managers=True,
)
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
    wanted: Json = {"source": source, "compound": compound, "developer": developer, "district": district}
    wanted |= {"type": type, "bedrooms": bedrooms}
    if not (price or status or agent):
        raise Refusal(_("Give a price, a status or an agent for them."))
    chosen = bulk.chosen(ctx, filled(wanted), phase, refs or [], to_relist=status == "available")
    holder = find_member(ctx, agent) if agent else None
    given: Json = filled({"status": status, "holder": holder and holder.name, "holder_id": holder and holder.id})
    changed = bulk.changes_to(chosen, given, price)

    def apply() -> ListingsChanged:
        changes.save(ctx, changes=changed, by_person=True)
        return ListingsChanged(changed=len(changed))

    facts = bulk.facts(changed, chosen) | changes.consequences(ctx, changed).facts | cards.warning(changed)
    subject = f"listings:{to_json(filled(wanted | {'phase': phase, 'refs': refs}))}"
    return Proposal(_("Update listings"), facts, subject, apply)


@tool("delete S1001", "this ad is a duplicate, take it down", for_managers=True)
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


@tool("make the Net Price column private", for_managers=True)
def set_column_privacy(ctx: ToolContext, column: Header, private: IsPrivate) -> Proposal:
    """Say whether a column of the imported sheets is private, or seen by all."""
    moved = bulk.with_column_moved(ctx.db, column, private=private)

    def apply() -> PrivacySet:
        ctx.db.change(ctx.org, private_columns=ctx.org.private_columns | {key(column): private})
        changes.save(ctx, changes=moved)
        return PrivacySet(column=column, private=private, listings=len(moved))

    who = _("A listing's holder, and managers") if private else _("Every agent, the model, and channels")
    facts = {_("Column"): column, _("Seen by"): who, _("Listings"): f"{len(moved):,}"}
    if private and not moved and not HEADERS.evidence(column).keys().isdisjoint(MAIN_FIELDS):
        facts[WARNING] = _(
            "{column} was read into the listings' own details, which stay as they are."
            " Import its sheet again to take it out of their titles, descriptions and addresses.",
            column=column,
        )
    return Proposal(_("Change who sees a column"), filled(facts), f"column:{key(column)}", apply)


def _currency_of(ctx: ToolContext, price: Sum | None) -> str:
    """The one that was written beside it, the firm's, or the only one in its stock."""
    in_use = {market.currency for market in listings.markets(ctx.db)}
    if stated := (price and price.currency) or ctx.org.currency:
        return stated
    if price and len(in_use) != 1:
        raise Refusal(_("Which currency is the price in?"))
    return in_use.pop() if len(in_use) == 1 else ""


def _usual_period(ctx: ToolContext, currency: str) -> str:
    """The one in which all the firm's rents are quoted, or before there are any, the one that its currency's are."""
    rents = [market for market in listings.markets(ctx.db) if market.period]
    in_use = {each.period for each in rents if each.currency == currency} or {each.period for each in rents}
    if len(in_use) > 1:
        raise Refusal(_("Is that rent for a month or a year?"), hint="Ask, and give it as `period`.")
    return in_use.pop() if in_use else ("year" if currency in RENTED_BY_THE_YEAR else "month")


def _with_period(listing: ListingValues, period: str | None) -> ListingValues:
    if period and listing.purpose != "rent":
        raise Refusal(_("{ref} is for sale, so its price has no period.", ref=listing.ref))
    return listing._replace(period=period or listing.period)
