"""Simsar's own fixed words, in the reader's language. English is the key; what has no translation stays English."""

import tomllib
from importlib.resources import files

_ARABIC: dict[str, str] = tomllib.loads((files("bot") / "arabic.toml").read_text(encoding="utf-8"))


def say(language: str, phrase: str, **values: object) -> str:
    wording = _ARABIC.get(phrase, phrase) if language == "ar" else phrase
    return wording.format(**values) if values else wording
