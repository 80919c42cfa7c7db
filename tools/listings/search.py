"""Searching the stock."""

from collections import Counter
from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from store.brokerage import listings, searching
from store.brokerage.listings import Listing, Market
from store.brokerage.searching import Criteria, Owners, Range
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit.arguments import alternatives
from tools.kit.views import filled, page_after
from tools.language import names, wording
from tools.language.phrases import Phrase, _, joined
from tools.listings import keywords, stocktaking
from tools.listings.areas import Places, names_like
from tools.listings.exclusions import Exclusions
from tools.listings.fields import BY_COLUMN, FIELDS
from tools.listings.filters import AMOUNTS, TESTS, Filter, subject
from tools.listings.ownership import KnownOwner
from tools.listings.plans import stored
from tools.listings.plans.wording import plan_in_words
from tools.listings.results import ListingRow, Relaxation, SearchResult, plan_asked_for
from tools.listings.wording import describe, market_name, place

# What is dropped when nothing matches, the one that people give up most readily first. Any other comes before them.
_RELAXABLE = {
    "price": _("the budget"),
    "down_payment": _("the down payment"),
    "monthly": _("the instalments"),
    "years": _("the instalments"),
    "size": _("the size"),
    "words": _("the words"),
    "floor": _("the floor"),
    "finishing": _("the finishing"),
    "cheques": _("the cheques"),
    "delivery": _("the delivery"),
    "bathrooms": _("the bathrooms"),
    "bedrooms": _("the bedrooms"),
    "exclude": _("the exclusions"),
    "days_listed": _("the time since it was listed"),
    "untouched_days": _("the time since it was touched"),
    "type": _("the type"),
    "building": _("the building"),
    "compound": _("the compound"),
    "developer": _("the developer"),
    "source": _("the source"),
    "agent": _("the agent"),
    "owner": _("the owner"),
    "district": _("the district"),
    "city": _("the city"),
    "period": _("the period"),
    "currency": _("the currency"),
}
_TESTED = {test.column: (subject(name), test.field) for name, test in TESTS.items()}


