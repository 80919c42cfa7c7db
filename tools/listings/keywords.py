"""The words by which a listing is found. What it lacks is kept apart: "no lift" is the one word "no_lift"."""

import json
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import starmap

from store.brokerage.searching import Term
from store.brokerage.stock import ListingValues
from tools.language.text import fold, key, one_line
from tools.language.vocabulary import AMENITIES, FINISHINGS
from tools.listings import features, values
from tools.sheets import cells

_PHRASES = "|".join(sorted((each for each in AMENITIES.phrases if " " in each), key=len, reverse=True))
_THING = rf"(?:an? |any |the )?({_PHRASES}|\w+)"
_NEGATED = re.compile(
    rf"\b(?:no|not|non|without|بدون|بلا|(?:غير|مش) مسموح|لا يسمح|ممنوع|غير|مفيش|لا يوجد|مش)"
    rf"[ -]{_THING}(?: (?:or|nor|او|ولا) {_THING})?"
)
_DENIED = re.compile(  # As in "lift: no" and "pool not available".
    rf"\b({'|'.join(AMENITIES.phrases)})(?: ?[:=-] ?| is | are | )"
    r"(?:not (?:available|allowed|permitted|accepted)|unavailable|prohibited|غير (?:متاح|مسموح)ه?|ممنوعه?|"
    r"(?:no|none|لا يوجد|لا)(?= ?(?:[.,;|\n](?! ?\d)|$)))"
)
_PUNCTUATION = re.compile(r"[^\w%.,]+|[.,](?!\d)")
_ARABIC_PREFIX = re.compile(r"(?<!\w)(?:و?[بل]?ال|و?لل|وب|[وب])(\w{3,})")


def of(listing: ListingValues) -> str:
    """The address is on a line of its own, so that a search can look in it alone. Nothing private is here."""
    said = [listing.title, listing.description, listing.compound, listing.developer, _sale_type(listing)]
    if listing.phase:
        said.append(f"phase {listing.phase}")
    if listing.cheques:
        said.append(f"{listing.cheques} cheques")
    if listing.garden_size:
        said.append("garden")
    if listing.furnished is not None:
        said.append("furnished" if listing.furnished else "not furnished")
    if listing.finishing:
        said.append("fully finished" if listing.finishing == "finished" else listing.finishing.replace("_", " "))
    found = [_indexed(text) for text in said if text]
    if listing.extra_json:
        found += starmap(_of_a_column, json.loads(listing.extra_json).items())
    where = ", ".join(filter(None, (listing.building, listing.address)))
    address = f"{fold(one_line(where))} {_indexed(where)}" if where else ""
    return f" {address}\n {' '.join(found)}"


def _sale_type(listing: ListingValues) -> str | None:
    """Few sheets say it. A sale is a resale if somebody has paid towards it, or if it shows no sign of a developer."""
    if listing.sale_type or listing.purpose != "sale":
        return listing.sale_type
    is_a_developers = listing.developer or listing.down_payment or listing.years
    return "resale" if listing.paid_mills is not None or not is_a_developers else None


def wanted(text: str, firms_features: Collection[str]) -> tuple[Term, ...]:
    """For each thing that is asked for, the ways in which a listing may say it."""
    words = [word.strip(",.") for word in _plain(text).split() if word not in ("and", "و")]
    return tuple(_terms(list(filter(None, words)), {*AMENITIES.names, *firms_features}))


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
    """What it states, and its value. Its header counts by itself only where that is a yes or a no."""
    said = [name if has else f"no {name}" for name, has in features.amenities({header: cell}).items()]
    stated = features.statement(header, cell)
    if stated and not stated.holds:
        said += [f"no {name.replace(' ', '_')}" for name in (stated.name, key(header))]
    else:
        said.append(header if cells.answer(cell) == "yes" and not cell.isdecimal() else cell)
    return " ".join([*map(_indexed, said), _mark(stated.name, holds=stated.holds) if stated else ""])


def _plain(text: str) -> str:
    folded = fold(text).replace("unfurnished", "not furnished").replace("unfinished", "not finished")
    folded = folded.replace("semi finished", "semi_finished").replace("semi-finished", "semi_finished")
    if any(word in folded for word in ("ch", "شيك")):
        folded = values.CHEQUES.sub(lambda found: f"{values.cheques_in(found)}_cheques", folded)
    if any(word in folded for word in ("no", "unavailable", "prohibited", "ممنوع", "لا", "غير")):
        folded = _DENIED.sub(_as_lacking, folded)
    return _PUNCTUATION.sub(" ", _NEGATED.sub(_as_lacking, folded))


def _as_lacking(found: re.Match[str]) -> str:
    things = (AMENITIES.exactly(each) or each for each in found.groups() if each)
    return " ".join(f"no_{thing.replace(' ', '_')}" for thing in things)


def _terms(words: list[str], known: Collection[str]) -> Iterator[Term]:
    while words:
        runs = (words[:length] for length in range(min(features.LONGEST, len(words)), 0, -1))
        named = ((run, features.name_of(run)) for run in runs if "_" not in "".join(run))
        asked, name = next((each for each in named if each[1] in known), (words[:1], ""))
        words = words[len(asked) :]
        if not name:
            yield Term((tuple(asked),))
            continue
        spellings = map(_as_looked_for, [asked, *(each.split() for each in AMENITIES.spellings_of(name))])
        yield Term(tuple(dict.fromkeys([(_mark(name, holds=True),), *spellings])), _mark(name, holds=False))


def _as_looked_for(words: list[str]) -> tuple[str, ...]:
    """Most may stand anywhere, but "free parking, with a chiller" is not "chiller free"."""
    return (" ".join(words),) if any(map(features.is_a_qualifier, words)) else tuple(words)


def _mark(name: str, *, holds: bool) -> str:
    """The one word for what a column states. Nobody can type it, and it starts no other."""
    return f"{'+' if holds else '-'}[{name.replace(' ', '_')}]"
