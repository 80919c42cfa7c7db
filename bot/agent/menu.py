"""The tools that a person's model can be offered: the daily ones, and the rest by noun."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from store.engine.database import to_json
from store.engine.tables import Json
from store.firm.access import Rank
from tools.kit import schemas, twins
from tools.kit.registry import Registry, Tool

MORE_TOOLS = "more_tools"

# Chances of a message needing a tool.
POSSIBLE = 0.03  # The tool is offered, if there is room.
LIKELY = 0.3  # It is worth a longer list in a thread that has begun, which costs the server's cache.
SIBLINGS_SHARE = 0.05  # Of a tool's chance, what passes to the others of its noun.

_ABOUT_MORE_TOOLS = (
    "Adds the tools of some nouns to yours. If a request needs a tool below that you lack, call this first,"
    " before you say that it cannot be done."
)


class Offer(NamedTuple):
    """A tool as a model sees it: one of ours, or twins folded together."""

    name: str
    tools: list[Tool]
    schema: Json
    size: int  # In bytes.

    @classmethod
    def of(cls, name: str, tools: list[Tool]) -> "Offer":
        schema = twins.folded(name, [each.schema for each in tools]) if len(tools) > 1 else tools[0].schema
        return cls(name, tools, schema, _size(schema))

    @property
    def noun(self) -> str:
        return self.tools[0].noun

    @property
    def is_daily(self) -> bool:
        return any(each.daily for each in self.tools)


class Menu:
    """Its methods take and give the names of offers that are not daily. One that it does not have is passed over."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        families: dict[str, list[Tool]] = {}
        for tool in tools:
            families.setdefault(tool.folded_into or tool.name, []).append(tool)
        offers = [Offer.of(name, family) for name, family in families.items()]
        self._further = {offer.name: offer for offer in offers if not offer.is_daily}
        self.offer_of = {tool.name: offer for offer in self._further.values() for tool in offer.tools}
        self.nouns = sorted({offer.noun for offer in self._further.values()})
        self._daily = [offer.schema for offer in offers if offer.is_daily]
        if self.nouns:
            self._daily.append(self._more_tools())
        self._daily_size = sum(map(_size, self._daily))

    def of_nouns(self, *nouns: str) -> list[str]:
        return [offer.name for noun in nouns for offer in self._further.values() if offer.noun == noun]

    def schemas(self, names: Sequence[str]) -> list[Json]:
        """The daily tools and then those, so that a longer list begins as a shorter one does."""
        return [*self._daily, *(self._further[name].schema for name in names if name in self._further)]

    def size(self, names: Iterable[str]) -> int:
        """The bytes of those schemas."""
        return self._daily_size + sum(self._further[name].size for name in set(names) if name in self._further)

    def wanted(
        self, chances: Mapping[str, float], offered: Sequence[str], room: int, *, is_the_first: bool
    ) -> list[str]:
        """What to add for a message: the likeliest, as many as fit beside the daily tools in `room` bytes."""
        needs = self._needs(chances)
        ranked = sorted((name for name in needs if name not in offered), key=lambda name: -needs[name])
        if not (is_the_first or any(needs[name] >= LIKELY for name in ranked)):
            return []
        wanted: list[str] = []
        for name in ranked:
            if needs[name] >= POSSIBLE and self.size([*wanted, name]) <= room:
                wanted.append(name)
        return wanted

    def _needs(self, chances: Mapping[str, float]) -> dict[str, float]:
        """Each offer's chance of being needed, from each tool's chance of being asked for."""
        needs: dict[str, float] = {}
        for asked in self._further.values():
            chance = sum(chances.get(each.name, 0) for each in asked.tools)
            for name in self.of_nouns(asked.noun):
                # A change often begins by looking its row up.
                goes_with_it = name == asked.name or (asked.tools[0].is_a_write and name.startswith("list_"))
                needs[name] = max(needs.get(name, 0), chance if goes_with_it else chance * SIBLINGS_SHARE)
        return needs

    def _more_tools(self) -> Json:
        names = {noun: [name for name, offer in self.offer_of.items() if offer.noun == noun] for noun in self.nouns}
        listed = " ".join(f"{noun}: {', '.join(its)}." for noun, its in names.items())
        nouns = {"type": "array", "items": {"type": "string", "enum": self.nouns}}
        parameters = {"type": "object", "properties": {"nouns": nouns}, "required": ["nouns"]}
        return schemas.function(MORE_TOOLS, f"{_ABOUT_MORE_TOOLS} {listed}", parameters)


@cache
def menu_for(registry: Registry, rank: Rank) -> Menu:
    return Menu(each for each in registry if each.for_the_model and each.needs <= rank)


def _size(schema: Json) -> int:
    return len(to_json(schema).encode()) + 1  # With its comma.
