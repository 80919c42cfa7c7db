"""Sheets of customers, as the importer takes them."""

from datetime import datetime

from store.brokerage import customers, notes
from store.brokerage.customers import Customer, Stage
from store.brokerage.imports import Import
from store.engine import references
from store.engine.tables import Json
from tools.customers import editing, needs, rules
from tools.customers.events import Closed
from tools.customers.results import STAGE_NAMES
from tools.customers.sheet import rows
from tools.customers.sheet.plan import Plan
from tools.customers.sheet.rows import FIELDS, HEADERS, PeopleReader, Person
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language.phrases import _, joined, plural
from tools.sheets import importing, problems
from tools.sheets.importing import Imported, Kind, Options, Prepared, Undoing
from tools.sheets.reading import Several
from tools.sheets.tables import Table

EXAMPLES = 3
MOST_CHANGES = 10


class CustomersImported(Imported):
    customers: int
    offered: int | None = None  # As leads, in the firm's channel.


def prepare(ctx: ToolContext, table: Table, options: Options) -> Prepared:
    given: Json = {}
    for name, value in importing.defaults(options.set, lambda name, value: FIELDS[name].read(value)).items():
        given |= value if isinstance(value, Several) else {name: value}
    understood = rows.understand(table, options.map)
    read = PeopleReader(ctx, table, understood, given).read()
    plan = Plan(ctx, read)
    read.unusable.sort()
    if not (distinct := len(plan.new) + len(plan.changed) + plan.unchanged):
        raise importing.nothing_usable(options.file, read.unusable)
    counts = CustomersImported(
        rows=read.rows,
        customers=distinct,
        things=plural("{n} customer", "{n} customers", distinct),
        new=len(plan.new),
        changed=len(plan.changed),
        unchanged=plan.unchanged,
        repeated=len(read.joined),
        unusable=len(read.unusable),
        offered=plan.offering.summary.get("offered"),
    )
    ctx.db.has_shown_secrets = True
    facts = {
        **counts.facts(_("Customers")),
        _("Columns"): importing.columns_in_words(understood),
        _("As they will be stored"): joined("\n", map(_example, plan.new[:EXAMPLES])),
        _("Changes"): joined(
            "\n", [_change(stored, values) for stored, _person, values in plan.changed[:MOST_CHANGES]]
        ),
        **plan.offering.facts,
        _("Please check"): joined("\n", [plan.agents.doubt(), _about_the_unassigned(ctx, plan)]),
        _("Unusable rows"): problems.listed(read.unusable),
        _("Cells kept as text"): problems.listed(read.unread),
        _("One phone, one customer"): problems.listed(read.joined),
    }
    return Prepared(options.source or options.stem, counts, filled(facts), plan.apply)


def undo(ctx: ToolContext, record: Import) -> Undoing:
    db, revision, in_use = ctx.db, record.revision, references.in_use(ctx.db, Customer)
    added: list[int] = []
    restored: list[int] = []
    kept, on_offer = [], []
    for each in customers.values(db, ("id", "name", "added_in", "changed_in", "offered_at")):
        is_added = each["added_in"] == revision
        if not is_added and str(each["id"]) not in record.before:
            continue
        if each["changed_in"] != revision or (is_added and each["id"] in in_use):
            kept.append(each["name"])
        else:
            (added if is_added else restored).append(each["id"])
            on_offer += [each["id"]] if is_added and each["offered_at"] else []

    def apply() -> None:
        hooks.consequences(ctx, Closed(on_offer)).apply()
        references.erase(db, {Customer: added})
        notes.forget(db, revision, restored)
        for each in restored:
            before = record.before[str(each)]
            dated = {"touched_at": datetime.fromisoformat(before["touched_at"])} if "touched_at" in before else {}
            db.update(Customer, Customer.id == each, **before | dated)
        rules.derive_stages(ctx, restored)
        db.touched.clear()
        db.journal.append({"table": "customers", "before": None, "after": {"removed": len(added)}})

    return Undoing(len(added), len(restored), kept, {}, apply)


def _example(person: Person) -> str:
    stage, wanted = person.details.get("stage", Stage.NEW), needs.in_words(person.details.get("needs", {}))
    return joined(" · ", [person.name, STAGE_NAMES[stage], person.details.get("source"), person.agent, wanted])


def _change(stored: Json, values: Json) -> str:
    """The card may be in a channel, so a new phone or email is only named."""
    said = [
        joined(
            " ", [label, None if name in ("phone", "other_phone", "email") else editing.in_words(name, values[name])]
        )
        for name, label in editing.LABELS.items()
        if name in values
    ]
    return joined(": ", [stored["name"], joined("; ", said) or _("Notes")])


def _about_the_unassigned(ctx: ToolContext, plan: Plan) -> str | None:
    count = sum(not each.agent for each in plan.new) - len(plan.leads) if ctx.user.is_manager else 0
    if not count:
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
    ("source", "stage", "agent", "language", "dates"),
    _signs,
    prepare,
    undo,
)
