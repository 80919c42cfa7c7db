"""Undoing an import of any kind, from its log. Undoing them all, in any order, leaves the rows as they were."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from store.brokerage import imports, links, reminders
from store.brokerage.exclusions import Exclusions
from store.brokerage.imports import Import, ImportedRow
from store.engine import references
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import members
from store.firm.members import EXPECTED, Member
from tools.imports.importer import KINDS
from tools.imports.results import ImportRow, ImportUndone
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Refusal
from tools.language.phrases import _, joined
from tools.sheets.memory import Memory
from tools.sheets.merging import Records, as_undone

MOST_NAMED = 100


def propose(ctx: ToolContext, record: Import) -> Proposal:
    if record.undone_at:
        raise Refusal(_("That import has already been undone."))
    ctx.db.allow_slow_work()
    undo = _Undo(ctx, record)
    kept = [undo.records.name(each) for each in undo.records.stored(sorted(undo.kept)[:MOST_NAMED])]
    counts = {"removed": len(undo.removed), "restored": len(undo.restored.keys() - undo.kept)}
    result = ImportUndone(id=record.id, **counts, kept=kept, kept_in_all=len(undo.kept))

    def apply() -> ImportUndone:
        undo.apply()
        return result

    facts = {
        _("Import"): joined(" · ", [f"#{record.id}", record.file, ImportRow.of(ctx, record).summary()]),
        **result.facts(),
    }
    if _is_linked(ctx.db, record.source):
        facts[_("From now on")] = _("The sheet stays linked. What is undone stays so until it is edited there again.")
    return Proposal(_("Undo import"), facts | undo.following.facts, f"undo:{record.id}", apply)


class _Undo:
    def __init__(self, ctx: ToolContext, record: Import) -> None:
        self._ctx, self._record = ctx, record
        self.records = records = KINDS[record.kind].records(ctx)
        log = defaultdict(list)
        for each in imports.changes(ctx.db, records.table):
            log[each.row_id].append(each)
        changed = {row_id for row_id, steps in log.items() if any(each.import_id == record.id for each in steps)}
        added = {each.row_id for each in imports.additions(ctx.db, records.table) if each.import_id == record.id}

        self.removed = _unwanted(records, record) & (added | changed)
        self.kept = added - self.removed
        self.restored: dict[int, Json] = {}
        self._rebased: dict[int, Json] = {}  # What later imports now count as having overwritten, by their entries.
        for stored in records.stored(changed - self.removed):
            self._take_back(stored, log[stored["id"]])
        self.following = records.undoing(record.revision, self.removed, self.restored)

    def apply(self) -> None:
        db, record = self._ctx.db, self._record
        others = [kind.records(self._ctx) for name, kind in reversed(KINDS.items()) if name != record.kind]
        already_unwanted = [_unwanted(each, record) for each in others]
        _exclude_from_linked_sheets(self.records, self.removed)
        self.following.apply()
        for entry_id, before in self._rebased.items():
            db.update(ImportedRow, ImportedRow.id == entry_id, before=before)
        imports.forget_echoes(db, record, [each.source for each in links.every(db)])
        imports.forget(db, record, but_not_what_was_said=_is_linked(db, record.source))
        reminders.forget(db, record.revision)
        db.change(record, undone_at=db.now)
        # This import may have made customers and listings, and an earlier undo may have had to leave some for its sake.
        for records, before_this in zip(others, already_unwanted, strict=True):
            if freed := _unwanted(records, record) - before_this:
                _exclude_from_linked_sheets(records, freed)
                records.undoing(record.revision, freed, {}).apply()
        _stop_expecting_idle_agents(db)
        db.touched.clear()
        if not db.journal:
            table = self.records.table.__tablename__
            db.journal.append({"table": table, "before": None, "after": {"removed": len(self.removed)}})

    def _take_back(self, stored: Json, steps: Sequence[Any]) -> None:
        """A cell that is as the import left it is put back. If a later import overwrote it, that one's undo will."""
        row_id, values = stored["id"], dict[str, Any]()
        later = [each for each in steps if each.import_id > self._record.id]
        for step in (each for each in steps if each.import_id == self._record.id):
            heirs = {name: each for each in reversed(later) for name in each.before if name in step.after}
            found = stored | {name: heir.before[name] for name, heir in heirs.items()}
            altered = self.records.with_their_groups([name for name in step.after if found[name] != step.after[name]])
            for name in step.after.keys() - altered:
                if heir := heirs.get(name):
                    self._rebased.setdefault(heir.id, dict(heir.before))[name] = step.before[name]
                else:
                    values[name] = step.before[name]
            if (step.after.keys() - values.keys()).difference(self.records.marks):
                self.kept.add(row_id)
        if not self.records.can_restore(row_id, values):
            self.kept.add(row_id)
            values = {}
        self.restored[row_id] = values


def _unwanted(records: Records, undoing: Import) -> set[int]:
    """The rows that only undone imports have added or changed, and that nobody has changed or used."""
    db, table = records.ctx.db, records.table
    added = {each.row_id for each in imports.additions(db, table) if each.undone_at or each.import_id == undoing.id}
    if not added:
        return set()
    changed = {each.row_id for each in imports.changes(db, table) if each.import_id != undoing.id}
    unused = added - changed - references.in_use(db, table)
    return {each["id"] for each in imports.cells(db, table, ("id", "set_by_hand"), unused) if not each["set_by_hand"]}


def _exclude_from_linked_sheets(records: Records, ids: set[int]) -> None:
    db = records.ctx.db
    if ids and (linked := {each.source for each in links.every(db)}):
        sayings = (each for row_id, each in Memory(db, records.table) if row_id in ids and each.source in linked)
        Exclusions(db).add(as_undone(each.source, each.key, each.cells) for each in sayings)


def _is_linked(db: Db, source: str) -> bool:
    return any(each.source == source for each in links.every(db))


def _stop_expecting_idle_agents(db: Db) -> None:
    if expected := {each.id for each in members.every(db) if each.account_type == EXPECTED}:
        references.erase(db, {Member: expected - references.in_use(db, Member)})
