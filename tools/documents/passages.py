"""Cutting text into passages, and finding the terms by which each is searched."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache

import snowballstemmer

from tools.language.text import is_arabic, words
from tools.language.vocabulary import STOP_WORDS

PASSAGE_LENGTH = 700
_ARABIC_AFFIXES = re.compile("^(?:[وفبك]?ال|و?لل)(?=..)|(?<=...)(?:تنا|تها|تهم|ات|ون|ين|يه|ها|نا|ه)$")


def split(text: str) -> Iterator[str]:
    """Into passages, at line ends where it can, and always before a Markdown heading."""
    passage = ""
    for line in (part for whole in text.splitlines() for part in textwrap.wrap(whole, PASSAGE_LENGTH)):
        if passage and (len(passage) + len(line) > PASSAGE_LENGTH or line.startswith("#")):
            yield passage
            passage = ""
        passage = f"{passage}\n{line}".strip()
    if passage:
        yield passage


def terms(text: str) -> list[str]:
    return [_stem(word) for word in words(text) if word.isalnum() and word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    if not is_arabic(word):
        return str(snowballstemmer.stemmer("english").stemWord(word))
    # Arabic's article and plural endings only: a root would join words that mean different things.
    return _ARABIC_AFFIXES.sub("", word)