class Search:
    def __init__(self, db: Db, wanted: Filter) -> None:
        self.db, self.wanted = db, wanted
        self.notes: list[str] = []
        self.unrecorded: Counter[str] = Counter()
        self.places = Places(db, wanted)
        self.excluded = Exclusions(db, wanted.exclude or "")
        self.markets = self._markets()
        among, ranges = self._tests()
        self.criteria = Criteria(
            None if wanted.status == "any" else wanted.status or "available",
            tuple(self.places.areas),
            keywords.wanted(wanted.words or "", db.org.features),
            among,
            ranges,
            wanted.min_price,
            wanted.max_price,
            per=self._period_of_the_budget(),
            vacant_by=date.fromisoformat(wanted.vacant_by) if wanted.vacant_by else None,
            outside=self.excluded.area,
            other_than=self.excluded.values,
            owners=self._owners(),
            untouched_since=db.now - timedelta(wanted.untouched_days) if wanted.untouched_days else None,
        )

    def counts(self, *, by_price: bool) -> dict[Market, int]:
        """Matches in each market. Sales and rents, or two currencies, do not compare, so `by_price` keeps one kind."""
        found = {market: searching.count(self.db, self.criteria, market) for market in self.markets}
        counts = {market: count.total for market, count in found.items() if count.total}
        kept = list(found)
        if len(set(map(_kind_of, counts))) > 1 and not by_price:
            self.notes.append(_("These prices cannot be compared with each other: {each}.", each=_listed(counts)))
        elif counts and by_price:
            dated = {market: count for market, count in counts.items() if market.period and self.wanted.period}
            main = main_market(dated or counts, self.db.org.currency)
            if self.wanted.period and not dated:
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
        if markets and wanted.currency and not any(market.currency for market in markets):
            self.notes.append(_("The currency of these listings is not recorded."))
        first = {
            "type": wanted.type,
            "purpose": wanted.purpose or only.purpose,
            "currency": None if wanted.has_budget else wanted.currency,
        }
        period = self.criteria.per if only.period else None
        rest = wanted.but(exclude=", ".join(self.excluded.names)).in_words(only.currency or wanted.currency, period)
        return self.places.in_words | filled(first) | rest

    def _markets(self) -> list[Market]:
        """Beside a budget, a period says what the budget is for, and rents for other periods are converted."""
        markets, wanted = listings.markets(self.db), self.wanted
        if wanted.has_budget and wanted.period:
            wanted = wanted.but(period=None, purpose=wanted.purpose or "rent")
        if wanted.vacant_by:
            wanted = wanted.but(purpose=wanted.purpose or "rent")
        for name in ("purpose", "period", "currency"):
            if value := getattr(wanted, name):
                stated = [market for market in markets if getattr(market, name) == value]
                markets = stated or [market for market in markets if not getattr(market, name)]
        return markets

    def _period_of_the_budget(self) -> str:
        """If none was said, it is the one in which most of the firm's rents are quoted."""
        rents = [market for market in self.markets if market.period]
        if self.wanted.period or not rents:
            return self.wanted.period or ""
        if len({market.period for market in rents}) == 1:
            return rents[0].period
        return max(rents, key=lambda market: searching.count(self.db, Criteria(), market).total).period

    def _tests(self) -> tuple[dict[str, list[Any]], dict[str, Range]]:
        """Each column's wanted values, and its bounds."""
        wanted = self.wanted
        among: dict[str, list[Any]] = {"type": alternatives(wanted.type)} if wanted.type else {}
        ranges: dict[str, Range] = {}
        for (field, side, column), value in wanted.tests():
            if side != "equal":
                ranges[column] = ranges.get(column, Range())._replace(**{side: value})
            elif isinstance(value, str) and not field.kind.names:
                among[column] = self._called(column, value)
            else:
                among[column] = [value]
        if wanted.agent:
            holders = listings.names_in(self.db, "holder")
            among["holder"] = [holder for holder in holders if names.is_heard_in(wanted.agent, holder)]
        if listed := wanted.days_listed(self.db.now.astimezone(ZoneInfo(self.db.org.timezone or "UTC")).date()):
            ranges["listed"] = listed
        return among, ranges

    def _owners(self) -> Owners | None:
        if not (owner := self.wanted.owner):
            return None
        assert isinstance(owner, KnownOwner)
        if holders := owner.meant.holder_ids:
            own = _("Only the listings that you hold are searched by owner.")
            self.notes.append(_("Only your team's listings are searched by owner.") if len(holders) > 1 else own)
        return owner.meant

    def _called(self, column: str, asked: str) -> list[str]:
        found = [like for each in alternatives(asked) for like in names_like(self.db, column, each)]
        if not found:
            known = wording.some(listings.names_in(self.db, column)) or _("none")
            self.notes.append(_("None is called {name}. There are: {known}.", name=asked, known=known))
        return found


def main_market(counts: dict[Market, int], firms_currency: str | None) -> Market:
    """Sales before rents, the firm's own currency before others, and then the largest."""
    return max(counts, key=lambda market: (market.purpose == "sale", market.currency == firms_currency, counts[market]))


