"""A text made ready for patterns, and the patterns' parts, from `vocabulary/prose.toml`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tools.language import vocabulary
from tools.language.text import fold, is_arabic

VOCABULARY = vocabulary.load("prose")
# Arabic writes "and", "for" and "at" onto the next word.
STARTS = r"(?<![^\W\d])[وفبل]{0,2}?"
ENDS = r"(?![^\W\d])"

_EMPHASIS = "*`"
_PLAIN_MARKS = {"’": "'", "‑": "-", "‐": "-", "–": "-"}
_SENTENCE = re.compile(r"(?:[^.!?؟\n]|\.(?=\S)|(?<=e\.g)\.|(?<=[ap]\.m)\.)+[.!?؟]*")


def any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted({fold(each) for each in phrases}, key=lambda each: (-len(each), each))
    initials = re.escape("".join(sorted({each[0] for each in longest_first})))  # To give up on most places at once.
    return f"(?:(?=[{initials}])(?:{'|'.join(map(re.escape, longest_first))}))"


def listed(name: str) -> str:
    return any_of(VOCABULARY["lists"][name])


def whole(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{STARTS}{pattern}{ENDS}")


def cue(name: str) -> re.Pattern[str]:
    """Any word of a list."""
    return inflected(VOCABULARY["lists"][name])


def inflected(phrases: Iterable[str]) -> re.Pattern[str]:
    """Any of some words, with what Arabic writes onto them: "the" in front, and "its" or "your" behind."""
    plain = list(phrases)
    nouns = [each for each in plain if is_arabic(each) and len(each) > 2]
    stems = any_of([*nouns, *(each[:-1] + "ت" for each in nouns if each.endswith("ة"))]) if nouns else "(?!)"
    return re.compile(rf"(?:{STARTS}|(?=n't|/))(?:{any_of(plain)}|(?:ال|ل)?{stems}(?:ها|هم|هما|ه|ك|نا)?){ENDS}")


ORDINALS = {fold(word): number for number, words in VOCABULARY["ordinals"].items() for word in words}
ORDINAL = any_of(ORDINALS)


class Prose:
    """`plain` is folded and has no emphasis. `as_written` finds parts of it again in the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = "".join(map(_plain, text))

    def sentences(self) -> Iterable[re.Match[str]]:
        return _SENTENCE.finditer(self.plain)

    def as_written(self, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        origins = [at for at, letter in enumerate(self.text) for _part in _plain(letter)] if spans else []
        return [(origins[start], origins[end - 1] + 1) for start, end in spans]


@lru_cache(maxsize=4096)
def _plain(letter: str) -> str:
    return "" if letter in _EMPHASIS else _PLAIN_MARKS.get(letter) or fold(letter)
