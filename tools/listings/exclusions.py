"""What a search rules out: places, types and the ground floor."""

from typing import Any

from store.brokerage import listings, searching
from store.brokerage.searching import Area
from store.engine.db import Db
from tools.kit.arguments import alternatives
from tools.kit.homes import GROUND_FLOOR
from tools.language.text import fold, key
from tools.language.vocabulary import TYPES
from tools.listings.areas import names_like
from tools.places import atlas


class Exclusions:
    """A search's `exclude`, sorted into its kinds. A place goes with all its parts."""

    def __init__(self, db: Db, excluded: str) -> None:
        self.area = Area()
        self.values: dict[str, list[Any]] = {}  # By column.
        self.names: list[str] = []  # Of all that is ruled out, each in its usual spelling.
        self.unknown: list[str] = []
        for part in alternatives(excluded):
            if part == GROUND_FLOOR:
                self._rule_out("floor", 0, part)
            elif TYPES.exactly(part):
                self._rule_out("type", part, part)
            else:
                for name in atlas.of_org(db).separate(part):
                    self._rule_out_by_name(db, name)

    def _rule_out(self, column: str, value: str | int, name: str) -> None:
        self.values.setdefault(column, []).append(value)
        self.names.append(name)

    def _rule_out_by_name(self, db: Db, name: str) -> None:
        """It is a place, a compound, a type of the firm's own, or part of an address."""
        if places := atlas.names_for(db, atlas.of_org(db), name) or tuple(names_like(db, "compound", name)):
            self.area = self.area._replace(names=self.area.names + places)
            self.names.append(places[0])
        elif key(name) in listings.names_in(db, "type"):
            self._rule_out("type", key(name), name)
        elif searching.any_in(db, Area(in_address=(fold(name),))):
            self.area = self.area._replace(in_address=(*self.area.in_address, fold(name)))
            self.names.append(name)
        else:
            self.unknown.append(name)
