"""Changing some of a customer's needs. The others stay, unless they contradict the new ones."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator

from store.engine.db import Db
from store.engine.tables import Json
from tools.customers.areas import Areas
from tools.customers.detail_finders import dropped_needs
from tools.customers.needs import Needs
from tools.kit.arguments import Lines, about, alternatives
from tools.kit.finding import Finder
from tools.kit.views import filled
from tools.language.phrases import _
from tools.listings.filters import AMOUNTS, Filter, subject

_PLACES = ("city", "district", "compound")  # The widest first.
_PLAIN_WORDS = {"budget": ("min_price", "max_price"), "area": _PLACES}


def _names_of_needs(written: Sequence[str]) -> list[str]:
    """A name such as "bedrooms" stands for its bounds too."""
    names: list[str] = []
    for each in written:
        meant = _PLAIN_WORDS.get(each) or [name for name in Needs.model_fields if each in (name, subject(name))]
        if not meant:
            raise ValueError(_("{name} is not among a customer's needs", name=each))
        names += meant
    return names


DroppedNeeds = Annotated[Lines, AfterValidator(_names_of_needs), about("such as max_price"), Finder(dropped_needs)]


def changed(db: Db, saved: Json, new: Json, dropped: Sequence[str]) -> Json:
    # What is dropped and given anew is replaced. Given as it was, it is only repeated.
    new = {name: value for name, value in new.items() if name not in dropped or value != saved.get(name)}
    kept = {name: value for name, value in saved.items() if name not in dropped}
    kept = {name: value for name, value in kept.items() if not _is_outdated(name, kept, new)}
    kept |= _places_still_wanted(Areas(db), kept, new)
    return Filter.of(**new).over(Filter.of(**kept | _lists_without_the_opposite(kept, new))).as_json()


def _is_outdated(name: str, kept: Json, new: Json) -> bool:
    """As a buyer's budget is once they want to rent, and a least that is above the new most."""
    is_another_market = any(each in new and kept.get(each, new[each]) != new[each] for each in ("purpose", "currency"))
    if is_another_market and name in (*AMOUNTS, "period"):
        return True
    least, most = ((kept | new).get(f"{side}_{subject(name)}") for side in ("min", "max"))
    return name not in new and least is not None and most is not None and least > most


def _places_still_wanted(areas: Areas, kept: Json, new: Json) -> Json:
    """A city stays for a new district that is in it, and a district for a new city around it."""
    places: Json = {}
    for old in (level for level in _PLACES if level in kept and level not in new):
        for level in (each for each in _PLACES if each in new):
            is_wider = _PLACES.index(level) < _PLACES.index(old)
            inner, outer = (kept[old], new[level]) if is_wider else (new[level], kept[old])
            if not all(areas.lies_in(each, outer) for each in alternatives(inner)):
                places[old] = None
    return places


def _lists_without_the_opposite(kept: Json, new: Json) -> Json:
    """Nothing is both wanted and ruled out: of the two, what is said now stands."""
    wanted_now = [each for name in (*_PLACES, "type") for each in alternatives(new.get(name, ""))]
    opposites = dict.fromkeys((*_PLACES, "type"), alternatives(new.get("exclude", ""))) | {"exclude": wanted_now}
    return {
        name: ", ".join(each for each in alternatives(listed) if each not in opposites[name])
        for name, listed in filled(kept).items()
        if name in opposites
    }
