"""Comparing text regardless of case, accents, Arabic letter forms and digits."""

import re
import unicodedata

# Accents, Arabic vowel marks and hamzas, the tatweel, and invisible marks of direction.
_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u0670\u0640\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_PLAIN = dict(zip("ىةیک٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬،−", "يهيك01234567890123456789.,,-", strict=True))
_VARIANTS = re.compile(f"[{''.join(_PLAIN)}]")
CURRENCY_SIGNS = "$£¥฿\u20a0-\u20bf"
_WORD = re.compile(rf"[^\W\d_]+|\d+|[#{CURRENCY_SIGNS}]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ARABIC = re.compile("[\u0621-\u064a]")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return _VARIANTS.sub(lambda letter: _PLAIN[letter[0]], bare).casefold()


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def key(text: str) -> str:
    return " ".join(words(text))


def is_arabic(text: str) -> bool:
    return bool(_ARABIC.search(text))


def storable(text: str) -> str:
    """Without what PostgreSQL or UTF-8 cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
