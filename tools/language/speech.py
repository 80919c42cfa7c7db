"""The words of everyday requests, from `vocabulary/speech.toml`, and how a typed word is traced back to one."""

import re
from collections.abc import Iterator
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tools.language import names, vocabulary
from tools.language.text import fold, is_arabic, key
from tools.language.vocabulary import Lexicon

_SPEECH = vocabulary.load("speech")
_KINDS = ("small", "everyday", "hints", "fields", "actions", "topics", "other")
_SHORTEST_MENDED = 4  # A shorter word is one slip away from too many others.
_ANY_SLIP_FROM = 7
_TWO_SLIPS_FROM = 9
_VERB_PREFIXES = "اتينه"
# Each ending of a plural or a tense, and what the plain word has in its place.
_ENDINGS = [("(s|ed|ing)$", ""), ("(ed|ing)$", "e"), (r"(.)\1(ed|ing)$", r"\1"), ("(ات|ين|وا|ت)$", ""), ("ات$", "ه")]

# Each way to begin an Arabic word: the words that it stands for, and what it leaves of the article.
_PREFIXES = [("", "", ""), ("ال", "", ""), ("لل", "ل", "ال"), ("لل", "ل", "")]
_PREFIXES += [(letter + article, letter, "") for letter in "بلفع" for article in ("", "ال")]
_PRONOUNS = {"ها": "هي", "ه": "هي", "هم": "هم", "لها": "هو", "له": "هو", "لهم": "هو", "هولي": "هي", "هالي": "هي"}
_PRONOUNS |= dict.fromkeys(("لي", "ني", "ي", "نا", "لنا"), "لي")

CHOICES: dict[str, list[str]] = _SPEECH["choices"]
STEPS = {name: frozenset(map(fold, words)) for name, words in _SPEECH["steps"].items()}
NUMBERS = Lexicon(_SPEECH["numbers"])
ORDINALS = Lexicon(_SPEECH["ordinals"])
NOT_TYPES = frozenset(map(key, _SPEECH["lists"]["not_types"]))

_SHORT = {fold(word): fold(meaning).split() for word, meaning in _SPEECH["short"].items()}
_NAMES = frozenset(map(fold, _SPEECH["lists"]["names"].split()))
_COMMON = frozenset(map(fold, _SPEECH["lists"]["common"].split()))
_LATIN_NAMES = frozenset(names.evened(name) for name in _NAMES if name.isascii())
_SAID_AS = {term: [term, *phrases] for kind in reversed(_KINDS) for term, phrases in _SPEECH[kind].items()}
_WHOLE_WORDS = frozenset(
    [
        *(fold(phrase) for phrases in (*_SAID_AS.values(), *CHOICES.values()) for phrase in phrases),
        *(phrase for each in (NUMBERS, ORDINALS, vocabulary.WEEKDAYS, vocabulary.SCALES) for phrase in each.phrases),
    ]
)


def _without_article(word: str) -> str:
    """Unless that makes it another word: الاتنين is Monday, and اتنين is two."""
    bare = word.removeprefix("ال")
    return bare if word not in _WHOLE_WORDS and bare in _WHOLE_WORDS else word


KIND_OF_TERM = {term: kind for kind in _KINDS for term in _SPEECH[kind]}
TERMS = {
    " ".join(map(_without_article, fold(phrase).split())): term
    for term, phrases in _SAID_AS.items()
    for phrase in phrases
}


def plain_forms(word: str) -> list[str]:
    """A folded word as the known words that it is made of: "وبكره" is "و بكره". An unknown word stays as it is."""
    if word in _SHORT:
        return _SHORT[word]
    if word in _known_words():
        return [_without_article(word)]
    if not is_arabic(word):
        return [word if is_name(word) else _uninflected(word) or word]
    for before, stem, after in _ways_to_split(word):
        is_name_with_pronoun = bool(after) and stem in _NAMES and stem not in TERMS
        if (stem in _known_words() or stem in _SHORT) and not is_name_with_pronoun:
            return [*before, *_SHORT.get(stem, [_without_article(stem)]), *after]
    for before, stem, after in _ways_to_split(word):
        if verb := _imperative(stem) or _uninflected(stem):
            return [*before, verb, *after]
    return [word]


def _imperative(verb: str) -> str | None:
    """The glossary lists a verb as an order, such as هات or احجز. This finds it from "I …", "you …" or "we …"."""
    if verb[0] not in _VERB_PREFIXES or len(verb) < 4:
        return None
    orders = (each for each in (verb[1:], f"ا{verb[1:]}") if each in TERMS)
    return next((each for each in orders if KIND_OF_TERM[TERMS[each]] in ("actions", "everyday")), None)


