"""Merging a sheet into the firm's rows, whatever its noun.

Only a cell that differs from what its source last said is news. News is taken, unless a person has set that field, the
firm's other rows outweigh it, or it cannot be undone and nobody is there to approve it. Then it is held for a click.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from store.brokerage import imports
from store.brokerage.exclusions import Exclusions
from store.brokerage.imports import Import, ImportedRow
from store.engine.db import in_batches
from store.engine.tables import Json, Owned
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.language.phrases import joined
from tools.language.wording import and_more
from tools.sheets.memory import Memory, Saying

Row = TypeVar("Row")
Changes = Mapping[int, Json]  # New values of cells, by their row's id.

MOST_SHOWN = 10


class Records(ABC):
    """A noun's stored rows, each as cells that JSON can hold, with `id` and `set_by_hand` among them."""

    table: ClassVar[type[Owned]]
    groups: ClassVar[Sequence[set[str]]] = ()  # Cells that mean something only together, as a price and its currency.
    marks: ClassVar[Collection[str]] = ()  # Cells that no sheet states, but that a change may alter.
    carried: ClassVar[Collection[str]] = ()  # Cells that a sheet may state, and that a change to others may alter.
    derived: ClassVar[Collection[str]] = ()  # Cells that follow from others, so that an undo puts those back instead.

    def __init__(self, ctx: ToolContext) -> None:
        self.ctx = ctx

    @abstractmethod
    def stored(self, ids: Collection[int]) -> Iterator[Json]: ...

    @abstractmethod
    def name(self, stored: Json) -> str: ...

    @abstractmethod
    def describe(self, stored: Json, values: Json) -> str:
        """One line, with the row's name, that says what would change."""

    @abstractmethod
    def outweighed(self, changed: Changes) -> Iterable[tuple[int, str]]:
        """(row id, cell) of what only a person may change, given the firm's other rows."""

    @abstractmethod
    def consequences(self, changed: Changes) -> Consequence: ...

    @abstractmethod
    def taking(self, row_id: int, values: Json) -> Consequence:
        """A person's change to those values. It is refused as any of theirs would be."""

    @abstractmethod
    def undoing(self, revision: int, removed: Collection[int], restored: Changes) -> Consequence:
        """`restored` has each row that the import changed, even one of which no cell can be put back."""

    def can_restore(self, row_id: int, values: Json) -> bool:
        return True

    def with_their_groups(self, names: Collection[str]) -> set[str]:
        return set(names).union(*(group for group in self.groups if not group.isdisjoint(names)))

    def in_words(self, changes: Changes) -> dict[int, str]:
        """Of the first few."""
        first = list(islice(changes, MOST_SHOWN))
        return {each["id"]: self.describe(each, changes[each["id"]]) for each in self.stored(first)}

    def listed(self, changes: Changes) -> str:
        return joined("\n", [*self.in_words(changes).values(), and_more(len(changes) - MOST_SHOWN)])


class Sheet(ABC, Generic[Row]):
    """A noun's rows as they were read from one file."""

    records: Records
    memory: Memory
    source: str
    merged_in_parts: ClassVar[Collection[str]] = ()  # Cells of which `wanted` keeps what a person has set.
    # The ids of the other nouns' rows that `write` had to make. An undo removes them too, if nothing else uses them.
    also_added: Mapping[type[Owned], Sequence[int]] = {}

    @abstractmethod
    def identified(self) -> Iterable[tuple[Row, Json | None]]:
        """Each row, with the stored one that it is, unless it is new."""

    @abstractmethod
    def says(self, row: Row) -> tuple[str, Json]:
        """The row's key, and its cells. A cell that is left out says nothing, and None empties one."""

    @abstractmethod
    def wanted(self, row: Row, stored: Json, news: Json, last: Json) -> Json:
        """The values that the news calls for. `last` is what this same source said before, if anything."""

    @abstractmethod
    def write(self, new: Sequence[Row], changed: Changes) -> Sequence[int]:
        """Gives the new rows' ids."""


@dataclass(slots=True)
class _News:
    row_id: int
    key: str
    said: Json
    names: Collection[str]  # Of the cells that are news. Under a new key, more than those are said.
    taken: Json = field(default_factory=dict)
    held: Json = field(default_factory=dict)
    before: Json = field(default_factory=dict)

    def hold(self, names: Collection[str]) -> None:
        self.held |= {name: self.taken.pop(name) for name in list(self.taken) if name in names}


