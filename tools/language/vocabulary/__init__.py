"""The words that listings are written in. They are data: see the TOML files here."""

import re
import tomllib
from importlib.resources import files
from typing import Any

from tools.language.text import key


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{name}.toml").read_text(encoding="utf-8"))


class Lexicon:
    """Meanings, and the phrases that stand for each."""

    def __init__(self, phrases: dict[str, list[str]]) -> None:
        self.names = list(phrases)
        self._meanings = {key(phrase): name for name, each in phrases.items() for phrase in (name, *each)}
        self.phrases = list(self._meanings)
        longest_first = sorted(self._meanings, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, longest_first))})(?!\S)")

    def exactly(self, text: str) -> str | None:
        return self._meanings.get(key(text))

    def within(self, text: str) -> str | None:
        """The meaning of the first phrase in a text."""
        return self.take(key(text))[0]

    def phrase_within(self, text: str) -> str | None:
        return found[0] if (found := self._pattern.search(key(text))) else None

    def phrases_within(self, text: str) -> list[str]:
        return self._pattern.findall(key(text))

    def all_within(self, text: str) -> set[str]:
        return {self._meanings[found] for found in self.phrases_within(text)}

    def spellings_of(self, meaning: str) -> list[str]:
        return [phrase for phrase, name in self._meanings.items() if name == meaning]

    def take(self, keyed: str) -> tuple[str | None, str]:
        """The meaning of the first phrase in an already keyed text, and the text without it."""
        if found := self._pattern.search(keyed):
            return self._meanings[found[0]], f"{keyed[: found.start()]}{keyed[found.end() + 1 :]}".strip()
        return None, keyed


_WORDS = load("words")

AMENITIES = Lexicon(_WORDS["amenities"])
ANSWERS = Lexicon(_WORDS["answers"])
AREAS = Lexicon(_WORDS["areas"])
COUNTS = Lexicon(_WORDS["counts"])
CURRENCIES = Lexicon(_WORDS["currencies"])
FINISHINGS = Lexicon(_WORDS["finishings"])
FLOORS = Lexicon(_WORDS["floors"])
FREQUENCIES = Lexicon(_WORDS["frequencies"])
FURNISHINGS = Lexicon(_WORDS["furnishings"])
LANGUAGES = Lexicon(_WORDS["languages"])
LEAD_SOURCES = Lexicon(_WORDS["lead_sources"])
MONTHS = Lexicon(_WORDS["months"])
PERIODS = Lexicon(_WORDS["periods"])
PURPOSES = Lexicon(_WORDS["purposes"])
READINESS = Lexicon(_WORDS["readiness"])
SALE_TYPES = Lexicon(_WORDS["sale_types"])
SCALES = Lexicon(_WORDS["scales"])
STAGES = Lexicon(_WORDS["stages"])
STATUSES = Lexicon(_WORDS["statuses"])
TYPES = Lexicon(_WORDS["types"])
VIEWING_STATES = Lexicon(_WORDS["viewing_states"])
WEEKDAYS = Lexicon(_WORDS["days"])

FEED_CODES: dict[str, dict[str, str]] = _WORDS["feed_codes"]
SHARED_NAMES = {key(name): each["currencies"] for each in _WORDS["shared_names"].values() for name in each["names"]}
SHORTHANDS: dict[str, list[str]] = {key(name): codes.split() for name, codes in _WORDS["currency_shorthands"].items()}
SIZE_WORDS = frozenset(map(key, _WORDS["lists"]["sizes"]))

BLANKS, TOTALS, NEGATIONS, NOTHING, ON_REQUEST, PRICE_ASIDES, BEDROOM_WORDS, STOP_WORDS = (
    frozenset(map(key, _WORDS["lists"][name]))
    for name in ("blanks", "totals", "negations", "nothing", "on_request", "price_asides", "bedrooms", "stop_words")
)
