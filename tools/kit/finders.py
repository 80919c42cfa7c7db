"""Finders for the values that belong to no one noun."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from tools.kit.finding import Evidence, Find, Found, Reading
from tools.language import moments, speech, steps
from tools.language.emails import IN_TEXT as EMAIL
from tools.language.message import Message
from tools.language.money_words import is_currency
from tools.language.numbers import unambiguous
from tools.language.phones import IN_TEXT as PHONE
from tools.language.phones import dialled
from tools.language.quantities import MILLION, Quantity, Unit
from tools.language.vocabulary import AREAS, CURRENCIES, PERIODS, TYPES, Lexicon

_SMALLEST_PRICE = 100
_OF_MONEY = ("price", "offer", "counter", "pay", "owner", "close", "sold", "target")
_CLOCK = re.compile(r"\d\d?\.(?:00|15|30|45)")
_SINGULARS = ("غرفه", "اوضه", "حمام")


def words_taken(reading: Reading, *finds: Find) -> set[int]:
    """The places of all the words in which those finders found something."""
    return {at for find in finds for each in reading.found(find) for at in each.words}


def days(reading: Reading) -> Iterator[Found]:
    message, now = reading.message, reading.ctx.sent_at.astimezone(reading.ctx.zone)
    for said in moments.days(message, reading.quantities, now):
        before = message.before(said.words.start, skipping=("the", "on"))
        is_destination = message.term(before) == "to" or message.key(before) in ("لحد", "حتي", "up to")
        is_second = message.term(before) == "and" and "between" in message.terms
        role = said.end or ("to" if is_destination or is_second else None)
        yield Found(said.day, said.words, role=role)


def day_in_mind(reading: Reading) -> Iterator[Found]:
    """The one day whose diary was just shown, as in "book her at 1 that day"."""
    message, asked = reading.message, reading.thread[0] if reading.thread else None
    if asked and asked.arguments.keys() <= {"day", "agent"} and "day" in asked.arguments:
        said = [
            at for at in message.places_of_words("day", "اليوم", "يوم") if "it" in map(message.term, (at - 1, at + 1))
        ]
        yield Found(asked.arguments["day"], said, "implied")


def times(reading: Reading) -> Iterator[Found]:
    message, now = reading.message, reading.ctx.sent_at.astimezone(reading.ctx.zone)
    said = moments.times(message, reading.quantities, now)
    for each in said:
        # In "move the 4 o'clock to 6", the time that is meant is the one after "to".
        is_destination = message.term(message.before(each.words.start, skipping=("the", "at"))) == "to"
        if is_destination or not any(message.term(other.words.start - 1) == "to" for other in said):
            is_moved = message.has_any("move", "viewing", "remind", "reminders")
            is_stated = each.is_sure or (is_destination and (len(said) > 1 or is_moved) and each.time != "08:00")
            day_parts = message.places_of("morning", "noon", "evening") if is_stated else []
            old = [at for other in said if is_destination and other.is_sure and other is not each for at in other.words]
            words = sorted({*each.words, *day_parts, *old})
            yield Found(each.time, words, "stated" if is_stated else "guessed")


def amounts(reading: Reading) -> Iterator[Found]:
    """Without any currency or period, which have finders of their own. A step, such as "50k more", is never one."""
    others = [each for each in reading.found(times) if each.evidence == "stated"]
    others += [each for each in reading.found(amount_steps) if not _may_be_a_first_price(reading, each)]
    others += reading.found(phones)
    for each in reading.quantities:
        is_a_year = not each.unit and 2020 <= each.value < 2100 and "delivery" in reading.message.terms
        if is_a_year or any(each.start in other.words for other in others):
            continue
        could_be_an_id = each.is_bare and each.value < 10_000 and each.value % 50
        if each.unit == "price" and _lacks_its_scale(reading.message, each):
            yield _amount(reading.message, each, "stated" if each.bound else "guessed")
        elif each.unit == "price" or (not each.unit and each.value >= 1000 and not could_be_an_id):
            yield _amount(reading.message, each, "stated")
        elif not each.unit and each.value and (each.bound or each.value % 1 or each.value >= _SMALLEST_PRICE):
            is_plain = each.bound or _is_in_millions(reading, each)
            yield _amount(reading.message, each, "stated" if is_plain else "guessed")


def _lacks_its_scale(message: Message, said: Quantity) -> bool:
    """As "price 950" does, which may be in thousands."""
    has_a_currency = is_currency(message, said.start - 1) or is_currency(message, said.end)
    return _SMALLEST_PRICE <= said.value < 1000 and not has_a_currency


def _is_in_millions(reading: Reading, said: Quantity) -> bool:
    """As the 2.85 of "the seller says 2.85" is, where the talk is of money and of no day."""
    is_of_money = reading.message.has_any(*_OF_MONEY) and not reading.found(days)
    is_set_to = reading.message.term(said.start - 1) == "to" and not _CLOCK.fullmatch(reading.message.key(said.start))
    return bool(said.value % 1) and said.value < _SMALLEST_PRICE and (is_of_money or is_set_to)


def amount_steps(reading: Reading) -> Iterator[Found]:
    for _said, step, words in steps.of_amounts(reading.message, reading.quantities):
        yield Found(step, words)


def _may_be_a_first_price(reading: Reading, step: Found) -> bool:
    """In Arabic, one verb lowers a price and puts a new listing up."""
    message = reading.message
    describes_a_home = any(TYPES.exactly(word.key) for word in message.words) and "price" not in message.terms
    return not step.value.is_sure and "add" in map(message.term, step.words) and describes_a_home


def bedroom_steps(reading: Reading) -> Iterator[Found]:
    """As in "one more bedroom" and "أوضة أقل"."""
    message = reading.message
    for at in message.places_of("bedrooms"):
        for beside in (at - 1, at + 1):
            sign = (message.key(beside) in speech.STEPS["more"]) - (message.key(beside) in speech.STEPS["less"])
            start = min(at, beside)
            count = speech.NUMBERS.exactly(message.key(start - 1))
            if sign and (count or message.key(at) in ("bedroom", "room", *_SINGULARS)):
                yield Found(steps.Step(sign, Decimal(count or 1)), range(start - bool(count), start + 2))


def prices(reading: Reading) -> Iterator[Found]:
    """With the currency and period that were said, so that a tool can refuse the wrong ones."""
    terms = [*reading.found(currencies)[:1], *reading.found(periods)[:1]]
    said = reading.found(amounts)
    if len(said) == 2 and reading.message.term(said[0].words[0] - 1) == "from":  # "From 3m to 2.8m"
        said = [replace(said[1], words=[*said[1].words, *said[0].words])]
    for each in said:
        value = " ".join(str(part.value) for part in (each, *terms)) if terms else each.value
        words = [at for part in (each, *terms) for at in part.words]
        if each.role != "min":
            yield Found(value, words, each.evidence)


def _amount(message: Message, said: Quantity, evidence: Evidence) -> Found:
    words = [at for at in said.words if not CURRENCIES.exactly(message.key(at))]
    # Nothing costs 3.8, so "up to 3.8" is in millions.
    value = said.value * MILLION if said.value < _SMALLEST_PRICE else said.value
    return Found(_plain(value), words, evidence, said.bound)


def currencies(reading: Reading) -> Iterator[Found]:
    message = reading.message
    beside_a_number = {at for each in reading.quantities for at in (each.start - 1, *each.words, each.end)}
    for words, code in message.phrases(CURRENCIES.exactly):
        if len(words) == 1 and not is_currency(message, words[0]):
            continue
        if {words[0], words[-1]} & beside_a_number or message.term(words[0] - 1) in ("in", "with"):
            yield Found(code, words)


def with_its_currency(reading: Reading, figure: str, words: Sequence[int]) -> Found:
    if said := reading.found(currencies):
        return Found(f"{figure} {said[0].value}", [*words, *said[0].words])
    return Found(figure, list(words))


def periods(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for words, period in message.phrases(PERIODS.exactly):
        before = message.key(words[0] - 1)
        is_adverb = message.key(words[0]).endswith(("ly", "يا", "ي", "pcm")) or message.key(words[0]).startswith("بال")
        if before == "a" and message.term(words[0] - 2) == "for":  # "For a year" is a length of time.
            continue
        if reading.found(amounts) and (is_adverb or before in ("a", "per", "/", "في", "ف", "ب", "كل")):
            yield Found(period, words)


def _counted(unit: Unit, *, guessed_up_to: int = 0) -> Find:
    def find(reading: Reading) -> Iterator[Found]:
        for each in reading.quantities:
            if each.unit == unit:
                yield Found(_in_its_unit(reading, each), each.words, role=each.bound)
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
            yield Found(1, [at])


def _in_its_unit(reading: Reading, said: Quantity) -> int | float | str:
    """A size that was said with a unit is now in m², which a firm that works in square feet must be told."""
    has_a_unit = any(AREAS.within(reading.message.key(at)) for at in said.words)
    is_foreign = said.unit == "size" and has_a_unit and reading.ctx.org.size_unit == "sqft"
    return f"{unambiguous(said.value)} sqm" if is_foreign else _plain(said.value)


bedrooms = _counted("bedrooms", guessed_up_to=9)
bathrooms = _counted("bathrooms")
sizes = _counted("size")


def emails(reading: Reading) -> Iterator[Found]:
    for words, match in reading.message.matches(EMAIL):
        yield Found(match[0], words)


def phones(reading: Reading) -> Iterator[Found]:
    for words, match in reading.message.matches(PHONE):
        yield Found(dialled(match[0]), words)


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
        forbidding = [at for at in message.places_of("not") if at - 1 in opening]  # "Agents mustn't see it"
        yield Found(bool(closing) != is_reversed, sorted(closing + opening + forbidding), is_weak=True)


@cache
def choices(options: tuple[str, ...]) -> Find:
    """The finder of a `Literal`'s options, by the ways to say each."""
    spellings = {option: speech.CHOICES.get(option, [option]) for option in options}
    meanings = {
        " ".join(word.key for word in Message(phrase).words): option
        for option, phrases in spellings.items()
        for phrase in phrases
    }

    def find(reading: Reading) -> Iterator[Found]:
        for words, option in reading.message.phrases(meanings.get):
            yield Found(option, words)

    return find


def in_lexicon(lexicon: Lexicon, reading: Reading) -> Iterator[Found]:
    """The lexicon's meanings that a message says. A phrase is tried with "ال" too, which the message has lost."""
    for words, meaning in reading.message.phrases(
        lambda said: lexicon.exactly(said) or lexicon.exactly(said.replace(" ", " ال"))
    ):
        yield Found(meaning, words)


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


def _plain(value: Decimal) -> int | float:
    return int(value) if value % 1 == 0 else float(value)
