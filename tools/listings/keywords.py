"""The words by which a listing is found. What it lacks is kept apart: "no lift" is the one word "no_lift"."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import starmap

from store.brokerage.searching import Spellings
from store.brokerage.stock import ListingValues
from tools.language.text import fold, key, one_line
from tools.language.vocabulary import AMENITIES, FINISHINGS
from tools.sheets import cells

_PHRASES = "|".join(sorted((each for each in AMENITIES.phrases if " " in each), key=len, reverse=True))
_THING = rf"(?:an? |any |the )?({_PHRASES}|\w+)"
_NEGATED = re.compile(
    rf"\b(?:no|not|non|without|بدون|بلا|غير|مفيش|لا يوجد|مش)[ -]{_THING}(?: (?:or|nor|او|ولا) {_THING})?"
)
_DENIED = re.compile(  # As in "lift: no" and "pool not available".
    rf"\b({'|'.join(AMENITIES.phrases)})(?: ?[:=-] ?| is | )"
    r"(?:not available|unavailable|غير متاح|(?:no|none|لا يوجد|لا)(?= ?(?:[.,;|\n](?! ?\d)|$)))"
)
_PUNCTUATION = re.compile(r"[^\w%.,]+|[.,](?!\d)")
_ARABIC_PREFIX = re.compile(r"(?<!\w)(?:و?[بل]?ال|و?لل|وب|[وب])(\w{3,})")
_ABOUT_HAVING = re.compile(r"^(?:has|have|with|is|private|يوجد) |(?: included| available| spaces?)$")


def of(listing: ListingValues) -> str:
    """The address is on a line of its own, so that a search can look in it alone. Nothing private is here."""
    said = [listing.title, listing.description, listing.compound, listing.developer, _sale_type(listing)]
    if listing.phase:
        said.append(f"phase {listing.phase}")
    if listing.garden_size:
        said.append("garden")
    if listing.furnished is not None:
        said.append("furnished" if listing.furnished else "not furnished")
    if listing.finishing:
        said.append("fully finished" if listing.finishing == "finished" else listing.finishing.replace("_", " "))
    found = [_indexed(text) for text in said if text]
    if listing.extra_json:
        found += starmap(_of_a_column, json.loads(listing.extra_json).items())
    address = f"{fold(one_line(listing.address))} {_indexed(listing.address)}" if listing.address else ""
    return f" {address}\n {' '.join(found)}"


def _sale_type(listing: ListingValues) -> str | None:
    """Few sheets say it. A sale is a resale if somebody has paid towards it, or if it shows no sign of a developer."""
    if listing.sale_type or listing.purpose != "sale":
        return listing.sale_type
    is_a_developers = listing.developer or listing.down_payment or listing.years
    return "resale" if listing.paid_mills is not None or not is_a_developers else None


def wanted(text: str) -> tuple[Spellings, ...]:
    """For each thing that is asked for, the ways in which a listing may say it."""
    return tuple(_wanted(_plain(text).split()))


def amenities(extra: Mapping[str, str]) -> dict[str, bool]:
    """From a sheet's columns: "Elevator: No", "Parking: 2" and "Features: pool, gym"."""
    found = {}
    for header, cell in extra.items():
        named = amenity_named(header)
        if named and (has := _answer(cell, counts=True)) is not None:
            found[named] = has
        elif not named:
            found |= dict.fromkeys(filter(None, map(AMENITIES.exactly, re.split("[,،;|/]", cell[:2000]))), True)
    return {name: has for name, has in found.items() if name not in ("furnished", "resale", "primary")}


@lru_cache(maxsize=1000)
def amenity_named(header: str) -> str | None:
    return AMENITIES.exactly(_ABOUT_HAVING.sub("", key(header)))


@lru_cache(maxsize=10_000)
def finishing_in(text: str) -> str | None:
    """Only a whole phrase counts, as "full" or "lux" alone could be about anything."""
    phrases = (each for each in FINISHINGS.phrases_within(text) if " " in each)
    found = {FINISHINGS.exactly(each) for each in phrases}
    return found.pop() if len(found) == 1 and "not fully" not in text.lower() else None


@lru_cache(maxsize=10_000)
def _indexed(text: str) -> str:
    plain = _plain(text)
    return plain if plain.isascii() else " ".join([plain, *_ARABIC_PREFIX.findall(plain)])


@lru_cache(maxsize=50_000)
def _of_a_column(header: str, cell: str) -> str:
    """Its value. Its header counts only where that is a yes or a no."""
    said = [name if has else f"no {name}" for name, has in amenities({header: cell}).items()]
    answer = _answer(cell, counts=False)
    said.append(cell if answer is None else header if answer else f"no {key(header).replace(' ', '_')}")
    return " ".join(map(_indexed, said))


def _answer(cell: str, *, counts: bool) -> bool | None:
    if not cell.isdecimal() and (answer := cells.answer(cell)):
        return answer == "yes"
    if counts and (number := re.fullmatch(r"(\d+)(?:\.0)?", fold(cell))):
        return bool(number[1].strip("0"))
    return None


def _plain(text: str) -> str:
    folded = fold(text).replace("unfurnished", "not furnished").replace("unfinished", "not finished")
    folded = folded.replace("semi finished", "semi_finished").replace("semi-finished", "semi_finished")
    if any(word in folded for word in ("no", "unavailable", "لا", "غير")):
        folded = _DENIED.sub(_as_lacking, folded)
    return _PUNCTUATION.sub(" ", _NEGATED.sub(_as_lacking, folded))


def _as_lacking(found: re.Match[str]) -> str:
    things = (AMENITIES.exactly(each) or each for each in found.groups() if each)
    return " ".join(f"no_{thing.replace(' ', '_')}" for thing in things)


def _wanted(words: list[str]) -> Iterator[Spellings]:
    while words:
        length = 2 if len(words) > 1 and AMENITIES.exactly(" ".join(words[:2])) else 1
        asked, words = words[:length], words[length:]
        known = None if "_" in asked[0] else AMENITIES.exactly(" ".join(asked))
        others = [tuple(each.split()) for each in AMENITIES.spellings_of(known)] if known else []
        yield tuple(dict.fromkeys([tuple(asked), *others]))
