"""The import tool: one preview, and one apply."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from store import documents
from store.tables import Json, to_mills
from tools import atlas, listings, numbers, uploads
from tools.arguments import Line, about
from tools.context import Proposal, Refusal, ToolContext
from tools.importing import columns, export, tables
from tools.importing.plan import Plan
from tools.importing.rows import Problem, Reading, RowReader
from tools.listings import compact
from tools.properties import differences
from tools.registry import tool
from tools.text import counted, key, shorten
from tools.uploads import UploadId

EXAMPLES = 3
MOST_NAMED = 10
SETTABLE = (
    "city",
    "district",
    "type",
    "purpose",
    "currency",
    "period",
    "status",
    "price",
    "bedrooms",
    "bathrooms",
    "size_unit",
    "dates",
)
_STORED_AS = {"price": ["price_mills"], "rent": ["price_mills"], "location": ["city", "district"]}

Pairs = Annotated[list[Line], BeforeValidator(lambda one: [one] if isinstance(one, str) else one), Field(max_length=30)]


@tool
def import_listings(
    ctx: ToolContext,
    file: UploadId,
    set: Annotated[Pairs | None, about('where the file is silent: "city=Cairo", "type=villa", "currency=EGP"')] = None,
    map: Annotated[Pairs | None, about('FIELD=COLUMN: "price=Cost"')] = None,
    sheet: Line | None = None,
) -> Proposal:
    """Import an uploaded sheet of listings. For managers."""
    ctx.require_manager("import listings")
    db, upload = ctx.db, uploads.find(ctx, file)
    db.allow_slow_work()
    given = {name: _setting(name, value) for name, value in _pairs("set", set, SETTABLE).items()}
    mapped = _pairs("map", map, columns.FIELDS)
    table = tables.read(upload.name, upload.content, columns.scorer(mapped), sheet)
    if not any(any(row) for row in table.rows):
        raise Refusal(f"{upload.name} has a header but no rows under it.")
    is_ours = export.is_ours(table.headers) and not mapped
    understood = export.COLUMNS if is_ours else columns.understand(table, mapped)
    reader = RowReader(table, understood, given, atlas.taught(db), as_stored=is_ours)
    reading = reader.read(ctx.progress)
    if not reading.listings:
        raise Refusal(f"No row of {upload.name} can be used. {_problems(reading.unusable)}")
    stated = {stored for name in understood for stored in _STORED_AS.get(name, [name])}
    plan = Plan.of(db, reading, stated, reader.extra_headers())
    counts = {
        "rows": len(reading.listings) + len(reading.unusable),
        "listings": len(reading.listings) - plan.repeated,
        "new": len(plan.new),
        "changed": len(plan.changed),
        "unchanged": plan.unchanged,
        "repeated": plan.repeated,
        "unusable": len(reading.unusable),
    }

    def apply() -> Json:
        plan.apply(db)
        documents.drop_upload(db, upload.id)
        return counts | {"not_in_file": len(plan.missing)}

    facts = {
        "File": f"{upload.name}{f', sheet {table.sheet}' if table.sheet else ''}",
        "Rows": f"{counts['rows']:,} read: {counted(counts['listings'], 'listing')},"
        f" {plan.repeated:,} repeated, {counts['unusable']:,} unusable",
        "Listings": f"{counts['new']:,} new, {counts['changed']:,} changed, {plan.unchanged:,} unchanged",
        "Columns": _columns_in_words(reader),
        **compact(**{"Where the file is silent": ", ".join(set or ())}),
        **_findings(plan, reading),
    }
    if "city" not in {*understood, *given} and (cities := Counter(each.city for each in plan.new if each.city)):
        worked_out = _some([f"{city} ({count:,})" for city, count in cities.most_common()])
        facts["City"] = f"No column gives the city. From the locations I make it: {worked_out}. Is that right?"
    return Proposal("Import listings", facts, f"import:{upload.name}", apply)


def _pairs(option: str, pairs: list[str] | None, allowed: Collection[str]) -> dict[str, str]:
    found = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals or (name := name.strip().lower()) not in allowed:
            raise Refusal(f"{option} takes FIELD=VALUE, not {pair!r}. The fields are: {', '.join(allowed)}.")
        found[name] = value.strip()
    return found


def _setting(name: str, value: str) -> Any:
    try:
        if name == "dates":
            return {"dmy": "dmy", "mdy": "mdy"}[value.lower()]
        if name == "price":
            amount, currency, period = numbers.money(value)
            return amount and (to_mills(amount), currency, period)
        return columns.READERS[name](
            value.upper() if name == "currency" else value.rstrip("2²") if name == "size_unit" else value
        )
    except (ValueError, KeyError) as error:
        cause = "write dmy or mdy" if isinstance(error, KeyError) else error
        raise Refusal(f"{name} cannot be set to {value!r}: {cause}.") from None


def _columns_in_words(reader: RowReader) -> str:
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
    others = [
        shorten(header, 40) for at, header in enumerate(headers) if key(header) and at not in reader.columns.values()
    ]
    return f"{taken}{f'. Kept as they are: {_some(others, 30)}' if others else ''}"


def _findings(plan: Plan, reading: Reading) -> dict[str, str]:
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
        "Unusable rows": _problems(reading.unusable),
        "Cells kept as text": _problems(reading.unread),
        "Repeats that differ": _problems(plan.conflicts),
        "Staying off the market": _some(plan.held),
        "Not in this file": gone if plan.missing else "",
    }
    return compact(**findings)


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


def _problems(problems: Sequence[Problem]) -> str:
    lines = [f"Row {row}: {cause}." for row, cause in problems[:MOST_NAMED]]
    rest = [str(row) for row, _ in problems[MOST_NAMED:]]
    return "\n".join([*lines, f"Also rows {_some(rest, 30)}."] if rest else lines)


def _some(names: Sequence[str], most: int = MOST_NAMED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
