"""The stock in figures."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from store.brokerage import searching
from store.brokerage.listings import Market
from store.engine.tables import MILLS
from tools.kit.homes import PURPOSE_NAMES, type_name
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Table, View, Words, filled
from tools.language import wording
from tools.language.phrases import Phrase, _, joined, plural
from tools.language.wording import SIZE_UNIT, number
from tools.listings.fields import FIELDS
from tools.listings.results import per_sqft
from tools.listings.search import Search
from tools.listings.wording import market_name, place

MOST_GROUPS = 25

PriceAndSize = tuple[int | None, float | None]


class Figures(Record):
    """Of the listings in one market, or of one group of them. The group is under the name of what they are by."""

    city: Words = ""
    compound: Words = ""
    district: Words = ""
    type: Words = ""
    bedrooms: int | Words = ""
    purpose: str
    currency: str | None = None
    period: str | None = None
    count: int
    median_price: Number | None = None
    median_price_per_m2: int | None = None
    median_price_per_sqft: Number | None = None  # For a firm that works in square feet.

    def cells(self, *, in_feet: bool) -> list[str]:
        median = wording.money(self.median_price, self.currency, self.period)
        rate = self.median_price_per_sqft if in_feet else self.median_price_per_m2
        return [
            PURPOSE_NAMES[self.purpose],
            f"{self.count:,}",
            median,
            wording.money(rate, self.currency) if rate else "–",
        ]


class Inventory(Result):
    total: int
    overall: list[Figures]
    results: list[Figures]
    note: Words = ""
    by: str = for_the_view()
    in_feet: bool = for_the_view(False)

    def view(self) -> View:
        rate = _("Per sq ft") if self.in_feet else _("Per m²")
        headers: list[str] = [FIELDS[self.by].label, _("Purpose"), _("Listings"), _("Median price"), rate]
        rows = [[self._group(each), *each.cells(in_feet=self.in_feet)] for each in self.results]
        markets = [
            joined(" ", [f"{each.count:,}", market_name(Market(each.purpose, each.currency or "", each.period or ""))])
            for each in self.overall
        ]
        title = plural("{n} available listing", "{n} available listings", self.total)
        return View(
            title,
            text=joined(" · ", markets),
            notes=[self.note],
            table=Table(headers, rows, text_columns=2) if rows else None,
        )

    def _group(self, figures: Figures) -> str:
        group = getattr(figures, self.by)
        if isinstance(group, Phrase):
            return group
        if isinstance(group, int):
            return str(group)
        return type_name(group) if self.by == "type" else place(group)


def count(search: Search, by: str) -> Inventory:
    overall, groups = [], []
    for market in search.markets:
        grouped: dict[object, list[PriceAndSize]] = defaultdict(list)
        for group, price, size in searching.figures(search.db, search.criteria, market, by):
            grouped[group].append((price, size))
        if grouped:
            overall.append(_figures(market, [each for found in grouped.values() for each in found]))
        for group, found in grouped.items():
            name = _("not recorded") if group is None else group
            groups.append(_figures(market, found).model_copy(update={by: name}))
    groups.sort(key=lambda group: (-group.count, str(getattr(group, by))))
    inventory = Inventory(
        total=sum(each.count for each in overall),
        overall=overall,
        results=groups[:MOST_GROUPS],
        by=by,
        in_feet=SIZE_UNIT.get() == "sqft",
    )
    if not groups:
        inventory.note = _("No available listings match.")
    elif len(groups) > MOST_GROUPS:
        inventory.note = _("The largest {shown} of {groups} groups are shown.", shown=MOST_GROUPS, groups=len(groups))
    return inventory


def _figures(market: Market, found: Sequence[PriceAndSize]) -> Figures:
    prices = [price for price, _size in found if price]
    rates = [price / size for price, size in found if price and size]
    per_m2 = median(rates) / MILLS if rates else None
    return Figures(
        **filled(market._asdict()),
        count=len(found),
        median_price=number(median(prices) / MILLS) if prices else None,
        median_price_per_m2=round(per_m2) if per_m2 else None,
        median_price_per_sqft=per_sqft(per_m2),
    )
