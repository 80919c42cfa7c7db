"""Searching the stock."""

from collections import Counter
from decimal import Decimal
from typing import Any

from store.brokerage import listings, searching
from store.brokerage.listings import Market
from store.brokerage.searching import Criteria
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit import homes
from tools.kit.arguments import alternatives
from tools.kit.views import filled, page_after
from tools.language import names, wording
from tools.language.phrases import Phrase, _, joined
from tools.listings import filters, keywords, stocktaking
from tools.listings.exclusions import Exclusions
from tools.listings.filters import AMOUNTS, Places
from tools.listings.results import ListingRow, Relaxation, SearchResult
from tools.listings.wording import FIELD_LABELS, market_name, place, price

# What can be dropped when nothing matches, the one that people give up most readily first.
_RELAXABLE = (
    (_("the budget"), ("min_price", "max_price")),
    (_("the down payment"), ("max_down_payment",)),
    (_("the instalments"), ("max_monthly", "min_years")),
    (_("the size"), ("min_size", "max_size")),
    (_("the words"), ("words",)),
    (_("the floor"), ("min_floor", "max_floor")),
    (_("the finishing"), ("finishing",)),
    (_("the delivery"), ("delivery_by",)),
    (_("the bathrooms"), ("min_bathrooms",)),
    (_("the bedrooms"), ("bedrooms", "min_bedrooms", "max_bedrooms")),
    (_("the exclusions"), ("exclude",)),
    (_("the type"), ("type",)),
    (_("the compound"), ("compound",)),
    (_("the developer"), ("developer",)),
    (_("the source"), ("source",)),
    (_("the agent"), ("agent",)),
    (_("the district"), ("district",)),
    (_("the city"), ("city",)),
    (_("the period"), ("period",)),
    (_("the currency"), ("currency",)),
)
# For columns that are worked out: the result's name for each, and the field whose label it takes.
_DERIVED_FROM = {
    "price_mills": ("price", "price_mills"),
    "down_mills": ("down_payment", "down_payment"),
    "monthly_mills": ("monthly", "instalment_mills"),
    "delivery_year": ("delivery", "delivery"),
}


