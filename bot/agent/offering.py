"""Which tools a thread's model is offered, and the calls that only a model makes: for more, and to twins.

The list only grows, at its end, so that a server's cache holds. It saves bytes and forbids nothing: a call to any tool
that the person may use is run.
"""

from collections.abc import Iterable, Sequence

from bot.agent import items
from bot.agent.menu import MORE_TOOLS, Menu, menu_for
from bot.agent.ports import Model
from bot.agent.turn import Turn
from store.chat.conversations import Entry
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.registry import Registry
from tools.kit.twins import ACTION

CALLED_AS = "called_as"  # On a call to one of some twins: the name under which the model made it.


def menu(turn: Turn) -> Menu:
    return menu_for(turn.rules.registry, turn.access.rank)


async def foresee(turn: Turn, model: Model, room: int) -> None:
    """Add the noun of any tool that was called without being offered, as by a button, and what a message may want."""
    offers = menu(turn)
    for name in dict.fromkeys(entry.item["name"] for entry in turn.entries if entry.item.get("type") == items.CALL):
        if (called := offers.offer_of.get(name)) and called.name not in turn.tools_offered:
            _add(turn, offers.of_nouns(called.noun))
    if offers.nouns and (text := items.typed_in(turn.entries[-1].item)):
        is_the_first = not any(items.typed_in(entry.item) for entry in turn.entries[:-1])
        chances = await model.likely_tools(text)
        _add(turn, offers.wanted(chances, turn.tools_offered, room, is_the_first=is_the_first))


def answer_requests(turn: Turn, said: Sequence[Json]) -> list[Json]:
    """Add the nouns that the model has asked for, and give those calls' outputs."""
    requests = (item for item in said if item.get("type") == items.CALL and item["name"] == MORE_TOOLS)
    return [items.output(call["call_id"], _grant(turn, items.arguments_of(call).get("nouns"))) for call in requests]


def unfolded(item: Json, registry: Registry) -> Json:
    """A call to folded twins, as a call to the one that is meant. Cards, checks and privacy see only that."""
    if item.get("type") != items.CALL or not (twins := registry.twins(item["name"])):
        return item
    arguments = items.arguments_of(item)
    if (meant := arguments.pop(ACTION, None)) not in twins:
        return item
    return item | {"name": meant, "arguments": to_json(arguments), CALLED_AS: item["name"]}


def as_called(entry: Entry) -> Entry:
    """An entry as the model wrote it."""
    if CALLED_AS not in entry.item:
        return entry
    call = dict(entry.item)
    call["arguments"] = to_json({ACTION: call["name"]} | items.arguments_of(call))
    call["name"] = call.pop(CALLED_AS)
    return entry._replace(item=call)


def _grant(turn: Turn, asked: object) -> Json:
    offers = menu(turn)
    names = list(map(str, asked if isinstance(asked, list) else [asked]))
    names += [offers.offer_of[name].noun for name in names if name in offers.offer_of]  # A tool stands for its noun.
    nouns = [noun for noun in offers.nouns if noun in names]
    if not nouns:
        return {"error": f"Give nouns, a list of some of these: {', '.join(offers.nouns)}."}
    _add(turn, offers.of_nouns(*nouns))
    return {"now_offered": nouns}


def _add(turn: Turn, names: Iterable[str]) -> None:
    grown = list(dict.fromkeys([*turn.tools_offered, *names]))
    if grown != turn.tools_offered:
        turn.change(tools_offered=grown)
