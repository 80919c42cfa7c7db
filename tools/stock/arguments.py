"""The types of arguments that only a change to the stock has."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import Annotated

from store.brokerage.listings import READY
from tools.kit import finders, homes, terms
from tools.kit.arguments import Line, Pairs, about
from tools.kit.finding import Finder, Found, Reading
from tools.kit.members import colleagues
from tools.language import speech
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.written_names import written_names
from tools.listings.wording import AMENITY_NAMES


def _owners(reading: Reading) -> Iterator[Found]:
    """As in "the owner is Hoda Samir"."""
    message = reading.message
    for words, _name in written_names(message):
        label = message.before(words[0], skipping=("is", "name", "mr", "the", "to"))
        follows_is = "owner" in message.terms and message.key(words[0] - 1) == "is"
        if follows_is or (message.term(label) == "owner" and _is_meant_as_a_name(reading, words)):
            yield Found(message.typed(words), words, english="Hoda")


def _is_meant_as_a_name(reading: Reading, words: range) -> bool:
    """The word after "owner" is often a verb, as in "owner dropped it to 6m"."""
    message, before = reading.message, words[0] - 1
    is_introduced = message.key(before) == ":" or message.term(before) in ("name", "mr")
    looks_like_a_name = speech.is_name(message.key(words[0])) or message.typed(words)[0].isupper()
    has_a_phone_after = any(phone.words[0] == words.stop for phone in reading.found(finders.phones))
    return is_introduced or looks_like_a_name or has_a_phone_after


def _owners_phones(reading: Reading) -> Iterator[Found]:
    return iter(reading.found(finders.phones) if "owner" in reading.message.terms else ())


def _new_holders(reading: Reading) -> Iterator[Found]:
    is_handed_over = not reading.message.terms.isdisjoint(("assign", "give", "move"))
    return iter(reading.found(colleagues) if is_handed_over else ())


def _phases(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for at in message.places_of("phase", "stage"):  # Arabic has one word for both.
        named = speech.ORDINALS.exactly(message.key(at + 1)) or speech.NUMBERS.exactly(message.key(at + 1))
        if phase := named or (message.key(at + 1) if message.key(at + 1).isdecimal() else None):
            yield Found(phase, [at, at + 1], english=f"phase {phase}")
        elif phase := speech.ORDINALS.exactly(message.key(at - 1)):
            yield Found(phase, [at - 1, at], english=f"phase {phase}")


def _details(reading: Reading) -> Iterator[Found]:
    """As FIELD=VALUE, from "on the 4th floor, semi finished, with no lift"."""
    message = reading.message
    for field, find in (("floor", homes.written_floors), ("finishing", homes.written_finishings), ("phase", _phases)):
        for found in [each for each in reading.found(find) if not message.is_negated(each.words[0])][:1]:
            yield Found(f"{field}={found.value}", found.words, english=found.english)
    for found in homes.amenities_named(reading):
        if found.value in AMENITY_NAMES or found.value == "furnished":
            is_lacking = message.is_negated(found.words[0])
            said = [message.before(found.words[0], ("the", "with", "is")), *found.words] if is_lacking else found.words
            yield Found(f"{found.value.replace(' ', '_')}={'no' if is_lacking else 'yes'}", said)
    for found in reading.found(terms.deliveries):
        yield Found(f"delivery={'ready' if found.value == READY else found.value}", found.words)


def _headers(reading: Reading) -> Iterator[Found]:
    """The words before "column", or else those after it."""
    message = reading.message
    for at in message.places_of("column")[:1]:
        before = list(takewhile(partial(_is_of_a_header, message), range(at - 1, -1, -1)))[::-1]
        after = list(takewhile(partial(_is_of_a_header, message), range(at + 1, len(message.words))))
        if words := (before or after) if message.key(at).isascii() else after:
            yield Found(message.typed(words), words, english="Net Price")


def _is_of_a_header(message: Message, at: int) -> bool:
    word = message.words[at]
    is_of_the_request = word.kind in ("small", "everyday", "actions") or word.term in ("everyone", "managers", "team")
    is_capitalised = at > 0 and message.text[word.start].isupper()
    return not word.is_break and (is_capitalised or not is_of_the_request)


OwnerName = Annotated[Line, about("private"), Finder(_owners, is_name=True)]
OwnerPhone = Annotated[Line, Finder(_owners_phones, is_name=True)]
NewHolder = Annotated[Line, about("who holds it"), Finder(_new_holders, is_name=True)]
Details = Annotated[
    Pairs,
    about(
        "FIELD=VALUE for: developer, phase, sale_type, finishing, furnished, floor, land_size, garden_size, delivery,"
        " every, plan_price, maintenance, paid, premium, remaining, photo, unit_number, net_price, private_notes,"
        ' or an amenity ("lift=no")'
    ),
    Finder(_details),
]
MoreDetails = Annotated[Pairs, about("as for create_property; no value empties a field"), Finder(_details)]
Phase = Annotated[Line, Finder(_phases)]
Header = Annotated[Line, about("its header"), Finder(_headers, _("Which column?"), is_name=True)]
IsPrivate = Annotated[bool, Finder(finders.secrecy, _("Should it be private, or seen by everyone?"))]
