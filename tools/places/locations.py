"""From "compound, district, city", in any columns and either script, to a city and a district."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tools.places import atlas
from tools.places.atlas import Atlas, Place, place_key

_SEPARATOR = re.compile(r"[,،|/•·\n]|\s[-–]\s")
_COUNTRY = {place_key(name) for name in ("Egypt", "مصر", "UAE", "United Arab Emirates", "KSA", "Saudi Arabia")}


def split(text: str) -> list[str]:
    parts = (" ".join(part.split()) for part in _SEPARATOR.split(text))
    return [part for part in parts if any(map(str.isalpha, part)) and place_key(part) not in _COUNTRY]


@dataclass(frozen=True)
class Locator:
    known: Atlas
    country: str | None

    @classmethod
    def for_names(cls, taught: list[Place], sample: Sequence[Sequence[str]], currency: str | None) -> "Locator":
        """A country's list applies only where the names or the currency say so: there is a Miami elsewhere."""
        hits = {country: sum(_is_in(country, names) for names in sample) for country in atlas.CURRENCY_OF}
        country: str | None = max(hits, key=hits.__getitem__)
        if max(hits.values()) <= len(sample) / 5:
            country = next((each for each, own in atlas.CURRENCY_OF.items() if own == currency), None)
        return cls(atlas.of_countries(country).plus(taught) if country else Atlas(taught), country)

    def locate(
        self, city: str, district: str, location: str, usual_city: str = ""
    ) -> tuple[str | None, str | None, str]:
        """The city, the district, and what else was said, such as a compound."""
        cities, parts = split(city), [*split(district), *split(location)]
        everything = list(dict.fromkeys([*parts, *cities]))
        known = {part: place for part in everything if (place := self.known.find(part))}
        stated = next((place for place in reversed(known.values()) if not place.within), None)
        stated = stated or next((Place(name, None, None, ()) for name in cities[-1:] if name not in known), None)
        lines = [self.known.lineage(place) for place in known.values() if place.within]
        # Nakheel in Cairo is not the Nakheel of our list; and Giza's districts are often said to be in Cairo.
        fitting = [line for line in lines if not stated or line[-1].name == stated.name]
        if line := max(fitting, key=len, default=None):
            names = {place.name for place in line}
            rest = [part for part in everything if part not in known or known[part].name not in names]
            return line[-1].name, line[0].name, ", ".join(rest)
        city_key = stated and place_key(stated.name)
        rest = [part for part in everything if place_key(known[part].name if part in known else part) != city_key]
        if stated:
            found = stated.name
            if cities and place_key(cities[-1]) != city_key and any(known.get(part) == stated for part in parts):
                rest = [part for part in rest if part != cities[-1]]  # The governorate of a city that we know.
        elif usual_city:
            found = place.name if (place := self.known.find(usual_city)) else usual_city
            rest = [part for part in rest if place_key(part) != place_key(usual_city)]
        else:  # In Egypt we know the cities, so a name that is not on the list is not one.
            found = rest.pop() if len(rest) > 1 and not district and self.country != "Egypt" else ""
        own = rest.pop(0 if district else -1) if rest else None
        return found or None, known[own].name if own in known else own, ", ".join(rest)


def is_known(name: str) -> bool:
    return any(_is_in(country, split(name)) for country in atlas.CURRENCY_OF)


def starts_with_its_city(locations: Sequence[str]) -> bool:
    """Whether a column is written "Doha, Al Sadd": the part that repeats is the city."""
    ends = [(parts[0], parts[-1]) for parts in map(split, locations) if len(parts) > 1]
    return len({first for first, _last in ends}) < len({last for _first, last in ends})


def _is_in(country: str, names: Sequence[str]) -> bool:
    found = (atlas.of_countries(country).find(name) for name in names)
    return any(place and place.name not in atlas.ALSO_ABROAD for place in found)


def of_address(address: str) -> str:
    """The town and county at the end of a postal address, less its street and postcode."""
    return ", ".join([part for part in split(address)[1:] if not any(letter.isdigit() for letter in part)][-2:])
