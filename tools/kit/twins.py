"""Tools that take much the same arguments, described to a model as one. Its `action` says which of them is meant."""

from collections.abc import Sequence

from store.engine.tables import Json
from tools.kit import schemas

ACTION = "action"


def folded(name: str, twins: Sequence[Json]) -> Json:
    """One function tool that stands for these."""
    takers: dict[str, dict[str, Json]] = {}  # For each argument, its schema in each twin that takes it.
    for twin in twins:
        for argument, schema in twin["parameters"]["properties"].items():
            takers.setdefault(argument, {})[twin["name"]] = schema
    if ACTION in takers:
        raise ValueError(f"A tool that is folded into {name} has an argument named {ACTION}")
    properties = {ACTION: {"type": "string", "enum": [twin["name"] for twin in twins]}}
    properties |= {argument: _shared(by_twin) for argument, by_twin in takers.items()}
    always = [argument for argument in takers if all(argument in _required(twin) for twin in twins)]
    description = " ".join(_described(twin, list(takers), always) for twin in twins)
    parameters = {"type": "object", "properties": properties, "required": [ACTION, *always]}
    return schemas.function(name, description, parameters)


def _shared(by_twin: dict[str, Json]) -> Json:
    """An argument's schema. Where the twins differ, it says which means what."""
    first, *others = by_twin.values()
    if all(other == first for other in others):
        return first
    if any(_shape(other) != _shape(first) for other in others):
        labelled = (
            schema | {"description": f"{twin}: {schema.get('description', '')}".removesuffix(": ")}
            for twin, schema in by_twin.items()
        )
        return {"anyOf": list(labelled)}
    meanings = (f"{twin}: {schema['description']}" for twin, schema in by_twin.items() if "description" in schema)
    return first | {"description": "; ".join(meanings)}


def _shape(schema: Json) -> Json:
    return {key: value for key, value in schema.items() if key != "description"}


def _described(twin: Json, arguments: list[str], always: list[str]) -> str:
    needs = [each for each in _required(twin) if each not in always]
    lacks = [each for each in arguments if each not in twin["parameters"]["properties"]]
    notes = [f"{verb} {', '.join(names)}" for verb, names in (("needs", needs), ("no", lacks)) if names]
    heading = f"{twin['name']} ({'; '.join(notes)})" if notes else twin["name"]
    return f"{heading}: {twin['description']}"


def _required(twin: Json) -> list[str]:
    return list(twin["parameters"].get("required", ()))
