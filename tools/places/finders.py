"""How the reader finds places, developers and sources in a message."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial

from store.brokerage import listings, places
from tools.kit import finders
from tools.kit.finding import Find, Found, Reading
from tools.language import latin_arabic, speech
from tools.language.message import LONGEST_PHRASE, Message
from tools.language.text import key
from tools.places import atlas
from tools.places.atlas import Atlas, place_key

_SHORTEST_MENDED = 4
_LIVING = ("lives", "living", "based", "works", "working", "ساكن", "ساكنه", "مقيم", "مقيمه", "شغال", "شغاله")


def named_places(reading: Reading) -> Iterator[Found]:
    db, message = reading.ctx.db, reading.message
    # Each of these two reads every listing, so it waits until a word calls for it.
    compounds, cities = cache(lambda: set(listings.names_in(db, "compound"))), cache(lambda: places.cities(db))
    known, abroad = atlas.of_org(db), atlas.of_countries(*atlas.CURRENCY_OF)
    own = {place.key: place.name for place in places.every(db)}
    spellings = own | known.spellings()
    unfamiliar = {word.key for word in message.words if speech.is_unfamiliar(word.key) or word.is_mended}
    if _may_cut_a_name_short(unfamiliar, own.values(), spellings):
        spellings = _first_words(compounds()) | spellings

    meaning = partial(_name_spelled, spellings, unfamiliar)
    elsewhere = [each for each in _placed_in(abroad, message) if not meaning(" ".join(map(message.key, each[0])))]
    for words, name in _longest([*message.phrases(meaning), *_in_latin_letters(message, spellings), *elsewhere]):
        if _is_something_else(message, words):
            continue
        its_atlas = abroad if (words, name) in elsewhere else known
        place = its_atlas.find(name)
        if not known.find(name) and name in compounds():
            yield Found(name, words, role="compound")
        elif not place:
            yield Found(name, words, role="city" if name in cities() else "district")
        elif place.within:
            yield Found(name, words, role="district", goes_with=its_atlas.lineage(place)[-1].name)
        else:
            yield Found(name, words, role="city")


def _name_spelled(spellings: dict[str, str], unfamiliar: set[str], phrase: str) -> str | None:
    """The place that a phrase spells, exactly or with a slip."""
    first, _, rest = phrase.partition(" ")
    if first in ("the", "ال") or phrase.rpartition(" ")[2] in ("the", "ال", "el", "al"):
        return None
    keys = [place_key(f"{bare} {rest}") for bare in speech.without_prefixes(first)]
    exact = next((spellings[each] for each in keys if each in spellings), None)
    may_be_a_slip = len(keys[0]) >= _SHORTEST_MENDED and _is_all_of_a_name(phrase, unfamiliar)
    return exact or (spellings.get(speech.nearest(keys[0], list(spellings)) or "") if may_be_a_slip else None)


def _may_cut_a_name_short(unfamiliar: set[str], names: Iterable[str], spellings: dict[str, str]) -> bool:
    """Whether one of those words is like the first word of a name, and is no whole name itself."""
    said = {place_key(bare) for word in unfamiliar for bare in speech.without_prefixes(word)} - spellings.keys()
    firsts = [_first_word(name) for name in names] if said else []
    return any(speech.nearest(word, firsts) for word in said if word)


def _placed_in(abroad: Atlas, message: Message) -> Iterator[tuple[range, str]]:
    """A place where the firm has no listings is still a place. Some have people's names, so one word needs an "in"."""
    for words, place in message.phrases(lambda phrase: abroad.find(phrase) or abroad.find(phrase.removeprefix("ب"))):
        is_inside = message.key(words[0] - 1) in ("in", "في", "ب") or message.key(words[0]).startswith("بال")
        if len(words) > 1 or is_inside:
            yield words, place.name


def _first_words(names: Collection[str]) -> dict[str, str]:
    """Those that are enough to tell a name by, as "Juniper" is for Juniper Park."""
    counts = Counter(map(_first_word, names))
    by_first_word = {_first_word(name): name for name in names}
    return {first: name for first, name in by_first_word.items() if counts[first] == 1 and speech.is_unfamiliar(first)}


def _first_word(name: str) -> str:
    return key(name).partition(" ")[0]


def _in_latin_letters(message: Message, spellings: dict[str, str]) -> Iterator[tuple[range, str]]:
    """A name may be half in our Latin spelling and half by sound, as "kafr 3abdo" is."""
    for start in range(len(message.words)) if any(word.is_sounded for word in message.words) else ():
        for end in range(start + 2, min(start + LONGEST_PHRASE, len(message.words)) + 1):
            written = place_key(latin_arabic.without_digits(message.typed(range(start, end))))
            is_of_words = all(message.key(at).isalpha() for at in range(start, end))
            if not is_of_words or message.term(start) not in (None, "city") or message.term(end - 1):
                continue
            if nearest := speech.nearest(written, list(spellings)):
                yield range(start, end), spellings[nearest]


def _longest(named: list[tuple[range, str]]) -> list[tuple[range, str]]:
    return [each for each in dict.fromkeys(named) if not any(set(each[0]) < set(other) for other, _name in named)]


def _is_all_of_a_name(phrase: str, unfamiliar: set[str]) -> bool:
    """Whether a phrase has a word that could be a slip, and none that is plainly not of a name."""
    words = phrase.split()
    has_a_stray = any(len(word) < 3 and word in speech.TERMS and word not in ("el", "al") for word in words)
    return not unfamiliar.isdisjoint(words) and not has_a_stray and not any(word.isdigit() for word in words)


def _is_something_else(message: Message, words: range) -> bool:
    """A firm's sheet may have a district called "New", and October is also a month."""
    is_a_common_word = all(message.words[at].kind in ("small", "everyday", "fields") for at in words)
    is_whereabouts = message.key(message.before(words[0], skipping=("in", "the"))) in _LIVING  # It is not wanted.
    return is_a_common_word or is_whereabouts or not any(letter.isalpha() for at in words for letter in message.key(at))


def named_in(column: str) -> Find:
    """By its whole name, or by its first words, as a developer's is without "Developments"."""

    def find(reading: Reading) -> Iterator[Found]:
        labels = reading.message.places_of(column, *(["sheet"] if column == "source" else []))
        if not labels and column != "developer":
            return
        stored = listings.names_in(reading.ctx.db, column)
        spellings = _first_words(stored)
        spellings |= {key(" ".join(name.split()[:length])): name for length in (2, 9) for name in stored}
        for words, name in reading.message.phrases(lambda phrase: spellings.get(key(phrase))):
            if labels or finders.words_taken(reading, named_places).isdisjoint(words):
                yield Found(name, [*words, *labels])

    return find
