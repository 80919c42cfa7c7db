"""Finders for the values that belong to no one noun."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import Any

from store.engine.tables import Json
from tools.kit.finding import Evidence, Find, Found, Reading
from tools.language import moments, speech
from tools.language.message import Message
from tools.language.numbers import unambiguous
from tools.language.quantities import MILLION, Quantity, Unit, is_currency
from tools.language.text import fold
from tools.language.vocabulary import AREAS, CURRENCIES, PERIODS, Lexicon

_EMAIL = re.compile(r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"(?<![\w.,:/-])(?:[+0٠]\d(?:[ -]?\d){7,12}|(?:20|9[67]\d)\d{9,10})(?![\d:])")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_NUMBER_SIGNS = ("#", "number", "no", "option", "رقم")
_SMALLEST_PRICE = 100
_SINGULARS = ("غرفه", "اوضه", "حمام")


def days(reading: Reading) -> Iterator[Found]:
    message, now = reading.message, reading.ctx.sent_at.astimezone(reading.ctx.zone)
    for said in moments.days(message, reading.quantities, now):
        before = message.before(said.words.start, skipping=("the", "on"))
        is_destination = message.term(before) == "to" or message.key(before) in ("لحد", "حتي", "up to")
        is_second = message.term(before) == "and" and "between" in message.terms
        role = said.end or ("to" if is_destination or is_second else None)
        yield Found(said.day, said.words, role=role, english=said.day)


def times(reading: Reading) -> Iterator[Found]:
    message, now = reading.message, reading.ctx.sent_at.astimezone(reading.ctx.zone)
    said = moments.times(message, reading.quantities, now)
    for each in said:
        # In "move the 4 o'clock to 6", the time that is meant is the one after "to".
        is_destination = message.term(message.before(each.words.start, skipping=("the", "at"))) == "to"
        if is_destination or not any(message.term(other.words.start - 1) == "to" for other in said):
            is_stated = each.is_sure or (is_destination and len(said) > 1)
            day_parts = message.places_of("morning", "noon", "evening") if is_stated else []
            words = sorted({*each.words, *day_parts})
            yield Found(each.time, words, "stated" if is_stated else "guessed", english=each.time)


def amounts(reading: Reading) -> Iterator[Found]:
    """Without any currency or period, which have finders of their own."""
    hours = [each.words for each in reading.found(times) if each.evidence == "stated"]
    for each in reading.quantities:
        is_a_year = not each.unit and 2020 <= each.value < 2100 and "delivery" in reading.message.terms
        if is_a_year or any(each.start in words for words in hours):
            continue
        could_be_an_id = each.is_bare and each.value < 10_000 and each.value % 50
        if each.unit == "price" or (not each.unit and each.value >= 1000 and not could_be_an_id):
            yield _amount(reading.message, each, "stated")
        elif not each.unit and each.value and (each.bound or each.value % 1 or each.value >= _SMALLEST_PRICE):
            yield _amount(reading.message, each, "stated" if each.bound else "guessed")


def prices(reading: Reading) -> Iterator[Found]:
    """With the currency and period that were said, so that a tool can refuse the wrong ones."""
    terms = [*reading.found(currencies)[:1], *reading.found(periods)[:1]]
    said = reading.found(amounts)
    if len(said) == 2 and reading.message.term(said[0].words[0] - 1) == "from":  # "From 3m to 2.8m"
        said = said[1:]
    for each in said:
        value = " ".join(str(part.value) for part in (each, *terms)) if terms else each.value
        words = [at for part in (each, *terms) for at in part.words]
        is_a_change = reading.message.term(each.words[0] - 1) == "by"  # "Cut it by 200k" is not a price of 200k.
        is_set_to = reading.message.term(each.words[0] - 1) == "to" and "." in reading.message.key(each.words[0])
        if each.role != "min" and not is_a_change:
            yield Found(value, words, "stated" if is_set_to else each.evidence, english=each.english)


def _amount(message: Message, said: Quantity, evidence: Evidence) -> Found:
    words = [at for at in said.words if not CURRENCIES.exactly(message.key(at))]
    # Nothing costs 3.8, so "up to 3.8" is in millions.
    value = said.value * MILLION if said.value < _SMALLEST_PRICE else said.value
    return Found(_plain(value), words, evidence, said.bound, _bounded(said, f"EGP {_plain(value)}"))


def currencies(reading: Reading) -> Iterator[Found]:
    message = reading.message
    beside_a_number = {at for each in reading.quantities for at in (each.start - 1, *each.words, each.end)}
    for words, code in message.phrases(CURRENCIES.exactly):
        if len(words) == 1 and not is_currency(message, words[0]):
            continue
        if {words[0], words[-1]} & beside_a_number or message.term(words[0] - 1) in ("in", "with"):
            yield Found(code, words, english=code)


def periods(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for words, period in message.phrases(PERIODS.exactly):
        before = message.key(words[0] - 1)
        is_adverb = message.key(words[0]).endswith(("ly", "يا", "ي", "pcm")) or message.key(words[0]).startswith("بال")
        if reading.found(amounts) and (is_adverb or before in ("a", "per", "/", "في", "ف", "ب", "كل")):
            yield Found(period, words, english=f"a {period}")


def _counted(unit: Unit, *, guessed_up_to: int = 0) -> Find:
    def find(reading: Reading) -> Iterator[Found]:
        for each in reading.quantities:
            english = _bounded(each, f"{_plain(each.value)} {'sqm' if unit == 'size' else unit}")
            if each.unit == unit:
                yield Found(_in_its_unit(reading, each), each.words, role=each.bound, english=english)
            elif each.is_bare and each.value % 1 == 0 and each.value <= guessed_up_to:
                yield Found(_plain(each.value), each.words, "guessed")
        yield from _one_of(reading, unit)

    return find


def _one_of(reading: Reading, unit: Unit) -> Iterator[Found]:
    """Arabic counts one with the noun alone: "غرفة وصالة", "غرفتين وحمام"."""
    message = reading.message
    is_counted = any(each.unit == unit for each in reading.quantities)
    for at in [] if is_counted else message.places_of(unit):
        if message.key(at) in _SINGULARS and "and" in (message.term(at - 1), message.term(at + 1)):
            yield Found(1, [at], english=f"1 {unit}")


def _in_its_unit(reading: Reading, said: Quantity) -> int | float | str:
    """A size that was said with a unit is now in m², which a firm that works in square feet must be told."""
    has_a_unit = any(AREAS.within(reading.message.key(at)) for at in said.words)
    is_foreign = said.unit == "size" and has_a_unit and reading.ctx.org.size_unit == "sqft"
    return f"{unambiguous(said.value)} sqm" if is_foreign else _plain(said.value)


bedrooms = _counted("bedrooms", guessed_up_to=9)
bathrooms = _counted("bathrooms")
sizes = _counted("size")


def emails(reading: Reading) -> Iterator[Found]:
    for words, match in reading.message.matches(_EMAIL):
        yield Found(match[0], words, english="a@example.com")


def phones(reading: Reading) -> Iterator[Found]:
    for words, match in reading.message.matches(_PHONE):
        yield Found(re.sub("[ -]", "", fold(match[0])), words, english="010123")


def switches(reading: Reading) -> Iterator[Found]:
    message = reading.message
    off = message.places_of("disable", "cancel", "delete", "not", "no", "forget", "unlink")
    on = message.places_of("enable", "want", "send", "undo", "add") or message.places_of_words("on")
    if off or on:
        yield Found(not off, off or on, is_weak=True)


def secrecy(reading: Reading) -> Iterator[Found]:
    """Whether something is to be kept from the agents."""
    message = reading.message
    closing, opening = message.places_of("hide", "managers"), message.places_of("everyone", "team", "show")
    is_reversed = bool(message.places_of("not", "disable", "cancel", "delete")) and not (closing and opening)
    if closing or opening:
        yield Found(bool(closing) != is_reversed, sorted(closing + opening), is_weak=True)


@cache
def choices(options: tuple[str, ...]) -> Find:
    """For a `Literal`."""
    spellings = {option: speech.CHOICES.get(option, [option]) for option in options}
    meanings = {
        " ".join(word.key for word in Message(phrase).words): option
        for option, phrases in spellings.items()
        for phrase in phrases
    }

    def find(reading: Reading) -> Iterator[Found]:
        for words, option in reading.message.phrases(meanings.get):
            yield Found(option, words, english=spellings[option][0])

    return find


def in_lexicon(lexicon: Lexicon, reading: Reading) -> Iterator[Found]:
    for words, meaning in reading.message.phrases(lexicon.exactly):
        yield Found(meaning, words, english=meaning)


def text_after(*terms: str, until: Sequence[str] = ()) -> Find:
    """For free text that is introduced, as in "note that she wants a lift" and "subject: Keys"."""

    def find(reading: Reading) -> Iterator[Found]:
        message = reading.message
        for cue in message.places_of(*terms)[:1]:
            end = next((at for at in message.places_of(*until) if at > cue), len(message.words))
            openers = [
                at for at in range(cue + 1, min(end, cue + 7)) if message.key(at) in (":", "that", "ان", "انه", "انها")
            ]
            start = openers[0] + 1 if openers else cue + 1
            if words := _trimmed(message, range(start, end)):
                yield Found(message.typed(words), [cue, *words])

    return find


def whole_message(reading: Reading) -> Iterator[Found]:
    if reading.message.words:
        yield Found(reading.message.text, range(len(reading.message.words)), "guessed")


def _trimmed(message: Message, words: range) -> range:
    start, end = words.start, words.stop
    while start < end and not message.key(start)[0].isalnum():
        start += 1
    while start < end and (message.words[end - 1].is_break or message.term(end - 1) in ("and", "with")):
        end -= 1
    return range(start, end)


def nothing(_reading: Reading) -> Iterator[Found]:
    """For an argument that can only be asked for."""
    return iter(())


def pointers(reading: Reading, value_in: Callable[[Json], Any], pronouns: Sequence[str] = ("it",)) -> Iterator[Found]:
    """What "the second", "the first two", "both" and "it" point at, among the things of one kind that were shown."""
    message = reading.message
    shown, latest = reading.last_shown(value_in)
    for words, places in _positions(reading):
        _, listed = reading.last_shown(value_in, at_least=max(2, *(place + 1 for place in places)))
        listed = latest if len(latest) > 1 or not listed else listed
        chosen = [listed[place] for place in places if -len(listed) <= place < len(listed)]
        if len(chosen) == len(places):
            yield from (
                Found(value, words, english="the second", is_one_of_several=len(chosen) > 1) for value in chosen
            )
    for at in message.places_of("both", "them") if len(latest) > 1 else ():
        evidence: Evidence = "stated" if message.term(at) == "both" else "pointed"
        yield from (Found(value, [at], evidence, is_one_of_several=True) for value in latest)
    if len(set(latest)) == 1:
        # Arabic has one pronoun for "it" and "her".
        said = message.places_of(*pronouns) or message.places_of_words("هي")
        if said or not (shown and shown.is_dismissed):
            yield Found(latest[0], said[:1], "pointed" if said else "implied")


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
        elif at in counts and message.key(end) in _ORDINAL_ENDINGS:
            position, end = int(counts[at].value) - 1, end + 1
        elif (at in counts and message.key(at - 1 - (message.key(at - 1) == ".")) in _NUMBER_SIGNS) or (
            at in counts and _is_among_positions(message, at, counts)
        ):
            position = int(counts[at].value) - 1
        else:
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


def _bounded(said: Quantity, amount: str) -> str:
    return {"min": f"over {amount}", "max": f"under {amount}", None: amount}[said.bound]


def _plain(value: Decimal) -> int | float:
    return int(value) if value % 1 == 0 else float(value)
