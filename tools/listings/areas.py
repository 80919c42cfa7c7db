"""From the places and names in a filter to those that the listings have."""

from store.brokerage import listings, searching
from store.brokerage.searching import Area
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit.arguments import alternatives
from tools.kit.views import filled
from tools.language.phrases import _, joined
from tools.language.text import fold
from tools.listings.filters import Filter
from tools.listings.wording import place
from tools.places import atlas
from tools.places.atlas import Atlas, place_key


class Places:
    """The places that a search names. Each filter narrows the others, and of several in one filter any will do."""

    def __init__(self, db: Db, wanted: Filter) -> None:
        self._db = db
        self.areas: list[Area] = []
        self.in_words: Json = {}
        self.unknown: list[str] = []
        self.in_addresses: list[str] = []
        named = filled({"city": wanted.city, "district": wanted.district, "compound": wanted.compound})
        self._known = atlas.of_org(db) if named else Atlas([])
        for level, names in named.items():
            self._narrow_to(level, [part for each in alternatives(names) for part in self._known.separate(each)])

    def suggestions(self) -> list[str]:
        return atlas.suggestions(self._db, self._known, self.unknown[0])

    def _narrow_to(self, level: str, parts: list[str]) -> None:
        """In "Smouha, Alexandria" the city only says which Smouha is meant."""
        areas = [self._area(level, part) for part in parts]
        outer = [each for each in areas if any(self._contains(each, other) for other in areas)]
        inner = [each for each in areas if each not in outer] or areas
        self.areas.append(_any_of(inner))
        if outer and len(inner) == 1:
            self.areas.append(_any_of(outer))
        names = [area.names[0] if area.names else part for part, area in zip(parts, areas, strict=True)]
        self.in_words[level] = joined(_(" or ") if len(inner) == len(areas) else ", ", map(place, dict.fromkeys(names)))

    def _area(self, level: str, name: str) -> Area:
        names = atlas.names_for(self._db, self._known, name)
        if names and level != "compound":
            return Area(names)
        partly = tuple(names_like(self._db, "compound", name))
        area = Area(names + partly, (fold(name),))
        if not area.names:
            (self.in_addresses if searching.any_in(self._db, area) else self.unknown).append(name)
        return area

    def _contains(self, outer: Area, inner: Area) -> bool:
        if outer == inner or not outer.names:
            return False
        if not inner.names:
            return searching.any_in(self._db, inner, outer)
        known = self._known.find(inner.names[0])
        is_on_the_list = bool(known and outer.names[0] in [each.name for each in self._known.lineage(known)[1:]])
        return is_on_the_list or listings.lies_within(self._db, inner.names, outer.names)


def names_like(db: Db, column: str, asked: str) -> list[str]:
    """Those that are spelt so, or failing that those that hold it: "Lotus" for Lotus Gate Developments."""
    stored, wanted = listings.names_in(db, column), place_key(asked)
    same = [name for name in stored if place_key(name) == wanted]
    return same or [name for name in stored if len(wanted) > 2 and wanted in place_key(name)]


def _any_of(areas: list[Area]) -> Area:
    names = tuple(dict.fromkeys(name for area in areas for name in area.names))
    return Area(names, tuple(part for area in areas for part in area.in_address))
