"""The stock in figures."""

from collections import defaultdict
from statistics import median

from store import properties
from store.tables import MILLS, Json
from tools.kit.context import Refusal, ToolContext
from tools.kit.registry import tool
from tools.listing_arguments import Bedrooms, GroupedBy, PropertyType, Purpose
from tools.listings import compact, number
from tools.place_arguments import AnyPlace
from tools.search import Search

MOST_GROUPS = 25


@tool(
    "how many villas do we have?",
    "average price per metre by district",
    "give me a breakdown of our stock",
    cues="how_many average",
)
def get_inventory(
    ctx: ToolContext,
    by: GroupedBy = "type",
    place: AnyPlace | None = None,
    type: PropertyType | None = None,
    purpose: Purpose | None = None,
    bedrooms: Bedrooms | None = None,
) -> Json:
    """Count available listings, with median price and price per m²."""
    search = Search(ctx.db, compact(district=place, type=type, purpose=purpose, bedrooms=bedrooms))
    if search.unknown_place:
        raise Refusal(f"No place called {place} is known.", suggestions=search.suggestions())
    overall: list[Json] = []
    groups: list[Json] = []
    for market in search.markets:
        found = properties.figures(ctx.db, search.criteria, market, by)
        grouped = defaultdict(list)
        for group, price, size in found:
            grouped["not recorded" if group is None else group].append((price, size))
        terms = compact(**market._asdict())
        overall += [terms | _figures([(price, size) for _, price, size in found])] if found else []
        groups += [{by: group} | terms | _figures(each) for group, each in grouped.items()]
    groups.sort(key=lambda group: (-group["count"], str(group[by])))
    cut = f"The largest {MOST_GROUPS} of {len(groups)} groups are shown." if len(groups) > MOST_GROUPS else None
    result = {"total": sum(each["count"] for each in overall), "overall": overall, "results": groups[:MOST_GROUPS]}
    return result | compact(note=cut if groups else "No available listings match.")


def _figures(found: list[tuple[int | None, float | None]]) -> Json:
    prices = [price for price, _ in found if price]
    per_m2 = [price / size for price, size in found if price and size]
    return compact(
        count=len(found),
        median_price=number(median(prices) / MILLS) if prices else None,
        median_price_per_m2=round(median(per_m2) / MILLS) if per_m2 else None,
    )
