"""Place names: the shipped lists, what a firm has taught, and what its listings use."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from store.brokerage import places
from store.engine.db import Db
from tools.language import vocabulary
from tools.language.text import words

_ARTICLE = re.compile(r"^(?:ال(?=..)|(?:el|al|the|governorate|محافظه|district|حي|compound|كمبوند|كومباوند)$)")
_SHIPPED = vocabulary.load("places")

CURRENCY_OF: dict[str, str] = _SHIPPED["countries"]
ALSO_ABROAD = frozenset(_SHIPPED["abroad"])


class Place(NamedTuple):
    name: str
    within: str | None
    position: tuple[float, float] | None
    aliases: tuple[str, ...]


def place_key(name: str) -> str:
    return "".join(_ARTICLE.sub("", word) for word in words(name)) or "".join(words(name))


class Atlas:
    def __init__(self, known: Iterable[Place]) -> None:
        self._places = list({place.name: place for place in known}.values())
        self._by_key = {place_key(name): place for place in self._places for name in (place.name, *place.aliases)}

    def find(self, name: str) -> Place | None:
        return self._by_key.get(place_key(name))

    def separate(self, text: str) -> list[str]:
        """As "Zayed and October" is two places, though "Gardens and Lakes" may be the name of one."""
        parts = re.split(r" (?:and |& |و ?)", text)
        return parts if not self.find(text) and any(map(self.find, parts)) and self._are_apart(text, parts) else [text]

    def _are_apart(self, text: str, parts: list[str]) -> bool:
        """A و that is joined to a word may be its first letter."""
        return all(map(self.find, parts)) or not re.search(" و[^ ]", text)

    def lineage(self, place: Place) -> list[Place]:
        """The place, the one it lies in, and so on up to its city."""
        line = [place]
        while within := line[-1].within:
            parent = self.find(within) or Place(within, None, None, ())
            if parent in line:  # A firm can teach a circle.
                break
            line.append(parent)
        return line

    def inside(self, place: Place) -> Iterator[Place]:
        """The place and its parts. A city's own name finds all of it, so its districts need no listing."""
        yield place
        if place.within:
            yield from (part for part in self._places if part.within == place.name and part != place)

    def plus(self, more: list[Place]) -> "Atlas":
        return Atlas([*self._places, *more]) if more else self

    def spellings(self) -> dict[str, str]:
        return {spelling: place.name for spelling, place in self._by_key.items()}


@cache
def of_countries(*countries: str) -> Atlas:
    """Where two have a place of one name, such as Marina, the later one's is meant."""
    return Atlas(
        Place(name, None if within == country else within, (latitude, longitude), tuple(aliases))
        for country in countries
        for within, entries in _SHIPPED[country].items()
        for name, (latitude, longitude, *aliases) in entries.items()
    )


@cache
def landmarks() -> Atlas:
    entries = _SHIPPED["landmarks"].items()
    return Atlas(Place(name, None, (lat, lon), tuple(aliases)) for name, (lat, lon, *aliases) in entries)


def taught(db: Db) -> list[Place]:
    return [
        Place(
            own.name,
            own.within,
            None if own.latitude is None or own.longitude is None else (own.latitude, own.longitude),
            tuple(own.aliases),
        )
        for own in places.taught(db)
    ]


def of_org(db: Db) -> Atlas:
    """A firm that sells only in pounds has no need of the Gulf's names, some of which are also people's."""
    currencies = {db.org.currency, *(currency for _purpose, currency, _period in db.org.markets)} - {None}
    if currencies == {"EGP"}:
        return of_countries("Egypt").plus(taught(db))
    by_use = sorted(CURRENCY_OF, key=lambda country: (CURRENCY_OF[country] in currencies, country == "Egypt"))
    return of_countries(*by_use).plus(taught(db))


def names_for(db: Db, atlas: Atlas, name: str) -> tuple[str, ...]:
    """Every name under which the place's listings may be stored, its usual one first. Empty if it is unknown."""
    if not (place := atlas.find(name)):
        return tuple(places.names_keyed(db, [place_key(name)]))
    parts = list(atlas.inside(place))
    keys = {place_key(spelling) for part in parts for spelling in (part.name, *part.aliases)}
    return tuple(dict.fromkeys([*(part.name for part in parts), *places.names_keyed(db, keys)]))


def suggestions(db: Db, atlas: Atlas, name: str) -> list[str]:
    """The nearest spellings, or failing those, some places that do have listings."""
    own = {place.key: place.name for place in places.every(db)}
    known = atlas.spellings() | own
    near = get_close_matches(place_key(name), known, n=4, cutoff=0.7)
    return list(dict.fromkeys(known[spelling] for spelling in near)) or list(own.values())[:8]
