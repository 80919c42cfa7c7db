"""Searching the stock."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from store.brokerage import listings
from store.brokerage.listings import Criteria, Market
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import Phrase, _, joined
from tools.language.text import fold
from tools.listings import stocktaking
from tools.listings.results import ListingRow, Relaxation, SearchResult
from tools.listings.wording import market_name, price
from tools.places import atlas
from tools.places.atlas import Atlas

_PASSED_ON = {"type", "bedrooms", "min_bathrooms"}
_PASSED_ON |= {f"{bound}_{name}" for bound in ("min", "max") for name in ("price", "size", "bedrooms")}
# What can be dropped when nothing matches, the one that people give up most readily first.
_RELAXABLE = (
    (_("the budget"), ("min_price", "max_price")),
    (_("the size"), ("min_size", "max_size")),
    (_("the words"), ("words",)),
    (_("the bathrooms"), ("min_bathrooms",)),
    (_("the bedrooms"), ("bedrooms", "min_bedrooms", "max_bedrooms")),
    (_("the type"), ("type",)),
    (_("the district"), ("district",)),
    (_("the city"), ("city",)),
    (_("sale or rent"), ("purpose", "period")),
    (_("the currency"), ("currency",)),
)


@dataclass
class Search:
    """Filters as they were asked for, turned into criteria and markets."""

    db: Db
    wanted: Json
    criteria: Criteria = field(init=False)
    markets: list[Market] = field(init=False)
    places: Json = field(default_factory=dict)
    unknown_place: str | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        status = self.wanted.get("status", "available")
        plain = {name: self.wanted[name] for name in _PASSED_ON if name in self.wanted}
        words = tuple(fold(self.wanted.get("words", "")).replace(",", " ").split())
        self.criteria = Criteria(None if status == "any" else status, words=words, **plain)
        for level in ("city", "district"):
            for part in self.wanted.get(level, "").replace("،", ",").split(","):
                if part.strip():
                    self._narrow_to(level, part.strip())
        self.markets = listings.markets(self.db)
        for name in ("purpose", "period", "currency"):
            if value := self.wanted.get(name):
                stated = [market for market in self.markets if getattr(market, name) == value]
                self.markets = stated or [market for market in self.markets if not getattr(market, name)]

    @cached_property
    def known(self) -> Atlas:
        return atlas.of_org(self.db)

    @property
    def has_budget(self) -> bool:
        return bool(self.wanted.get("min_price")) or "max_price" in self.wanted

    def counts(self, *, by_price: bool) -> dict[Market, int]:
        """Matches in each market. Prices compare within one only, so `by_price` keeps one, and says so."""
        counts = {market: listings.count(self.db, self.criteria, market) for market in self.markets}
        counts = {market: count for market, count in counts.items() if count}
        if len(counts) < 2:
            return counts
        if not by_price:
            self.notes.append(_("These prices cannot be compared with each other: {each}.", each=_listed(counts)))
            return counts
        main = main_market(counts, self.db.org.currency)
        others = _listed({market: count for market, count in counts.items() if market != main})
        self.notes.append(
            _("Only listings {main} are counted. Left out: {others}.", main=market_name(main), others=others)
        )
        return {main: counts[main]}

    def filters(self, markets: list[Market]) -> Json:
        """Those in force, in words."""
        wanted = self.wanted
        only = markets[0] if len(markets) == 1 else Market("", "", "")
        if markets and "currency" in wanted and not any(market.currency for market in markets):
            self.notes.append(_("The currency of these listings is not recorded."))
        currency = only.currency or wanted.get("currency")
        described = {
            "type": wanted.get("type"),
            "purpose": wanted.get("purpose") or only.purpose,
            "price": self._bounds("price", lambda amount: wording.money(amount, currency, only.period)),
            "currency": None if self.has_budget else wanted.get("currency"),
            "bedrooms": wanted.get("bedrooms", self._bounds("bedrooms", str)),
            "bathrooms": self._bounds("bathrooms", wording.number),
            "size": self._bounds("size", wording.area),
            "words": wanted.get("words"),
            "status": wanted.get("status"),
        }
        return self.places | filled(described)

    def suggestions(self) -> list[str]:
        return atlas.suggestions(self.db, self.known, self.unknown_place or "")

    def _narrow_to(self, level: str, name: str) -> None:
        criteria = self.criteria
        if names := atlas.names_for(self.db, self.known, name):
            self.criteria = replace(criteria, places=(*criteria.places, names))
            name = names[0]
        else:
            self.criteria = replace(criteria, in_address=(*criteria.in_address, fold(name)))
            if listings.count(self.db, Criteria(None, in_address=(fold(name),))):
                self.notes.append(_("{name} is not a known place, so it was looked for in addresses.", name=name))
            else:
                self.unknown_place = name
        self.places[level] = f"{self.places[level]}, {name}" if level in self.places else name

    def _bounds(self, name: str, shown: Callable[[Any], object]) -> str | None:
        least, most = self.wanted.get(f"min_{name}"), self.wanted.get(f"max_{name}")
        if least and most is not None:
            return _("from {least} up to {most}", least=shown(least), most=shown(most))
        if most is not None:
            return _("up to {most}", most=shown(most))
        return _("{least} or more", least=shown(least)) if least else None


def main_market(counts: dict[Market, int], firms_currency: str | None) -> Market:
    """Sales before rents, the firm's own currency before others, and then the largest."""
    return max(counts, key=lambda market: (market.purpose == "sale", market.currency == firms_currency, counts[market]))


