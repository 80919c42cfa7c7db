"""How far a listing is from a place, an airport or another listing."""

from functools import cache
from math import asin, cos, radians, sin, sqrt
from typing import NamedTuple

import airportsdata

from store.brokerage import listings
from store.brokerage.listings import Listing
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language import vocabulary
from tools.language.phrases import _, joined
from tools.language.text import words
from tools.listings.results import Distance
from tools.places import atlas
from tools.places.atlas import Atlas, place_key
from tools.places.wording import place_name

EARTH_KM = 6371.0088
NEAR_KM = 1000


class Spot(NamedTuple):
    name: str
    position: tuple[float, float]
    caveat: str | None = None


def measure(db: Db, listing: Listing, to: str) -> Distance:
    known = atlas.of_org(db)
    start = _spot_of(known, listing)
    end = _destination(db, known, start, to)
    note = joined(" ", [_("A straight line, not a driving distance or time."), start.caveat, end.caveat])
    return Distance(start=start.name, to=end.name, km=round(_kilometres(start.position, end.position), 1), note=note)


def _kilometres(one: tuple[float, float], other: tuple[float, float]) -> float:
    lat1, lon1, lat2, lon2 = map(radians, (*one, *other))
    haversine = sin((lat2 - lat1) / 2) ** 2 + cos(lat1) * cos(lat2) * sin((lon2 - lon1) / 2) ** 2
    return 2 * EARTH_KM * asin(min(1, sqrt(haversine)))


def _spot_of(known: Atlas, listing: Listing) -> Spot:
    if listing.latitude is not None and listing.longitude is not None:
        return Spot(listing.ref, (listing.latitude, listing.longitude))
    for name in filter(None, (listing.district, listing.city)):
        place = known.find(name)
        # A namesake in another city is another place.
        if place and place.position and listing.city in (None, known.lineage(place)[-1].name):
            caveat = _(
                "{ref} is placed at the approximate centre of {place}.", ref=listing.ref, place=place_name(place.name)
            )
            return Spot(listing.ref, place.position, caveat)
    raise Refusal(
        _("The position of {ref} is unknown: it has no coordinates, and its place has no centre.", ref=listing.ref)
    )


def _destination(db: Db, known: Atlas, start: Spot, to: str) -> Spot:
    if other := listings.find(db, to):
        return _spot_of(known, other)
    if (place := known.find(to) or atlas.landmarks().find(to)) and place.position:
        return Spot(
            place.name, place.position, _("The centre of {place} is approximate.", place=place_name(place.name))
        )
    if airport := _airport(known, start, to):
        return airport
    near = atlas.suggestions(db, known, to)
    shown = View(notes=[joined(", ", near)])
    raise Refusal(_("The position of {place!r} is unknown.", place=to), shown=shown, suggestions=near)


def _airport(known: Atlas, start: Spot, to: str) -> Spot | None:
    """By its code, by its name, as the nearest to a place that is named, or as the nearest to the listing."""
    terms, airports = _airport_terms(), _airports()
    name = " ".join(word for word in words(to) if word not in (*terms["airport"], *terms["asides"]))
    place, coded = known.find(name), airports.get(name.upper())
    if set(words(to)).isdisjoint(terms["airport"]):  # Then three letters are more likely a school's or a club's.
        return coded if coded and _kilometres(start.position, coded.position) < NEAR_KM else None
    if coded and not place:
        return coded
    wanted = place_key(place.name if place else name)
    candidates = [each for each in airports.values() if not wanted or wanted in place_key(each.name)]
    if place and not candidates:
        candidates = list(airports.values())
    origin = place.position if place and place.position else start.position
    return min(candidates, key=lambda each: _kilometres(origin, each.position), default=None)


@cache
def _airport_terms() -> Json:
    return dict(vocabulary.load("places")["airports"])


@cache
def _airports() -> dict[str, Spot]:
    """Those with an IATA code, less air bases and the closed."""
    terms = _airport_terms()
    return {
        code: Spot(f"{terms['names'].get(code, each['name'])} ({code}), {each['city']}", (each["lat"], each["lon"]))
        for code, each in airportsdata.load("IATA").items()
        if code not in terms["closed"] and not any(word in each["name"] for word in terms["military"])
    }
