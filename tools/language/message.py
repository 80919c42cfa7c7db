"""A message as a row of words, each with what it means if it is a known one."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from tools.language import emails, latin_arabic, numerals, speech
from tools.language.text import fold, key

T = TypeVar("T")

LONGEST_PHRASE = 4
_MOST_SOUNDED = 60  # Words of one message, as each takes some milliseconds.
_LETTERS = r"(?:[^\W\d_]|[\u064b-\u0652])+"
_TOKEN = re.compile(
    rf"{emails.IN_TEXT.pattern}|(?<![^\W\d])[mم][2٢](?!\d)|2(?:moro|morrow|nite)"
    rf"|\d+(?:\.\d+)*(?::\d+)+|{numerals.IN_TEXT}"
    rf"|(?<![^\W\d])[ap]\.m\b|{_LETTERS}(?:['’]{_LETTERS})?|[^\w\s'’\"“”«»*]",
    re.IGNORECASE,
)
# Letters and digits, apart from any address, code or contraction. An "el-" may be joined on, and 3' and 7' are letters.
_LATIN_WORD = re.compile(
    r"(?:(?<![\w.,:@/#+'’-])|(?<=[ea]l-)|(?<=[,:])(?=[a-z]))(?:[37]'|[a-z\d])+"
    r"(?:(?<=[ea]l)(?=-)|(?![\w@/]|[.:'’-]\w|,\d))",
    re.IGNORECASE | re.ASCII,
)
_PHONE_NEXT = re.compile(r"\W+\d{9}")
_REF_AND_WHOM = re.compile(r"[a-z]{1,4} (?:- )?\d+ (?:out )?to [^\W\d]")
_BREAKS = frozenset(",.;:?!؟؛()")
_BETWEEN_NOT_AND_ITS_OBJECT = ("the", "in", "on", "at", "for", "to", "with", "from", "want", "listing", "is")
_OTHER_VERBS = ("change", "send", "want", "sold", "cancelled", "pay", "call", "feedback")
QUIET = ("small", "everyday", "hints", "fields")


@dataclass(frozen=True)
class Word:
    """Where one typed word is several, as Arabic's often are, they all have its place in the text."""

    key: str  # Folded, and mended if it was a typo.
    start: int
    end: int
    term: str | None = None  # Its meaning in `speech.toml`.
    is_mended: bool = False
    is_sounded: bool = False  # It was typed in Latin letters, and its key is the Arabic word that it sounds like.

    @cached_property
    def kind(self) -> str | None:
        return speech.KIND_OF_TERM[self.term] if self.term else None

    @property
    def is_break(self) -> bool:
        return self.key in _BREAKS

    @cached_property
    def is_telling(self) -> bool:
        """Whether the writer would want to know that it had been passed over."""
        return self.kind not in QUIET and any(letter.isalnum() for letter in self.key)


class Message:
    def __init__(self, text: str, *, is_a_correction: bool = False, by_sound: bool = True) -> None:
        self.text, self.is_a_correction = text, is_a_correction
        self.words = _with_terms(_words_in(text, _sounded_words(text) if by_sound else []))
        self.terms = {word.term for word in self.words if word.term}

    def key(self, at: int) -> str:
        return self.words[at].key if 0 <= at < len(self.words) else ""

    def term(self, at: int) -> str | None:
        return self.words[at].term if 0 <= at < len(self.words) else None

    def has_any(self, *terms: str) -> bool:
        return not self.terms.isdisjoint(terms)

    def places_of(self, *terms: str) -> list[int]:
        return [at for at, word in enumerate(self.words) if word.term in terms]

    def places_of_words(self, *keys: str) -> list[int]:
        return [at for at, word in enumerate(self.words) if word.key in keys]

    def places_between(self, start: int, end: int) -> list[int]:
        """Those of the words that lie in a span of the text, if only in part."""
        return [at for at, word in enumerate(self.words) if word.start < end and start < word.end]

    def places_matching(self, pattern: re.Pattern[str]) -> list[int]:
        return [at for words, _match in self.matches(pattern) for at in words]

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

    def is_possessive(self, places: Iterable[int]) -> bool:
        return self.typed(places).endswith(("'s", "’s"))

    def has_an_extension(self, name: range) -> bool:
        """Whether those words are followed by the ".csv" of a file's name, which is two words more."""
        return self.key(name.stop) == "." and self.is_joined(name.stop + 1)

    def phrases(self, meaning_of: Callable[[str], T | None]) -> Iterator[tuple[range, T]]:
        """Each run of words that has a meaning, the longest first wherever several begin."""
        start = 0
        while start < len(self.words):
            for span, phrase in self._runs[start]:
                meaning = meaning_of(phrase)
                if meaning is not None:
                    yield span, meaning
                    start = span[-1]
                    break
            start += 1

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[range, re.Match[str]]]:
        """For what is not made of words, such as a phone or a ref."""
        for match in pattern.finditer(self.text):
            if inside := self.places_between(*match.span()):
                yield range(inside[0], inside[-1] + 1), match

    def clause(self, at: int) -> range:
        """The words around one, as far as a stop, an "and" or a "but"."""
        joints = [each for each, word in enumerate(self.words) if word.is_break or word.term in ("and", "but")]
        start = max((each + 1 for each in joints if each < at), default=0)
        return range(start, min((each for each in joints if each > at), default=len(self.words)))

    def is_negated(self, at: int) -> bool:
        return self.negation_of(at) is not None

    def negation_of(self, at: int) -> int | None:
        """The "not" that a word follows, as in "not in Smouha" or "I don't want a villa"."""
        before = self.before(at, skipping=_BETWEEN_NOT_AND_ITS_OBJECT)
        opens_with_no = all(word.term == "no" or word.is_break for word in self.words[: before + 1])
        if self.is_a_correction and opens_with_no:  # "No Tuesday" lacks its comma.
            return None
        is_lowered = self.key(before) == "drop" and "to" in self.terms  # "Drop S1001 to 2m"
        is_forgotten = self.term(before) == "forget" and before == at - 1 and not is_lowered
        return before if self.term(before) in ("not", "no", "minus") or is_forgotten else None

    @cached_property
    def _runs(self) -> list[list[tuple[range, str]]]:
        """Those that could be a phrase, by the word that they begin with."""
        return [
            [(span, " ".join(map(self.key, span))) for span in self._spans_from(start)]
            for start in range(len(self.words))
        ]

    def _spans_from(self, start: int) -> Iterator[range]:
        for end in range(min(start + LONGEST_PHRASE, len(self.words)), start, -1):
            run = self.words[start:end]
            is_whole = all(key(end_word.key) for end_word in (run[0], run[-1]))  # It neither starts nor ends in a dash.
            if is_whole and not any(word.is_break for word in run):
                yield range(start, end)


