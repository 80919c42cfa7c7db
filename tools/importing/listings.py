"""The import tool: one preview, and one apply."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from store import documents
from store.tables import Json, to_mills
from tools import uploads
from tools.importing import columns, export, preview, tables
from tools.importing.plan import Plan
from tools.importing.rows import RowReader
from tools.kit.arguments import Line, about
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.registry import tool
from tools.language import numbers
from tools.language.text import counted
from tools.listings import compact
from tools.uploads import UploadId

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


@tool()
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
    reader = RowReader(table, understood, given, db, as_stored=is_ours)
    reading = reader.read(ctx.progress)
    if not reading.listings:
        raise Refusal(f"No row of {upload.name} can be used. {preview.problems(reading.unusable)}")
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
        "Columns": preview.columns(reader),
        **compact(**{"Where the file is silent": ", ".join(set or ())}),
        **preview.findings(plan, reading, reader),
    }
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
