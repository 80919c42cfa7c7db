"""What an import's card says of the file."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from store.brokerage.stock import ListingValues
from store.engine.tables import MILLS
from tools.kit.views import filled
from tools.language.phrases import _, joined, plural
from tools.language.text import key, shorten
from tools.language.wording import some
from tools.listings.results import Imported
from tools.listings.sheet.columns import is_about
from tools.listings.sheet.plan import Plan
from tools.listings.sheet.rows import Reading, RowReader
from tools.listings.wording import describe, differences
from tools.sheets import problems

EXAMPLES = 3
MOST_CHANGES = 10
MOST_M2_A_BEDROOM = 250
BELIEVABLE_SALE = range(5_000, 10**11)
_GAPS = {"type": _("type"), "city": _("city"), "currency": _("currency"), "period": _("period")}


def summary(file: str, counts: Imported, reader: RowReader, defaults: list[str]) -> dict[str, str]:
    sheet = reader.table.sheet
    figures = dict(counts) | {"listings": _listings(counts.listings)}
    facts = {
        _("File"): _("{file}, sheet {sheet}", file=file, sheet=sheet) if sheet else file,
        _("Rows"): _("{rows:,} read: {listings}, {repeated:,} repeated, {unusable:,} unusable", **figures),
        _("Listings"): _("{new:,} new, {changed:,} changed, {unchanged:,} unchanged", **figures),
        _("Columns"): _columns(reader),
        _("Where the file is silent"): ", ".join(defaults),
    }
    return filled(facts)


def findings(plan: Plan, reading: Reading, reader: RowReader) -> dict[str, str]:
    changes = [_change(before.listing, after) for before, after in plan.changed[:MOST_CHANGES]]
    facts = {
        _("As they will be stored"): joined("\n", map(describe, plan.new[:EXAMPLES])),
        _("Changes"): joined("\n", changes),
        _("Missing"): _gaps(plan, reading),
        _("Please check"): joined("\n", _assumptions(plan, reading, reader)),
        _("Unusable rows"): problems.listed(reading.unusable),
        _("Cells kept as text"): problems.listed(reading.unread),
        _("Repeats that differ"): problems.listed(plan.conflicts),
        _("Staying off the market"): some(plan.held),
        _("Not in this file"): _not_in_the_file(plan.missing),
    }
    return filled(facts)


def _listings(count: int) -> str:
    return plural("{n} listing", "{n} listings", count)


def _rows(count: int) -> str:
    return plural("{n} row", "{n} rows", count)


def _columns(reader: RowReader) -> str:
    notes: dict[str, str] = {"size": _("(in m²)") if reader.size_unit == 1 else _("(converted to m²)")}
    for name in ("price", "rent"):
        if name in reader.hints and reader.hints[name].scale > 1:
            notes[name] = f"(× {reader.hints[name].scale:,})"
    taken = [
        joined(" ", [f"{shorten(reader.table.headers[at], 40)} → {name}", notes.get(name)])
        for name, at in reader.columns.items()
    ]
    others = [shorten(header, 40) for header in _unmapped(reader)]
    kept = _("Kept as they are: {headers}", headers=some(others, 30)) if others else None
    return joined(". ", [joined(", ", taken), kept])


def _change(before: ListingValues, after: ListingValues) -> str:
    each = [joined(" ", pair) for pair in differences(before, after, longest=65).items()]
    return joined(": ", [after.ref, joined("; ", each)])


def _not_in_the_file(refs: list[str]) -> str | None:
    if not refs:
        return None
    count = plural("{n} available listing", "{n} available listings", len(refs))
    return _(
        "{count}: {refs}. Sold or withdrawn? Nothing is deleted: tell me which to mark.", count=count, refs=some(refs)
    )


def _assumptions(plan: Plan, reading: Reading, reader: RowReader) -> Iterator[str]:
    """What had to be taken for granted."""
    encoding = reader.table.encoding
    if encoding.startswith("Windows"):  # Code pages can only be guessed at.
        yield _(
            "The file is not UTF-8, so I read it as {encoding}. If any letters look wrong, save it as CSV UTF-8.",
            encoding=encoding,
        )
    unsaid = sum(not each.purpose for each in reading.listings)
    if plan.new and unsaid:
        yield _("Nothing says sale or rent in {rows}. I take them as sales, or set purpose=rent.", rows=_rows(unsaid))
        if header := _not_understood("purpose", reader):
            yield _("{header} was not understood as sale or rent, so it makes no difference.", header=header)
    cities = Counter(each.city for each in plan.new if each.city)
    if cities and "city" not in {*reader.columns, *reader.given}:
        worked_out = some([f"{city} ({count:,})" for city, count in cities.most_common()])
        yield _("No column gives the city. From the locations I make it: {cities}. Is that right?", cities=worked_out)
    if reading.lent_currency:
        yield _(
            "Prices that name no currency are taken as {currency}, like the others.", currency=reading.lent_currency
        )
    if header := _not_understood("status", reader):
        yield _("{header} was not understood as sold or available, so it makes no difference.", header=header)
    yield from _odd_figures(plan.new, reader)


def _odd_figures(new: list[ListingValues], reader: RowReader) -> Iterator[str]:
    """Those that suggest a wrong unit."""
    per_room = [each.size / each.bedrooms for each in new if each.size and each.bedrooms]
    if reader.size_unit == 1 and per_room and median(per_room) > MOST_M2_A_BEDROOM:
        yield _("The sizes are very large for m². If they are square feet, set size_unit=sqft.")
    sales = (each for each in new if each.purpose == "sale")
    if odd := [each for each in sales if each.price_mills and each.price_mills // MILLS not in BELIEVABLE_SALE]:
        yield plural(
            "{n} sale price may be in the wrong unit, such as: {example}.",
            "{n} sale prices may be in the wrong unit, such as: {example}.",
            len(odd),
            example=describe(odd[0]),
        )


def _unmapped(reader: RowReader) -> list[str]:
    mapped = reader.columns.values()
    return [header for at, header in enumerate(reader.table.headers) if key(header) and at not in mapped]


def _not_understood(field: str, reader: RowReader) -> str | None:
    """A header that promises this field, over values that do not bear it out."""
    promising = (shorten(header, 40) for header in _unmapped(reader) if is_about(field, header))
    return None if field in reader.columns else next(promising, None)


def _gaps(plan: Plan, reading: Reading) -> str:
    """What the listings will lack, with a question where one answer could fill it."""
    stored = [*plan.new, *(after for _before, after in plan.changed)]
    gaps = Counter(name for each in stored for name in ("type", "city", "currency") if not getattr(each, name))
    gaps += Counter(period=sum(each.purpose == "rent" and not each.period for each in stored))
    lines = [
        _("{listings} without a {what}", listings=_listings(count), what=_GAPS[name]) for name, count in gaps.items()
    ]
    if unpriced := sum(each.price_mills is None for each in reading.listings):
        lines.insert(0, _("{rows} without a price", rows=_rows(unpriced)))
    if not gaps:
        return joined(", ", lines)
    return _(
        "{gaps}.\nWhich {what} are they? Tell me, or import with {flags}",
        gaps=joined(", ", lines),
        what=joined(_(" and "), [_GAPS[name] for name in gaps]),
        flags=" ".join(f"--set {name}=…" for name in gaps),
    )
