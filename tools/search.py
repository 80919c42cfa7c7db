"""Searching the stock."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from store import properties
from store.db import Db
from store.properties import Criteria, Market
from store.tables import Json
from tools import atlas, customer_lookup, listings, stocktaking
from tools.atlas import Atlas
from tools.customer_arguments import CustomerFilter
from tools.kit.arguments import Currency, about
from tools.kit.context import Refusal, ToolContext
from tools.kit.registry import tool
from tools.language.text import fold
from tools.listing_arguments import (
    Bedrooms,
    Features,
    Limit,
    MaxBedrooms,
    MaxPrice,
    MaxSize,
    MinBathrooms,
    MinBedrooms,
    MinPrice,
    MinSize,
    Page,
    Period,
    PropertyType,
    Purpose,
    Sort,
)
from tools.listings import compact, market_name, money, number
from tools.place_arguments import City, District

StatusFilter = Literal["available", "under_offer", "sold", "rented", "off_market", "any"]

_PLAIN = (
    "type",
    "min_price",
    "max_price",
    "bedrooms",
    "min_bedrooms",
    "max_bedrooms",
    "min_bathrooms",
    "min_size",
    "max_size",
)
# What can be dropped when nothing matches, the one that people give up most readily first.
_RELAXABLE = (
    ("min_price", "max_price"),
    ("min_size", "max_size"),
    ("words",),
    ("min_bathrooms",),
    ("bedrooms", "min_bedrooms", "max_bedrooms"),
    ("type",),
    ("district",),
    ("city",),
    ("purpose", "period"),
    ("currency",),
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
        plain = {name: self.wanted[name] for name in _PLAIN if name in self.wanted}
        words = tuple(fold(self.wanted.get("words", "")).replace(",", " ").split())
        self.criteria = Criteria(None if status == "any" else status, words=words, **plain)
        for level in ("city", "district"):
            for part in filter(None, map(str.strip, self.wanted.get(level, "").replace("،", ",").split(","))):
                self._narrow_to(level, part)
        self.markets = properties.markets(self.db)
        for name in ("purpose", "period", "currency"):
            if value := self.wanted.get(name):
                stated = [market for market in self.markets if getattr(market, name) == value]
                self.markets = stated or [market for market in self.markets if not getattr(market, name)]

    def _narrow_to(self, level: str, name: str) -> None:
        criteria = self.criteria
        if names := atlas.names_for(self.db, self.known, name):
            self.criteria, name = replace(criteria, places=(*criteria.places, names)), names[0]
        else:
            self.criteria = replace(criteria, in_address=(*criteria.in_address, fold(name)))
            if properties.count(self.db, Criteria(None, in_address=(fold(name),))):
                self.notes.append(f"{name} is not a known place, so it was looked for in addresses.")
            else:
                self.unknown_place = name
        self.places[level] = ", ".join(filter(None, (self.places.get(level), name)))

    def counts(self, *, by_price: bool) -> dict[Market, int]:
        """Matches in each market. Prices compare within one only, so `by_price` keeps one, and says so."""
        counts = {
            market: count for market in self.markets if (count := properties.count(self.db, self.criteria, market))
        }
        if len(counts) < 2:
            return counts
        if by_price:
            main = max(counts, key=lambda m: (m.purpose == "sale", m.currency == self.db.org.currency, counts[m]))
            others = "; ".join(f"{count:,} {market_name(m)}" for m, count in counts.items() if m != main)
            self.notes.append(f"Only listings {market_name(main)} are counted. Left out: {others}.")
            return {main: counts[main]}
        each = "; ".join(f"{count:,} {market_name(market)}" for market, count in counts.items())
        self.notes.append(f"These prices cannot be compared with each other: {each}.")
        return counts

    def filters(self, markets: list[Market]) -> Json:
        wanted = self.wanted
        _, currency, period = only = markets[0] if len(markets) == 1 else Market("", "", "")
        if markets and "currency" in wanted and not any(market.currency for market in markets):
            self.notes.append("The currency of these listings is not recorded.")
        return self.places | compact(
            type=wanted.get("type"),
            purpose=wanted.get("purpose") or only.purpose,
            price=_bounds(wanted, "price", lambda amount: money(amount, currency or wanted.get("currency"), period)),
            currency=None if self.has_budget else wanted.get("currency"),
            bedrooms=wanted.get("bedrooms", _bounds(wanted, "bedrooms", str)),
            bathrooms=_bounds(wanted, "bathrooms", number),
            size=_bounds(wanted, "size", lambda size: f"{number(size):,} m²"),
            words=wanted.get("words"),
            status=wanted.get("status"),
        )

    def suggestions(self) -> list[str]:
        return atlas.suggestions(self.db, self.known, self.unknown_place or "")

    @cached_property
    def known(self) -> Atlas:
        return atlas.of_org(self.db)

    @property
    def has_budget(self) -> bool:
        return bool(self.wanted.get("min_price")) or "max_price" in self.wanted


@tool(
    "apartments in Alexandria under 3 million",
    "which is the cheapest?",
    "what do we have for Sara?",
    "I have a buyer who can pay 5 million for a villa",
    "anything suitable for Omar?",
    "عايز شقة ٣ أوض في سموحة لحد ٥ مليون",
    cues="suits",
)
def search_properties(
    ctx: ToolContext,
    city: City | None = None,
    district: District | None = None,
    type: Annotated[PropertyType | None, about("in the user's word")] = None,
    purpose: Purpose | None = None,
    min_price: MinPrice | None = None,
    max_price: MaxPrice | None = None,
    currency: Currency | None = None,
    period: Period | None = None,
    bedrooms: Bedrooms | None = None,
    min_bedrooms: MinBedrooms | None = None,
    max_bedrooms: MaxBedrooms | None = None,
    min_bathrooms: MinBathrooms | None = None,
    min_size: MinSize | None = None,
    max_size: MaxSize | None = None,
    words: Features | None = None,
    status: StatusFilter | None = None,
    for_customer: Annotated[CustomerFilter | None, about("use their saved needs")] = None,
    sort: Sort | None = None,
    page: Page = 1,
    limit: Limit = 5,
) -> Json:
    """Find homes for sale or rent, cheapest first. Set only filters the user gave; in a follow-up, repeat them."""
    wanted = compact(
        city=city,
        district=district,
        type=type,
        purpose=purpose,
        currency=currency,
        min_price=min_price,
        max_price=max_price,
        period=period,
        words=words,
        status=status,
        bedrooms=bedrooms,
        min_bedrooms=min_bedrooms,
        max_bedrooms=max_bedrooms,
        min_bathrooms=min_bathrooms or None,
        min_size=min_size or None,
        max_size=max_size,
    )
    for bound in filter(None, (min_price, max_price)):
        wanted = compact(currency=bound.currency, period=bound.period) | wanted
    if for_customer:
        customer = customer_lookup.find_one(ctx, for_customer)
        if not customer.needs:
            raise Refusal(f"{customer.name} has no saved needs. Ask for them, and save them with update_customer.")
        wanted = saved_needs(customer.needs) | wanted
    return results(ctx.db, wanted, sort, page, limit)


def saved_needs(needs: Json) -> Json:
    return {name: Decimal(str(value)) if name.endswith("_price") else value for name, value in needs.items()}


def results(db: Db, wanted: Json, sort: str | None = None, page: int = 1, limit: int = 5) -> Json:
    search = Search(db, wanted)
    counts = search.counts(by_price=search.has_budget or (sort or "").startswith("price"))
    total, sort, skipped = sum(counts.values()), sort or "price_asc", (page - 1) * limit
    found = properties.page(db, search.criteria, list(counts), sort, skipped, limit) if skipped < total else []
    warnings = stocktaking.price_warnings(db, found)
    shown = [listings.brief(listing) | warning for listing, warning in zip(found, warnings, strict=True)]
    filters = search.filters(list(counts) or search.markets)
    result: Json = {"total": total, "filters": filters, "sort": sort, "results": shown}
    periods = {market.period for market in properties.markets(db) if market.period}
    if search.has_budget and len(periods) > 1 and (wanted.get("purpose") == "rent" or "period" in wanted):
        search.notes.append(f"Rents by the {' and by the '.join(sorted(periods))} are not converted: search each.")
    if not total:
        result |= _why_nothing(search)
    elif not found:
        search.notes.append(f"There is no page {page}.")
    return result | compact(
        first=skipped + 1 if skipped and found else None,
        next_page=page + 1 if skipped + limit < total else None,
        note=" ".join(search.notes),
    )


def _why_nothing(search: Search) -> Json:
    db, wanted = search.db, search.wanted
    if not db.org.markets:
        search.notes.append("There are no listings yet. A manager can send me the firm's sheet, or run simsar import.")
        return {}
    if search.unknown_place:
        near = search.suggestions()
        search.notes.append(f"No place called {search.unknown_place} is known. Try: {', '.join(near) or 'no place'}.")
        return {"suggestions": near}
    for names in _RELAXABLE:
        if not (dropped := [name for name in names if name in wanted]):
            continue
        looser = Search(db, {name: value for name, value in wanted.items() if name not in names})
        if counts := looser.counts(by_price=True):
            [(market, total)] = counts.items()
            [cheapest] = properties.page(db, looser.criteria, [market], "price_asc", 0, 1)
            search.notes.append(
                f"Nothing matches. Without {' and '.join(dropped)} there would be {total:,},"
                f" from {listings.price(cheapest)} (ref {cheapest.ref})."
            )
            return {"relax": {"drop": dropped, "total": total, "cheapest": number(cheapest.price)}}
    search.notes.append("Nothing matches, even with any one filter dropped.")
    return {}


def _bounds(wanted: Json, name: str, show: Any) -> str | None:
    low, high = wanted.get(f"min_{name}"), wanted.get(f"max_{name}")
    if high is None:
        return f"{show(low)} or more" if low else None
    return f"from {show(low)} up to {show(high)}" if low else f"up to {show(high)}"
