"""Comparing the places that customers want with others."""

from functools import cache

from store.brokerage import listings
from store.engine.db import Db
from tools.kit.arguments import alternatives
from tools.places import atlas
from tools.places.atlas import place_key


class Areas:
    """It remembers its answers, as many customers want the same few places."""

    def __init__(self, db: Db) -> None:
        self._db, self._known = db, atlas.of_org(db)
        self.lies_in = cache(self._lies_in)

    def _lies_in(self, place: str, others: str) -> bool:
        """Whether it is one of those, or inside one, by the atlas or by some listing's word."""
        inner = self._names(place)
        outer = [name for each in alternatives(others) for name in self._names(each)]
        return place_key(inner[0]) in map(place_key, outer) or listings.lies_within(self._db, inner, outer)

    def _names(self, place: str) -> tuple[str, ...]:
        return atlas.names_for(self._db, self._known, place) or (place,)
