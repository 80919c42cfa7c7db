"""A text made ready for patterns, and the patterns' parts, from `vocabulary/prose.toml`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tools.language import vocabulary
from tools.language.text import fold

VOCABULARY = vocabulary.load("prose")
# Arabic writes "and", "for" and "at" onto the next word.
STARTS = r"(?<![^\W\d])[وفبل]{0,2}?"
ENDS = r"(?![^\W\d])"

_EMPHASIS = "*`"
_PLAIN_MARKS = {"’": "'", "‑": "-", "‐": "-", "–": "-"}
_SENTENCE = re.compile(r"(?:[^.!?؟\n]|\.(?=\S)|(?<=e\.g)\.|(?<=[ap]\.m)\.)+[.!?؟]*")


def any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted({fold(each) for each in phrases}, key=lambda each: (-len(each), each))
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def listed(name: str) -> str:
    return any_of(VOCABULARY["lists"][name])


def whole(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{STARTS}{pattern}{ENDS}")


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
