"""What is kept out of a channel. A call's result, refusal or card that is confidential goes to its asker alone."""

from collections.abc import Iterable

from bot.agent import items
from bot.agent.turn import Turn
from store.engine.database import to_json
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit.registry import Outcome
from tools.kit.results import Proposal, Refusal
from tools.language.text import words

PHONE_ENDING = 7  # Digits that stay the same however it is dialled.


def is_confidential(db: Db, turn: Turn, call: Json, outcome: Outcome | Refusal) -> bool:
    """Whatever a tool made after reading a client is confidential, unless it is known to be harmless."""
    if not turn.is_in_a_channel:
        return False
    if db.has_shown_secrets:
        return True
    names_a_client = bool(db.customers_shown)
    if isinstance(outcome, Proposal):
        return turn.model_knows_too_much or (names_a_client and outcome.in_a_channel is None)
    if isinstance(outcome, Refusal):
        return turn.model_knows_too_much or (names_a_client and outcome.shows_more_than_its_reason)
    return names_a_client or (turn.model_knows_too_much and _repeats_a_confidence(turn, call))


def _repeats_a_confidence(turn: Turn, call: Json) -> bool:
    """A result shows its arguments, as a search does its filters. Those may be from a client's record."""
    told = [each for each in turn.visible(turn.entries) if each.item.get("role") != "assistant"]
    told = [each for each in told if each.item.get("type") != items.CALL]
    secret = _words_in(to_json(each.item) for each in told if each.is_confidential)
    public = _words_in(to_json(each.item) for each in told if not each.is_confidential)
    given = _words_in(map(to_json, items.arguments_of(call).values()))
    return not given.isdisjoint(secret - public)


def _words_in(texts: Iterable[str]) -> set[str]:
    found = (word for text in texts for word in words(text))
    return {word[-PHONE_ENDING:] if word.isdecimal() else word for word in found if len(word) > 2}
