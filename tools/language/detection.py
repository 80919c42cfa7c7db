"""Which language a message is written in."""

from tools.language import speech
from tools.language.message import Message
from tools.language.text import is_arabic

_ENOUGH_TEXT = 400
_ENOUGH_UNKNOWN_WORDS = 3


def language_of(text: str) -> str | None:
    """By its everyday words, as names, places and refs come in either script. None if it does not show."""
    message = Message(text[:_ENOUGH_TEXT], by_sound=False)  # Arabic in Latin letters is answered in Latin letters.
    words = [word for word in message.words if word.key[0].isalpha() and not speech.is_name(word.key)]
    known = [word for word in words if word.term and len(word.key) > 1]
    telling = known or (words if len(words) >= _ENOUGH_UNKNOWN_WORDS else [])
    arabic = sum(is_arabic(word.key) for word in telling)
    if words and all(is_arabic(word.key) for word in words) and len(words) > 1:
        return "ar"
    if 2 * arabic == len(telling):
        return None
    return "ar" if 2 * arabic > len(telling) else "en"