def _words_in(text: str, sounded: list[Word]) -> list[Word]:
    taken = {at for word in sounded for at in range(word.start, word.end)}
    plain = (word for token in _TOKEN.finditer(text) if token.start() not in taken for word in _words_of(token))
    return sorted([*sounded, *plain], key=lambda word: word.start)


def _sounded_words(text: str) -> list[Word]:
    """Those that are Arabic in Latin letters. An "el" is one word with what follows it, as it is in Arabic."""
    candidates = (token for token in _LATIN_WORD.finditer(text) if not (token[0].isdecimal() or _is_a_surname(token)))
    tokens = list(islice(candidates, _MOST_SOUNDED))
    if not latin_arabic.is_written_in([token[0].lower() for token in tokens]):
        return []
    words: list[Word] = []
    for token in tokens:
        latin, (start, end) = token[0].lower(), token.span()
        has_digits = latin_arabic.has_digits_for_letters(latin)
        if not has_digits and not latin.isalpha():
            continue
        after_article = bool(words) and words[-1].key == latin_arabic.ARTICLE and words[-1].end == start - 1
        arabic = latin_arabic.in_arabic(latin, after_article=after_article)
        if arabic and after_article:
            start = words.pop().start
        for spelling in arabic or ([latin_arabic.likeliest_spelling(latin)] if has_digits else []):
            words += [Word(form, start, end, is_sounded=True) for form in speech.plain_forms(spelling)]
    return [_as_a_particle(text, word) for word in words]


def _is_a_surname(token: re.Match[str]) -> bool:
    """It is written with a capital after another such word, or it follows a name and "el" and precedes a phone."""
    before = token.string[: token.start()].split()[-2:]
    if token[0].istitle() and before and before[-1].istitle() and before[-1].isalpha():
        return True
    follows_a_name = len(before) == 2 and before[1].lower() in ("el", "al") and speech.is_name(before[0].lower())
    return (
        follows_a_name
        and not latin_arabic.is_listed(token[0].lower())
        and bool(_PHONE_NEXT.match(token.string, token.end()))
    )


def _as_a_particle(text: str, word: Word) -> Word:
    """An "el" before a word that stays in Latin letters may be part of a name, as in "Hossam El Gendy"."""
    typed = text[word.start : word.end].lower()
    return Word(typed, word.start, word.end) if typed in ("el", "al") else word


def _words_of(token: re.Match[str]) -> list[Word]:
    folded = re.sub(r"['’]s$|['’]|(?<=^[ap])\.(?=m$)", "", fold(token[0])) if "@" not in token[0] else token[0]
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
                whole = replace(words[start], end=words[end - 1].end)
                known += [
                    replace(whole, key=each, term=speech.TERMS.get(each)) for each in speech.out_of_its_phrase(phrase)
                ]
                start = end
                break
    return [_in_its_place(known, at) for at in range(len(known))]


def _in_its_place(words: list[Word], at: int) -> Word:
    """A few words mean what their neighbours make of them."""
    word, later = words[at], words[at + 1 :]
    if word.key == "ما" and later and (later[0].kind == "actions" or later[0].term in _OTHER_VERBS):
        return replace(word, term="not")  # It is otherwise "what".
    if word.key in ("جاي", "جايه") and at and _is_somebody(words[at - 1]):
        return replace(word, term="is")  # "Is coming", and otherwise "next".
    if word.key in ("let", "rent") and _REF_AND_WHOM.match(" ".join(each.key for each in later[:6])):
        return replace(word, term="close")  # "Let S1022 to Sara", unlike "let me see it".
    terms = {each.term for each in later}
    if word.key == "قدم" and "offer" in terms:
        return replace(word, term="offer")
    is_an_order = (
        at == 0 and not terms.isdisjoint(("to", "at", "hours", "half")) and terms.isdisjoint(("what", "price"))
    )
    return replace(word, term="move") if word.key in ("اخر", "قدم") and is_an_order else word  # Or "last", and "feet".


def _is_somebody(word: Word) -> bool:
    return speech.is_name(word.key) or word.term in ("it", "her")
