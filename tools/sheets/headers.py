"""What a header suggests of its column. It is only a suggestion: the values have their say in `layout`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from tools.language.text import key
from tools.language.vocabulary import AREAS, CURRENCIES, PERIODS, SCALES, SIZE_WORDS, TOTALS, Lexicon

EXACT, TRANSLATED, MISSPELT, AT_ITS_END, INSIDE = 4.0, 3.6, 3.0, 2.5, 2.0
_ALIKE = 85  # Of 100: a letter wrong in a short word, or two in a long one.
# As in a feed's "attributes name", "price value" and "title en".
_PACKAGING = re.compile(r"^(?:attributes|fields|data) | (?:value|en|english|[12])$")
_OTHER_LANGUAGE = re.compile(r" (?:ar|arabic|es|fr|de|it|nl|pt|ru|tr|pl|sv|da|fi|ca)$")
STATED_PERCENTAGE = re.compile(r"\d+(?:\.\d+)? ?[%٪]|[%٪] ?\d+")  # As in "Down payment (20%)".


class Headers:
    def __init__(self, words: dict[str, Any], more: Mapping[str, Sequence[str]] = {}) -> None:
        """`words` is a table of `headers.toml`, and `more` are further headers, by field."""
        self._synonyms: dict[str, list[str]] = {field: list(map(key, each)) for field, each in words["fields"].items()}
        for field in filter(more.get, more):
            self._synonyms.setdefault(field, []).extend(map(key, more[field]))
        self._exactly: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for field, synonyms in self._synonyms.items():
            for at, synonym in enumerate(synonyms):
                self._exactly[synonym.replace(" ", "")].append((field, EXACT - at / 100))
        self._about_something_else = Lexicon({"other": words["other"]})
        self._weak = set(map(key, words["weak"]))
        self._found_inside = words["found_inside"]
        self._translated = words.get("translated", ())
        self._longest = words.get("longest", 5)
        self.fields = tuple(self._synonyms)
        self.evidence = lru_cache(maxsize=4096)(self._evidence)

    def is_about_something_else(self, header: str) -> bool:
        return bool(self._about_something_else.within(spaced(header)))

    def _evidence(self, header: str) -> dict[str, float]:
        """The fields that it may stand for, each with a weight. Among equals, a field's earlier synonym weighs more."""
        header = STATED_PERCENTAGE.sub("", header[:201])
        whole = spaced(header)
        if not whole or len(header) > 200 or is_a_rate(header):
            return {}
        forms = {each.replace(" ", "") for each in (whole, _PACKAGING.sub("", whole))}
        before_brackets = spaced(re.sub(r"[(\[].*", "", header))
        bare = _without_units(before_brackets)
        if bare in TOTALS and AREAS.within(re.sub(r"\b[mم]\b(?! 2)", "", whole)):  # "Total sq ft" is no sum of money.
            return self._partial(whole)
        in_brackets = whole.removeprefix(before_brackets)
        is_qualified = self.is_about_something_else(_without_units(in_brackets))
        spellings = [*forms, *([] if is_qualified else [bare.replace(" ", "")])]
        exact = dict(sorted((each for form in spellings for each in self._exactly.get(form, ())), key=itemgetter(1)))
        if is_qualified and bare in self._synonyms.get("url", ()):  # Its brackets may hold anything.
            exact["url"] = EXACT
        return exact or self._in_translation(whole) or self._misspelt(bare) or self._partial(_PACKAGING.sub("", whole))

    def _in_translation(self, whole: str) -> dict[str, float]:
        """As in a feed's "desc es"."""
        return {
            field: TRANSLATED for field in self._translated if _OTHER_LANGUAGE.sub("", whole) in self._synonyms[field]
        }

    def _misspelt(self, bare: str) -> dict[str, float]:
        if len(bare) < 5 or self.is_about_something_else(bare):
            return {}
        return {
            field: MISSPELT
            for field, synonyms in self._synonyms.items()
            if any(each[0] == bare[0] and len(each) > 4 and fuzz.ratio(each, bare) >= _ALIKE for each in synonyms)
        }

    def _partial(self, whole: str) -> dict[str, float]:
        """As in "cf12 price" and "asking price today". The rest of the header must not change the subject."""
        found: dict[str, float] = {}
        for field, synonyms in self._synonyms.items() if len(whole.split()) <= self._longest else ():
            for at, synonym in enumerate(synonyms):
                before, is_there, after = f" {whole} ".partition(f" {synonym} ")
                if not is_there or synonym in self._weak:
                    continue
                if self.is_about_something_else(_without_units(f"{before} {after}".strip())):
                    continue
                if not after or field in self._found_inside:
                    weight = (INSIDE if after else AT_ITS_END) + len(synonym.split()) / 10 - at / 1000
                    found[field] = max(weight, found.get(field, 0))
        return found


class Hints(NamedTuple):
    """What a header such as "Monthly rent (EGP thousands)" says of its values."""

    currency: str | None
    period: str | None
    scale: int
    unit: float | None

    @classmethod
    def of(cls, header: str) -> "Hints":
        words = spaced(header)
        scale = next((found for word in words.split() if word.isalpha() and (found := SCALES.exactly(word))), None)
        unit = AREAS.within(re.sub(r"\d", "", key(header)))
        thousands = 1000 if "000" in words.split() else 1
        return cls(
            CURRENCIES.within(words), PERIODS.within(words), int(scale or thousands), float(unit) if unit else None
        )


def spaced(header: str) -> str:
    return key(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header))


def is_a_rate(header: str) -> bool:
    """As "$/sq ft" is. "Area Sq/ft" and "Size/m²" only give their unit."""
    before, _slash, after = header.partition("/")
    return bool(after and AREAS.within(after.rstrip("2²)"))) and SIZE_WORDS.isdisjoint(key(before).split()[-1:])


def _without_units(words: str) -> str:
    period, without = PERIODS.take(words.replace("per ", "", 1))
    words = without if period and without else words
    for lexicon in (CURRENCIES, AREAS, SCALES):
        unit, without = lexicon.take(words)
        words = without.removesuffix(" 2") if unit and without else words
    return words
