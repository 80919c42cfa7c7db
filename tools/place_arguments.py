"""The types of arguments that name a place, and how places are found in a message."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from store import places
from tools import atlas
from tools.atlas import Place, place_key
from tools.kit.arguments import Line, about
from tools.kit.finding import Finder, Found, Reading
from tools.language import speech
from tools.language.message import Message
from tools.listing_arguments import refs

_SHORTEST_MENDED = 4


def named_places(reading: Reading) -> Iterator[Found]:
    db, message = reading.ctx.db, reading.message
    known = atlas.of_org(db)
    cities = places.cities(db)
    own = {place.key: place.name for place in places.every(db)}
    spellings = own | known.spellings()
    unfamiliar = {word.key for word in message.words if speech.is_unfamiliar(word.key) or word.is_mended}

    def meaning(phrase: str) -> str | None:
        first, _, rest = phrase.partition(" ")
        if first in ("the", "ال") or phrase.rpartition(" ")[2] == "the":
            return None
        keys = [place_key(f"{bare} {rest}") for bare in speech.without_prefixes(first)]
        exact = next((spellings[each] for each in keys if each in spellings), None)
        may_be_a_slip = len(keys[0]) >= _SHORTEST_MENDED and _is_all_of_a_name(phrase, unfamiliar)
        return exact or (spellings.get(speech.nearest(keys[0], list(spellings)) or "") if may_be_a_slip else None)

    for words, name in message.phrases(meaning):
        place = known.find(name) or Place(name, None if name in cities else "", None, ())
        if not _is_something_else(message, words):
            city = known.lineage(place)[-1].name
            role = "city" if place.within is None else "district"
            yield Found(name, words, role=role, english=name, goes_with=city if place.within else None)


def _is_all_of_a_name(phrase: str, unfamiliar: set[str]) -> bool:
    """Whether a phrase has a word that could be a slip, and none that is plainly not of a name."""
    words = phrase.split()
    has_a_stray = any(len(word) < 3 and word in speech.TERMS for word in words)
    return not unfamiliar.isdisjoint(words) and not has_a_stray and not any(word.isdigit() for word in words)


def _is_something_else(message: Message, words: range) -> bool:
    """A firm's sheet may have a district called "New", and October is also a month."""
    is_a_common_word = all(message.words[at].kind in ("small", "everyday", "fields") for at in words)
    return is_a_common_word or not any(letter.isalpha() for at in words for letter in message.key(at))


def _destinations(reading: Reading) -> Iterator[Found]:
    message = reading.message
    named = [replace(each, role=None) for each in reading.found(named_places)]
    for at in message.places_of("airport"):
        beside = next((each for each in named if {at - 1, at + 1} & set(each.words)), None)
        if beside:
            yield Found(f"{beside.value} airport", sorted([at, *beside.words]), english="the airport")
        else:
            yield Found("airport", [at], english="the airport")
    yield from named
    stated = [each for each in reading.found(refs) if each.evidence == "stated"]
    for each in stated:
        before = message.before(each.words[0])
        is_second = len(stated) > 1 and each is stated[-1]
        is_from_it = (
            len(stated) == 1
            and message.term(before) in ("to", "from", "far", "of", "and", "between")
            and "it" in message.terms
        )
        if is_second or is_from_it:
            yield replace(each, words=[before, *each.words])
    for at in message.places_of("to", "from", "far", "of"):
        start = at + 1 + (message.term(at + 1) == "the")
        end = start
        while end < len(message.words) and speech.is_unfamiliar(message.key(end)):
            end += 1
        if end > start:
            yield Found(message.typed(range(start, end)), range(start, end), "guessed")


PLACES = Finder(named_places, "Where?", field="district", novelty=1, is_name=True)

City = Annotated[Line, PLACES.taking("city")]
District = Annotated[Line, PLACES.taking("district")]
AnyPlace = Annotated[Line, PLACES.taking("city", "district")]
Destination = Annotated[
    Line, about('"airport", an airport, a place or a ref'), Finder(_destinations, "How far from where?", is_text=True)
]
