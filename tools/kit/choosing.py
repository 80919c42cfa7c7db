"""Asking which of several things is meant."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from store.engine.tables import Json
from tools.kit.results import Refusal
from tools.kit.views import Item, View

T = TypeVar("T")

MOST_CANDIDATES = 10


class Row(Protocol):
    def item(self) -> Item: ...

    def as_json(self) -> Json: ...


def only_one(found: Sequence[T], row_of: Callable[[T], Row], if_several: str) -> T:
    """The one that was found. Several are refused with that reason, and the first of them are listed."""
    if len(found) == 1:
        return found[0]
    rows = [row_of(each) for each in found[:MOST_CANDIDATES]]
    listed = View(items=[each.item() for each in rows])
    raise Refusal(if_several, hint="Ask which.", shown=listed, matches=[each.as_json() for each in rows])
