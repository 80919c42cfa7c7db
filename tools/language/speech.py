"""The words of everyday requests, from `vocabulary/speech.toml`, and how a typed word is traced back to one."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tools.language import names, vocabulary
from tools.language.text import fold, is_arabic, key
from tools.language.vocabulary import Lexicon

_SPEECH = vocabulary.load("speech")
_KINDS = ("small", "everyday", "hints", "fields", "actions", "topics", "measures", "other")
_SHORTEST_MENDED = 4  # A shorter word is one slip away from too many others.
_ANY_SLIP_FROM = 7
_TWO_SLIPS_FROM = 9
_PERSON_AND_TENSE = re.compile("^(?:[هحب][اتين]|[اتينه])(?=...)")
_NEGATED_VERB = re.compile("(?:ما|م)?(.{3,}?)و?ش")
# Each ending of a plural or a tense, and what the plain word has in its place.
_ENDINGS = [
    (re.compile("(s|ed|ing)$"), ""),
    (re.compile("(ed|ing)$"), "e"),
    (re.compile(r"(.)\1(ed|ing)$"), r"\1"),
    (re.compile("(ات|ين|وا|ت)$"), ""),
    (re.compile("ات$"), "ه"),
]

# Each way to begin an Arabic word: the words that it stands for, and what it leaves of the article.
_PREFIXES = [("", "", ""), ("ال", "", ""), ("لل", "ل", "ال"), ("لل", "ل", "")]
_PREFIXES += [(letter + article, letter, "") for letter in "بلفع" for article in ("", "ال")]
_PREFIXES += [("هال", "هذه", "")]
_PRONOUNS = {"ها": "هي", "ه": "هي", "هم": "هم", "لها": "هو", "له": "هو", "لهم": "هو", "هولي": "هي", "هالي": "هي"}
_PRONOUNS |= {"لو": "هو", "هاله": "هي", "هالها": "هي", "ك": "انت", "لك": "انت"}
_PRONOUNS |= dict.fromkeys(("لي", "ني", "ي", "نا", "لنا"), "لي")

CHOICES: dict[str, list[str]] = _SPEECH["choices"]
STEPS = {name: frozenset(map(fold, words)) for name, words in _SPEECH["steps"].items()}
NUMBERS = Lexicon(_SPEECH["numbers"])
ORDINALS = Lexicon(_SPEECH["ordinals"])
BUDGETS = frozenset(map(fold, _SPEECH["lists"]["budgets"]))
OTHER_PEOPLE = frozenset(map(fold, _SPEECH["lists"]["other_people"]))
ROOMS = frozenset(map(fold, _SPEECH["lists"]["rooms"]))
ALL = frozenset(map(fold, _SPEECH["lists"]["all"]))
ERRANDS = frozenset(map(fold, _SPEECH["lists"]["errands"].split()))
HOURS = Lexicon(_SPEECH["hours"])
NOT_TYPES = frozenset(map(key, _SPEECH["lists"]["not_types"]))

_SHORT = {fold(word): fold(meaning).split() for word, meaning in _SPEECH["short"].items()}
_NAMES = frozenset(map(fold, _SPEECH["lists"]["names"].split()))
_COMMON = frozenset(map(fold, _SPEECH["lists"]["common"].split()))
_ASIDES = frozenset(map(fold, _SPEECH["lists"]["asides"].split()))
_LATIN_NAMES = frozenset(names.evened(name) for name in _NAMES if name.isascii())
_SAID_AS = {term: [term, *phrases] for kind in reversed(_KINDS) for term, phrases in _SPEECH[kind].items()}
_WHOLE_WORDS = frozenset(
    [
        *(fold(phrase) for phrases in (*_SAID_AS.values(), *CHOICES.values()) for phrase in phrases),
        *(
            phrase
            for each in (NUMBERS, ORDINALS, HOURS, vocabulary.WEEKDAYS, vocabulary.SCALES)
            for phrase in each.phrases
        ),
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
_HARMLESS = sorted(_ASIDES | {phrase for phrase, term in TERMS.items() if term == "please"})


def plain_forms(word: str) -> list[str]:
    """A folded word as the known words that it is made of: "وبكره" is "و بكره". An unknown word stays as it is."""
    if word in _SHORT:
        return _SHORT[word]
    if word in _known_words():
        return [_without_article(word)]
    if not is_arabic(word):
        return [word if is_name(word) else _uninflected(word) or word]
    if forms := _with_affixes_off(word):
        return forms
    negated = _NEGATED_VERB.fullmatch(word.removeprefix("و"))  # Egyptians wrap a verb in its "not": "متلغيش".
    verb = _with_affixes_off(negated[1]) if negated else None
    return ["مش", *verb] if verb and kind_of(verb[0]) not in (None, "small") else [word]


def out_of_its_phrase(word: str) -> list[str]:
    """The plain forms of a word that is known only as part of a phrase, where it stands without the rest."""
    return (_with_affixes_off(word) if word in _only_in_phrases() else None) or [word]


def _with_affixes_off(word: str) -> list[str] | None:
    ways = list(_ways_to_split(word))
    for before, stem, after in ways:
        is_name_with_pronoun = bool(after) and stem in _NAMES and stem not in TERMS
        if is_known(stem) and not is_name_with_pronoun and not (stem == word and word in _only_in_phrases()):
            return [*before, *_SHORT.get(stem, [_without_article(stem)]), *after]
    for before, stem, after in ways:
        if verb := _imperative(stem) or _uninflected(stem):
            return [*before, verb, *after]
    return None


def _imperative(verb: str) -> str | None:
    """The glossary lists a verb as an order, such as هات or احجز. This finds it from "I …", "you …" or "we …"."""
    bare = _PERSON_AND_TENSE.sub("", verb)
    for order in (bare, f"ا{bare}", f"ي{bare}") if bare != verb else ():
        if kind_of(order) in ("actions", "everyday") or order in _ASIDES or TERMS.get(order) in ("offer", "pay"):
            return order
    return None


def _uninflected(word: str) -> str | None:
    """The term that this is a plural or a tense of: "raised", "sheets", "زودت"."""
    stems = (ending.sub(plain, word) for ending, plain in _ENDINGS)
    return next((each for each in stems if len(each) >= 3 and _can_be_inflected(each)), None)


def _can_be_inflected(word: str) -> bool:
    return kind_of(word) not in (None, "small") or word in _ASIDES


def kind_of(phrase: str) -> str | None:
    return KIND_OF_TERM[TERMS[phrase]] if phrase in TERMS else None


def is_known(word: str) -> bool:
    return word in _known_words() or word in _SHORT


def has_a_meaning(word: str) -> bool:
    """Whether it is a term or a value by itself, and not merely a word that we have met."""
    return word in _WHOLE_WORDS or word in TERMS or word in _SHORT or bool(vocabulary.TYPES.exactly(word))


def is_an_aside(word: str) -> bool:
    """Whether it is of the small talk and the reasons around a request, which change nothing in it."""
    is_a_slip = len(word) > _SHORTEST_MENDED and is_unfamiliar(word) and bool(nearest(word, _HARMLESS))
    return word in _ASIDES or is_a_slip


@lru_cache(5000)
def mended(word: str) -> str | None:
    """The known word that this is a slip of the finger for."""
    if len(word) < _SHORTEST_MENDED or word in _known_words() or is_name(word):
        return None
    return nearest(word, _worth_mending())


def nearest(word: str, known: list[str]) -> str | None:
    """The known word that is a slip away. It has the same first letter, as people seldom get that wrong."""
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
        ([*conjunction, *preposition.split()], article + rest.removeprefix(prefix))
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
    return _words_of_values() | frozenset(" ".join(_WHOLE_WORDS).split()) | frozenset(_worth_mending())


@cache
def _only_in_phrases() -> frozenset[str]:
    in_phrases = (word for phrase in TERMS for word in phrase.split() if is_arabic(word))
    return frozenset(in_phrases) - _WHOLE_WORDS - TERMS.keys() - _words_of_values()


@cache
def _words_of_values() -> frozenset[str]:
    places = vocabulary.load("places")["Egypt"].values()
    spellings = [each for within in places for name, entry in within.items() for each in (name, *entry[2:])]
    lexicons = [NUMBERS, vocabulary.AREAS, vocabulary.CURRENCIES, vocabulary.MONTHS, vocabulary.PERIODS]
    lexicons += [vocabulary.FLOORS, vocabulary.FINISHINGS, vocabulary.LEAD_SOURCES, vocabulary.TYPES]
    lexicons += [vocabulary.AMENITIES]
    phrases = [*map(key, spellings), *(phrase for lexicon in lexicons for phrase in lexicon.phrases)]
    phrases += [fold(phrase) for each in CHOICES.values() for phrase in each]
    return frozenset(" ".join(phrases).split()) | _NAMES | _COMMON | _ASIDES | ERRANDS


@cache
def _worth_mending() -> list[str]:
    """The words that a typo may be mended into. Small words are left out, as a wrong guess at one goes unreported."""
    lexicons = (vocabulary.TYPES, vocabulary.WEEKDAYS, vocabulary.SCALES, ORDINALS, vocabulary.AMENITIES)
    phrases = [phrase for lexicon in lexicons for phrase in lexicon.phrases if phrase not in NOT_TYPES]
    phrases += [key(phrase) for each in CHOICES.values() for phrase in each]
    phrases += [
        phrase for phrase, term in TERMS.items() if KIND_OF_TERM[term] in ("hints", "fields", "actions", "topics")
    ]
    phrases += ["under", "between", "instead", "forget", "anything", "nothing", "listing", "bigger", "smaller"]
    phrases += ["stretch", "disable", "enable", "finished", "furnished"]
    return sorted(set(" ".join(phrases).split()))
