"""Comparing the places that customers want with others."""

from functools import cache, cached_property

from store.brokerage import listings
from store.engine.db import Db
from tools.kit.arguments import alternatives
from tools.places import atlas
from tools.places.atlas import Atlas, place_key


class Areas:
    """It remembers its answers, as many customers want the same few places."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self.lies_in = cache(self._lies_in)

    @cached_property
    def _known(self) -> Atlas:
        return atlas.of_org(self._db)

    def _lies_in(self, place: str, others: str) -> bool:
        """Whether it is one of those, or inside one, by the atlas or by some listing's word."""
        inner = self._names(place)
        outer = [name for each in alternatives(others) for name in self._names(each)]
        known = self._known.find(place)
        around = [each.name for each in self._known.lineage(known)] if known else inner[:1]
        is_in_the_atlas = not set(map(place_key, around)).isdisjoint(map(place_key, outer))
        return is_in_the_atlas or listings.lies_within(self._db, inner, outer)

    def _names(self, place: str) -> tuple[str, ...]:
        return atlas.names_for(self._db, self._known, place) or (place,)
