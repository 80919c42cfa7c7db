"""Reading and editing single listings."""

from typing import Annotated, Any

from store import properties
from store.db import Db
from store.stock import Listing
from store.tables import Json, Property, to_mills
from tools import atlas, listings, stocktaking, viewings
from tools.importing.locations import Locator
from tools.kit import finders
from tools.kit.arguments import Amount, Currency, Line, Text
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.language.text import shorten
from tools.listing_arguments import (
    Area,
    Bathrooms,
    Bedrooms,
    Period,
    PropertyRef,
    PropertyRefs,
    PropertyType,
    Purpose,
    Status,
)
from tools.listings import compact, number
from tools.place_arguments import City, District

MOST_COMPARED = 5
REF_PREFIX = "P"

Address = Annotated[Line, Finder(finders.text_after("address", until=["description"]), is_text=True)]
Description = Annotated[Text, Finder(finders.text_after("description"), is_text=True)]


@tool(
    "how much is S1001?",
    "compare the first two",
    "tell me about the third one",
    "does it have parking?",
    "which floor is it on?",
    cues="details compare where floor how_much how_many price size address description",
)
def get_property(ctx: ToolContext, ref: PropertyRefs) -> Json:
    """Give all that is recorded of listings, side by side."""
    if len(ref) > MOST_COMPARED:
        raise Refusal(f"Ask for at most {MOST_COMPARED} listings at a time.")
    found = [listings.find(ctx.db, each) for each in ref]
    warnings = stocktaking.price_warnings(ctx.db, found)
    return {
        "total": len(found),
        "results": [_full(each) | warning for each, warning in zip(found, warnings, strict=True)],
    }


@tool("add a villa in New Cairo for 18 million", "new listing: 2 bed flat in Maadi, 4 million", cues="add")
def create_property(
    ctx: ToolContext,
    type: PropertyType,
    purpose: Purpose | None = None,
    price: Amount | None = None,
    currency: Currency | None = None,
    period: Period | None = None,
    city: City | None = None,
    district: District | None = None,
    address: Address | None = None,
    bedrooms: Bedrooms | None = None,
    bathrooms: Bathrooms | None = None,
    size: Area | None = None,
    description: Description | None = None,
) -> Proposal:
    """Add a listing."""
    db = ctx.db
    if not (city or district):
        raise Refusal("A listing needs a city or a district.")
    currency, rent_period = currency or (price.currency if price else None), period or (price and price.period)
    purpose = purpose or ("rent" if rent_period else "sale")
    in_use = {market.currency for market in properties.markets(db)}
    currency = currency or db.org.currency or (in_use.pop() if len(in_use) == 1 else None)
    if currency is None and price:
        raise Refusal("Which currency is the price in?")
    city, district = _locate(db, city, district)
    terms = (
        purpose,
        currency or "",
        (rent_period or "month") if purpose == "rent" else "",
        to_mills(price) if price else None,
    )
    new = Listing("", "available", *terms, type, bedrooms, bathrooms, size or None, city, district, address)
    new = new._replace(description=description, listed=ctx.today.isoformat())

    def apply() -> Json:
        values = new._replace(ref=f"{REF_PREFIX}{next_ref_number(db)}")._asdict()
        listing = db.add(Property(**values, words=listings.search_words(new), revision=db.org.revision))
        stocktaking.refresh(db, [listing])
        stocktaking.announce_matches(db)
        return _full(listing)

    facts = compact(Property=listings.describe(new), Bathrooms=bathrooms and str(bathrooms), Description=description)
    return Proposal("Add listing", facts, f"new listing:{type}:{listings.whereabouts(new)}", apply)


