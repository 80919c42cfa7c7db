"""One signature gives a tool's schema, its validator, and whether it needs approval."""

import importlib
import inspect
import json
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import ErrorDetails

import tools
from store.tables import Json
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.language.text import storable

MAX_ARGUMENTS = 50_000
_RULES = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False)
# All else is checked by the validator, and would cost tokens in every request.
_SCHEMA_KEYS = ("type", "enum", "description", "items", "properties", "anyOf")

Outcome = Json | Proposal


class Tool:
    def __init__(
        self, run: Callable[..., Outcome], *, offered: bool = True, examples: Sequence[str] = (), cues: str = ""
    ) -> None:
        function = run if inspect.isroutine(run) else run.__call__  # type: ignore[operator]
        self.run = run
        self.offered = offered
        self.examples = examples
        self.cues = [cue.replace("_", " ") for cue in cues.split()]
        self.name: str = getattr(run, "__name__", None) or re.sub(r"\B(?=[A-Z])", "_", type(run).__name__).lower()
        self.description = " ".join((run.__doc__ or function.__doc__ or "").split())
        self.hints = get_type_hints(function, include_extras=True)
        self.requires_confirmation = self.hints.get("return") is Proposal

    @cached_property
    def parameters(self) -> type[BaseModel]:
        _context, *wanted = inspect.signature(self.run).parameters.values()
        fields: dict[str, Any] = {
            each.name: (self.hints[each.name], ... if each.default is each.empty else each.default) for each in wanted
        }
        return create_model(self.name, __config__=_RULES, **fields)

    @cached_property
    def schema(self) -> Json:
        loose = self.parameters.model_json_schema()
        parameters = _strict(loose, loose.get("$defs", {}))
        about = {"name": self.name, "description": self.description}
        return {"type": "function", **about, "parameters": parameters, "strict": True}

    def __call__(self, ctx: ToolContext) -> Outcome:
        outcome = self.run(ctx, **self._validate(ctx.arguments))
        if isinstance(outcome, Proposal) != self.requires_confirmation:
            raise TypeError(f"{self.name} must return a Proposal if, and only if, it is annotated so")
        return outcome

    def _validate(self, arguments: str) -> Json:
        if len(arguments) > MAX_ARGUMENTS:
            raise Refusal(f"The arguments are over {MAX_ARGUMENTS:,} characters long.")
        try:
            given = json.loads(arguments or "{}")
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise Refusal("The arguments must be one JSON object.")
        present = {name: _tidy(value) for name, value in given.items() if value not in (None, "", [])}
        try:
            return dict(self.parameters.model_validate(present))
        except ValidationError as invalid:
            faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {self._cause(each)}" for each in invalid.errors())
            accepted = ", ".join(self.parameters.model_fields)
            raise Refusal(f"Invalid arguments. {faults}. {self.name} takes: {accepted}.") from None

    def _cause(self, fault: ErrorDetails) -> str:
        field = self.parameters.model_fields.get(str(fault["loc"][0]))
        if fault["type"] == "missing":
            return f"it is required{f' ({field.description})' if field and field.description else ''}"
        if fault["type"] != "extra_forbidden":
            return fault["msg"].removeprefix("Value error, ")
        near = get_close_matches(str(fault["loc"][-1]), self.parameters.model_fields, cutoff=0.7)
        return f"there is no such argument, so {'use ' + ' or '.join(near) if near else 'leave it out'}"


def tool(*examples: str, cues: str = "") -> Callable[[Callable[..., Outcome]], Tool]:
    """Declare a tool: a function, or an instance of a class with `__call__`.

    The embedded model learns it from the examples, which are things that a user might say. `cues` are the terms of
    `speech.toml` that ask for it; left out, they are taken from its name and examples.
    """
    return lambda run: Tool(run, examples=examples, cues=cues)


def manual_tool(run: Callable[..., Outcome]) -> Tool:
    """Declare a tool for buttons and the command line, which the model is not told of and cannot call."""
    return Tool(run, offered=False)


class Registry:
    def __init__(self, found: Iterable[Tool]) -> None:
        self._tools: dict[str, Tool] = {}
        for each in sorted(found, key=lambda each: each.name):
            if self._tools.setdefault(each.name, each) is not each:
                raise ValueError(f"Two tools are named {each.name}")

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    @cached_property
    def schemas(self) -> list[Json]:
        return [each.schema for each in self if each.offered]

    def find(self, name: str, *, for_model: bool = False) -> Tool:
        usable = {each.name: each for each in self if each.offered or not for_model}
        if name not in usable:
            raise Refusal(f"There is no tool {name[:80]!r}. The tools are: {', '.join(usable)}.")
        return usable[name]


@cache
def discover() -> Registry:
    modules = (importlib.import_module(found.name) for found in pkgutil.walk_packages(tools.__path__, "tools."))
    return Registry(value for module in modules for value in vars(module).values() if isinstance(value, Tool))


def _tidy(value: Any) -> Any:
    if isinstance(value, list):
        return [storable(each) if isinstance(each, str) else each for each in value]
    return storable(value) if isinstance(value, str) else value


def _strict(schema: Json, definitions: Json, *, optional: bool = False) -> Json:
    """Strict mode wants every object closed and every property required, so what is optional becomes nullable."""
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    if len(options) == 1:
        outer = {key: value for key, value in schema.items() if key != "anyOf"}
        return _strict(options[0] | outer, definitions, optional=True)
    schema = definitions[schema["$ref"].rpartition("/")[2]] | schema if "$ref" in schema else schema
    strict = {key: schema[key] for key in _SCHEMA_KEYS if key in schema}
    if "const" in schema:
        strict["enum"] = [schema["const"]]
    if "items" in strict:
        strict["items"] = _strict(strict["items"], definitions)
    if strict.get("type") == "object":
        needed, properties = schema.get("required", ()), schema.get("properties", {})
        strict["properties"] = {
            name: _strict(each, definitions, optional=name not in needed) for name, each in properties.items()
        }
        strict |= {"required": list(properties), "additionalProperties": False}
    if options:
        strict["anyOf"] = [_strict(option, definitions, optional=optional) for option in options]
    elif optional:
        strict["type"] = [strict["type"], "null"]
        strict |= {"enum": [*strict["enum"], None]} if "enum" in strict else {}
    return strict
