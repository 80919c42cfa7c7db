"""What each source last said of each row."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from store.brokerage import imports
from store.engine.db import Db
from store.engine.tables import Json, Owned


class Saying(NamedTuple):
    source: str
    key: str
    news: list[str]  # What each import of it brought, as JSON.

    @property
    def cells(self) -> Json:
        return {name: value for each in self.news for name, value in json.loads(each).items()}


class Memory:
    def __init__(self, db: Db, table: type[Owned], row_id: int | None = None) -> None:
        self._sayings: dict[int, list[Saying]] = defaultdict(list)  # The latest is last.
        for its_id, source, key, said in imports.said_of(db, table, row_id):
            sayings = self._sayings[its_id]
            earlier = [each for each in sayings if (each.source, each.key) == (source, key)]
            sayings[:] = [each for each in sayings if each not in earlier]
            sayings.append(Saying(source, key, [*(news for each in earlier for news in each.news), said]))

    def __iter__(self) -> Iterator[tuple[int, Saying]]:
        return ((row_id, each) for row_id, sayings in self._sayings.items() for each in sayings)

    def of(self, row_id: int) -> list[Saying]:
        return self._sayings.get(row_id, [])

    def last(self, row_id: int, source: str | None, key: str) -> Saying | None:
        """A file may have been renamed, or a key corrected. Then the nearest saying stands in for the source's own."""
        return max(reversed(self.of(row_id)), key=lambda each: (each.key == key, each.source == source), default=None)

    def left_behind(self, found: Collection[int]) -> set[int]:
        """The rows that a sheet has lost, if it still has half of what some source had, and so is that sheet edited."""
        by_source = defaultdict(set)
        for row_id, saying in self:
            by_source[saying.source].add(row_id)
        lost = [(theirs, theirs.difference(found)) for theirs in by_source.values()]
        return {row_id for theirs, gone in lost if len(gone) <= len(theirs) / 2 for row_id in gone}
