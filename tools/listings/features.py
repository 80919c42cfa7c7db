"""What a sheet's own columns say that a home has or lacks.

A header and its cell are read as one statement, under a name that does not depend on how it was put. "Chiller: Free"
and "Chiller included: Yes" both affirm "chiller free", and "Smoking: Not allowed" denies "smoking".
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from tools.language.text import fold, key, words
from tools.language.vocabulary import AMENITIES, NEGATIONS
from tools.sheets import cells

LONGEST = 4  # Words in a name.
MOST_KEPT = 500
_ALLOWED = set(words("allowed allow allows permitted accepted friendly welcome ok مسموح مسموحة يسمح تسمح مقبول"))
_FREE = set(words("free included inclusive incl مجاني مجانية مجانا فري شامل شاملة مشمول"))
_CHARGED = set(words("paid by on the tenant pays extra separate separately chargeable على المستأجر مدفوع"))
_PRESENT = set(words("has have with is are available يوجد متاح متوفر"))
_DENYING = NEGATIONS | set(words("without prohibited forbidden banned unavailable excluded بدون ممنوع ممنوعة"))
_ABOUT_HAVING = re.compile(r"^(?:has|have|with|is|private|يوجد) |(?: included| available| spaces?)$")
_ARTICLE = re.compile(r"^ب?ال(?=\w{3})")


class Statement(NamedTuple):
    name: str
    holds: bool


def name_of(said: Sequence[str]) -> str:
    """An amenity's own name, or else the telling words in order."""
    return AMENITIES.exactly(" ".join(said)) or _AMENITIES_BY_WORDS.get(telling := _telling(said), telling)


def is_a_qualifier(word: str) -> bool:
    """Whether it means something only beside another word, as "free" and "allowed" do."""
    return word in _ALLOWED or word in _FREE


@lru_cache(maxsize=50_000)
def statement(header: str, cell: str) -> Statement | None:
    """None for a cell that is a figure or a sentence."""
    if len(cell) > 40 or (cell[:1].isdigit() and _count(cell) is None):
        return None
    subject, said = words(header), words(cell)
    holds = _DENYING.isdisjoint(said)
    if said and _CHARGED.issuperset(said) and (if_free := name_of([*subject, "free"])) in AMENITIES.names:
        return Statement(if_free, holds=False)  # "Chiller: Paid by tenant".
    is_an_answer = not _telling([word for word in said if word not in _DENYING and word not in _FREE])
    if (count := _count(cell)) is not None:
        return Statement(named, count > 0) if (named := amenity_named(header)) else None
    if answer := cells.answer(cell):
        said, holds, is_an_answer = [], answer == "yes", True
    if not is_an_answer and not _DENYING.isdisjoint(subject):  # "Flat no: A".
        return None
    holds = holds == _DENYING.isdisjoint(subject)  # "No pets: Yes".
    name = name_of([word for word in (*subject, *said) if word not in _DENYING])
    if is_an_answer and name not in AMENITIES.names:
        name = amenity_named(header) or name
    return Statement(name, holds) if 0 < len(name.split()) <= LONGEST and not re.search(r"\d", name) else None


def amenities(extra: Mapping[str, str]) -> dict[str, bool]:
    """From a sheet's columns: "Elevator: No", "Parking: 2" and "Features: pool, gym"."""
    found = {}
    for header, cell in extra.items():
        if (stated := statement(header, cell)) and stated.name in AMENITIES.names:
            found[stated.name] = stated.holds
        elif not amenity_named(header) and not (stated and not stated.holds):
            found |= dict.fromkeys(filter(None, map(AMENITIES.exactly, re.split("[,،;|/]", cell[:2000]))), True)
    return {name: has for name, has in found.items() if name not in ("furnished", "resale", "primary")}


def amenity_in(header: str, cell: str) -> str | None:
    """The one that a column is about."""
    stated = statement(header, cell)
    return stated.name if stated and stated.name in AMENITIES.names else amenity_named(header)


@lru_cache(maxsize=1000)
def amenity_named(header: str) -> str | None:
    return AMENITIES.exactly(header) or AMENITIES.exactly(_ABOUT_HAVING.sub("", key(header)))


def spoken_of(own_columns: Iterable[str | None], known: Iterable[str] = ()) -> list[str]:
    """The names of all that some listings' columns state. Of too many, the shortest are kept."""
    pairs = {pair for stored in own_columns if stored for pair in json.loads(stored).items()}
    names = {*known, *(stated.name for pair in pairs if (stated := statement(*pair)))}
    return sorted(names, key=lambda name: (name.count(" "), name))[:MOST_KEPT]


def _telling(said: Sequence[str]) -> str:
    kept = (word for word in said if word not in _ALLOWED and word not in _PRESENT)
    return " ".join(sorted({"free" if word in _FREE else _ARTICLE.sub("", word) for word in kept}))


def _count(cell: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(r"(\d+)(?:\.0)?", fold(cell))) else None


_AMENITIES_BY_WORDS = {
    _telling(each.split()): name for name in AMENITIES.names for each in AMENITIES.spellings_of(name)
}
