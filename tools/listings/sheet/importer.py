"""An import: one preview, and one apply."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from store.brokerage import documents
from store.engine.tables import to_mills
from tools.kit import uploads
from tools.kit.arguments import Line
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Refusal
from tools.language import numbers
from tools.language.phrases import _, cause_of
from tools.listings.results import Imported
from tools.listings.sheet import columns, export, preview
from tools.listings.sheet.plan import Plan
from tools.listings.sheet.rows import RowReader
from tools.sheets import problems, tables

SUFFIXES = tables.SUFFIXES
SETTABLE = (
    *("city", "district", "type", "purpose", "currency", "period", "status"),
    *("price", "bedrooms", "bathrooms", "size_unit", "dates"),
)
_STORED_AS = {"price": ["price_mills"], "rent": ["price_mills"], "location": ["city", "district"]}

Pairs = Annotated[list[Line], BeforeValidator(lambda one: [one] if isinstance(one, str) else one), Field(max_length=30)]


def propose(ctx: ToolContext, upload_id: int, defaults: list[str], mapping: list[str], sheet: str | None) -> Proposal:
    db, upload = ctx.db, uploads.find(ctx, upload_id)
    db.allow_slow_work()
    given = {name: _default(name, value) for name, value in _pairs("set", defaults, SETTABLE).items()}
    mapped = _pairs("map", mapping, columns.FIELDS)
    table = tables.read(upload.name, upload.content, columns.scorer(mapped), sheet)
    if not any(any(row) for row in table.rows):
        raise Refusal(_("{file} has a header but no rows under it.", file=upload.name))
    is_ours = export.is_ours(table.headers) and not mapped
    understood = export.COLUMNS if is_ours else columns.understand(table, mapped)
    reader = RowReader(table, understood, given, db, as_stored=is_ours)
    reading = reader.read(ctx.progress)
    if not reading.listings:
        raise Refusal(_("No row of {file} can be used. {why}", file=upload.name, why=problems.listed(reading.unusable)))
    stated = {stored for name in understood for stored in _STORED_AS.get(name, [name])}
    plan = Plan.of(db, reading, stated, reader.extra_headers())
    counts = Imported(
        rows=len(reading.listings) + len(reading.unusable),
        listings=len(reading.listings) - plan.repeated,
        new=len(plan.new),
        changed=len(plan.changed),
        unchanged=plan.unchanged,
        repeated=plan.repeated,
        unusable=len(reading.unusable),
        not_in_file=len(plan.missing),
    )

    def apply() -> Imported:
        plan.apply(db)
        documents.drop_upload(db, upload.id)
        return counts

    facts = preview.summary(upload.name, counts, reader, defaults) | preview.findings(plan, reading, reader)
    return Proposal(_("Import listings"), facts, f"import:{upload.name}", apply)


def _pairs(option: str, pairs: list[str], allowed: Collection[str]) -> dict[str, str]:
    found = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        name = name.strip().lower()
        if not equals or name not in allowed:
            about = {"option": option, "pair": pair, "fields": ", ".join(allowed)}
            raise Refusal(_("{option} takes FIELD=VALUE, not {pair!r}. The fields are: {fields}.", **about))
        found[name] = value.strip()
    return found


def _default(name: str, value: str) -> Any:
    try:
        return _read_default(name, value)
    except ValueError as error:
        about = {"name": name, "value": value, "cause": cause_of(error)}
        raise Refusal(_("{name} cannot be set to {value!r}: {cause}.", **about)) from None


def _read_default(name: str, value: str) -> Any:
    match name:
        case "dates" if value.lower() not in ("dmy", "mdy"):
            raise ValueError(_("write dmy or mdy"))
        case "dates":
            return value.lower()
        case "price":
            amount, currency, period = numbers.money(value)
            return amount and (to_mills(amount), currency, period)
        case "currency":
            value = value.upper()
        case "size_unit":
            value = value.rstrip("2²")
    return columns.READERS[name](value)
