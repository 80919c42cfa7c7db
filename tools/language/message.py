"""A message as a row of words, each with what it means if it is a known one."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from tools.language import speech
from tools.language.text import fold, key

T = TypeVar("T")

LONGEST_PHRASE = 4
_LETTERS = r"(?:[^\W\d_]|[\u064b-\u0652])+"
_TOKEN = re.compile(
    rf"[\w.%+-]+@[\w.-]+\w|(?<![^\W\d])[mم][2٢](?!\d)|2(?:moro|morrow|nite)|\d+(?:[.,:٫٬]\d+)*|{_LETTERS}(?:['’]{_LETTERS})?|[^\w\s'’\"“”«»*]",
    re.IGNORECASE,
)
_BREAKS = frozenset(",.;:?!؟؛()")
_QUIET = ("small", "everyday", "hints", "fields")


@dataclass(frozen=True)
class Word:
    """Where one typed word is several, as Arabic's often are, they all have its place in the text."""

    key: str  # Folded, and mended if it was a typo.
    start: int
    end: int
    term: str | None = None  # Its meaning in `speech.toml`.
    is_mended: bool = False

    @property
    def kind(self) -> str | None:
        return speech.KIND_OF_TERM[self.term] if self.term else None

    @property
    def is_break(self) -> bool:
        return self.key in _BREAKS

    @property
    def is_telling(self) -> bool:
        """Whether the writer would want to know that it had been passed over."""
        return self.kind not in _QUIET and any(letter.isalnum() for letter in self.key)


class Message:
    def __init__(self, text: str, *, is_a_correction: bool = False) -> None:
        self.text, self.is_a_correction = text, is_a_correction
        self.words = _with_terms([word for token in _TOKEN.finditer(text) for word in _words_of(token)])
        self.terms = {word.term for word in self.words if word.term}

    def key(self, at: int) -> str:
        return self.words[at].key if 0 <= at < len(self.words) else ""

    def term(self, at: int) -> str | None:
        return self.words[at].term if 0 <= at < len(self.words) else None

    def places_of(self, *terms: str) -> list[int]:
        return [at for at, word in enumerate(self.words) if word.term in terms]

    def places_of_words(self, *keys: str) -> list[int]:
        return [at for at, word in enumerate(self.words) if word.key in keys]

    def before(self, at: int, skipping: Container[str | None] = ("the",)) -> int:
        """The place of the word before, passing over some terms. It is -1 at the start."""
        at -= 1
        while self.term(at) in skipping:
            at -= 1
        return at

    def is_joined(self, at: int) -> bool:
        """Whether there is no space between a word and the one before it."""
        return 0 < at < len(self.words) and self.words[at - 1].end >= self.words[at].start

    def typed(self, places: Iterable[int]) -> str:
        """From the first of these words to the last, as it was written."""
        chosen = [self.words[at] for at in places]
        return self.text[min(word.start for word in chosen) : max(word.end for word in chosen)]

    def phrases(self, meaning_of: Callable[[str], T | None]) -> Iterator[tuple[range, T]]:
        """Each run of words that has a meaning, the longest first wherever several begin."""
        start = 0
        while start < len(self.words):
            for span in self._spans_from(start):
                meaning = meaning_of(" ".join(self.words[at].key for at in span))
                if meaning is not None:
                    yield span, meaning
                    start = span[-1]
                    break
            start += 1

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[range, re.Match[str]]]:
        """For what is not made of words, such as a phone or a ref."""
        for match in pattern.finditer(self.text):
            inside = [at for at, word in enumerate(self.words) if word.start < match.end() and match.start() < word.end]
            if inside:
                yield range(inside[0], inside[-1] + 1), match

    def is_negated(self, at: int) -> bool:
        """Whether a word follows "not", as in "not in Smouha" or "I don't want a villa"."""
        before = self.before(
            at, skipping=("the", "in", "on", "at", "for", "to", "with", "from", "want", "listing", "is")
        )
        opens_with_no = all(word.term == "no" or word.is_break for word in self.words[: before + 1])
        if self.is_a_correction and opens_with_no:  # "No Tuesday" lacks its comma.
            return False
        is_lowered = self.key(before) == "drop" and "to" in self.terms  # "Drop S1001 to 2m"
        is_forgotten = self.term(before) == "forget" and before == at - 1 and not is_lowered
        return self.term(before) in ("not", "no", "minus") or is_forgotten

    def _spans_from(self, start: int) -> Iterator[range]:
        for end in range(min(start + LONGEST_PHRASE, len(self.words)), start, -1):
            run = self.words[start:end]
            is_whole = all(key(end_word.key) for end_word in (run[0], run[-1]))  # It neither starts nor ends in a dash.
            if is_whole and not any(word.is_break for word in run):
                yield range(start, end)


def _words_of(token: re.Match[str]) -> list[Word]:
    folded = re.sub("['’]s$|['’]", "", fold(token[0])) if "@" not in token[0] else token[0]
    forms = speech.plain_forms(folded)
    if forms == [folded] and folded.isalpha() and (meant := speech.mended(folded)):
        return [Word(meant, token.start(), token.end(), is_mended=True)]
    return [Word(form, token.start(), token.end()) for form in forms if form]


def _with_terms(words: list[Word]) -> list[Word]:
    """A phrase such as "up to" becomes one word."""
    known: list[Word] = []
    start = 0
    while start < len(words):
        for end in range(min(start + LONGEST_PHRASE, len(words)), start, -1):
            phrase = " ".join(word.key for word in words[start:end])
            if phrase in speech.TERMS or end == start + 1:
                known.append(replace(words[start], key=phrase, end=words[end - 1].end, term=speech.TERMS.get(phrase)))
                start = end
                break
    return known
