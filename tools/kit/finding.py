"""How an argument's type finds its values in a message, for the built-in reader.

A type carries a `Finder` in its annotation. A finder gives only what the words, the thread or the firm's rows hold.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.language.message import Message
from tools.language.quantities import Quantity, quantities

# stated: the words say it. guessed: they could mean it, as a bare "4" could be an hour, so it is taken only if needed.
# pointed: "it" or "her" stands for it. implied: nothing names it, but the thread is about it.
Evidence = Literal["stated", "guessed", "pointed", "implied"]


@dataclass(frozen=True)
class Found:
    value: Any
    words: Sequence[int]  # Their places in the message.
    evidence: Evidence = "stated"
    role: str | None = None  # Which of the arguments that share a finder it is for, such as "min" or "city".
    is_one_of_several: bool = False  # The same words give others too, as "the first two" does.
    is_shared: bool = False  # Its words serve two arguments, as "the third floor" is a least and a most.
    is_weak: bool = False  # It says little about which tool is meant, as an unknown name or an "off" does.
    starts_afresh: bool = False  # No value of an earlier call stays in force beside it.
    goes_with: str | None = None  # An earlier value that it does not displace: a district leaves its own city.


class Shown(NamedTuple):
    """An earlier call in the thread."""

    arguments: Json
    result: Json
    again: Callable[[Json], Json]  # Runs a call that only reads once more, with some arguments changed.
    is_dismissed: bool = False  # Its card was rejected, or expired.
    tool: str | None = None  # Its name.

    @property
    def rows(self) -> list[Json]:
        listed = self.result.get("results") or self.result.get("matches") or self.result.get("similar")
        return listed or [self.arguments | self.result]


Find = Callable[["Reading"], Iterable[Found]]
Present = Callable[[ToolContext, Json], Any]


@dataclass(frozen=True)
class Finder:
    find: Find
    question: str | None = None  # What to ask when a required value is missing.
    roles: tuple[str | None, ...] = (None,)
    field: str | None = None  # Its term in `speech.toml`, by which a user drops it: "forget the budget".
    novelty: float = 0.5  # Values that add up to 2 are a new request, and not a change to the last one.
    is_name: bool = False  # Then what lies inside it is no value of its own, like the 21 of "Kilo 21".
    is_a_subject: bool = False  # A message that holds one is about it, as it is about a ref.
    is_a_plain_noun: bool = False  # "This flat" need not be about the type of anything.
    is_passing: bool = False  # It holds for one call, as a page does.
    steps: Find | None = None  # It finds a `Step` from the present value, as in "200k more".
    implied: Find | None = None  # It finds the value that goes without saying, where the message has none.
    excludes: bool = False  # Its values are those that are ruled out. They add up, and no other argument takes them.
    takes_several: bool = False  # They are written with commas between them.
    stand_in: str | None = None  # Its argument is needed unless this other one is given. A new value displaces that.
    is_text: bool = False  # Any words can be its value.
    takes_the_rest: bool = False  # Its value is what is left of the message once the others have taken theirs.

    def taking(self, *roles: str | None) -> "Finder":
        return replace(self, roles=roles)

    def several(self) -> "Finder":
        return replace(self, takes_several=True)


@dataclass(frozen=True)
class Kept:
    """Marks an argument that replaces something stored, so that what a message does not mention stays as it is."""

    present: Present  # From the call's other arguments to the value that this one now has.


@dataclass(frozen=True)
class CountedFrom:
    """Marks an amount that may be said as a step from one that is stored: "100k more than her offer"."""

    present: Present


@dataclass
class Reading:
    """One message, in its thread."""

    message: Message
    ctx: ToolContext
    thread: Sequence[Shown] = ()  # The latest first.
    _found: dict[Find, list[Found]] = field(default_factory=dict)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities(self.message)

    def found(self, find: Find) -> list[Found]:
        if find not in self._found:
            self._found[find] = list(find(self))
        return self._found[find]

    def last_shown(self, value_in: Callable[[Json], Any], *, at_least: int = 1) -> tuple[Shown | None, list[Any]]:
        """The latest call that showed things of some kind, and those things in their order."""
        for shown in self.thread:
            values = [value for row in shown.rows if (value := value_in(row))]
            if not values and (asked_about := value_in(shown.arguments)):
                values = [asked_about]
            if len(values) >= at_least:
                return shown, values
        return None, []
