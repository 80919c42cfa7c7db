"""What an import's card says of the file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from store.tables import MILLS
from tools import listings
from tools.importing.columns import is_about
from tools.importing.plan import Plan
from tools.importing.rows import Problem, Reading, RowReader
from tools.language.text import counted, key, shorten
from tools.listings import compact
from tools.properties import differences

EXAMPLES = 3
MOST_NAMED = 10
MOST_M2_A_BEDROOM = 250
BELIEVABLE_SALE = range(5_000, 10**11)


def columns(reader: RowReader) -> str:
    headers = reader.table.headers
    notes = {"size": " (in m²)" if reader.size_unit == 1 else " (converted to m²)"}
    notes |= {
        name: f" (× {hints.scale:,})"
        for name, hints in reader.hints.items()
        if name in ("price", "rent") and hints.scale > 1
    }
    taken = ", ".join(
        f"{shorten(headers[at], 40)} → {name}{notes.get(name, '')}" for name, at in reader.columns.items()
    )
    others = [shorten(header, 40) for header in _unmapped(reader)]
    return f"{taken}{f'. Kept as they are: {_some(others, 30)}' if others else ''}"


def findings(plan: Plan, reading: Reading, reader: RowReader) -> dict[str, str]:
    changes = (
        f"{after.ref}: "
        + "; ".join(f"{name} {shorten(change, 130)}" for name, change in differences(before.listing, after).items())
        for before, after in plan.changed[:MOST_NAMED]
    )
    gone = f"{counted(len(plan.missing), 'available listing')}: {_some(plan.missing)}."
    gone += " Sold or withdrawn? Nothing is deleted: tell me which to mark."
    findings = {
        "As they will be stored": "\n".join(listings.describe(each) for each in plan.new[:EXAMPLES]),
        "Changes": "\n".join(changes),
        "Missing": _gaps(plan, reading),
        "Please check": "\n".join(_assumptions(plan, reading, reader)),
        "Unusable rows": problems(reading.unusable),
        "Cells kept as text": problems(reading.unread),
        "Repeats that differ": problems(plan.conflicts),
        "Staying off the market": _some(plan.held),
        "Not in this file": gone if plan.missing else "",
    }
    return compact(**findings)


def _assumptions(plan: Plan, reading: Reading, reader: RowReader) -> Iterator[str]:
    """What had to be taken for granted, and figures that suggest it was wrong."""
    new = plan.new
    if (encoding := reader.table.encoding).startswith("Windows"):  # Code pages can only be guessed at.
        yield f"The file is not UTF-8, so I read it as {encoding}. If any letters look wrong, save it as CSV UTF-8."
    if new and (unsaid := sum(not each.purpose for each in reading.listings)):
        yield f"Nothing says sale or rent in {counted(unsaid, 'row')}. I take them as sales, or set purpose=rent."
        if header := _not_understood("purpose", reader):
            yield f"{header} was not understood as sale or rent, so it makes no difference."
    if "city" not in {*reader.columns, *reader.given} and (cities := Counter(each.city for each in new if each.city)):
        worked_out = _some([f"{city} ({count:,})" for city, count in cities.most_common()])
        yield f"No column gives the city. From the locations I make it: {worked_out}. Is that right?"
    if reading.lent_currency:
        yield f"Prices that name no currency are taken as {reading.lent_currency}, like the others."
    if header := _not_understood("status", reader):
        yield f"{header} was not understood as sold or available, so it makes no difference."
    per_room = [each.size / each.bedrooms for each in new if each.size and each.bedrooms]
    if reader.size_unit == 1 and per_room and median(per_room) > MOST_M2_A_BEDROOM:
        yield "The sizes are very large for m². If they are square feet, set size_unit=sqft."
    sales = (each for each in new if each.purpose == "sale" and each.price_mills)
    if odd := [each for each in sales if (each.price_mills or 0) // MILLS not in BELIEVABLE_SALE]:
        yield f"{counted(len(odd), 'sale price')} may be in the wrong unit, such as: {listings.describe(odd[0])}."


def _unmapped(reader: RowReader) -> list[str]:
    mapped = reader.columns.values()
    return [header for at, header in enumerate(reader.table.headers) if key(header) and at not in mapped]


def _not_understood(field: str, reader: RowReader) -> str | None:
    """A header that promises this field, over values that do not bear it out."""
    promising = (shorten(header, 40) for header in _unmapped(reader) if is_about(field, header))
    return None if field in reader.columns else next(promising, None)


def _gaps(plan: Plan, reading: Reading) -> str:
    """What the listings will lack, with a question where one answer could fill it."""
    stored = [*plan.new, *(after for _, after in plan.changed)]
    wanted = ("type", "city", "currency")
    gaps = Counter(name for each in stored for name in wanted if not getattr(each, name))
    gaps["period"] = sum(each.purpose == "rent" and not each.period for each in stored)
    unpriced = sum(each.price_mills is None for each in reading.listings)
    lines = [f"{counted(unpriced, 'row')} without a price"] if unpriced else []
    lines += [f"{counted(count, 'listing')} without a {name}" for name, count in gaps.items() if count]
    if asked := [name for name, count in gaps.items() if count]:
        flags = " ".join(f"--set {name}=…" for name in asked)
        return f"{', '.join(lines)}.\nWhich {' and '.join(asked)} are they? Tell me, or import with {flags}"
    return ", ".join(lines)


def problems(found: Sequence[Problem]) -> str:
    lines = [f"Row {row}: {cause}." for row, cause in found[:MOST_NAMED]]
    rest = [str(row) for row, _ in found[MOST_NAMED:]]
    return "\n".join([*lines, f"Also rows {_some(rest, 30)}."] if rest else lines)


def _some(names: Sequence[str], most: int = MOST_NAMED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
