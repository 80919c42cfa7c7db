"""Sheets of tenancies, as the importer takes them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from store.brokerage.tenancies import ChequeState
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import shorten
from tools.sheets import importing, problems
from tools.sheets.importing import Imported, Kind, Options, Prepared
from tools.sheets.merging import Merge
from tools.sheets.tables import Table
from tools.tenancies import changes
from tools.tenancies.cards import rent_in_words, term_in_words
from tools.tenancies.sheet.columns import HEADERS
from tools.tenancies.sheet.merging import TenancyRecords, TenancySheet
from tools.tenancies.sheet.rows import Reader, Row

EXAMPLES = 3
SETTABLE = ("currency", "period", "cheques", "building", "district", "city", "type", "agent", "dates")


class TenanciesImported(Imported):
    tenancies: int
    new_listings: int
    new_customers: int


def prepare(ctx: ToolContext, table: Table, options: Options) -> Prepared:
    reader = Reader(ctx, table, options)
    read = reader.read()
    sheet = TenancySheet(ctx, read, reader.parties, options.source or options.stem)
    unusable = sorted(reader.unusable + sheet.clashes)
    if not sheet.rows:
        raise importing.nothing_usable(options.file, unusable)
    merge = Merge(sheet, is_unattended=options.is_unattended)
    new, changed = merge.new, merge.changes
    counts = TenanciesImported(
        rows=len(read) + len(reader.unusable),
        tenancies=len(sheet.rows),
        things=plural("{n} tenancy", "{n} tenancies", len(sheet.rows)),
        new=len(new),
        changed=len(changed),
        unchanged=sum(bool(same and same.id not in changed) for same in sheet.rows.values()),
        repeated=sheet.repeated,
        unusable=len(unusable),
        new_listings=len({row.home for row in new if not row.home.stored}),
        new_customers=len({row.tenant for row in new if row.tenant.name and not row.tenant.stored}),
    )
    ctx.db.has_shown_secrets = True
    let = {
        row.home.stored.id: row.home.stored for row in new if row.home.stored and not changes.is_over(ctx, row.contract)
    }
    newly_let = [each for each in let.values() if each.status != "rented"]
    taking = changes.taking(ctx, newly_let)
    added = _(
        "{listings:,} listings, {customers:,} customers", listings=counts.new_listings, customers=counts.new_customers
    )
    summary: dict[str, str] = {
        _("Changes"): sheet.records.listed(changed),
        _("Listings that become rented"): wording.some([each.ref for each in newly_let]),
        _("Unusable rows"): problems.listed(unusable),
    }
    facts: dict[str, str | None] = {
        **counts.facts(_("Tenancies")),
        _("Added with them"): added if counts.new_listings or counts.new_customers else None,
        _("Columns"): _columns(reader),
        _("As they will be stored"): joined("\n", map(_example, new[:EXAMPLES])),
        _("Please check"): joined("\n", _doubts(ctx, reader, sheet, new)),
        **summary,
        _("Cells left out"): problems.listed(reader.unread),
        **taking.facts,
        **sheet.records.consequences(changed).facts,
    }
    alarm = _("It would cancel viewings or end offers.") if taking.final_for else ""
    return Prepared(merge, counts, filled(facts), filled(summary), alarm)


def _columns(reader: Reader) -> str:
    used = importing.columns_in_words(replace(reader.layout, columns=[use.column for use in reader.layout.uses]))
    others = [shorten(each.header, 40) for each in reader.layout.unused if each.header and each.sample]
    return joined(". ", [used, _("Left out: {headers}", headers=wording.some(others, 30)) if others else None])


def _example(row: Row) -> str:
    contract, count = row.contract, len(row.contract.own_cheques)
    rent = rent_in_words(contract.rent_mills, contract.currency, contract.period)
    cheques = plural("{n} cheque", "{n} cheques", count) if count else None
    return joined(" · ", [row.home.name, term_in_words(contract), rent, cheques])


def _doubts(ctx: ToolContext, reader: Reader, sheet: TenancySheet, new: Sequence[Row]) -> Iterator[str | None]:
    yield sheet.agents.doubt()
    if reader.assumed:
        periods = joined(_(" or "), [wording.PERIODS[each] for each in sorted(reader.assumed)])
        yield _(
            "A rent with no period is taken as so much {period}. Or set period=month or period=year.", period=periods
        )
    if any(each.status == ChequeState.CLEARED for row in new for each in row.contract.cheques):
        yield _("Cheques dated before today are taken to have cleared, unless the sheet says otherwise.")
    if expired := [str(row.number) for row in new if row.contract.ends < ctx.today and not row.contract.last_day]:
        yield _(
            "The terms in rows {rows} are over. They stay let until they are renewed or ended.",
            rows=wording.some(expired),
        )
    if unassigned := sum(not sheet.has_an_agent(row) for row in new):
        yield plural(
            "{n} has no agent, so every agent will see them. Or set agent=NAME.",
            "{n} have no agent, so every agent will see them. Or set agent=NAME.",
            unassigned,
        )
    if uneven := [str(row.number) for row in sheet.rows if not row.contract.adds_up]:
        yield _("The cheques do not add up to the rent in rows {rows}.", rows=wording.some(uneven))


def _signs(named: set[str]) -> int:
    """A sheet of stock may name a tenant or an expiry too, but seldom with the day on which they moved in."""
    has_a_term = "starts" in named and not named.isdisjoint(("ends", "months"))
    has_a_rent = not named.isdisjoint(("rent", "value"))
    if "tenant" in named:
        return 6 * (has_a_term or (has_a_rent and not named.isdisjoint(("starts", "ends")) and "status" not in named))
    return 6 * (has_a_term and has_a_rent and not named.isdisjoint(("name", "cheques", "registration", "deposit")))


TENANCIES = Kind("tenancies", _("Import tenancies"), HEADERS, SETTABLE, _signs, prepare, TenancyRecords)
