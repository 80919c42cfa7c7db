"""Telling a row's id from a name, a ref or a phone."""

from tools.language import phones
from tools.language.text import fold


def id_in(text: str, noun: str) -> int | None:
    """The id in "3", "#3" or "deal 3"."""
    written = fold(text).removeprefix(noun).strip(" #")
    return int(written) if written.isdecimal() and not phones.looks_like_phone(written) else None
