"""The stock in figures."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from store.brokerage import searching
from store.brokerage.listings import Market
from store.engine.tables import MILLS
from tools.kit.views import filled
from tools.language.phrases import _
from tools.language.wording import SIZE_UNIT, number
from tools.listings.results import Figures, Inventory, per_sqft
from tools.listings.search import Search

MOST_GROUPS = 25

PriceAndSize = tuple[int | None, float | None]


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
