"""From the arguments that a model or a person wrote to those that a tool takes, or to a refusal that says why not."""

import json
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.results import Refusal
from tools.language.phrases import Phrase, _, cause_of, in_english_or, joined
from tools.language.text import storable

MAX_ARGUMENTS = 50_000


def validated(parameters: type[BaseModel], arguments: str | Json) -> Json:
    written = arguments if isinstance(arguments, str) else to_json(arguments)
    if len(written) > MAX_ARGUMENTS:
        raise Refusal(_("The arguments are over {limit:,} characters long.", limit=MAX_ARGUMENTS))
    try:
        given = _tidy(json.loads(written or "{}"))
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise Refusal(_("The arguments must be one JSON object."))
    try:
        return dict(parameters.model_validate(given))
    except ValidationError as invalid:
        faults = [
            joined(": ", [".".join(map(str, each["loc"])), _cause(parameters, each)]) for each in invalid.errors()
        ]
        hint = f"{parameters.__name__} takes: {', '.join(parameters.model_fields)}."
        raise Refusal(_("Invalid arguments. {faults}.", faults=joined("; ", faults)), hint=hint) from None


def _tidy(value: Any) -> Any:
    """A model may write null or nothing for what it means to leave out, at any depth."""
    if isinstance(value, dict):
        return {storable(name): _tidy(each) for name, each in value.items() if each not in (None, "", [])}
    if isinstance(value, list):
        return [_tidy(each) for each in value]
    return storable(value) if isinstance(value, str) else value


def _cause(parameters: type[BaseModel], fault: ErrorDetails) -> str:
    match fault["type"]:
        case "missing":
            field = parameters.model_fields.get(str(fault["loc"][0]))
            if field and field.description:
                return in_english_or(f"it is required ({field.description})", _("it is required"))
            return _("it is required")
        case "extra_forbidden":
            if near := get_close_matches(str(fault["loc"][-1]), parameters.model_fields, cutoff=0.7):
                return _("there is no such argument, so use {names}", names=" or ".join(near))
            return _("there is no such argument, so leave it out")
        case "value_error" if isinstance(cause := cause_of(fault["ctx"]["error"]), Phrase):
            return cause
    return in_english_or(fault["msg"].removeprefix("Value error, "), _("it is not a value that I can use"))
