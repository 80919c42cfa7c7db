"""Reading what an argument's annotation carries, however deeply it is wrapped."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

T = TypeVar("T")


@dataclass(frozen=True)
class Input:
    """How a form asks for an argument."""

    label: str
    kind: Literal["text", "paragraph", "date", "time", "channel"] = "text"


class Secret:
    """Marks an argument that is sealed where it is typed, so that no row, log or model has it in the clear."""


class Sentences:
    """Marks an argument that is a model's own writing for a customer, whose figures are checked as an answer's are."""


class Verbatim:
    """Marks an argument that a model may only copy from a person: an address that it made up could carry data out."""


def marker(hint: Any, kind: type[T]) -> T | None:
    return next((each for each in parts(hint) if isinstance(each, kind)), None)


def parts(hint: Any) -> Iterator[Any]:
    """All that an annotation is made of, with what was added last first."""
    yield hint
    if get_origin(hint) is Annotated:
        inner = get_args(hint)[::-1]
    else:
        inner = () if get_origin(hint) is Literal else get_args(hint)
    for part in inner:
        yield from parts(part)
