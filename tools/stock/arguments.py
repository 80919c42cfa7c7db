"""The types of arguments that only a change to the stock has."""

from collections.abc import Iterator
from typing import Annotated

from tools.kit import finders
from tools.kit.arguments import Line, Pairs, about
from tools.kit.finding import Finder, Found, Reading
from tools.kit.members import colleagues
from tools.language import speech
from tools.language.written_names import written_names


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
    return iter(reading.found(colleagues) if "assign" in reading.message.terms else ())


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
]
MoreDetails = Annotated[Pairs, about("as for create_property; no value empties a field")]
