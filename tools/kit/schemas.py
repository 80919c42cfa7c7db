"""A tool's parameters as the strict JSON schema that the Responses API wants."""

from pydantic import BaseModel

from store.engine.tables import Json

# All else is checked by the validator, and would cost tokens in every request.
_KEPT = ("type", "enum", "description")


def strict_schema(parameters: type[BaseModel]) -> Json:
    """Strict mode wants every object closed and every property required, so what is optional becomes nullable."""
    loose = parameters.model_json_schema()
    return _strict(loose, loose.get("$defs", {}))


def _strict(schema: Json, definitions: Json, *, is_optional: bool = False) -> Json:
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    if len(options) == 1:
        outer = {key: value for key, value in schema.items() if key != "anyOf"}
        return _strict(options[0] | outer, definitions, is_optional=True)
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    strict = {key: schema[key] for key in _KEPT if key in schema}
    if options:
        return strict | {"anyOf": [_strict(option, definitions, is_optional=is_optional) for option in options]}
    if "const" in schema:
        strict["enum"] = [schema["const"]]
    if "items" in schema:
        strict["items"] = _strict(schema["items"], definitions)
    if strict["type"] == "object":
        strict |= _closed(schema, definitions)
        for inner in strict["properties"].values() if schema.get("is_terse") else ():
            inner.pop("description", None)  # They are described where they first appear.
    if is_optional:
        strict["type"] = [strict["type"], "null"]
        if "enum" in strict:
            strict["enum"] = [*strict["enum"], None]
    return strict


def _closed(schema: Json, definitions: Json) -> Json:
    required = schema.get("required", ())
    properties = {
        name: _strict(each, definitions, is_optional=name not in required)
        for name, each in schema.get("properties", {}).items()
    }
    return {"properties": properties, "required": list(properties), "additionalProperties": False}