@tool(
    "S1001 is sold",
    "the owner cut S1002 to 2.4 million",
    "it has 2 bathrooms, fix that",
    "S1002 اتأجرت",
    cues="change address description",
)
def update_property(
    ctx: ToolContext,
    property: PropertyRef,
    price: Amount | None = None,
    status: Status | None = None,
    type: PropertyType | None = None,
    district: District | None = None,
    address: Address | None = None,
    bedrooms: Bedrooms | None = None,
    bathrooms: Bathrooms | None = None,
    size: Area | None = None,
    description: Description | None = None,
) -> Proposal:
    """Change a listing's price or details, or mark it sold, rented or available."""
    db, listing = ctx.db, listings.find(ctx.db, property)
    if listing.status == "removed":
        ctx.require_manager("change a deleted listing")
    if price:
        price.require(listing.currency, listing.period)
    given = compact(price_mills=to_mills(price) if price else None, status=status, type=type, address=address)
    given |= compact(bedrooms=bedrooms, bathrooms=bathrooms, size=size or None, description=description)
    if district:
        given["city"], given["district"] = _locate(db, listing.city, district)
    values = {name: value for name, value in given.items() if value != getattr(listing, name)}
    if not values:
        raise Refusal(f"That would change nothing in {listing.ref}.")
    before, after = Listing.of(listing), Listing.of(listing)._replace(**values)
    is_news, was_mills = news(before, after)

    def apply() -> Json:
        marks: Json = {"revision": db.org.revision, "was_mills": was_mills} if is_news else {}
        marks |= {"status_by_person": True} if "status" in values else {}
        db.change(listing, **values, **marks, words=listings.search_words(after))
        stocktaking.refresh(db, [listing])
        if is_news:
            stocktaking.announce_matches(db)
        return _full(listing)

    facts = {"Property": listings.describe(listing)} | differences(before, after)
    facts |= viewings.affected_facts(ctx, listing) if after.status != "available" else {}
    return Proposal("Update listing", facts, f"listing:{listing.id}:{','.join(values)}", apply)


@tool("delete S1001", cues="delete")
def delete_property(ctx: ToolContext, property: PropertyRef) -> Proposal:
    """Remove a listing, keeping its history. For managers."""
    ctx.require_manager("delete a listing")
    listing = listings.find(ctx.db, property)
    if listing.status == "removed":
        raise Refusal(f"{listing.ref} is already deleted.")

    def apply() -> Json:
        ctx.db.change(listing, status="removed", status_by_person=True)
        stocktaking.refresh(ctx.db, [listing])
        return {"deleted": listing.ref}

    facts = {"Property": listings.describe(listing)} | viewings.affected_facts(ctx, listing)
    return Proposal("Delete listing", facts, f"listing:{listing.id}:status", apply)


def next_ref_number(db: Db) -> int:
    numbers = (ref.removeprefix(REF_PREFIX) for ref in properties.refs_starting(db, REF_PREFIX))
    return 1 + max((int(each) for each in numbers if each.isdecimal()), default=0)


def news(before: Listing, after: Listing) -> tuple[bool, int | None]:
    """Whether a change could bring a listing to a new customer, and the price that it has fallen from."""
    if after.status != "available" or before.status != "available":
        return after.status == "available", None
    fell = after.price_mills is not None and after.price_mills < (before.price_mills or after.price_mills + 1)
    return fell, before.price_mills


def differences(before: Listing, after: Listing) -> dict[str, str]:
    def shown(listing: Listing, name: str) -> Any:
        value = listings.price(listing) if name == "price_mills" else getattr(listing, name)
        return "none" if value in (None, "") else number(value) if isinstance(value, float) else value

    return {
        name.partition("_")[0].capitalize(): f"{shorten(str(shown(before, name)), 60)} → {shown(after, name)}"
        for name in Listing._fields
        if getattr(before, name) != getattr(after, name)
    }


def _locate(db: Db, city: str | None, district: str | None) -> tuple[str | None, str | None]:
    locator = Locator.for_names(atlas.taught(db), [[name for name in (city, district) if name]], db.org.currency)
    return locator.locate(city or "", district or "", "")[:2]


def _full(listing: Property) -> Json:
    per_m2 = round(float(listing.price) / listing.size) if listing.price and listing.size else None
    return listings.brief(listing) | compact(
        status=listing.status,
        purpose=listing.purpose,
        price_per_m2=per_m2,
        address=listing.address,
        description=listing.description and shorten(listing.description, 1000),
        listed=listing.listed,
        url=listing.url,
        map=listings.map_link(listing),
        other={name: shorten(value, 200) for name, value in listing.extra.items()},
    )
