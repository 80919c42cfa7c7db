"""Whether a value in a sentence is a floor or a ceiling."""

from collections.abc import Container
from typing import Literal

from tools.language.message import Message
from tools.language.money_words import is_currency

Bound = Literal["min", "max"]

_BOUNDS: dict[str | None, Bound] = {"under": "max", "or less": "max", "over": "min", "or more": "min"}
_BETWEEN_BOUND_AND_NUMBER = ("the", "of", "price", "size", "with", "is", "floor", "deposit", "instalment")


def bound_around(message: Message, words: range, starts: Container[int] = ()) -> tuple[Bound | None, range]:
    """The bound of the value in those words, as in "above the fourth floor", and the words with any that lead up to it.

    `starts` has the places at which the sentence's numbers begin.
    """
    inside = [message.term(at) for at in words]
    if bound := next((_BOUNDS[term] for term in inside if term in _BOUNDS), None):
        return bound, words
    before = words.start - 1
    while (
        message.term(before) in _BETWEEN_BOUND_AND_NUMBER or is_currency(message, before) or message.key(before) == "-"
    ):
        before -= 1
    if message.term(before) in ("under", "over"):
        negation = message.before(before, skipping=("is", "want", "listing", "change", "price", "show", "the", "with"))
        is_another_try = negation == 0 and message.is_a_correction
        if message.term(negation) in ("not", "no", "forget", "delete") and not is_another_try:
            return "min" if message.term(before) == "under" else "max", range(negation, words.stop)
        return _BOUNDS[message.term(before)], range(before, words.stop)
    after = words.stop + is_currency(message, words.stop)
    after += message.key(after) == "ب"  # "بحد أقصى"
    leads_another = message.term(after) in ("under", "over") and _leads_to(message, after, starts)
    if message.term(after) in _BOUNDS and not leads_another:
        return _BOUNDS[message.term(after)], words
    return None, words


def _leads_to(message: Message, at: int, starts: Container[int]) -> bool:
    at += 1
    while message.term(at) in ("the", "of", "price", "size", "is") or is_currency(message, at):
        at += 1
    return at in starts or (at < len(message.words) and message.words[at].kind is None and message.key(at).isalpha())
