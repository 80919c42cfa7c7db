"""What a kind of sheet must offer the importer."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from tools.kit.context import ToolContext
from tools.kit.results import Refusal, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, only_the_first
from tools.language.phrases import _, cause_of, joined
from tools.language.text import shorten
from tools.language.wording import some
from tools.sheets import problems
from tools.sheets.headers import Headers
from tools.sheets.layout import Layout
from tools.sheets.merging import Merge, Records
from tools.sheets.problems import Problem
from tools.sheets.tables import Table


@dataclass(frozen=True)
class Options:
    file: str
    set: Mapping[str, str] = field(default_factory=dict)
    map: Mapping[str, str] = field(default_factory=dict)
    source: str | None = None
    withdraw: bool = False
    is_unattended: bool = False  # A linked sheet is being read again, and nobody will see a card.

    @property
    def stem(self) -> str:
        return PurePath(self.file).stem


class Imported(Result):
    """Each kind adds how many of its own things the file holds."""

    id: int | None = None
    source: str | None = None
    rows: int
    new: int
    changed: int
    unchanged: int
    repeated: int
    unusable: int
    differences: int | None = None  # The rows in which something of the sheet's was not taken.
    note: Words = ""
    things: Words = for_the_view()
    undone_by: str = for_the_view("")  # A tool.
    first_differences: dict[int, Words] = for_the_view({})  # By row.

    @property
    def changes_anything(self) -> bool:
        return bool(self.new or self.changed)

    def view(self) -> View:
        counts = {"things": self.things, "new": self.new, "changed": self.changed}
        text = _("Imported {things}: {new:,} new, {changed:,} changed.", **counts)
        actions = [Action(_("Undo"), self.undone_by, {"id": self.id})] if self.undone_by else []
        if not self.differences:
            return View(text=text, notes=[self.note], actions=actions)
        items = [
            Item(words, actions=[Action(_("Take the sheet's"), "take_from_sheet", {"id": self.id, "row": row_id})])
            for row_id, words in self.first_differences.items()
        ]
        if self.differences > 1:
            actions.append(Action(_("Take all of the sheet's"), "take_from_sheet", {"id": self.id}))
        held = _("The sheet differs in {count:,} of them, which stay as they are here.", count=self.differences)
        notes = [self.note, held, *only_the_first(items, self.differences)]
        return View(text=text, notes=notes, items=items, actions=actions)

    def facts(self, label: str) -> dict[str, str]:
        figures = dict(self)
        return {
            _("Rows"): _("{rows:,} read: {things}, {repeated:,} repeated, {unusable:,} unusable", **figures),
            label: _("{new:,} new, {changed:,} changed, {unchanged:,} unchanged", **figures),
        }


@dataclass(frozen=True)
class Prepared:
    """An import that has been worked out, and not done."""

    merge: Merge[Any]
    counts: Imported
    facts: dict[str, str]
    changes: dict[str, str] = field(default_factory=dict)  # In brief, for someone who is told afterwards.
    alarm: str = ""  # Why it must not be applied unless a person has looked at it.


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    headers: Headers
    settable: Collection[str]
    signs: Callable[[set[str]], int]  # How surely a sheet with headers for these fields is of this kind.
    prepare: Callable[[ToolContext, Table, Options], Prepared]
    records: Callable[[ToolContext], Records]


def defaults(given: Mapping[str, str], read: Callable[[str, str], Any]) -> dict[str, Any]:
    """What `set` says, read as a cell would be."""
    found = {}
    for name, value in given.items():
        try:
            found[name] = _date_order(value) if name == "dates" else read(name, value)
        except ValueError as error:
            about = {"name": name, "value": value, "cause": cause_of(error)}
            raise Refusal(_("{name} cannot be set to {value!r}: {cause}.", **about)) from None
    return found


def columns_in_words(layout: Layout, notes: Mapping[str, str] = {}) -> str:
    in_order = sorted(layout.uses, key=lambda use: use.column.at)
    taken = [joined(" ", [joined(" → ", [column.name, name]), notes.get(name)]) for name, column in in_order]
    others = [shorten(column.header, 40) for column in layout.unused if column.header]
    kept = _("Kept as they are: {headers}", headers=some(others, 30)) if others else None
    return joined(". ", [joined(", ", taken), kept])


def _date_order(value: str) -> str:
    if value.lower() not in ("dmy", "mdy"):
        raise ValueError(_("write dmy or mdy"))
    return value.lower()


def nothing_usable(file: str, unusable: Sequence[Problem]) -> Refusal:
    return Refusal(_("No row of {file} can be used. {why}", file=file, why=problems.listed(unusable)))
