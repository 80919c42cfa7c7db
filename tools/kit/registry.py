"""One signature gives a tool's schema, its validator, and whether it needs approval."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any, get_args, get_type_hints

from pydantic import BaseModel, create_model

import tools
from store.engine.tables import Json
from store.firm.access import Rank
from tools.kit import schemas, validation
from tools.kit.annotations import Secret, marker, parts
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Refusal, Result
from tools.kit.spreading import Arguments, Spread
from tools.kit.twins import ACTION
from tools.kit.vault import Vault
from tools.language.phrases import _

Outcome = Result | Proposal
ONLY_FOR = {
    Rank.LEADER: _("Only a manager, an admin or a team leader can do that."),
    Rank.ADMIN: _("Only a manager or an admin can do that."),
    Rank.MANAGER: _("Only a manager can do that."),
}


@dataclass(frozen=True, eq=False)
class Tool:
    function: Callable[..., Outcome]
    examples: Sequence[str] = ()
    needs: Rank = Rank.AGENT
    for_the_model: bool = True
    reads: Sequence[str] = ()
    button: str = ""
    daily: bool = False
    folded_into: str = ""

    @cached_property
    def name(self) -> str:
        if inspect.isroutine(self.function):
            return str(self.function.__name__)
        return re.sub(r"\B(?=[A-Z])", "_", type(self.function).__name__).lower()

    @cached_property
    def noun(self) -> str:
        """The name of its folder."""
        return self.function.__module__.removeprefix("tools.").partition(".")[0]

    @cached_property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def _annotations(self) -> dict[str, Any]:
        routine = self.function if inspect.isroutine(self.function) else type(self.function).__call__
        return get_type_hints(routine, include_extras=True)

    @cached_property
    def _spread(self) -> dict[str, BaseModel]:
        """An empty model for each parameter that stands for several arguments."""
        spread = {name: hint for name, hint in self._annotations.items() if marker(hint, Spread)}
        return {name: get_args(hint)[0].model_construct() for name, hint in spread.items()}

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        """Each one's annotation and default."""
        found: dict[str, Any] = {}
        for each in list(inspect.signature(self.function).parameters.values())[1:]:  # The first is the context.
            if each.name in self._spread:
                model = type(self._spread[each.name])
                hints = get_type_hints(model, include_extras=True)
                found |= {name: (hints[name], field.default) for name, field in model.model_fields.items()}
            else:
                found[each.name] = (self._annotations[each.name], ... if each.default is each.empty else each.default)
        return found

    @cached_property
    def hints(self) -> dict[str, Any]:
        return {name: hint for name, (hint, _default) in self._arguments.items()}

    @property
    def is_a_write(self) -> bool:
        return self._annotations.get("return") is Proposal

    @cached_property
    def parameters(self) -> type[BaseModel]:
        return create_model(self.name, __base__=Arguments, **self._arguments)

    @cached_property
    def schema(self) -> Json:
        return schemas.function(self.name, self.description, schemas.parameters_of(self.parameters))

    @cached_property
    def required(self) -> list[str]:
        return [name for name, field in self.parameters.model_fields.items() if field.is_required()]

    def marked(self, kind: type) -> list[str]:
        """The names of the arguments that carry a marker."""
        return [name for name, kinds in self._kinds_of_parts.items() if kind in kinds]

    @cached_property
    def _kinds_of_parts(self) -> dict[str, set[type]]:
        return {name: set(map(type, parts(self.hints[name]))) for name in self.parameters.model_fields}

    def sealed(self, arguments: Json, vault: Vault) -> Json:
        secrets = (name for name in self.marked(Secret) if arguments.get(name))
        return arguments | {name: vault.seal(str(arguments[name]).strip()) for name in secrets}

    def run(self, ctx: ToolContext, arguments: str | Json) -> Outcome:
        if ctx.access.rank < self.needs:
            raise Refusal(ONLY_FOR[self.needs])
        given = validation.validated(self.parameters, arguments)
        for parameter, empty in self._spread.items():
            given[parameter] = empty.model_copy(update={name: given.pop(name) for name in type(empty).model_fields})
        outcome = self.function(ctx, **given)
        if isinstance(outcome, Proposal) != self.is_a_write:
            raise TypeError(f"{self.name} must return a Proposal if, and only if, it is annotated so")
        return outcome


def tool(
    *examples: str,
    needs: Rank = Rank.AGENT,
    for_the_model: bool = True,
    reads: Sequence[str] = (),
    button: str = "",
    daily: bool = False,
    folded_into: str = "",
) -> Callable[[Callable[..., Outcome]], Tool]:
    """Declare a tool: a function, or an instance of a class with `__call__`.

    The built-in reader learns it from the examples, which are things that a user might say. A noun may keep more of
    them in its `examples.toml`. A tool that is not for the model is for buttons and the command line. A file whose
    name ends as one of `reads` is this tool's, and `button` is the label that offers it where the message beside the
    file does not ask for that.

    It `needs` that rank or a higher one. A leader's tool must itself keep them to their team, by `ctx.access`.

    A model is always offered the `daily` tools, and the others with their noun. Those that are `folded_into` one
    name are offered as one tool of that name.
    """
    return lambda function: Tool(function, examples, needs, for_the_model, reads, button, daily, folded_into)


class Registry:
    def __init__(self, found: Iterable[Tool]) -> None:
        self._tools: dict[str, Tool] = {}
        for each in sorted(found, key=lambda each: each.name):
            if self._tools.setdefault(each.name, each) is not each:
                raise ValueError(f"Two tools are named {each.name}")
        if taken := self._tools.keys() & {each.folded_into for each in self}:
            raise ValueError(f"Tools cannot be folded into {min(taken)}, which is a tool's own name")

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def get(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def find(self, name: str, *, for_model: bool = False) -> Tool:
        found = self._tools.get(name)
        if found and (found.for_the_model or not for_model):
            return found
        if for_model and (twins := self.twins(name)):
            raise Refusal(_("There is no such action."), hint=f"Set {ACTION} to {' or '.join(twins)}.")
        names = ", ".join(each.name for each in self if each.for_the_model or not for_model)
        raise Refusal(_("There is no tool {name!r}. The tools are: {names}.", name=name[:80], names=names))

    def reader_of(self, file_name: str, rank: Rank = Rank.MANAGER) -> Tool | None:
        """Of the tools that read such a file, the highest that the rank may use."""
        readers = [each for each in self if PurePath(file_name).suffix.lower() in each.reads]
        allowed = (each for each in readers if each.needs <= rank)
        return max(allowed, key=lambda each: each.needs, default=None)

    def twins(self, name: str) -> list[str]:
        """The names of the tools that are folded into that one."""
        return [each.name for each in self if name and each.folded_into == name]


@cache
def discover() -> Registry:
    """Every tool in a noun's `tools.py`."""
    names = (found.name for found in pkgutil.walk_packages(tools.__path__, "tools.") if found.name.endswith(".tools"))
    modules = map(importlib.import_module, names)
    return Registry(value for module in modules for value in vars(module).values() if isinstance(value, Tool))