class Search:
    def __init__(self, db: Db, wanted: Json) -> None:
        self.db, self.wanted = db, wanted
        self.notes: list[str] = []
        self.unrecorded: Counter[str] = Counter()
        self.places = Places(db, wanted)
        self.excluded = Exclusions(db, wanted.get("exclude", ""))
        self.markets = self._markets()
        status = wanted.get("status", "available")
        self.criteria = Criteria(
            None if status == "any" else status,
            tuple(self.places.areas),
            keywords.wanted(wanted.get("words", "")),
            self._among(),
            filters.ranges(wanted),
            wanted.get("min_price"),
            wanted.get("max_price"),
            per=self._period_of_the_budget(),
            outside=self.excluded.area,
            other_than=self.excluded.values,
        )

    @property
    def has_budget(self) -> bool:
        return bool(self.wanted.get("min_price")) or "max_price" in self.wanted

    @property
    def names_an_amount(self) -> bool:
        return self.has_budget or "max_down_payment" in self.wanted or "max_monthly" in self.wanted

    def counts(self, *, by_price: bool) -> dict[Market, int]:
        """Matches in each market. Sales and rents, or two currencies, do not compare, so `by_price` keeps one kind."""
        found = {market: searching.count(self.db, self.criteria, market) for market in self.markets}
        counts = {market: count.total for market, count in found.items() if count.total}
        kept = list(found)
        if len(set(map(_kind_of, counts))) > 1 and not by_price:
            self.notes.append(_("These prices cannot be compared with each other: {each}.", each=_listed(counts)))
        elif counts and by_price:
            dated = {market: count for market, count in counts.items() if market.period and "period" in self.wanted}
            main = main_market(dated or counts, self.db.org.currency)
            if "period" in self.wanted and not dated:
                self.notes.append(_("These rents do not record their period, so they are taken as they stand."))
            kept = [market for market in found if _kind_of(market) == _kind_of(main)]
            if others := {market: count for market, count in counts.items() if market not in kept}:
                about = {"main": market_name(main._replace(period="")), "others": _listed(others)}
                self.notes.append(_("Only listings {main} are counted. Left out: {others}.", **about))
        for market in kept:
            self.unrecorded.update(found[market].unrecorded)
        return {market: count for market, count in counts.items() if market in kept}

    def filters(self, markets: list[Market]) -> Json:
        """Those in force, in words."""
        wanted = self.wanted
        only = markets[0] if len(set(map(_kind_of, markets))) == 1 else Market("", "", "")
        if markets and "currency" in wanted and not any(market.currency for market in markets):
            self.notes.append(_("The currency of these listings is not recorded."))
        first = {
            "type": wanted.get("type"),
            "purpose": wanted.get("purpose") or only.purpose,
            "currency": None if self.has_budget else wanted.get("currency"),
        }
        period = self.criteria.per if only.period else None
        in_force = filled(wanted | {"exclude": ", ".join(self.excluded.names)})
        rest = filters.in_words(in_force, only.currency or wanted.get("currency"), period)
        return self.places.in_words | filled(first) | rest

    def _markets(self) -> list[Market]:
        """Beside a budget, a period says what the budget is for, and rents for other periods are converted."""
        markets = listings.markets(self.db)
        wanted = dict(self.wanted)
        if self.has_budget and wanted.pop("period", None):
            wanted.setdefault("purpose", "rent")
        for name in ("purpose", "period", "currency"):
            if value := wanted.get(name):
                stated = [market for market in markets if getattr(market, name) == value]
                markets = stated or [market for market in markets if not getattr(market, name)]
        return markets

    def _period_of_the_budget(self) -> str:
        """If none was said, it is the one in which most of the firm's rents are quoted."""
        rents = [market for market in self.markets if market.period]
        if "period" in self.wanted or not rents:
            return str(self.wanted.get("period", ""))
        if len({market.period for market in rents}) == 1:
            return rents[0].period
        return max(rents, key=lambda market: searching.count(self.db, Criteria(), market).total).period

    def _among(self) -> dict[str, list[Any]]:
        wanted = self.wanted
        among: dict[str, list[Any]] = {name: [wanted[name]] for name in ("bedrooms", "finishing") if name in wanted}
        if "type" in wanted:
            among["type"] = alternatives(wanted["type"])
        for name in (each for each in ("developer", "source") if each in wanted):
            among[name] = [
                like for each in alternatives(wanted[name]) for like in filters.names_like(self.db, name, each)
            ]
            if not among[name]:
                known = wording.some(listings.names_in(self.db, name)) or _("none")
                self.notes.append(_("None is called {name}. There are: {known}.", name=wanted[name], known=known))
        if "agent" in wanted:
            holders = listings.names_in(self.db, "holder")
            among["holder"] = [holder for holder in holders if names.is_heard_in(wanted["agent"], holder)]
        return among


def main_market(counts: dict[Market, int], firms_currency: str | None) -> Market:
    """Sales before rents, the firm's own currency before others, and then the largest."""
    return max(counts, key=lambda market: (market.purpose == "sale", market.currency == firms_currency, counts[market]))


def saved_needs(needs: Json) -> Json:
    return {name: Decimal(str(value)) if name in AMOUNTS else value for name, value in needs.items()}


def with_saved_needs(wanted: Json, needs: Json) -> Json:
    """What is asked for now replaces a saved need, except that exclusions add up."""
    excluded = ", ".join(each["exclude"] for each in (needs, wanted) if "exclude" in each)
    return saved_needs(needs) | wanted | filled({"exclude": homes.exclusions(excluded)})


