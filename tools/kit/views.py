"""What a person is shown, as a little data that any surface can draw in any language."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from pydantic import PlainSerializer, SerializationInfo, SkipValidation, TypeAdapter

from store.engine.tables import Json
from tools.language.phrases import _, joined, say

Key = TypeVar("Key", bound=str)
Value = TypeVar("Value")


def _in_the_readers_language(words: str, info: SerializationInfo) -> str:
    return say(words, info.context or "en")


# Text that may be a `Phrase`. Validation would make a plain string of it.
Words = Annotated[str, SkipValidation, PlainSerializer(_in_the_readers_language)]


@dataclass(frozen=True)
class Action:
    """A button that calls a tool."""

    label: Words
    tool: str
    arguments: Json = field(default_factory=dict)
    asks: list[str] = field(default_factory=list)  # Arguments to ask for in a form first.
    is_decision: bool = False  # The press approves the write, so there is no card.
    is_private: bool = False  # Wherever it is pressed, it is answered in the presser's DM.


@dataclass(frozen=True)
class Link:
    """Its address is from the firm's rows or of our own making, and never from a model."""

    label: Words
    url: str
    is_button: bool = False


@dataclass(frozen=True)
class Item:
    """One row of a list."""

    title: Words
    lines: list[Words] = field(default_factory=list)
    facts: dict[Words, Words] = field(default_factory=dict)
    warning: Words = ""
    photo: str | None = None  # An address, or the id of a file on the surface.
    links: list[Link] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    headers: list[Words]
    rows: list[list[Words]]
    text_columns: int = 1  # The rest hold figures, and are set to the right.


@dataclass(frozen=True)
class Chart:
    """Bars. Its figures are in the view's table too, for wherever it cannot be drawn."""

    title: Words
    categories: list[Words]
    series: dict[Words, list[float]]


@dataclass(frozen=True)
class View:
    title: Words = ""
    text: Words = ""
    facts: dict[Words, Words] = field(default_factory=dict)
    warning: Words = ""
    notes: list[Words] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    table: Table | None = None
    chart: Chart | None = None
    links: list[Link] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    is_card: bool = False  # It stands by itself, as a reminder does, and is no part of an answer.

    def stored(self, language: str) -> Json:
        """In one language, for a post or a card to keep."""
        return dict(_VIEW.dump_python(self, mode="json", context=language, exclude_defaults=True))

    @staticmethod
    def load(stored: Json) -> "View":
        return _VIEW.validate_python(stored)


_VIEW = TypeAdapter(View)


def filled(values: Mapping[Key, Value | None]) -> dict[str, Value]:
    """Without those that are empty. Zero is a value."""
    return {name: value for name, value in values.items() if value is not None and value not in ("", [], {})}


def links(*pairs: tuple[str, str | None]) -> list[Link]:
    """Of (label, address) pairs, those that have an address."""
    return [Link(label, url) for label, url in pairs if url]


def tally(counts: Iterable[tuple[str, int]]) -> str:
    """Names, each with its number, for a fact whose label already ends in a colon."""
    return joined(", ", [_("{name} ({count:,})", name=name, count=count) for name, count in counts])


def only_the_first(shown: Sized, total: int) -> list[str]:
    """The note of a list that was cut short."""
    return [_("The first {count} are shown.", count=len(shown))] if len(shown) < total else []


def page_of(rows: Sequence[Value], page: int, size: int) -> Sequence[Value]:
    return rows[(page - 1) * size : page * size]


def page_after(page: int, size: int, total: int) -> int | None:
    return page + 1 if page * size < total else None


def more_button(tool: str, arguments: Json, next_page: int | None) -> list[Action]:
    """The button of a list that has another page."""
    return [Action(_("More"), tool, arguments | {"page": next_page})] if next_page else []
