"""Filters as they are asked for, turned into criteria, and into words that say what was used."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from store.brokerage import listings, searching
from store.brokerage.listings import READY
from store.brokerage.searching import Area, Range
from store.engine.db import Db
from store.engine.tables import Json, to_mills
from tools.kit.arguments import alternatives
from tools.kit.homes import GROUND_FLOOR, type_name
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import fold
from tools.listings.wording import FINISHING_NAMES, place, years_in_words
from tools.places import atlas
from tools.places.atlas import Atlas, place_key

AMOUNTS = ("min_price", "max_price", "max_down_payment", "max_monthly")
# A column, and the filters that give its least and its most.
_BOUNDS = {
    "bedrooms": ("min_bedrooms", "max_bedrooms"),
    "bathrooms": ("min_bathrooms", ""),
    "size": ("min_size", "max_size"),
    "floor": ("min_floor", "max_floor"),
    "years": ("min_years", ""),
    "delivery_year": ("", "delivery_by"),
    "down_mills": ("", "max_down_payment"),
    "monthly_mills": ("", "max_monthly"),
}


class Places:
    """The places that a search names. Each filter narrows the others, and of several in one filter any will do."""

    def __init__(self, db: Db, wanted: Json) -> None:
        self._db = db
        self.areas: list[Area] = []
        self.in_words: Json = {}
        self.unknown: list[str] = []
        self.in_addresses: list[str] = []
        self._known = atlas.of_org(db) if any(map(wanted.get, ("city", "district", "compound"))) else Atlas([])
        for level in ("city", "district", "compound"):
            if wanted.get(level):
                named = alternatives(wanted[level])
                self._narrow_to(level, [part for each in named for part in self._known.separate(each)])

    def suggestions(self) -> list[str]:
        return atlas.suggestions(self._db, self._known, self.unknown[0])

    def _narrow_to(self, level: str, parts: list[str]) -> None:
        """In "Smouha, Alexandria" the city only says which Smouha is meant."""
        areas = [self._area(level, part) for part in parts]
        outer = [each for each in areas if any(self._contains(each, other) for other in areas)]
        inner = [each for each in areas if each not in outer] or areas
        self.areas.append(_any_of(inner))
        if outer and len(inner) == 1:
            self.areas.append(_any_of(outer))
        names = [area.names[0] if area.names else part for part, area in zip(parts, areas, strict=True)]
        self.in_words[level] = joined(_(" or ") if len(inner) == len(areas) else ", ", map(place, dict.fromkeys(names)))

    def _area(self, level: str, name: str) -> Area:
        names = atlas.names_for(self._db, self._known, name)
        if names and level != "compound":
            return Area(names)
        partly = tuple(names_like(self._db, "compound", name))
        area = Area(names + partly, (fold(name),))
        if not area.names:
            (self.in_addresses if searching.any_in(self._db, area) else self.unknown).append(name)
        return area

    def _contains(self, outer: Area, inner: Area) -> bool:
        if outer == inner or not outer.names:
            return False
        if not inner.names:
            return searching.any_in(self._db, inner, outer)
        known = self._known.find(inner.names[0])
        is_on_the_list = bool(known and outer.names[0] in [each.name for each in self._known.lineage(known)[1:]])
        return is_on_the_list or listings.lies_within(self._db, inner.names, outer.names)


def names_like(db: Db, column: str, asked: str) -> list[str]:
    """Those that are spelt so, or failing that those that hold it: "Lotus" for Lotus Gate Developments."""
    stored, wanted = listings.names_in(db, column), place_key(asked)
    same = [name for name in stored if place_key(name) == wanted]
    return same or [name for name in stored if len(wanted) > 2 and wanted in place_key(name)]


def ranges(wanted: Json) -> dict[str, Range]:
    def bound(name: str) -> float | None:
        return to_mills(wanted[name]) if name in AMOUNTS and name in wanted else wanted.get(name)

    found = {column: Range(bound(least), bound(most)) for column, (least, most) in _BOUNDS.items()}
    return {column: each for column, each in found.items() if each != Range()}


def in_words(wanted: Json, currency: str | None, period: str | None) -> Json:
    def money(amount: Decimal, per: str | None = None) -> str:
        return wording.money(amount, currency, per)

    def worded(name: str, words: Callable[[Any], str]) -> str | None:
        return words(wanted[name]) if name in wanted else None

    described = {
        "price": _bounds(wanted, "price", lambda amount: money(amount, period)),
        "down_payment": worded("max_down_payment", lambda most: _("up to {most} down", most=money(most))),
        "monthly": worded("max_monthly", lambda most: _("instalments up to {most}", most=money(most, "month"))),
        "years": worded("min_years", lambda least: _("a plan of {years} or more", years=years_in_words(least))),
        "delivery": worded("delivery_by", _delivery),
        "bedrooms": wanted.get("bedrooms", _bounds(wanted, "bedrooms", str)),
        "bathrooms": _bounds(wanted, "bathrooms", wording.number),
        "size": _bounds(wanted, "size", wording.area),
        "floor": _bounds(wanted, "floor", str),
        "finishing": worded("finishing", FINISHING_NAMES.__getitem__),
        "exclude": worded("exclude", _excluded),
    }
    return filled(described | {name: wanted.get(name) for name in ("developer", "source", "agent", "words", "status")})


def _any_of(areas: list[Area]) -> Area:
    names = tuple(dict.fromkeys(name for area in areas for name in area.names))
    return Area(names, tuple(part for area in areas for part in area.in_address))


def _excluded(listed: str) -> str:
    names = (_("ground floor") if each == GROUND_FLOOR else type_name(each) for each in alternatives(listed))
    return _("not {what}", what=joined(_(" or "), names))


def _delivery(year: int) -> str:
    return _("ready") if year == READY else _("delivered by {year}", year=year)


def _bounds(wanted: Json, name: str, shown: Callable[[Any], object]) -> str | None:
    least, most = wanted.get(f"min_{name}"), wanted.get(f"max_{name}")
    if name == "floor" and least is not None and least == most:
        return str(least)
    if least and most is not None:
        return _("from {least} up to {most}", least=shown(least), most=shown(most))
    if most is not None:
        return _("up to {most}", most=shown(most))
    return _("{least} or more", least=shown(least)) if least else None
