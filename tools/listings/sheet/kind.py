"""Sheets of listings, as the importer takes them."""

from itertools import islice
from typing import Any

from store.engine.tables import to_mills
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import numbers
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.language.vocabulary import ON_REQUEST
from tools.language.wording import change, some
from tools.listings import cards, changes
from tools.listings.headers import HEADERS
from tools.listings.sheet import alarms, export, fields, numbering, preview
from tools.listings.sheet.cells import holder
from tools.listings.sheet.merging import ListingRecords, ListingSheet
from tools.listings.sheet.preview import Plan
from tools.listings.sheet.rows import ListingReader, Reading
from tools.sheets import importing, layout, problems
from tools.sheets.importing import Imported, Kind, Options, Prepared
from tools.sheets.layout import Use
from tools.sheets.merging import Merge
from tools.sheets.reading import Several
from tools.sheets.tables import Table

SETTABLE = (
    *("city", "district", "compound", "developer", "phase", "type", "purpose", "sale_type", "currency", "period"),
    *("status", "price", "bedrooms", "bathrooms", "finishing", "delivery", "down_payment", "years", "every"),
    *("maintenance", "agent", "size_unit", "dates"),
)
ENOUGH_TO_JUDGE = 10


class ListingsImported(Imported):
    listings: int
    not_in_file: int
    withdrawn: int | None = None
    renamed: dict[str, str] = {}  # The first few ids that another source had, each with the ref that it was given.

    @property
    def changes_anything(self) -> bool:
        return super().changes_anything or bool(self.withdrawn)


def prepare(ctx: ToolContext, table: Table, options: Options) -> Prepared:
    reader = _reader(ctx, numbering.without_its_counter(table, options.map), options)
    reading = reader.read()
    if not reading.listings:
        raise importing.nothing_usable(options.file, reading.unusable)
    sheet = ListingSheet(ctx, reader, reading, options)
    merge = Merge(sheet, is_unattended=options.is_unattended)
    plan = Plan.of(sheet, merge)
    _refuse_the_implausible(reader, reading, plan, options)
    renamed = sheet.renamed(plan.new)
    counts = ListingsImported(
        rows=len(reading.listings) + len(reading.unusable),
        listings=len(sheet.rows),
        things=preview.listings(len(sheet.rows)),
        new=len(plan.new),
        changed=len(plan.changed),
        unchanged=len(sheet.rows) - len(plan.new) - len(plan.changed),
        repeated=len(reading.listings) - len(sheet.rows),
        unusable=len(reading.unusable),
        not_in_file=len(sheet.missing),
        withdrawn=len(plan.withdrawals) or None,
        renamed=dict(islice(renamed.items(), 20)),
    )
    if renamed:
        renamings = some([change(code, ref) for code, ref in islice(renamed.items(), 1000)], 5)
        counts.note = _("Another source has the same ids, so these have refs of their own: {refs}.", refs=renamings)
    effects = cards.warning(plan.changed) | changes.consequences(ctx, [*plan.changed, *plan.withdrawals]).facts
    facts = counts.facts(_("Listings")) | preview.facts(plan, reading, reader) | effects
    return Prepared(merge, counts, facts, preview.summary(plan, reading) | effects, alarms.about(plan))


def _signs(fields_named: set[str]) -> int:
    if not fields_named.isdisjoint(("price", "rent", "net_price")):
        return 3
    return 2 if "size" in fields_named else 1


def _reader(ctx: ToolContext, table: Table, options: Options) -> ListingReader:
    given: dict[str, Any] = {}
    for name, value in importing.defaults(options.set, lambda name, value: _default(ctx, name, value)).items():
        given |= value if isinstance(value, Several) else {name: value}
    columns = layout.profile(table)
    if export.is_ours(table.headers) and not options.map:
        return ListingReader(ctx, table, export.layout_of(columns), given)
    understood = fields.understand(columns, options.map, given.get("currency") or ctx.org.currency)
    understood.uses = [use for use in understood.uses if not _would_give_away_a_secret(ctx, use)]
    return ListingReader(ctx, table, understood, given)


def _would_give_away_a_secret(ctx: ToolContext, use: Use) -> bool:
    return bool(ctx.org.private_columns.get(key(use.column.header))) and use.field not in fields.PRIVATE_FIELDS


def _default(ctx: ToolContext, name: str, value: str) -> Any:
    match name:
        case "price":
            amount, currency, period = numbers.money(value)
            return amount and (to_mills(amount), currency, period)
        case "agent":
            return holder(ctx, value)
        case "currency":
            value = value.upper()
        case "size_unit":
            value = value.rstrip("2²")
    read = fields.FIELDS[name].read(value)
    if isinstance(read, Several) and name not in read:
        raise ValueError(_("it is not a value that I can use"))
    return read[name] if isinstance(read, Several) else read


def _refuse_the_implausible(reader: ListingReader, reading: Reading, plan: Plan, options: Options) -> None:
    rows = len(reading.listings) + len(reading.unusable)
    about = {"file": options.file, "rows": rows, "listings": preview.listings(len(plan.sheet.rows))}
    if rows >= ENOUGH_TO_JUDGE and len(plan.sheet.conflicts) > rows / 2 and (ids := reader.layout.column_of("ref")):
        why = _(
            "{header} cannot be their id: different rows share it. Map ref to another column, or to none.",
            header=ids.name,
        )
        raise Refusal(_("The {rows:,} rows of {file} would become {listings}. {why}", **about, why=why))
    if rows >= ENOUGH_TO_JUDGE and len(reading.unusable) > rows * 0.8:
        causes = problems.listed(reading.unusable)
        raise Refusal(_("The {rows:,} rows of {file} would become {listings}. {why}", **about, why=causes))
    is_unpriced = plan.new and not any(each.price_mills for each in reading.listings)
    price = reader.layout.column_of("price")
    is_on_request = bool(price and price.share(lambda cell: key(cell) in ON_REQUEST))
    if is_unpriced and not is_on_request and options.map.get("price") != "":
        amounts = [each.name for each in reader.layout.columns if each.share(fields.is_a_large_amount) >= layout.HALF]
        reason = _("No row of {file} has a price. Map price to its column, or to none if there is none.", **about)
        hint = _("These hold amounts: {headers}.", headers=some(amounts)) if amounts else None
        raise Refusal(joined(" ", [reason, hint]))


LISTINGS = Kind("listings", _("Import listings"), HEADERS, SETTABLE, _signs, prepare, ListingRecords)
