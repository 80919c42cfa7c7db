"""The types of arguments that name a place, and how places are found in a message."""

from collections.abc import Iterator
from typing import Annotated

from store.brokerage import listings, places
from tools.kit.arguments import Line, Several, about
from tools.kit.finding import Find, Finder, Found, Reading
from tools.language import speech
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.text import key
from tools.places import atlas
from tools.places.atlas import Place, place_key

_SHORTEST_MENDED = 4


def named_places(reading: Reading) -> Iterator[Found]:
    db, message = reading.ctx.db, reading.message
    known = atlas.of_org(db)
    cities = places.cities(db)
    compounds = set(listings.names_in(db, "compound"))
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
        if name in compounds and not known.find(name) and not _is_something_else(message, words):
            yield Found(name, words, role="compound", english=name)
        elif not _is_something_else(message, words):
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


def _named_in(column: str) -> Find:
    """By its whole name, or by its first words, as a developer's is without "Developments"."""

    def find(reading: Reading) -> Iterator[Found]:
        stored = listings.names_in(reading.ctx.db, column)
        spellings = {key(" ".join(name.split()[:length])): name for length in (2, 9) for name in stored}
        firsts = [key(name).partition(" ")[0] for name in stored]
        for first, name in zip(firsts, stored, strict=True):
            if firsts.count(first) == 1 and speech.is_unfamiliar(first):
                spellings.setdefault(first, name)
        labels = reading.message.places_of(column, *(["sheet"] if column == "source" else []))
        places_named = {at for each in reading.found(named_places) for at in each.words}
        for words, name in reading.message.phrases(lambda phrase: spellings.get(key(phrase))):
            if labels or (column == "developer" and places_named.isdisjoint(words)):
                yield Found(name, [*words, *labels], english=name)

    return find


PLACES = Finder(named_places, _("Where?"), field="district", novelty=1, is_name=True)

City = Annotated[Line, PLACES.taking("city")]
Cities = Annotated[Several, PLACES.taking("city").several()]
District = Annotated[Line, PLACES.taking("district")]
Districts = Annotated[Several, about("one or several, with commas"), PLACES.taking("district").several()]
Compound = Annotated[Line, PLACES.taking("compound")]
Compounds = Annotated[Several, PLACES.taking("compound").several()]
AnyPlace = Annotated[Line, PLACES.taking("city", "district", "compound")]
Developer = Annotated[Several, Finder(_named_in("developer"), field="developer", is_name=True)]
SourceName = Annotated[Several, about("an imported sheet"), Finder(_named_in("source"), field="source", is_name=True)]
