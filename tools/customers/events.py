"""The changes to customers that other nouns follow."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from store.brokerage.customers import Customer
from store.engine.tables import Owned
from store.firm.members import Member
from tools.kit.hooks import Change, Event


@dataclass(frozen=True)
class Added(Change):
    """With no agent, and not yet spoken to. The ids are known only once they are stored."""

    count: int
    ids: Sequence[int]
    sources: Sequence[str | None] = ()  # Of each, if there is a card that should say where they go.


@dataclass(frozen=True)
class Contacted(Change):
    """The user has just done something with them, or has called and not got through."""

    customer: Customer
    is_only_an_attempt: bool = False


@dataclass(frozen=True)
class CallMisnoted(Change):
    """The user's call of that time has just been taken back, or given another outcome."""

    customer: Customer
    at: datetime


@dataclass(frozen=True)
class Reopened(Event[bool]):
    """They were lost, and have enquired again. A listener answers whether it has told their agent."""

    customer: Customer
    news: dict[str, str]  # Facts for that message.


@dataclass(frozen=True)
class Lost(Change):
    ids: Collection[int]


@dataclass(frozen=True)
class Closed(Change):
    """They have just been won or lost, or are about to be merged away or removed."""

    ids: Collection[int]
    are_removed: bool = False


@dataclass(frozen=True)
class EmailChanged(Change):
    ids: Collection[int]


@dataclass(frozen=True)
class Merged(Change):
    kept: Customer
    gone: Customer
    kept_had_an_agent: bool


@dataclass(frozen=True)
class Erased(Change):
    customer: Customer


# A person chose those customers, or gave away everything of somebody's; they are lent or given back; a rule moved them.
Occasion = Literal["choice", "everything", "cover", "routing"]


@dataclass(frozen=True)
class HandedOver(Change):
    taker: Member
    customer_ids: Sequence[int]
    work: Mapping[type[Owned], Sequence[int]]  # The ids of the rows that go along.
    occasion: Occasion = "choice"


class Line(NamedTuple):
    at: datetime
    what: str
    by: str | None = None


@dataclass(frozen=True)
class FactsWanted(Event[dict[str, str]]):
    """For their card."""

    customer: Customer


@dataclass(frozen=True)
class TimelineWanted(Event[list[Line]]):
    customer: Customer
