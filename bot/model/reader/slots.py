"""A tool as the reader sees it: a slot for each argument, derived from its signature."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from store.engine.tables import Json
from tools.kit import finders
from tools.kit.annotations import marker, parts
from tools.kit.context import ToolContext
from tools.kit.finding import CountedFrom, Finder, Kept
from tools.kit.registry import Tool
from tools.kit.results import Refusal

_OF_A_CLIENT = ("customer", "for_customer", "viewing", "offer", "deal", "tenancy", "cheque")


@dataclass(frozen=True, eq=False)
class Slot:
    """One argument, or one field of a nested argument."""

    name: str
    finder: Finder
    is_required: bool
    is_list: bool
    inside: str | None = None  # The nested argument.
    kept: Kept | None = None
    counted_from: CountedFrom | None = None

    @property
    def path(self) -> str:
        return f"{self.inside}.{self.name}" if self.inside else self.name

    @property
    def is_of_a_client(self) -> bool:
        """Whether its value is a client, or something that is known by its client's name."""
        return self.name in _OF_A_CLIENT

    def value_of(self, found: list[Any]) -> Any:
        if self.is_list:
            return found
        return ", ".join(found) if self.finder.takes_several else found[0]

    def stored(self, ctx: ToolContext, arguments: Json) -> Any:
        """The value that it has in the firm's rows, if it replaces one or is counted from one."""
        if not (source := self.kept or self.counted_from):
            return None
        try:
            present = source.present(ctx, arguments)
        except (KeyError, Refusal):  # What it belongs to is missing or unclear, and will be asked for.
            return None
        return present.get(self.name) if self.inside else present


def flattened(arguments: Json) -> Json:
    """By their slots' paths."""
    flat: Json = {}
    for name, value in arguments.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{inner}": each for inner, each in value.items() if each is not None}
        else:
            flat[name] = value
    return flat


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
            finder = _finder(hint)
            is_required = field.is_required() or bool(finder.stand_in)
            slots.append(Slot(name, finder, is_required, is_list, None, kept, marker(hint, CountedFrom)))
    return slots


def _finder(hint: Any) -> Finder:
    if declared := marker(hint, Finder):
        return declared
    for part in parts(hint):
        if get_origin(part) is Literal:
            return Finder(finders.choices(get_args(part)))
        if part is bool:
            return Finder(finders.switches)
    return Finder(finders.nothing, is_text=True)
