"""What the lines above a sheet's header say of all its rows: "Palm Court, New Cairo. Prices in EGP. 10% down"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from tools.language.text import key, words
from tools.language.vocabulary import AREAS, CURRENCIES, FINISHINGS, MONTHS, PURPOSES, SCALES, TYPES, Lexicon
from tools.listings import values
from tools.listings.fields import as_stored
from tools.listings.headers import HEADERS
from tools.listings.sheet.fields import FIELDS
from tools.places import locations

_BREAK = re.compile(r"[,،:|()]|\s[-–—]\s|\.\s|\s(?:in|at|في)\s")
_LABELLED = ("compound", "developer", "phase", "delivery", "finishing", "location")
_A_DEVELOPER = Lexicon({"surely": ["developments", "development", "developers", "للتطوير", "للتنمية"]})
_A_FIRM = Lexicon(
    {"firm": ["properties", "real estate", "realty", "group", "holding", "homes", "العقارية", "للاستثمار"]}
)
_NO_NAME = Lexicon(
    {
        "stock": [
            *("list", "price", "prices", "units", "availability", "inventory", "listings", "sheet", "our", "available"),
            *("updated", "offers", "office", "branch", "قائمة", "أسعار", "وحدات", "الوحدات", "المتاح", "عروض", "فرع"),
        ]
    }
)
_SCALE = re.compile(r"\bin (?:[a-z]{2,3} )?(?:000|thousands|millions)\b|بالالف|بالمليون")
_FEET = str(AREAS.exactly("sqft"))


def facts(titles: Sequence[str]) -> dict[str, Any]:
    text = " ".join(titles)
    said: dict[str, Any] = {}
    for line in titles:
        said = dict(_names_in(line)) | said
    if "compound" not in said and not _A_DEVELOPER.within(said.get("developer", "developments")):
        del said["developer"]  # It is the brokerage's own name.
    with suppress(ValueError):
        said |= as_stored(values.terms(text, among_other_things=True))
    if currency := _currency_in(text):
        said["currency"] = currency
    if purpose := purpose_in(text):
        said["purpose"] = purpose
    if scale := _SCALE.search(key(text)):
        said["scale"] = int(SCALES.within(scale[0]) or 1000)
    if _FEET in AREAS.all_within(text):
        said["size_unit"] = float(_FEET)
    return said


def heading(cell: str) -> dict[str, Any]:
    """A lone cell between the rows, such as "FOR RENT", "SOLD" or "Maadi", speaks for those beneath it."""
    said: dict[str, Any] = {}
    with suppress(ValueError):
        said |= values.deal(cell) if len(words(cell)) <= 4 and not cell.isdecimal() else {}
    if locations.is_known(cell) and len(cell) < 60:
        said["location"] = cell
    if purpose := purpose_in(cell):
        said["purpose"] = purpose
    return said


def purpose_in(text: str) -> str | None:
    found = PURPOSES.all_within(text)
    return found.pop() if len(found) == 1 else None


def _names_in(line: str) -> Iterator[tuple[str, Any]]:
    parts = [part.strip(" .") for part in _BREAK.split(line) if part.strip(" .")]
    places = [part for part in parts if locations.is_known(part)]
    if places:
        yield "location", ", ".join(places)
    for before, part in pairwise(parts):
        if part in places and before not in places and _could_be_a_project(before):
            yield "compound", re.sub("^(?:مشروع|كمبوند) ", "", before)
    for part in parts:
        if (_A_DEVELOPER.within(part) or _A_FIRM.within(part)) and not _is_a_description(part) and " " in part:
            yield "developer", part
        yield from _unlabelled(part)
    for label, value in re.findall(r"([^:,،|.]+):\s*([^:,،|]+)", line):
        for field in HEADERS.evidence(label.strip()).keys() & set(_LABELLED) if len(words(label)) < 3 else ():
            with suppress(ValueError):
                yield field, FIELDS[field].read(_BREAK.split(value)[0].strip(" ."))


def _unlabelled(part: str) -> Iterator[tuple[str, Any]]:
    """As "Fully finished" and "Delivery 2029" are."""
    first, _space, rest = part.partition(" ")
    if rest and (finishing := FINISHINGS.exactly(part)):
        yield "finishing", finishing
    if "delivery" in HEADERS.evidence(first):
        with suppress(ValueError):
            yield "delivery", values.delivery(rest)


def _could_be_a_project(text: str) -> bool:
    is_a_firm = _A_DEVELOPER.within(text) or _A_FIRM.within(text)
    return len(words(text)) <= 5 and not is_a_firm and not _is_a_description(text) and any(map(str.isalpha, text))


def _is_a_description(text: str) -> bool:
    without_numbers = re.sub(r"\d", "", text)
    return any(lexicon.within(without_numbers) for lexicon in (_NO_NAME, PURPOSES, TYPES, MONTHS))


def _currency_in(text: str) -> str | None:
    """A short name, such as "le" or "try", may be an ordinary word unless it is in capitals."""
    named = {
        CURRENCIES.exactly(phrase)
        for phrase in CURRENCIES.phrases_within(text)
        if len(key(phrase)) > 3 or (len(phrase) == 3 and phrase.upper() in text) or phrase in ("ج م", "l e", "$", "€")
    }
    return named.pop() if len(named) == 1 else None