class Merge(Generic[Row]):
    """It is worked out when it is made, and writes nothing until it is applied."""

    def __init__(self, sheet: Sheet[Row], *, is_unattended: bool) -> None:
        self.sheet, self.records, self._db = sheet, sheet.records, sheet.records.ctx.db
        self.new: list[Row] = []
        self._news: list[_News] = []
        undone = Exclusions(self._db) if is_unattended else None
        for row, stored in sheet.identified():
            if stored:
                self._compare(row, stored)
            elif not (undone and as_undone(sheet.source, *sheet.says(row)) in undone):
                self.new.append(row)
        self._hold(self.records.outweighed(self.changes))
        if is_unattended:
            self._hold(self._final_cells())

    @property
    def changes(self) -> dict[int, Json]:
        return by_row((each.row_id, each.taken) for each in self._news)

    @property
    def differences(self) -> dict[int, Json]:
        return by_row((each.row_id, each.held) for each in self._news)

    @property
    def has_news(self) -> bool:
        return bool(self.new or self._news)

    def apply(self, record: Import) -> None:
        db, table, changes = self._db, self.records.table.__tablename__, self.changes
        db.allow_slow_work()
        ids = self.sheet.write(self.new, changes)
        self._drop_outdated_differences()
        imports.note_additions(db, record, self.records.table, map(self._addition, ids, self.new))
        for other, its_ids in self.sheet.also_added.items():
            imports.note_additions(db, record, other, ((each, "", {}) for each in its_ids))
        about = {"import_id": record.id, "table_name": table}
        for batch in in_batches(self._news):
            after = {each["id"]: each for each in self.records.stored({each.row_id for each in batch if each.taken})}
            db.insert(ImportedRow, *(about | self._entry(each, after.get(each.row_id)) for each in batch))
        db.touched.clear()  # The record of an import is about no one row.
        if not db.journal:
            db.journal.append({"table": table, "before": None, "after": {"added": len(ids), "changed": len(changes)}})

    def _compare(self, row: Row, stored: Json) -> None:
        sheet, (key, cells) = self.sheet, self.sheet.says(row)
        last = self._last_saying(stored["id"], key)
        said = last.cells if last else {}
        own = said if last and last.source == sheet.source else {}
        news = {name: value for name, value in cells.items() if not said or value != said.get(name)}
        is_a_sequel = bool(own and last and last.key == key)
        if is_a_sequel and not news:
            return
        heard = _News(stored["id"], key, news if is_a_sequel else _stated(cells), tuple(news))
        self._news.append(heard)
        if not news:
            return
        whole = self.records.with_their_groups(news)
        wanted = sheet.wanted(row, stored, {name: value for name, value in cells.items() if name in whole}, own)
        heard.taken = {name: value for name, value in wanted.items() if value != stored.get(name)}
        alterable = [*heard.taken, *self.records.marks, *self.records.carried]
        watched = self.records.with_their_groups(alterable) if heard.taken else ()
        heard.before = {name: stored[name] for name in watched if name in stored}
        by_hand = (heard.taken.keys() & stored["set_by_hand"].split()).difference(sheet.merged_in_parts)
        # Once a source has agreed with a person, its next word is the later one.
        contested = [name for name in by_hand if name not in own or own[name] != stored[name]]
        heard.hold(self.records.with_their_groups(contested))

    def _last_saying(self, row_id: int, key: str) -> Saying | None:
        """If the source last had the row under a key that it has since dropped, that was its latest word."""
        memory, source = self.sheet.memory, self.sheet.source
        latest = next((each for each in reversed(memory.of(row_id)) if each.source == source), None)
        if latest and latest.key != key and latest.cells and (row_id, latest.key) not in self._keys:
            return latest
        return memory.last(row_id, source, key)

    @cached_property
    def _keys(self) -> set[tuple[int, str]]:
        return {(stored["id"], self.sheet.says(row)[0]) for row, stored in self.sheet.identified() if stored}

    def _hold(self, cells: Iterable[tuple[int, str]]) -> None:
        names = by_row((row_id, {name: True}) for row_id, name in cells)
        for each in (each for each in self._news if each.row_id in names):
            each.hold(self.records.with_their_groups(names[each.row_id]))

    def _final_cells(self) -> Iterator[tuple[int, str]]:
        changes = self.changes
        for row_id in self.records.consequences(changes).final_for:
            alone = {
                name: self.records.consequences({row_id: {name: value}}) for name, value in changes[row_id].items()
            }
            final = [name for name, following in alone.items() if following.final_for]
            yield from ((row_id, name) for name in final or alone)

    def _drop_outdated_differences(self) -> None:
        """An old button must not take a value that a sheet has since withdrawn."""
        said = by_row((each.row_id, dict.fromkeys(each.names)) for each in self._news)
        for each in imports.differences(self._db, table_name=self.records.table.__tablename__):
            if each.held and each.row_id in said:
                outdated = self.records.with_their_groups(said[each.row_id])
                standing = {name: value for name, value in each.held.items() if name not in outdated}
                self._db.update(ImportedRow, ImportedRow.id == each.id, held=standing or None)

    def _addition(self, row_id: int, row: Row) -> tuple[int, str, Json]:
        key, cells = self.sheet.says(row)
        return row_id, key, _stated(cells)

    def _entry(self, news: _News, stored: Json | None) -> Json:
        entry = {"row_id": news.row_id, "key": news.key, "said": news.said, "held": news.held or None}
        if not (stored and news.taken):
            return entry | {"before": None, "after": None}
        altered = self.records.with_their_groups([name for name, value in news.before.items() if value != stored[name]])
        before = {name: value for name, value in news.before.items() if name in altered}
        before = {name: value for name, value in before.items() if name not in self.records.derived}
        return entry | {"before": before, "after": {name: stored[name] for name in before}}


def as_undone(source: str, key: str, cells: Json) -> str:
    """The text by which a linked sheet's row is excluded once it has been undone, for as long as it is not edited."""
    return json.dumps([source, key, _stated(cells)], sort_keys=True)


def _stated(cells: Json) -> Json:
    return {name: value for name, value in cells.items() if value is not None}


def by_row(parts: Iterable[tuple[int, Json]]) -> dict[int, Json]:
    """Two rows of a sheet may be one here, as after a merge of two customers. Where they differ, the first wins."""
    found: dict[int, Json] = {}
    for row_id, values in parts:
        if values:
            found[row_id] = values | found[row_id] if row_id in found else values
    return found
