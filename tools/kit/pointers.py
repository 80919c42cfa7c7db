"""Finding what a message points at among the things that were shown: "it", "the second", "offer 2"."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

from store.engine.tables import Json
from tools.kit.finding import Evidence, Found, Reading
from tools.language import moments, speech
from tools.language.message import Message
from tools.language.numerals import ORDINAL_ENDINGS
from tools.language.quantities import Quantity

_NUMBER_SIGNS = ("#", "number", "no", "option", "رقم")


def pointed_at(reading: Reading, value_in: Callable[[Json], Any], pronouns: Sequence[str] = ("it",)) -> Iterator[Found]:
    """What "the second", "the first two", "both" and "it" point at, among the things of one kind that were shown."""
    message = reading.message
    shown, latest = reading.last_shown(value_in)
    for words, places in _positions(reading):
        _, listed = reading.last_shown(value_in, at_least=max(2, *(place + 1 for place in places)))
        listed = latest if len(latest) > 1 or not listed else listed
        chosen = [listed[place] for place in places if -len(listed) <= place < len(listed)]
        if len(chosen) == len(places):
            yield from (Found(value, words, is_one_of_several=len(chosen) > 1) for value in chosen)
    for at in message.places_of("both", "them") if len(latest) > 1 else ():
        evidence: Evidence = "stated" if message.term(at) == "both" else "pointed"
        yield from (Found(value, [at], evidence, is_one_of_several=True) for value in latest)
    if len(set(latest)) == 1:
        # Arabic has one pronoun for "it" and "her".
        said = standing_alone(message, *pronouns) or message.places_of_words("هي")
        if said or not (shown and shown.is_dismissed):
            yield Found(latest[0], said[:1], "pointed" if said else "implied")


def standing_alone(message: Message, *pronouns: str) -> list[int]:
    """Where those are, but not as the "this" of "this month" or "الشهر ده"."""
    spans = message.places_of("week", "month", "quarter", "years")
    of_a_span = {at - 1 if message.key(at).isascii() else at + 1 for at in spans}
    of_a_span |= {at - 1 for at in spans if message.key(at - 1) in ("هذا", "هذه")}
    return [at for at in message.places_of(*pronouns) if at not in of_a_span or message.key(at) == "it"]


def _positions(reading: Reading) -> Iterator[tuple[range, list[int]]]:
    message = reading.message
    counts = {each.start: each for each in reading.quantities if each.is_bare and each.value in range(1, 21)}
    for at, word in enumerate(message.words):
        end = at + 1
        if spelled := speech.ORDINALS.exactly(word.key) if word.key.isalpha() else None:
            position = int(spelled) - 1
        elif word.term == "last":
            position = -1
        elif word.term == "top" and (end in counts or message.key(end) == "one"):
            position = 0
        elif at in counts and message.key(end) in ORDINAL_ENDINGS:
            position, end = int(counts[at].value) - 1, end + 1
        elif (at in counts and message.key(at - 1 - (message.key(at - 1) == ".")) in _NUMBER_SIGNS) or (
            at in counts and _is_among_positions(message, at, counts)
        ):
            position = int(counts[at].value) - 1
        else:
            continue
        if moments.is_an_hour(message, range(at, end)):
            continue
        if "floor" in (message.term(end), message.term(at - 1)) or message.term(end) in ("week", "month", "page"):
            continue
        is_several = (
            position in (0, -1) and end in counts and not word.key.isdigit() and _is_a_count(message, counts[end])
        )
        if is_several:
            count = int(counts[end].value)
            yield range(at, end + 1), list(range(count) if position == 0 else range(-count, 0))
        else:
            yield range(at, end + (message.key(end) in ("one", "واحده", "واحد"))), [position]


def _is_among_positions(message: Message, at: int, counts: Container[int]) -> bool:
    """As in "compare 1 and 3" and "send her 2 and 4"."""
    is_paired = any(message.term(at + step) == "and" and at + 2 * step in counts for step in (-1, 1))
    return "compare" in message.terms or (is_paired and "between" not in message.terms)


def _is_a_count(message: Message, number: Quantity) -> bool:
    """Unlike the hour in "the first 5 pm"."""
    return number.value <= 5 and message.term(number.end) not in ("evening", "morning", "oclock", "noon")


def numbered(reading: Reading, *terms: str) -> Iterator[Found]:
    """For an id, as in "viewing 3" and "offer #2"."""
    message = reading.message
    for each in reading.quantities:
        label = message.before(each.start - (message.key(each.start - 1) == "."), skipping=("number", "no"))
        is_hour = message.term(each.end) in ("evening", "morning", "noon", "oclock") or message.key(each.end) == "am"
        if message.term(label) in terms and each.is_bare and each.value % 1 == 0 and not is_hour:
            yield Found(int(each.value), range(label, each.end))
