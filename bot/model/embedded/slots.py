"""A tool as the embedded model sees it, derived from its signature and its examples."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from tools.kit import finders
from tools.kit.annotations import marker, parts
from tools.kit.finding import Finder, Kept
from tools.kit.registry import Tool
from tools.language.message import Message

Cue = list[frozenset[str]]  # It is met by one term from each.


@dataclass(frozen=True)
class Slot:
    """One argument, or one field of a nested argument."""

    name: str
    finder: Finder
    is_required: bool
    is_list: bool
    inside: str | None = None  # The nested argument.
    kept: Kept | None = None

    @property
    def path(self) -> str:
        return f"{self.inside}.{self.name}" if self.inside else self.name

    def value_of(self, found: list[Any]) -> Any:
        if self.is_list:
            return found
        return ", ".join(found) if self.finder.takes_several else found[0]


@cache
def slots_of(tool: Tool) -> list[Slot]:
    slots = []
    for name, field in tool.parameters.model_fields.items():
        hint, kept = tool.hints[name], marker(tool.hints[name], Kept)
        models = [each for each in parts(hint) if isinstance(each, type) and issubclass(each, BaseModel)]
        if models:
            nested = models[0]
            hints = get_type_hints(nested, include_extras=True)
            slots += [Slot(inner, _finder(hints[inner]), False, False, name, kept) for inner in nested.model_fields]
        else:
            is_list = any(get_origin(each) is list for each in parts(hint))
            slots.append(Slot(name, _finder(hint), field.is_required(), is_list, kept=kept))
    return slots


@cache
def cues_of(tool: Tool) -> list[Cue]:
    """If a tool declares none, they are the telling words of its name and examples."""
    words = [word for text in (tool.name.replace("_", " "), *tool.examples) for word in Message(text).words]
    written = tool.cues or {word.term or word.key for word in words if word.is_telling}
    return [[frozenset(part.split("|")) for part in cue.split("+")] for cue in written]


def asking_for(tool: Tool, said: Set[str]) -> set[str]:
    """Those of some terms that ask for a tool."""
    met = (cue for cue in cues_of(tool) if all(part & said for part in cue))
    return {term for cue in met for part in cue for term in part & said}


@cache
def vocabulary_of(tool: Tool) -> frozenset[str]:
    """The terms that a request for a tool may hold without their being values."""
    named = frozenset(word.term or word.key for word in Message(tool.name.replace("_", " ")).words)
    in_cues = (part for cue in cues_of(tool) for part in cue)
    return named.union(*in_cues, *(Message(example).terms for example in tool.examples))


@cache
def needs_no_cue(tool: Tool) -> bool:
    """Whether values alone can ask for it, as "flats in Maadi" asks for a search."""
    return any(not asking_for(tool, Message(example).terms) for example in tool.examples)


def _finder(hint: Any) -> Finder:
    if declared := marker(hint, Finder):
        return declared
    for part in parts(hint):
        if get_origin(part) is Literal:
            return Finder(finders.choices(get_args(part)))
        if part is bool:
            return Finder(finders.switches)
    return Finder(finders.nothing, is_text=True)
