"""The phrases of `vocabulary/leads.toml`, as they stand in a message."""

import re
from functools import cache

from tools.language import vocabulary
from tools.language.message import Message
from tools.language.money_talk import any_of, compiled

_PHRASES: dict[str, list[str]] = vocabulary.load("leads")
_OF_MONEY = ("deal", "commission", "cheque", "price", "target")
_OUTCOMES = (
    "not_made",
    "wrong_number",
    "call_back",
    "no_answer",
    "busy",
    "busy_if_called",
    "reached",
    "reached_if_called",
)


def said(message: Message, *names: str) -> list[int]:
    """The places of the words of those lists' phrases."""
    return sorted({at for name in names for at in message.places_matching(_pattern_of(name))})


def outcome_of_a_call(message: Message) -> tuple[str, list[int]] | None:
    """How a call went, and the words that say so. Those of a note or a reminder do not count."""
    if "remind" in message.terms and not said(message, "called"):
        return None
    if said(message, "by_them"):  # It is they who will call.
        return None
    if message.has_any(*_OF_MONEY) and not said(message, "called"):  # Money is "reached" too.
        return None
    for name in _OUTCOMES:
        words = said(message, name)
        is_of_a_call = not name.endswith("_if_called") or said(message, "called", "call_corrected")
        if words and is_of_a_call and words[0] < min(message.places_of("note"), default=len(message.words)):
            return name.removesuffix("_if_called"), words
    return None


@cache
def _pattern_of(name: str) -> re.Pattern[str]:
    return compiled(any_of(_PHRASES[name]))
