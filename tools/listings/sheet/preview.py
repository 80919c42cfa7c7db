"""What an import's card says of a sheet of listings. It may be in a channel, so it quotes nothing private."""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from store.brokerage.stock import ListingValues
from store.engine.tables import MILLS
from tools.kit.views import filled
from tools.language.phrases import _, joined, plural
from tools.language.vocabulary import STATUSES
from tools.language.wording import some
from tools.listings import values
from tools.listings.cards import MOST_CHANGES
from tools.listings.changes import Change
from tools.listings.fields import BY_COLUMN
from tools.listings.headers import HEADERS
from tools.listings.sheet import evidence, fields
from tools.listings.sheet.merging import ListingSheet
from tools.listings.sheet.rows import ListingReader, Reading
from tools.listings.wording import describe
from tools.sheets import importing, problems
from tools.sheets.headers import is_a_rate
from tools.sheets.layout import HALF, Column
from tools.sheets.merging import Merge

EXAMPLES = 3
MOST_M2_A_BEDROOM = 250
BELIEVABLE_SALE = range(20_000, 10**11)
_GAPS = {"type": _("type"), "city": _("city"), "currency": _("currency"), "period": _("period")}


class Plan(NamedTuple):
    """A merge, in the terms of listings."""

    sheet: ListingSheet
    new: list[ListingValues]
    changed: list[Change]
    withdrawals: list[Change]
    first_changes: str

    @classmethod
    def of(cls, sheet: ListingSheet, merge: Merge[ListingValues | None]) -> "Plan":
        edits = merge.changes
        withdrawals = {each.id: edits.pop(each.id) for each in sheet.missing if each.id in edits}
        changed, withdrawn = map(sheet.records.as_changes, (edits, withdrawals))
        return cls(sheet, list(filter(None, merge.new)), changed, withdrawn, sheet.records.listed(edits))


def facts(plan: Plan, reading: Reading, reader: ListingReader) -> dict[str, str]:
    said = {
        _("Columns"): _columns(reader),
        _("From the title"): _from_the_title(reader),
        _("Private to the holder and managers"): some([each.name for each in reader.cells.private_columns], 30),
        _("As they will be stored"): joined("\n", map(describe, plan.new[:EXAMPLES])),
        _("Changes"): plan.first_changes,
        _("Missing"): _gaps(plan, reading),
        _("Please check"): joined("\n", [*_assumptions(plan, reading, reader), *_doubts(reader)]),
        _("Unusable rows"): problems.listed(reading.unusable),
        _("Cells kept as text"): problems.listed(reading.unread),
        _("Repeats that differ"): problems.listed(plan.sheet.conflicts),
        _("Not in this file"): _not_in_the_file(plan),
    }
    return filled(said)


def summary(plan: Plan, reading: Reading) -> dict[str, str]:
    """For after a linked sheet's routine change."""
    said = {
        _("New listings"): joined("\n", map(describe, plan.new[:MOST_CHANGES])),
        _("Changes"): plan.first_changes,
        _("Taken off the market"): some([each.before.ref for each in plan.withdrawals]),
        _("Unusable rows"): problems.listed(reading.unusable),
    }
    return filled(said)


def listings(count: int) -> str:
    return plural("{n} listing", "{n} listings", count)


def _rows(count: int) -> str:
    return plural("{n} row", "{n} rows", count)


def _columns(reader: ListingReader) -> str:
    notes: dict[str, str] = {"size": _("(in m²)") if reader.size_unit == 1 else _("(converted to m²)")}
    for name, column in reader.layout.uses:
        if name in ("price", "rent") and (scale := reader.cells.hints(name, column.header).scale) > 1:
            notes[name] = f"(× {scale:,})"
    return importing.columns_in_words(reader.layout, notes)


def _from_the_title(reader: ListingReader) -> str:
    said = {name: each for name, each in reader.from_titles.items() if name in BY_COLUMN}
    example = ListingValues("", **said)
    labelled = [joined(" ", [BY_COLUMN[name].label, BY_COLUMN[name].in_words(example)]) for name in said]
    return joined("; ", [reader.from_titles.get("location"), *labelled])


def _not_in_the_file(plan: Plan) -> str | None:
    if not plan.sheet.missing:
        return None
    count = plural("{n} available listing", "{n} available listings", len(plan.sheet.missing))
    about = {"count": count, "refs": some([each.listing.ref for each in plan.sheet.missing])}
    if plan.withdrawals:
        return _("{count}: {refs}. They will be taken off the market.", **about)
    return _(
        "{count}: {refs}. Sold or withdrawn? Nothing is deleted: tell me which to mark, or import with withdraw=yes.",
        **about,
    )