def results(db: Db, wanted: Json, sort: str | None = None, page: int = 1, limit: int = 5) -> SearchResult:
    search = Search(db, wanted)
    counts = search.counts(by_price=search.names_an_amount or (sort or "").startswith("price"))
    total, skipped, sort = sum(counts.values()), (page - 1) * limit, sort or "price_asc"
    found = searching.page(db, search.criteria, list(counts), sort, skipped, limit) if skipped < total else []
    result = SearchResult(
        total=total,
        filters=search.filters(list(counts) or search.markets),
        sort=sort,
        results=list(map(ListingRow.of, found, stocktaking.price_warnings(db, found))),
        first=skipped + 1 if skipped and found else None,
        next_page=page_after(page, limit, total),
    )
    _note_places(search, result)
    if {market.period for market in counts} - {"", search.criteria.per} and (search.has_budget or len(counts) > 1):
        search.notes.append(_("Rents for different periods are compared by what they come to in a year."))
    if not total:
        _explain_nothing(search, result)
    elif not found:
        search.notes.append(_("There is no page {page}.", page=page))
    _note_unrecorded(search, result)
    result.note = joined(" ", search.notes)
    return result


def _kind_of(market: Market) -> tuple[str, str, bool]:
    """Prices compare within a kind."""
    return market.purpose, market.currency, bool(market.period)


def _note_places(search: Search, result: SearchResult) -> None:
    places = search.places
    for name in places.in_addresses:
        search.notes.append(_("{name} is not a known place, so it was looked for in addresses.", name=name))
    for name in search.excluded.unknown:
        search.notes.append(_("{name} is no place or type that I know, so it rules nothing out.", name=name))
    if places.unknown and search.db.org.markets:
        result.suggestions = places.suggestions()
        about = {"name": joined(", ", places.unknown), "near": place(*result.suggestions) or _("no place")}
        search.notes.append(_("No place called {name} is known. Try: {near}.", **about))


def _note_unrecorded(search: Search, result: SearchResult) -> None:
    gaps = []
    for column, count in search.unrecorded.items():
        name, labelled_as = _DERIVED_FROM.get(column, (column, column))
        result.unrecorded[name] = count
        gaps.append(joined(" ", [FIELD_LABELS[labelled_as], f"({count:,})"]))
    if gaps:
        search.notes.append(_("Left out because they do not record it: {gaps}.", gaps=joined(", ", gaps)))


def _explain_nothing(search: Search, result: SearchResult) -> None:
    db, wanted = search.db, search.wanted
    if not db.org.markets:
        search.notes.append(
            _("There are no listings yet. A manager can send me the firm's sheet, or run simsar import.")
        )
        return
    if search.places.unknown:
        return
    for what, its_filters in _RELAXABLE:
        dropped = [name for name in its_filters if name in wanted]
        looser = Search(db, _without(dropped, search)) if dropped else None
        if looser and (counts := looser.counts(by_price=True)):
            total = sum(counts.values())
            [cheapest] = searching.page(db, looser.criteria, list(counts), "price_asc", 0, 1)
            about = {"what": what, "total": total, "price": price(cheapest), "ref": cheapest.ref}
            search.notes.append(
                _("Nothing matches. Without {what} there would be {total:,}, from {price} (ref {ref}).", **about)
            )
            result.relax = Relaxation(drop=dropped, total=total, cheapest=ListingRow.of(cheapest).price)
            return
    search.notes.append(_("Nothing matches, even with any one filter dropped."))


def _without(dropped: list[str], search: Search) -> Json:
    """The other filters, and the purpose that they imply: a tenant is not helped by a sale, nor a buyer by a rent."""
    kept = {name: value for name, value in search.wanted.items() if name not in dropped}
    if search.has_budget and "max_price" in dropped:
        kept.pop("period", None)  # It only said what the budget was for.
    return filled({"purpose": _implied_purpose(search)}) | kept


def _implied_purpose(search: Search) -> str | None:
    """With a budget alone, it is the one whose cheapest listing is nearer to it."""
    if "period" in search.wanted:
        return "rent"
    if not (budget := search.wanted.get("max_price")):
        return None
    gaps = {}
    for market in search.markets:
        for cheapest in searching.page(search.db, Criteria(), [market], "price_asc", 0, 1):
            if cheapest.price:
                gaps[market] = max(cheapest.price / budget, budget / cheapest.price)
    return min(gaps, key=gaps.__getitem__).purpose if gaps else None


def _listed(counts: dict[Market, int]) -> Phrase:
    return joined("; ", [joined(" ", [f"{count:,}", market_name(market)]) for market, count in counts.items()])
