"""Changes that are said as a step from what is there: "200k off", "up 5%", "an hour earlier"."""

from datetime import timedelta
from typing import NamedTuple

from tools.language import moments, speech
from tools.language.message import Message, Word
from tools.language.quantities import Quantity


class Direction(NamedTuple):
    sign: int  # 0 if the words give none, or both.
    words: list[int]


class Shift(NamedTuple):
    by: timedelta
    words: list[int]


def of_an_amount(message: Message) -> Direction:
    """A verb counts for more than "up", "down" and "off", which have other uses."""
    return _direction(message, ("up", "down"), ("faintly_up", "faintly_down"))


def is_a_step(message: Message, said: Quantity) -> bool:
    """Whether its own words say so, as in "by 200k", "200k off" and "another 200k"."""
    before, after = message.before(said.start), message.key(said.end)
    is_marked = message.key(before) in speech.STEPS["before"] or after in speech.STEPS["after"]
    return said.unit == "percent" or is_marked


def of_time(message: Message, numbers: list[Quantity]) -> Shift | None:
    if "same time" in message.terms and (weeks := message.places_of("week")) and "next" in message.terms:
        return Shift(timedelta(weeks=1), [*weeks, *message.places_of("next")])
    sign, words = _direction(message, ("later", "earlier"), ("faintly_later", "faintly_earlier"))
    for length in moments.lengths_of_time(message, numbers) if sign else ():
        if not moments.counted_from_now(message, length.words):
            return Shift(sign * length.time, sorted({*words, *length.words}))
    return None


def _direction(message: Message, *pairs: tuple[str, str]) -> Direction:
    """From the first pair of opposites of which the message has one."""
    for pair in pairs:
        more, less = ([at for at, word in enumerate(message.words) if _is_among(word, name)] for name in pair)
        if more or less:
            return Direction(bool(more) - bool(less), more + less)
    return Direction(0, [])


def _is_among(word: Word, name: str) -> bool:
    """A verb's phrase is known by its first word too."""
    is_a_verb = word.kind in ("actions", "everyday")
    return word.key in speech.STEPS[name] or (is_a_verb and word.key.split()[0] in speech.STEPS[name])