def results(db: Db, wanted: Filter, sort: str | None = None, page: int = 1, limit: int = 5) -> SearchResult:
    search = Search(db, wanted)
    names_an_amount = not wanted.given.keys().isdisjoint(AMOUNTS)
    counts = search.counts(by_price=names_an_amount or (sort or "").startswith("price"))
    total, skipped, sort = sum(counts.values()), (page - 1) * limit, sort or "price_asc"
    found = searching.page(db, search.criteria, list(counts), sort, skipped, limit) if skipped < total else []
    warnings = stocktaking.price_warnings(db, found)
    result = SearchResult(
        total=total,
        filters=search.filters(list(counts) or search.markets),
        sort=sort,
        results=[ListingRow.of(*each, search.criteria) for each in zip(found, warnings, strict=True)],
        first=skipped + 1 if skipped and found else None,
        next_page=page_after(page, limit, total),
    )
    _note_places(search, result)
    if {market.period for market in counts} - {"", search.criteria.per} and (wanted.has_budget or len(counts) > 1):
        search.notes.append(_("Rents for different periods are compared by what they come to in a year."))
    if not total:
        _explain_nothing(search, result)
    elif not found:
        search.notes.append(_("There is no page {page}.", page=page))
    _note_unrecorded(search, result)
    result.note = joined(" ", search.notes)
    return result


def describe_match(listing: Listing, criteria: Criteria, *, with_its_place: bool = True) -> str:
    """One line. Where a plan was asked for, it has that plan and its price in place of the listing's."""
    if not (plan := plan_asked_for(stored.plans_of(listing), criteria)):
        return describe(listing, with_its_place=with_its_place)
    return joined(" · ", [describe(listing, with_its_price=False, with_its_place=with_its_place), plan_in_words(plan)])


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
        name, field = _TESTED.get(column) or (BY_COLUMN[column].name, BY_COLUMN[column])
        result.unrecorded[name] = count
        gaps.append(joined(" ", [field.label, f"({count:,})"]))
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
    for what, dropped in _relaxable(wanted).items():
        looser = Search(db, _without(dropped, search))
        if counts := looser.counts(by_price=True):
            total = sum(counts.values())
            [cheapest] = searching.page(db, looser.criteria, list(counts), "price_asc", 0, 1)
            lowest = ListingRow.of(cheapest, criteria=looser.criteria).leading_price
            price = wording.money(lowest, cheapest.currency, cheapest.period)
            about = {"what": what, "total": total, "price": price, "ref": cheapest.ref}
            search.notes.append(
                _("Nothing matches. Without {what} there would be {total:,}, from {price} (ref {ref}).", **about)
            )
            result.relax = Relaxation(drop=dropped, total=total, cheapest=lowest)
            return
    search.notes.append(_("Nothing matches, even with any one filter dropped."))


def _relaxable(wanted: Filter) -> dict[str, list[str]]:
    """Its filters, by the words for those that are given up together."""
    of_fields = [test.field.name for test, _value in wanted.tests() if test.field.filters]
    named = {name: FIELDS[name].label for name in of_fields if name not in _RELAXABLE} | _RELAXABLE
    together: dict[str, list[str]] = {}
    for about, words in named.items():
        if its_filters := [name for name in wanted.given if subject(name) == about]:
            together.setdefault(words, []).extend(its_filters)
    return together


def _without(dropped: list[str], search: Search) -> Filter:
    """The other filters, and the purpose that they imply: a tenant is not helped by a sale, nor a buyer by a rent."""
    kept = search.wanted.but(**dict.fromkeys(dropped))
    if "max_price" in dropped:
        kept = kept.but(period=None)  # It only said what the budget was for.
    return kept.but(purpose=kept.purpose or _implied_purpose(search))


def _implied_purpose(search: Search) -> str | None:
    """With a budget alone, it is the one whose cheapest listing is nearer to it."""
    if search.wanted.period:
        return "rent"
    if not (budget := search.wanted.max_price):
        return None
    gaps = {}
    for market in search.markets:
        for cheapest in searching.page(search.db, Criteria(), [market], "price_asc", 0, 1):
            if cheapest.price:
                gaps[market] = max(cheapest.price / budget, budget / cheapest.price)
    return min(gaps, key=gaps.__getitem__).purpose if gaps else None


def _listed(counts: dict[Market, int]) -> Phrase:
    return joined("; ", [joined(" ", [f"{count:,}", market_name(market)]) for market, count in counts.items()])
