"""Models that stand for several of a tool's arguments, and models whose fields come from a noun's table."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, create_model

Model = TypeVar("Model", bound=BaseModel)


class Arguments(BaseModel):
    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False
    )


class Spread:
    """Marks a parameter whose model's fields are each an argument. The tool gets them gathered into that model."""


def with_optional(types: Mapping[str, Any]) -> Callable[[type[Model]], type[Model]]:
    """Give a model an optional field of each of those names and types, after its own."""

    def extended(model: type[Model]) -> type[Model]:
        new: dict[str, Any] = {name: (types[name] | None, None) for name in types if name not in model.model_fields}
        return create_model(model.__name__, __base__=model, __module__=model.__module__, **new)

    return extended
