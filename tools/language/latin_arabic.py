"""Arabic that is typed in Latin letters, traced back by its sound to the Arabic words that we know."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tools.language import speech, vocabulary
from tools.language.text import fold

ARTICLE = "ال"
_TABLES = vocabulary.load("latin_arabic")
_SURE, _SHARED = (
    {latin: fold(arabic).split() for arabic, spellings in _TABLES[table].items() for latin in spellings.split()}
    for table in ("words", "shared")
)
_SHORTEST_SOUNDED = 3
_LONGEST_SOUNDED = 16
_SHORTEST_TELLTALE = 5
_MOST_SPELLINGS = 250
# Against a spelling: each less likely letter, each prefix or pronoun that is taken off it, and an article left unsaid.
_RARER_VOWEL, _RARER_CONSONANT, _AFFIX, _UNSAID_ARTICLE, _MEANINGLESS = 2, 5, 8, 6, 4
_LONG_VOWELS = ("ee", "oo", "aa")
_WITH_DIGITS = re.compile(r"(?=.*[a-z].*[a-z]|.*[a-z]\d[a-z])(?!.*(\d)(?!\1)\d[^a-z])(?!.*\d{3})[a-z2-9]*\d[a-z2-9]*")
_PLAIN_LETTERS = str.maketrans({"2": "", "3": "", "5": "kh", "6": "t", "7": "h", "8": "gh"})
_NUMBER_ENDINGS = ("st", "nd", "rd", "th", "x", "am", "moro", "morrow", "nite", "day")
_TERMS_AFTER_A_NUMBER = ("years", "far", "floor", "to")


def is_written_in(words: Sequence[str]) -> bool:
    """Whether some folded Latin words are Arabic. One that could be nothing else is enough."""
    if any(word in _SURE or (has_digits_for_letters(word) and _is_telltale(word)) for word in words):
        return True
    if any(one in ("el", "al") and _is_a_term(other, after_article=True) for one, other in pairwise(words)):
        return True
    if len({word for word in words if word in _SHARED and not speech.is_known(word)}) > 1:
        return True
    has_english_grammar = any(speech.kind_of(word) == "small" and word not in _SHARED for word in words)
    strange = (word for word in words if len(word) >= _SHORTEST_TELLTALE and speech.is_unfamiliar(word))
    return not has_english_grammar and any(_is_a_term(word) and not speech.mended(word) for word in strange)


def has_digits_for_letters(word: str) -> bool:
    """As "sha2a" has, and unlike "3br", "2nd" and "s1001"."""
    if word in _SURE:
        return not word.isalpha()
    word = word.replace("'", "")
    runs = re.findall("[a-z]+", word)
    return bool(_WITH_DIGITS.fullmatch(word)) and not _is_a_measure(word, runs)


def _is_a_measure(word: str, runs: list[str]) -> bool:
    """As "under3m" and "2bed2bath" are: a term may come before a number, and only a unit after one."""
    units = runs[1:] if word[0].isalpha() else runs
    is_led_in = len(runs[0]) >= _SHORTEST_SOUNDED and (runs[0] in speech.TERMS or _is_a_unit(runs[0]))  # Not "ba3ha"
    return (word[0].isdigit() or is_led_in or (not units and _is_a_unit(runs[0]))) and all(map(_is_a_unit, units))


def _is_a_unit(word: str) -> bool:
    lexicons = (vocabulary.AREAS, vocabulary.CURRENCIES, vocabulary.MONTHS, vocabulary.SCALES, vocabulary.TYPES)
    is_a_term = speech.kind_of(word) in ("fields", "measures") or speech.TERMS.get(word) in _TERMS_AFTER_A_NUMBER
    return word in _NUMBER_ENDINGS or is_a_term or any(each.exactly(word) for each in lexicons)


def in_arabic(word: str, *, after_article: bool = False) -> list[str] | None:
    """The Arabic words that a folded Latin one stands for. None if it is English, a name, or nothing that we know."""
    word = word.replace("3'", "8").replace("7'", "5")
    if word.startswith(("el", "al")) and word not in _SURE and word[2:] in _SURE:
        word, after_article = word[2:], True
    listed = _SURE.get(word) or _SHARED.get(word)
    if listed and not (after_article and len(listed) == 1 and speech.is_known(ARTICLE + listed[0])):
        return listed
    if listed:
        return [ARTICLE + listed[0]]
    if speech.is_known(word) or speech.is_name(word) or not _SHORTEST_SOUNDED <= len(word) <= _LONGEST_SOUNDED:
        return None
    found = _likeliest_known(word, after_article)
    return [found] if found else None


def is_listed(word: str) -> bool:
    return word in _SURE


def likeliest_spelling(word: str) -> str:
    """For a word that we do not know, so that its digits are not taken for numbers."""
    return next((spelling for _cost, spelling in _spellings(word[:_LONGEST_SOUNDED])), word)


def without_digits(text: str) -> str:
    """As it would be spelled in English: "3abdo" is "abdo", and "smou7a" is "smouha"."""
    return text.translate(_PLAIN_LETTERS)


def _is_telltale(word: str) -> bool:
    return bool(re.search(r"[a-z]\d[a-z]", word) or _likeliest_known(word, False))


def _is_a_term(word: str, *, after_article: bool = False) -> bool:
    found = (_likeliest_known(word, after_article) if speech.is_unfamiliar(word) else None) or ""
    return len(found) > _SHORTEST_SOUNDED and all(map(speech.has_a_meaning, speech.plain_forms(found)))


@lru_cache(5000)
def _likeliest_known(word: str, after_article: bool) -> str | None:
    best: tuple[float, str | None] = (float("inf"), None)
    for cost, spelling in _spellings(word):
        if cost - _UNSAID_ARTICLE >= best[0]:
            break
        if speech.is_known(ARTICLE + spelling):
            best = min(best, (cost + _UNSAID_ARTICLE * (-1 if after_article else 1), ARTICLE + spelling))
        if (doubt := _doubt(spelling)) is not None:
            best = min(best, (cost + doubt, spelling))
    return best[1]


def _doubt(spelling: str) -> int | None:
    """How far a spelling is from being one word that means something. None if it is not made of known words."""
    forms = speech.plain_forms(spelling)
    if not all(speech.is_known(form) or form.isdecimal() for form in forms):
        return None
    if speech.is_known(spelling):
        return 0 if any(map(speech.has_a_meaning, forms)) else _MEANINGLESS
    stem = max(forms, key=len)
    if len(stem) < _SHORTEST_SOUNDED and not speech.has_a_meaning(stem):
        return None
    return _AFFIX * max(len(forms) - 1, 1) + (0 if speech.has_a_meaning(stem) else _MEANINGLESS)


def _spellings(word: str) -> list[tuple[int, str]]:
    """The ways in which it could be written in Arabic letters, the likeliest first."""
    word = re.sub(r"([^aeo])\1+", r"\1", word)
    reaching: list[dict[str, int]] = [{"": 0}, *({} for _letter in word)]  # By how much of the word they spell.
    for at in range(len(word)):
        so_far = sorted((cost, spelling) for spelling, cost in reaching[at].items())[:_MOST_SPELLINGS]
        rarer = _RARER_VOWEL if word[at] in "aeiou" else _RARER_CONSONANT
        for end in range(at + 1 + word.startswith(_LONG_VOWELS, at), min(at + 2, len(word)) + 1):
            for rank, letters in enumerate(_letters_for(word, at, end)):
                for cost, start in so_far:
                    total = cost + rank * rarer
                    reaching[end][start + letters] = min(total, reaching[end].get(start + letters, total))
    return sorted((cost, spelling) for spelling, cost in reaching[-1].items() if spelling)[:_MOST_SPELLINGS]


def _letters_for(word: str, start: int, end: int) -> list[str]:
    table = "first" if start == 0 else "last" if end == len(word) else "letters"
    found: list[str] = _TABLES[table].get(word[start:end]) or _TABLES["letters"].get(word[start:end], [])
    return found
