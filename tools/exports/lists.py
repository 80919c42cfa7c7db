"""Every row of a list, from the tool that shows it, so that a sheet holds only what its asker may see.

A tool named `list_THINGS` gives the kind `THINGS`, with no word of it here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, get_args

from store.brokerage.deals import Role
from store.engine.tables import Json
from tools.deals.deal_rows import DealRow
from tools.imports import exports
from tools.kit.context import ToolContext
from tools.kit.registry import Tool, discover
from tools.kit.results import Record, Refusal
from tools.language.phrases import _, joined
from tools.listings.sheet import export as stock
from tools.reports.tools import get_report
from tools.sheets.writing import Cell

MOST_ROWS = 20_000
# Kinds that are not a `list_` tool as it stands.
_OTHERS: dict[str, tuple[str, Json]] = {
    "listings": ("search_properties", {}),
    "offers": ("get_offer", {}),
    "viewings": ("list_viewings", {"status": "any"}),
    "report": ("get_report", {"about": "deals"}),
}
_SHARE_HEADERS = {role: f"{role.title()}'s share" for role in Role}
_HIDDEN_SHARES = "The firm and others"


class Source(NamedTuple):
    tool: Tool
    arguments: Json


@cache
def sources() -> dict[str, Source]:
    registry = discover()
    reports = {about: Source(get_report, {"about": about}) for about in _report_subjects()}
    lists = {each.name.removeprefix("list_"): Source(each, {}) for each in registry if each.name.startswith("list_")}
    others = {kind: Source(registry.find(name), arguments) for kind, (name, arguments) in _OTHERS.items()}
    return reports | lists | others


def source(kind: str) -> Source:
    if kind not in sources():
        kinds = joined(", ", sorted(sources()))
        raise Refusal(_("There is no list of {kind!r}. The lists are: {kinds}.", kind=kind, kinds=kinds))
    return sources()[kind]


def table(ctx: ToolContext, kind: str, filters: Json, *, most: int | None = MOST_ROWS) -> list[Sequence[Cell]]:
    """Its headers, and then its rows. Listings and clients have all the columns with which they import back."""
    tool, usual = source(kind)
    arguments = usual | filters
    first: Any = tool.run(ctx, arguments)
    if most and (count := getattr(first, "total", 0)) > most and tool is not get_report:
        reason = _("That is {count:,} rows, and a workbook here holds {most:,}. Ask for fewer.", count=count, most=most)
        raise Refusal(reason)
    ctx.db.allow_slow_work()
    rows = list(_every_row(replace(ctx, rows_a_page=MOST_ROWS), tool, arguments))
    if kind == "listings":
        return list(stock.table(ctx.db, {each.ref for each in rows}))
    if kind == "customers":
        return exports.of_customers(ctx, {each.id for each in rows} & ctx.db.customers_shown)
    [row_type] = get_args(type(first).model_fields["results"].annotation)
    flat = _flattened(row_type, rows, ctx.address.language)
    if row_type is not DealRow:
        return flat
    return [[*cells, *shares] for cells, shares in zip(flat, _shares_by_role(rows), strict=True)]


def _shares_by_role(deals: Sequence[DealRow]) -> list[Sequence[Cell]]:
    """Headers, and then each deal's shares as numbers that can be summed. Only those that the asker may see."""
    rows = []
    for deal in deals:
        row = defaultdict[str, float](float)
        for share in deal.shares:
            for role, amount in share.by_role.items():
                row[_SHARE_HEADERS[role]] += amount
            if not share.by_role:
                row[_HIDDEN_SHARES] += share.amount
        rows.append(row)
    headers = [each for each in (*_SHARE_HEADERS.values(), _HIDDEN_SHARES) if any(each in row for row in rows)]
    return [headers, *([round(row[each], 3) for each in headers] for row in rows)]


def _report_subjects() -> tuple[str, ...]:
    return get_args(get_report.parameters.model_fields["about"].annotation)


def _every_row(ctx: ToolContext, tool: Tool, arguments: Json) -> Iterator[Any]:
    page: Any = tool.run(ctx, arguments)
    yield from page.results
    while number := getattr(page, "next_page", None):
        page = tool.run(ctx, arguments | {"page": number})
        yield from page.results


def _flattened(row_type: type[Record], rows: Sequence[Record], language: str) -> list[Sequence[Cell]]:
    """A field that no row has a value for gets no column."""
    filled_in = {name for each in rows for name in each.model_dump(exclude_defaults=True)}
    required = (name for name, field in row_type.model_fields.items() if field.is_required() and not field.exclude)
    values = [each.model_dump(context=language) for each in rows]
    names = [name for name in values[0] if name in filled_in] if rows else list(required)
    headers = [name.replace("_", " ").capitalize().replace("Vat", "VAT").replace(" vat", " VAT") for name in names]
    return [headers, *([_cell(each[name]) for name in names] for each in values)]


def _cell(value: Any) -> Any:
    """What has parts of its own is written out in words, one to a line."""
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return "\n".join(str(_cell(each)) for each in value)
        case dict():
            return ", ".join(f"{name.replace('_', ' ')}: {_cell(each)}" for name, each in value.items() if each)
    return value
