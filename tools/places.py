"""Distances, and teaching the bot a place."""

from functools import cache
from math import asin, cos, radians, sin, sqrt
from typing import Annotated, NamedTuple

import airportsdata
from pydantic import Field

from store import places, properties
from store.tables import Json, OwnPlace, Property
from tools import atlas, listings
from tools.atlas import Atlas, place_key
from tools.kit.arguments import Line, Lines
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.registry import manual_tool, tool
from tools.language.text import words
from tools.language.vocabulary import load
from tools.listing_arguments import PropertyRef
from tools.listings import compact
from tools.place_arguments import Destination

EARTH_KM = 6371.0088


class Spot(NamedTuple):
    name: str
    position: tuple[float, float]
    caveat: str | None = None


@tool("is it near the airport?", "how far is S1001 from Smouha?", cues="far airport")
def calculate_distance(ctx: ToolContext, property: PropertyRef, to: Destination) -> Json:
    """Give the straight-line distance from a listing. There are no driving times."""
    known = atlas.of_org(ctx.db)
    start = _spot_of(known, listings.find(ctx.db, property))
    end = _destination(ctx, known, start, to)
    caveats = ("A straight line, not a driving distance or time.", start.caveat, end.caveat)
    distance = round(kilometres(start.position, end.position), 1)
    return {"from": start.name, "to": end.name, "km": distance, "note": " ".join(filter(None, caveats))}


@manual_tool
def add_place(
    ctx: ToolContext,
    name: Line,
    within: Line | None = None,
    aliases: Lines | None = None,
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None,
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None,
) -> Proposal:
    """Teach a place: where it lies, its other spellings and its centre. This replaces what was known of it."""
    ctx.require_manager("add a place")
    if (latitude is None) != (longitude is None):
        raise Refusal("Give both latitude and longitude, or neither.")
    parent = within and atlas.of_org(ctx.db).find(within)
    within = parent.name if parent else within
    values: Json = {"taught": True, "within": within, "aliases": aliases or []}
    values |= {"latitude": latitude, "longitude": longitude}

    def apply() -> Json:
        if own := next((each for each in places.every(ctx.db) if each.name == name), None):
            ctx.db.change(own, **values)
        else:
            ctx.db.add(OwnPlace(name=name, key=place_key(name), **values))
        return {"place": name}

    centre = None if latitude is None else f"{latitude}, {longitude}"
    facts = compact(Place=name, Within=within, Spellings=", ".join(aliases or ()), Centre=centre)
    return Proposal("Add place", facts, f"place:{name}", apply)


def kilometres(one: tuple[float, float], other: tuple[float, float]) -> float:
    lat1, lon1, lat2, lon2 = map(radians, (*one, *other))
    haversine = sin((lat2 - lat1) / 2) ** 2 + cos(lat1) * cos(lat2) * sin((lon2 - lon1) / 2) ** 2
    return 2 * EARTH_KM * asin(min(1, sqrt(haversine)))


def _spot_of(known: Atlas, listing: Property) -> Spot:
    if listing.latitude is not None and listing.longitude is not None:
        return Spot(listing.ref, (listing.latitude, listing.longitude))
    for name in filter(None, (listing.district, listing.city)):
        # A namesake in another city is another place.
        place = known.find(name)
        if place and place.position and listing.city in (None, known.lineage(place)[-1].name):
            return Spot(
                listing.ref, place.position, f"{listing.ref} is placed at the approximate centre of {place.name}."
            )
    raise Refusal(f"The position of {listing.ref} is unknown: it has no coordinates, and its place has no centre.")


def _destination(ctx: ToolContext, known: Atlas, start: Spot, to: str) -> Spot:
    if other := properties.find(ctx.db, to):
        return _spot_of(known, other)
    if (place := known.find(to)) and place.position:
        return Spot(place.name, place.position, f"The centre of {place.name} is approximate.")
    terms, airports = _airport_terms(), _airports()
    if to.upper() in airports:
        return airports[to.upper()]
    if set(words(to)) & set(terms["airport"]):
        name = " ".join(word for word in words(to) if word not in (*terms["airport"], *terms["asides"]))
        place = known.find(name)
        wanted = place_key(place.name if place else name)
        named = [each for each in airports.values() if wanted in place_key(each.name)] if wanted else airports.values()
        origin = place.position if place and place.position else start.position
        if candidates := named or (airports.values() if place else ()):
            return min(candidates, key=lambda each: kilometres(origin, each.position))
    raise Refusal(f"The position of {to!r} is unknown.", suggestions=atlas.suggestions(ctx.db, known, to))


@cache
def _airport_terms() -> Json:
    return dict(load("places")["airports"])


@cache
def _airports() -> dict[str, Spot]:
    """Those with an IATA code, less air bases and the closed."""
    terms = _airport_terms()
    return {
        code: Spot(f"{terms['names'].get(code, each['name'])} ({code}), {each['city']}", (each["lat"], each["lon"]))
        for code, each in airportsdata.load("IATA").items()
        if code not in terms["closed"] and not any(word in each["name"] for word in terms["military"])
    }