def saved_needs(needs: Json) -> Json:
    return {name: Decimal(str(value)) if name.endswith("_price") else value for name, value in needs.items()}


def results(db: Db, wanted: Json, sort: str | None = None, page: int = 1, limit: int = 5) -> SearchResult:
    search = Search(db, wanted)
    counts = search.counts(by_price=search.has_budget or (sort or "").startswith("price"))
    total, skipped, sort = sum(counts.values()), (page - 1) * limit, sort or "price_asc"
    found = listings.page(db, search.criteria, list(counts), sort, skipped, limit) if skipped < total else []
    result = SearchResult(
        total=total,
        filters=search.filters(list(counts) or search.markets),
        sort=sort,
        results=list(map(ListingRow.of, found, stocktaking.price_warnings(db, found))),
        first=skipped + 1 if skipped and found else None,
        next_page=page + 1 if skipped + limit < total else None,
    )
    _note_other_periods(search)
    if not total:
        _explain_nothing(search, result)
    elif not found:
        search.notes.append(_("There is no page {page}.", page=page))
    result.note = joined(" ", search.notes)
    return result


def _note_other_periods(search: Search) -> None:
    periods = sorted({market.period for market in listings.markets(search.db) if market.period})
    is_of_rents = search.wanted.get("purpose") == "rent" or "period" in search.wanted
    if search.has_budget and is_of_rents and len(periods) > 1:
        each = joined(", ", [wording.PERIODS[period] for period in periods])
        search.notes.append(_("Rents for different periods ({periods}) are not converted: search each.", periods=each))


def _explain_nothing(search: Search, result: SearchResult) -> None:
    db, wanted = search.db, search.wanted
    if not db.org.markets:
        search.notes.append(
            _("There are no listings yet. A manager can send me the firm's sheet, or run simsar import.")
        )
        return
    if search.unknown_place:
        result.suggestions = search.suggestions()
        near = joined(", ", result.suggestions) or _("no place")
        search.notes.append(_("No place called {name} is known. Try: {near}.", name=search.unknown_place, near=near))
        return
    for what, names in _RELAXABLE:
        dropped = [name for name in names if name in wanted]
        looser = Search(db, {name: value for name, value in wanted.items() if name not in names}) if dropped else None
        if looser and (counts := looser.counts(by_price=True)):
            [(market, total)] = counts.items()
            [cheapest] = listings.page(db, looser.criteria, [market], "price_asc", 0, 1)
            about = {"what": what, "total": total, "price": price(cheapest), "ref": cheapest.ref}
            search.notes.append(
                _("Nothing matches. Without {what} there would be {total:,}, from {price} (ref {ref}).", **about)
            )
            result.relax = Relaxation(drop=dropped, total=total, cheapest=ListingRow.of(cheapest).price)
            return
    search.notes.append(_("Nothing matches, even with any one filter dropped."))


def _listed(counts: dict[Market, int]) -> Phrase:
    return joined("; ", [joined(" ", [f"{count:,}", market_name(market)]) for market, count in counts.items()])