def _uninflected(word: str) -> str | None:
    """The term that this is a plural or a tense of: "raised", "sheets", "زودت"."""
    stems = (re.sub(ending, plain, word) for ending, plain in _ENDINGS)
    terms = (each for each in stems if len(each) >= 3 and each in TERMS)
    return next((each for each in terms if KIND_OF_TERM[TERMS[each]] != "small"), None)


def mended(word: str) -> str | None:
    """The known word that this is a slip of the finger for."""
    if len(word) < _SHORTEST_MENDED or word in _known_words() or is_name(word):
        return None
    return nearest(word, _worth_mending())


def nearest(word: str, known: list[str]) -> str | None:
    """People seldom get the first letter wrong, and words that differ in it are usually other words."""
    slips = 2 if len(word) >= _TWO_SLIPS_FROM else 1
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips)
    return next((each for each, _, _ in near if each[0] == word[0] and _is_a_likely_slip(word, each)), None)


def _is_a_likely_slip(word: str, meant: str) -> bool:
    """In a short word, a letter that is missed, added or swapped. Another consonant usually makes another word."""
    if len(word) >= _ANY_SLIP_FROM or len(word) < len(meant) or sorted(word) == sorted(meant):
        return True
    if len(word) > len(meant):
        return len(meant) > _SHORTEST_MENDED
    return len(word) > _SHORTEST_MENDED and set(word) ^ set(meant) <= set("aeiouy")


def is_name(word: str) -> bool:
    """Whether a folded word is a common given or family name, in either script."""
    sounds_like_one = word.startswith("abd") or (names.evened(word) in _LATIN_NAMES and not word.endswith("e"))
    return word in _NAMES or (sounds_like_one and word not in _known_words())


def is_unfamiliar(word: str) -> bool:
    return word.isalpha() and word not in _known_words() and not is_name(word)


def without_prefixes(word: str) -> Iterator[str]:
    """For looking an Arabic word up among a firm's own names: itself, and then without "and", "to", "in" or "with"."""
    yield word
    if is_arabic(word):
        yield from (stem for before, stem, after in _ways_to_split(word) if before and not after)


def _ways_to_split(word: str) -> Iterator[tuple[list[str], str, list[str]]]:
    """(words before, stem, pronouns after), those that keep the ending first."""
    starts: list[tuple[list[str], str]] = [([], word)]
    if word.startswith("و"):
        starts.append((["و"], word[1:]))
    stems = [
        ([*conjunction, *preposition], article + rest.removeprefix(prefix))
        for conjunction, rest in starts
        for prefix, preposition, article in _PREFIXES
        if rest.startswith(prefix) and len(rest) - len(prefix) >= 2
    ]
    for before, stem in stems:
        yield before, stem, []
    for before, stem in stems:
        for ending, pronoun in _PRONOUNS.items():
            bare = stem.removesuffix(ending)
            if bare != stem and len(bare) >= 3:
                yield before, bare, [pronoun]
                yield before, re.sub("ت$", "ه", bare), [pronoun]  # A final ة becomes ت before a pronoun.


@cache
def _known_words() -> frozenset[str]:
    places = vocabulary.load("places")["Egypt"].values()
    spellings = [each for within in places for name, entry in within.items() for each in (name, *entry[2:])]
    rarer: tuple[Lexicon, ...] = (
        vocabulary.AREAS,
        vocabulary.CURRENCIES,
        vocabulary.MONTHS,
        vocabulary.PERIODS,
        NUMBERS,
    )
    rarer += (vocabulary.FLOORS, vocabulary.FINISHINGS, vocabulary.LEAD_SOURCES)
    phrases = [*_WHOLE_WORDS, *map(key, spellings), *(phrase for lexicon in rarer for phrase in lexicon.phrases)]
    return frozenset(" ".join(phrases).split()) | frozenset(_worth_mending()) | _NAMES | _COMMON


@cache
def _worth_mending() -> list[str]:
    """Not the words that go unreported: a word wrongly mended into one of those would vanish."""
    lexicons = (vocabulary.TYPES, vocabulary.WEEKDAYS, vocabulary.SCALES, ORDINALS, vocabulary.AMENITIES)
    phrases = [phrase for lexicon in lexicons for phrase in lexicon.phrases if phrase not in NOT_TYPES]
    phrases += [key(phrase) for each in CHOICES.values() for phrase in each]
    phrases += [
        phrase for phrase, term in TERMS.items() if KIND_OF_TERM[term] in ("hints", "fields", "actions", "topics")
    ]
    phrases += ["under", "between", "instead", "forget", "anything", "nothing", "listing", "bigger", "smaller"]
    phrases += ["stretch", "disable", "enable"]
    return sorted(set(" ".join(phrases).split()))
