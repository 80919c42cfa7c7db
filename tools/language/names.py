"""Whether two spellings are one name, in one script or across Latin and Arabic. There is no score, only yes or no."""

import re
from functools import lru_cache

from tools.language.text import fold, is_arabic, words

_PREFIX = re.compile(r"\b(?:(abd)[ -]?[aeu]l[ -]?|(عبد) ?ال|[ae]l[ -]|ال(?=\w\w))")
_LATIN = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        ("ee|ie$|y", "i"),
        ("o[ou]?", "u"),
        ("e", "a"),
        ("ph", "f"),
        (r"(.)\1", r"\1"),
        ("(?<=a)h$", ""),
    )
]
# How an Arabic letter may come out in Latin letters, once those have been evened out as above.
_SOUNDS = {
    "ا": "[aiu]?",
    "ء": "",
    "ع": "[aiu]?",
    "و": "[uwv]",
    "ي": "i",
    "ه": "[ha]?",
    "ب": "[bp]",
    "ت": "t",
    "ط": "t",
    "ث": "(?:th|s)",
    "ج": "[gj]",
    "ح": "h",
    "خ": "kh",
    "د": "d",
    "ض": "d",
    "ذ": "(?:z|[dt]h)",
    "ظ": "(?:z|dh)",
    "ر": "r",
    "ز": "z",
    "س": "[sc]",
    "ص": "s",
    "ش": "[sc]h",
    "غ": "gh",
    "ف": "[fv]",
    "ق": "[qk]",
    "ك": "(?:k|ch?)",
    "ل": "l",
    "م": "m",
    "ن": "n",
}
# The consonants that every transliteration keeps.
_STEADY = dict(zip("blmnrpبلمنر", "blmnrbblmnr", strict=True))


def parts(name: str) -> list[str]:
    return words(_PREFIX.sub(r"\1\2 ", fold(name)))


def sounds(name: str) -> list[str]:
    """A rough form of each part, alike for all its spellings, by which the database can narrow a search."""
    return [re.sub(r"(.)\1+", r"\1", "".join(_STEADY.get(letter, "") for letter in part)) for part in parts(name)]


def is_spelled_in(asked: str, name: str) -> bool:
    return bool(parts(asked)) and set(parts(asked)) <= set(parts(name))


def is_heard_in(asked: str, name: str) -> bool:
    wanted, had = parts(asked), parts(name)
    return bool(wanted) and all(any(_alike(part, other) for other in had) for part in wanted)


@lru_cache(20_000)
def _alike(one: str, other: str) -> bool:
    if is_arabic(one) == is_arabic(other):
        return evened(one) == evened(other)
    arabic, latin = (one, other) if is_arabic(one) else (other, one)
    # Arabic writes a first vowel, and a long last one: Ahmed is not Hamed, nor Mahmoud Mohamed.
    if (arabic[0] == "ا" and latin[0] not in "aeiouy") or (re.search("o[ou].$", latin) and "و" not in arabic[-3:]):
        return False
    # It writes what is doubled in Latin letters, and has no "o" before an ain: عمر is not Emaar, nor إعمار Omar.
    if ("aa" in latin[1:] and not re.search("[اعء]", arabic[1:])) or (arabic[:2] == "اع" and latin[0] in "ou"):
        return False
    # It leaves out short vowels, and spells a final "a" as ى, which folds to ي.
    pattern = "[aiu]?".join(_SOUNDS.get(letter, letter) for letter in arabic[:20])
    return bool(re.fullmatch(re.sub("i$", "[ia]", pattern), evened(latin)))


def evened(part: str) -> str:
    for pattern, plain in _LATIN:
        part = pattern.sub(plain, part)
    return part
