"""Taking a sheet's values after all, where an import left the firm's own."""

from store.brokerage import imports
from store.brokerage.imports import Import, ImportedRow
from store.engine.tables import Json
from tools.imports.importer import KINDS
from tools.imports.results import DifferencesTaken
from tools.kit.context import ToolContext
from tools.kit.hooks import together
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled
from tools.language.phrases import _, joined
from tools.sheets.merging import MOST_SHOWN, by_row


def propose(ctx: ToolContext, record: Import, row_id: int | None) -> Proposal:
    ctx.db.allow_slow_work()
    records, entries = KINDS[record.kind].records(ctx), imports.differences(ctx.db, import_id=record.id, row_id=row_id)
    held = by_row((each.row_id, each.held or {}) for each in entries)
    changes: dict[int, Json] = {}
    parts, refused = [], []
    for stored in records.stored(held):
        values = {name: value for name, value in held[stored["id"]].items() if value != stored.get(name)}
        try:
            if values:
                parts.append(records.taking(stored["id"], values))
                changes[stored["id"]] = values
        except Refusal as refusal:
            refused.append(joined(": ", [records.name(stored), refusal.reason]))
    if not changes:
        raise Refusal(joined("\n", refused[:MOST_SHOWN]) or _("That sheet no longer differs there."))
    taking = together(parts)

    def apply() -> DifferencesTaken:
        taking.apply()
        for each in (each for each in entries if each.row_id in changes):
            ctx.db.update(ImportedRow, ImportedRow.id == each.id, held=None)
        return DifferencesTaken(changed=len(changes))

    facts = {
        _("Source"): record.source,
        _("Changes"): records.listed(changes),
        **taking.facts,
        _("Cannot be taken"): joined("\n", refused[:MOST_SHOWN]),
    }
    return Proposal(_("Take the sheet's values"), filled(facts), f"take:{record.id}:{row_id}", apply)
