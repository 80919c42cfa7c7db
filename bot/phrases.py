"""Simsar's own fixed words, in the reader's language. English is the key; what has no translation stays English."""

import re
import tomllib
from importlib.resources import files

_ARABIC: dict[str, str] = tomllib.loads((files("bot") / "arabic.toml").read_text(encoding="utf-8"))
_MOMENT = re.compile(r"(\w+day) (\d+) (\w+) (\d{4}, .+)")  # As `tools.clock.spoken` writes it.


def say(language: str, phrase: str, **values: object) -> str:
    wording = _in_arabic(phrase) if language == "ar" else phrase
    return wording.format(**values) if values else wording


def _in_arabic(phrase: str) -> str:
    if moment := _MOMENT.fullmatch(phrase):
        return " ".join(_ARABIC.get(part, part) for part in moment.groups())
    return _ARABIC.get(phrase, phrase)
