"""The answers to "never mind" and "no, the other one", which ask for no tool by its words."""

from bot.agent import items
from bot.model.reader import replies
from bot.model.reader.slots import slots_of
from bot.model.reader.thread import Call, Thread
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.finding import Shown
from tools.language.message import Message
from tools.language.second_thoughts import SecondThought, second_thought
from tools.language.text import key

_ALSO_OF_A_ROW = ("cancel", "withdraw", "no", "not")  # After a list of viewings, "cancel it" is of no card.
_YESES = {key(each) for each in ("yes", "yes please", "yep", "yeah", "go ahead", "do it", "نعم", "أيوه", "أيوة")}
_NAMING_A_ROW = ("ref", "name", "id")


def answer(ctx: ToolContext, text: str, thread: Thread, language: str) -> list[Json]:
    """Nothing, if the message is neither."""
    latest = thread.latest
    thought = second_thought(text)
    gives_up = thought is SecondThought.NEVER_MIND and bool(latest and latest.is_a_refused_change)
    if not ctx.open_cards and not (latest and latest.missing) and not gives_up:
        return replies.nothing_open(language) if _needs_something_open(text, latest) else []
    if not latest:
        return []
    if thought is SecondThought.NEVER_MIND:
        return _never_mind(ctx, Message(text), latest, language)
    if thought is SecondThought.THE_OTHER_ONE and latest.is_open:
        return _the_other_one(latest, thread.shown(ctx)[1:], language)
    return []


def _needs_something_open(text: str, latest: Call | None) -> bool:
    """Whether it is only a yes, a no or a "never mind"."""
    is_of_a_row = bool(latest) and not Message(text).terms.isdisjoint(("cancel", "withdraw", "delete"))
    return key(text) in _YESES or (second_thought(text) is SecondThought.NEVER_MIND and not is_of_a_row)


def _never_mind(ctx: ToolContext, message: Message, latest: Call, language: str) -> list[Json]:
    """It takes back the last request: the one that we asked about or refused, or else the one that made a card."""
    is_of_a_card = latest.call_id in [each.call_id for each in ctx.open_cards]
    is_a_write = bool(latest.tool and latest.tool.is_a_write)
    if not (is_of_a_card or latest.missing or latest.is_a_refused_change) and message.has_any(*_ALSO_OF_A_ROW):
        return []
    if not is_of_a_card and (latest.missing or is_a_write):
        return replies.dropping_the_question(language)
    cards = [each for each in ctx.open_cards if each.origin_id == ctx.open_cards[-1].origin_id]
    return [items.call("withdraw_card", {"card": str(each.id)}) for each in cards]


def _the_other_one(card: Call, earlier: list[Shown], language: str) -> list[Json]:
    """Where the card's subject was one of two that were shown, the other is meant. Otherwise we ask which."""
    assert card.tool
    for shown in (each for each in earlier if len(each.rows) == 2):
        if change := _for_the_other(card.arguments, shown.rows):
            return [replies.call(card.tool, card.arguments | change, replaces=card.call_id)]
    subjects = [slot for slot in slots_of(card.tool) if slot.is_required]
    withdrawal = items.call("withdraw_card", {"card": card.call_id})
    return [withdrawal, *(replies.asking_anew(card, subjects[0], language) if subjects else [])]


def _for_the_other(arguments: Json, pair: list[Json]) -> Json:
    for name, value in arguments.items():
        for naming in _NAMING_A_ROW:
            values = [row.get(naming) for row in pair]
            others = [each for each in values if key(str(each)) != key(str(value))]
            if len(others) == 1 and all(values) and (naming != "id" or name in ("customer", "viewing", "offer")):
                return {name: others[0]}
    return {}
