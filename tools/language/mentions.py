"""Where a text says one of some known names: in full, by a first name, or in the other script."""

import re
from calendar import month_name
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from tools.language import names, vocabulary
from tools.language.outline import Span
from tools.language.prose import VOCABULARY, inflected
from tools.language.text import is_arabic, key
from tools.language.vocabulary import LEAD_SOURCES, MONTHS, STAGES, TYPES

_WORD = re.compile(r"[^\W\d_]+|\d+")
_WRITTEN_ON = re.compile("^[وف]?(?:لل|[بل]?(?:ال)?)")
_EVERYDAY = inflected(word for table in ("labels", "lists") for words in VOCABULARY[table].values() for word in words)


def names_in(plain: str, known: Iterable[str]) -> Iterator[tuple[Span, set[str]]]:
    """In folded text. The longest spelling wins: "Ahmed" is either Ahmed, and "Ahmed Hassan" is one of them."""
    by_first_word: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
    for name in known:
        for spelling in _spellings(name):
            by_first_word[spelling[0]].append((spelling, name))
    words, at = list(_WORD.finditer(plain)) if by_first_word else [], 0
    while at < len(words):
        found = defaultdict(set)
        for spelling, name in (
            each for first, its in by_first_word.items() if _is_said(words[at][0], first) for each in its
        ):
            said = words[at : at + len(spelling)]
            if len(said) == len(spelling) and all(map(_is_said, (each[0] for each in said), spelling)):
                found[len(spelling)].add(name)
        length = max(found, default=1)
        if found:
            yield Span(words[at].start(), words[at + length - 1].end()), found[length]
        at += length


@lru_cache(maxsize=4096)
def _spellings(name: str) -> list[tuple[str, ...]]:
    others = list(_places().get(key(name), ()))
    for lexicon in (TYPES, STAGES, LEAD_SOURCES):
        others += filter(is_arabic, lexicon.spellings_of(lexicon.exactly(name) or name))
    if (month := MONTHS.exactly(name)) and name in month_name:
        others = [each for each in MONTHS.spellings_of(month) if not each.isdigit()]
    elif key(name) == "the firm":
        others = ["firm", "الشركة", "المكتب"]
    elif "," in name:  # "Maadi, Cairo".
        return [tuple(key(name).split()), *_spellings(name.partition(",")[0])] if key(name) else []
    elif is_arabic(name):
        others = others or name.split()[:1]
    elif not others:  # "Sara" and "Nabil", but of "Send Sara the contract" only "Sara".
        others = re.findall(r"\b[A-Z][a-z]{2,}", name if name.istitle() else name[1:])
    return [tuple(words) for each in (name, *others) if (words := key(each).split())]


@lru_cache(maxsize=100_000)
def _is_said(word: str, part: str) -> bool:
    if word.isascii() and part.isascii():
        return word in (part, f"{part}s", f"{part}es")
    forms = {word, _WRITTEN_ON.sub("", word), word.removeprefix("و"), word[1:] if word[0] in "بل" else word}
    if is_arabic(word) == is_arabic(part):
        return not forms.isdisjoint((part, part.removeprefix("ال")))
    is_everyday = _EVERYDAY.fullmatch(word)
    return not is_everyday and any(len(each) > 2 and names.is_heard_in(each, part) for each in forms)


@cache
def _places() -> dict[str, list[str]]:
    def entries(table: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
        for name, value in table.items():
            if isinstance(value, dict):
                yield from entries(value)
            elif isinstance(value, list) and isinstance(value[0], float):
                yield key(name), [name, *(each for each in value if isinstance(each, str))]

    return dict(entries(vocabulary.load("places")))
