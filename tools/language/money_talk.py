"""The phrases of `vocabulary/money.toml` as patterns, which match a message as it was typed."""

import re
from collections.abc import Iterable
from functools import cache

from tools.language import vocabulary
from tools.language.message import Message
from tools.language.text import fold, is_arabic

_PHRASES: dict[str, list[str]] = vocabulary.load("money")
_SPELLINGS = {ord("ا"): "[اأإآ]", ord("ه"): "[هة]", ord("ي"): "[يىئ]", ord("و"): "[وؤ]"}
_ARABIC_PREFIX = "(?:و?(?:ب?ال|لل|ب|ل)?)"
PERCENT = r"\d+(?:[.٫]\d+)? ?(?:[%٪]|percent\b|في الم[يئ][هة]|بالم[يئ][هة])"


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of some phrases, in whole words. It tries the longest first."""
    longest_first = sorted(map(fold, phrases), key=len, reverse=True)
    latin = [re.escape(each).replace("'", "['’]") for each in longest_first if not is_arabic(each)]
    arabic = "|".join(re.escape(each).translate(_SPELLINGS) for each in longest_first if is_arabic(each))
    spelled = [*latin, f"{_ARABIC_PREFIX}(?:{arabic})"] if arabic else latin
    return rf"(?<![^\W\d])(?:{'|'.join(spelled)})(?![^\W\d])"


def cue(*names: str) -> str:
    """A pattern for any phrase of those lists."""
    return any_of(phrase for name in names for phrase in _PHRASES[name])


def name(*ending_at: str) -> str:
    """Up to four words that may be a firm's name. It ends at a little word, or at any of those lists' phrases."""
    word = rf"(?!{cue('not_a_name', *ending_at)})[^\W\d_](?:[^\W\d]|[&'’-])*(?![\w'’-])"
    return rf"(?<![\w'’-])(?=\w)(?P<name>(?: ?(?:& )?{word}){{1,4}})"


def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


@cache
def _pattern_of(names: tuple[str, ...]) -> re.Pattern[str]:
    return compiled(cue(*names))


def said(message: Message, *names: str) -> list[range]:
    """The words of each phrase of those lists that a message holds."""
    return [words for words, _match in message.matches(_pattern_of(names))]


def places_said(message: Message, *names: str) -> list[int]:
    """The same words, in one list."""
    return message.places_matching(_pattern_of(names))


def words_of(message: Message, match: re.Match[str], group: str | int = 0) -> list[int]:
    return message.places_between(*match.span(group))
