"""Changes that are said as a step from what is there: "200k off", "up 5%", "an hour earlier"."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from tools.language import moments, speech
from tools.language.message import Message, Word
from tools.language.money_words import is_currency
from tools.language.quantities import Quantity

_SMALLEST_STEP = 1000  # Of a bare number. A smaller one is an hour, a count or an id.


class Direction(NamedTuple):
    sign: int  # 0 if the words give none, or both.
    words: list[int]


class Step(NamedTuple):
    sign: int  # 0 if the words do not say which way.
    size: Decimal
    is_a_percentage: bool = False
    is_sure: bool = True  # Otherwise it may be the new amount itself, as in "reduced S1001, 2.4m".

    def is_from(self, base: Decimal) -> bool:
        return self.is_sure or self.size * 2 < base

    def counted_from(self, base: Decimal) -> Decimal:
        if not self.is_from(base):
            return self.size
        return base + self.sign * (base * self.size / 100 if self.is_a_percentage else self.size)


class Shift(NamedTuple):
    by: timedelta
    words: list[int]


def of_amounts(message: Message, numbers: list[Quantity]) -> Iterator[tuple[Quantity, Step, list[int]]]:
    """Each amount that is said as a step, with all the words that say so."""
    # A verb counts for more than "up", "down" and "off", which have other uses.
    verbs = _direction(message, ("up", "down"), ("faintly_up", "faintly_down"))
    for said in numbers:
        if said.unit not in ("price", "percent") and (said.unit or said.value < _SMALLEST_STEP):
            continue
        marks = _marks_of_a_step(message, said)
        sign = marks.sign or verbs.sign
        is_sure = bool(marks.words) or (said.unit == "percent" and bool(sign))
        if is_sure or (_follows_a_verb(message, said, verbs) and not said.bound):
            words = sorted({*said.words, *marks.words, *verbs.words})
            yield said, Step(sign, said.value, said.unit == "percent", is_sure), words


def _marks_of_a_step(message: Message, said: Quantity) -> Direction:
    """As in "by 200k", "200k more", "200k under asking" and "+5%"."""
    before, after = message.before(said.start), said.end + is_currency(message, said.end)
    is_signed = message.is_joined(said.start) and not message.is_joined(said.start - 1)
    if is_signed and (sign := {"+": 1, "-": -1}.get(message.key(said.start - 1))):
        return Direction(sign, [said.start - 1])
    if message.term(after) in ("over", "under") and _leads_to_a_base(message, after):
        return Direction(1 if message.term(after) == "over" else -1, [after])
    if message.term(before) != "to" and (sign := _sign_of(message.key(after), "more", "less")):
        return Direction(sign, [after])
    if message.key(before) in speech.STEPS["before"]:
        return Direction(_sign_of(message.key(before), "faintly_up", "faintly_down"), [before])
    return Direction(0, [])


def _sign_of(word: str, rising: str, falling: str) -> int:
    return (word in speech.STEPS[rising]) - (word in speech.STEPS[falling])


def _leads_to_a_base(message: Message, at: int) -> bool:
    """As "above" does in "50k above her offer", and not in "3m max"."""
    following = at + 1 + (message.term(at + 1) == "the")
    is_a_base = message.term(following) in ("it", "her", "price", "offer", "what", "last", "owner", "listing")
    is_a_base |= message.key(following).startswith("asking")
    return (is_a_base or message.key(at).endswith(("than", "من"))) and not message.key(following + 1)[:1].isdigit()


def _follows_a_verb(message: Message, said: Quantity, verbs: Direction) -> bool:
    """Arabic has no word for the "by" of "cut it by 100k", and English may leave it out."""
    is_a_verb = any(_is_among(message.words[at], name) for at in verbs.words for name in ("up", "down"))
    before = message.before(said.start, skipping=("the", "around"))
    is_led_to = message.term(before) in ("to", "from", "at", "is", "instead") or message.key(before).endswith(" to")
    return is_a_verb and not is_led_to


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