def _assumptions(plan: Plan, reading: Reading, reader: ListingReader) -> Iterator[str]:
    """What had to be taken for granted."""
    unsaid = sum(not each.purpose for each in reading.listings)
    if plan.new and unsaid:
        yield _("Nothing says sale or rent in {rows}. I take them as sales, or set purpose=rent.", rows=_rows(unsaid))
    unmarked = sum(not each.status for each in reading.listings)
    if plan.new and unmarked and (column := reader.layout.column_of("status")):
        yield _("{header} is empty in {rows}. I take them as available.", header=column.name, rows=_rows(unmarked))
    cities = Counter(each.city for each in plan.new if each.city)
    if cities and "city" not in {*reader.layout.fields, *reader.given}:
        worked_out = some([f"{city} ({count:,})" for city, count in cities.most_common()])
        yield _("No column gives the city. From the locations I make it: {cities}. Is that right?", cities=worked_out)
    names_no_currency = any(each.price_mills and not each.currency for each in reading.listings)
    if reading.lent_currency:
        yield _(
            "Prices that name no currency are taken as {currency}, like the others.", currency=reading.lent_currency
        )
    elif plan.new and plan.sheet.assumed_currency and names_no_currency:
        yield _("Prices that name no currency are taken as {currency}.", currency=plan.sheet.assumed_currency)
    if strangers := sorted({each.holder for each in reading.listings if each.holder and not each.holder_id}):
        yield _(
            "No one member is called {names}. Until one is, only managers can change their listings.",
            names=some(strangers),
        )
    yield from _odd_figures(plan.new, reader)


def _doubts(reader: ListingReader) -> Iterator[str]:
    """Columns that were taken on their values alone, and those that look important but went unused."""
    layout = reader.layout
    for name, column in layout.uses:
        is_by_values = name not in layout.mapped and name not in HEADERS.evidence(column.header)
        if is_by_values and name in ("price", "ref", "status", "purpose"):
            yield _("By its values I took {header} as the {field}. Is that right?", header=column.name, field=name)
    notes = [column for name, column in layout.uses if name in ("title", "description")]
    others = [each for each in layout.unused if each.share(fields.is_a_status) < HALF]
    for column in (*notes, *others):
        if column.share(_says_gone) and not HEADERS.is_about_something_else(column.header):
            yield _("{header} says sold or reserved in some rows, but it is not the status.", header=column.name)
    for column in (each for each in layout.unused if each.sample and each not in reader.cells.private_columns):
        if not evidence.is_of_an_extra(column) and (doubt := _doubt_about(column, layout.fields)):
            yield doubt


def _says_gone(cell: str) -> bool:
    return len(cell) < 30 and STATUSES.within(cell) in ("sold", "rented", "under_offer")


def _doubt_about(column: Column, taken: set[str]) -> str | None:
    promised = HEADERS.evidence(column.header).keys()
    about = {"header": column.name}
    if "status" in promised - taken:
        return _("{header} was not understood as sold or available, so it makes no difference.", **about)
    if "purpose" in promised - taken and column.share(values.names_a_type) < HALF:
        return _("{header} was not understood as sale or rent, so it makes no difference.", **about)
    if "ref" in promised - taken:
        return _("{header} repeats too often to be the id, so it is not used as one.", **about)
    if column.share(fields.is_a_status) >= HALF:
        return _("{header} looks like a status, but is not used. Should it be? Map status to it.", **about)
    if column.share(fields.is_a_deal) >= HALF:
        return _("{header} looks like sale or rent, but is not used. Should it be? Map purpose to it.", **about)
    is_priced = "price" in promised or column.share(fields.is_money) >= HALF
    if is_priced and not is_a_rate(column.header) and not HEADERS.is_about_something_else(column.header):
        return _("{header} looks like a price, but is not used. Should it be? Map price to it.", **about)
    return None


def _odd_figures(new: list[ListingValues], reader: ListingReader) -> Iterator[str]:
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


def _gaps(plan: Plan, reading: Reading) -> str:
    """What the listings will lack, with a question where one answer could fill it."""
    stored = [*plan.new, *(each.after for each in plan.changed)]
    gaps = Counter(name for each in stored for name in ("type", "city", "currency") if not getattr(each, name))
    gaps += Counter(period=sum(each.purpose == "rent" and not each.period for each in stored))
    lines = [
        _("{listings} without a {what}", listings=listings(count), what=_GAPS[name]) for name, count in gaps.items()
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
