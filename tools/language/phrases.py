"""Simsar's own words. They are marked where they are written, and put into the reader's language when they are shown.

Only what is marked passes through a catalogue, so a customer called May is never taken for a month.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import Any, Self

LANGUAGES = ("en", "ar")

# Without this invisible mark, a price after a Latin name is drawn as part of the name, and a line that starts with a
# name is drawn from the left.
_RIGHT_TO_LEFT = "\u200f"
_ARABIC_SEPARATORS = str.maketrans({",": f"،{_RIGHT_TO_LEFT}", ";": "؛", "·": f"{_RIGHT_TO_LEFT}·"})
_LATIN_START_OF_AN_ARABIC_LINE = re.compile(r"^(?=[\W\d]*[A-Za-z].*[ء-ي])", re.MULTILINE)
# Without this one, the "+" of a phone is drawn at its other end.
LEFT_TO_RIGHT = "\u200e"
_BEFORE_A_PLUS = re.compile(r"(?<![^\s\u200f(:،*])(?=\+\d)")


class Phrase(str):
    """As a string it is the English, which is what the model, the record and the JSON get."""

    render: Callable[[str], str]

    def __new__(cls, render: Callable[[str], str]) -> Self:
        phrase = super().__new__(cls, render("en"))
        phrase.render = render
        return phrase

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled in every language, so that a refusal can come from a child process."""
        return Phrase, ({language: self.render(language) for language in LANGUAGES}.get,)


def _(message: str, /, **values: Any) -> Phrase:
    """Mark a message for translation. A value may be a phrase itself."""
    return Phrase(lambda language: _filled(_catalogue(language).gettext(message), values, language))


def plural(one: str, several: str, count: float, /, **values: Any) -> Phrase:
    """`{n}` stands for the count."""
    values = values | {"n": f"{count:,}"}
    return Phrase(
        lambda language: _filled(_catalogue(language).ngettext(one, several, _whole(count)), values, language)
    )


def joined(separator: str, parts: Iterable[str | None]) -> Phrase:
    """Of the parts that are not empty."""
    present = [part for part in parts if part]

    def render(language: str) -> str:
        between: str = _rendered(separator, language)
        if language == "ar":
            between = between.translate(_ARABIC_SEPARATORS)
        return between.join(_rendered(part, language) for part in present)

    return Phrase(render)


def in_english_or(english: str, otherwise: Phrase) -> Phrase:
    """For words that exist only in English, such as a library's or a tool's name."""
    return Phrase(lambda language: english if language == "en" else otherwise.render(language))


def say(words: str, language: str) -> str:
    if language == "en":
        return str(words)
    if isinstance(words, Phrase):
        words = _LATIN_START_OF_AN_ARABIC_LINE.sub(_RIGHT_TO_LEFT, words.render(language))
    return _BEFORE_A_PLUS.sub(LEFT_TO_RIGHT, words)


def cause_of(error: Exception) -> str:
    """Unlike `str`, it leaves a phrase a phrase."""
    return error.args[0] if error.args and isinstance(error.args[0], str) else str(error)


def _rendered(words: Any, language: str) -> Any:
    return words.render(language) if isinstance(words, Phrase) else words


def _filled(template: str, values: dict[str, Any], language: str) -> str:
    if not values:
        return template
    if language != "en":
        values = {name: _rendered(each, language) for name, each in values.items()}
    return template.format_map(values)


def _whole(count: float) -> int:
    """A fraction takes the form that a hundred does, in both languages."""
    return int(count) if count == int(count) else 100


@cache
def _catalogue(language: str) -> NullTranslations:
    if language == "en":
        return NullTranslations()
    from babel.messages.mofile import write_mo  # Slow to import, and English needs none of it.
    from babel.messages.pofile import read_po

    with (files(__package__) / "catalogues" / f"{language}.po").open("rb") as source:
        write_mo(compiled := BytesIO(), read_po(source))
    return GNUTranslations(BytesIO(compiled.getvalue()))
