"""Sheets of customers, as the importer takes them."""

from store.brokerage.customers import Stage
from store.engine.tables import Json
from tools.customers import needs
from tools.customers.results import STAGE_NAMES
from tools.customers.sheet import rows
from tools.customers.sheet.merging import CustomerRecords, CustomerSheet
from tools.customers.sheet.rows import FIELDS, HEADERS, PeopleReader, Person
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language.phrases import _, joined, plural
from tools.sheets import importing, problems
from tools.sheets.importing import Imported, Kind, Options, Prepared
from tools.sheets.merging import Merge
from tools.sheets.reading import Several
from tools.sheets.tables import Table

EXAMPLES = 3


class CustomersImported(Imported):
    customers: int
    offered: int | None = None  # As leads, in the firm's channel.


def prepare(ctx: ToolContext, table: Table, options: Options) -> Prepared:
    given: Json = {}
    for name, value in importing.defaults(options.set, lambda name, value: FIELDS[name].read(value)).items():
        given |= value if isinstance(value, Several) else {name: value}
    understood = rows.understand(table, options.map)
    read = PeopleReader(ctx, table, understood, given).read()
    sheet = CustomerSheet(ctx, read, options.source or options.stem)
    read.unusable.sort()
    if not (distinct := len(sheet.people)):
        raise importing.nothing_usable(options.file, read.unusable)
    merge = Merge(sheet, is_unattended=options.is_unattended)
    changed, offering = merge.changes, sheet.offering(merge.new)
    counts = CustomersImported(
        rows=read.rows,
        customers=distinct,
        things=plural("{n} customer", "{n} customers", distinct),
        new=len(merge.new),
        changed=len(changed),
        unchanged=distinct - len(merge.new) - len(changed),
        repeated=len(read.joined),
        unusable=len(read.unusable),
        offered=offering.summary.get("offered"),
    )
    ctx.db.has_shown_secrets = True
    summary: dict[str, str] = {
        _("Changes"): sheet.records.listed(changed),
        _("Unusable rows"): problems.listed(read.unusable),
    }
    unassigned = sum(not each.agent and not (offering.facts and each.is_a_lead) for each in merge.new)
    facts: dict[str, str | None] = {
        **counts.facts(_("Customers")),
        _("Columns"): importing.columns_in_words(understood),
        _("As they will be stored"): joined("\n", map(_example, merge.new[:EXAMPLES])),
        **summary,
        **sheet.records.consequences(changed).facts,
        **offering.facts,
        _("Please check"): joined("\n", [sheet.agents.doubt(), _about_the_unassigned(ctx, unassigned)]),
        _("Cells kept as text"): problems.listed(read.unread),
        _("One phone, one customer"): problems.listed(read.joined),
    }
    return Prepared(merge, counts, filled(facts), filled(summary))


def _example(person: Person) -> str:
    stage, wanted = person.details.get("stage", Stage.NEW), needs.in_words(person.details.get("needs", {}))
    came_by = [person.details.get("source"), *(each.campaign for each in person.enquiries[-1:])]
    return joined(" · ", [person.name, STAGE_NAMES[stage], *came_by, person.agent, wanted])


def _about_the_unassigned(ctx: ToolContext, count: int) -> str | None:
    if not (count and ctx.access.runs_the_office):
        return None
    return plural(
        "{n} has no agent, so every agent will see them. Or set agent=NAME.",
        "{n} have no agent, so every agent will see them. Or set agent=NAME.",
        count,
    )


def _signs(fields_named: set[str]) -> int:
    if fields_named.isdisjoint(("phone", "email")):
        return 4 if "budget" in fields_named and not fields_named.isdisjoint(("name", "first_name")) else 0
    return 4 if "budget" in fields_named else 2


CUSTOMERS = Kind(
    "customers",
    _("Import customers"),
    HEADERS,
    ("source", "campaign", "advert", "stage", "agent", "language", "dates"),
    _signs,
    prepare,
    CustomerRecords,
)
