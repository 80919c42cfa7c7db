"""How an upper noun follows a lower one's change.

The lower noun declares an event. An upper one listens in its `hooks.py`, which is the only place to look for what
follows from what. Listeners run in the order of their folders' names.
"""

import importlib.util
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from types import ModuleType
from typing import Any, Generic, TypeVar

import tools
from store.brokerage.reminders import Reminder
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.views import View
from tools.language.phrases import joined

Answer = TypeVar("Answer")
Listener = TypeVar("Listener", bound=Callable[..., Any])
Notice = Callable[[ToolContext, Reminder], View | None]


class Event(Generic[Answer]):
    """Something that is about to happen, or is asked, and the type of what a listener answers."""


@dataclass(frozen=True)
class Consequence:
    """What follows from a change. It is worked out before the change, for its card, and applied after it."""

    facts: dict[str, str] = field(default_factory=dict)
    apply: Callable[[], object] = lambda: None
    summary: Json = field(default_factory=dict)  # For the change's result.
    # The ids of the changed rows for which this cannot be undone, as with a mail. Those always wait for a click.
    final_for: Collection[int] = ()


Change = Event[Consequence]

_listeners: dict[type, list[Callable[..., Any]]] = defaultdict(list)
_notices: dict[str, Notice] = {}


def on(kind: type[Event[Any]]) -> Callable[[Listener], Listener]:
    def listen(listener: Listener) -> Listener:
        _listeners[kind].append(listener)
        _listeners[kind].sort(key=lambda each: each.__module__)
        return listener

    return listen


def on_reminder(*kinds: str) -> Callable[[Notice], Notice]:
    """Say what a reminder tells when it comes due, from the rows as they then are. None if it is no longer needed."""

    def listen(notice: Notice) -> Notice:
        _notices.update(dict.fromkeys(kinds, notice))
        return notice

    return listen


def answers(ctx: ToolContext, event: Event[Answer]) -> list[Answer]:
    modules_named("hooks")
    return [listener(ctx, event) for listener in _listeners[type(event)]]


def consequences(ctx: ToolContext, *events: Change) -> Consequence:
    return together(each for event in events for each in answers(ctx, event))


def together(parts: Iterable[Consequence]) -> Consequence:
    parts = list(parts)
    labels = dict.fromkeys(label for part in parts for label in part.facts)

    def apply() -> None:
        for part in parts:
            part.apply()

    return Consequence(
        facts={label: joined("\n", [part.facts.get(label) for part in parts]) for label in labels},
        apply=apply,
        summary={name: value for part in parts for name, value in part.summary.items()},
        final_for={row_id for part in parts for row_id in part.final_for},
    )


def notice(ctx: ToolContext, reminder: Reminder) -> View | None:
    modules_named("hooks")
    return _notices[reminder.kind](ctx, reminder)


@cache
def modules_named(name: str) -> list[ModuleType]:
    """The file of that name in each noun's folder that has one."""
    nouns = (each.name for each in pkgutil.iter_modules(tools.__path__) if each.ispkg and each.name != "kit")
    wanted = (f"tools.{noun}.{name}" for noun in nouns)
    return [importlib.import_module(module) for module in wanted if importlib.util.find_spec(module)]
