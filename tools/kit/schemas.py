"""A tool as the Responses API wants it described."""

from pydantic import BaseModel

from store.engine.tables import Json

# All else is checked by the validator, and would cost tokens in every request.
_KEPT = ("type", "enum", "description")


def function(name: str, description: str, parameters: Json) -> Json:
    """A function tool, which is strict only if it has no optional argument.

    Strict mode makes a model write every argument, with null for those that it does not set, and output is slow.
    `strict` is never left out, since OpenAI would then make every argument required.
    """
    is_strict = _can_be_strict(parameters)
    if is_strict:
        parameters = parameters | {"additionalProperties": False}
    return {"type": "function", "name": name, "description": description, "parameters": parameters, "strict": is_strict}


def parameters_of(model: type[BaseModel]) -> Json:
    """The JSON schema of a tool's arguments. None of them is nullable: one that is not required is left out."""
    schema = model.model_json_schema()
    return _plain(schema, schema.get("$defs", {}))


def _can_be_strict(parameters: Json) -> bool:
    properties = parameters["properties"]
    return parameters.get("required") == list(properties) and not any(map(_has_an_object, properties.values()))


def _has_an_object(schema: Json) -> bool:
    inner = [schema["items"]] if "items" in schema else schema.get("anyOf", [])
    return schema.get("type") == "object" or any(map(_has_an_object, inner))


def _plain(schema: Json, definitions: Json) -> Json:
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    if len(options) == 1:
        outer = {key: value for key, value in schema.items() if key != "anyOf"}
        return _plain(options[0] | outer, definitions)
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    plain = {key: schema[key] for key in _KEPT if key in schema}
    if options:
        return plain | {"anyOf": [_plain(option, definitions) for option in options]}
    if "const" in schema:
        plain["enum"] = [schema["const"]]
    if "items" in schema:
        plain["items"] = _plain(schema["items"], definitions)
    if plain["type"] == "object":
        plain["properties"] = {name: _plain(each, definitions) for name, each in schema.get("properties", {}).items()}
        for inner in plain["properties"].values() if schema.get("is_terse") else ():
            inner.pop("description", None)  # They are described where they first appear.
    if "required" in schema:
        plain["required"] = schema["required"]
    return plain
