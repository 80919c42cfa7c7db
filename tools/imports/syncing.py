"""Reading a linked sheet again. A routine change is applied under the approval that linked it; any other is not."""

from dataclasses import replace

from store.brokerage.links import SheetLink
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import access
from store.firm.members import TERMINAL
from tools.imports import importer, linking
from tools.imports.downloads import SheetDownload
from tools.imports.importer import Asked
from tools.imports.results import link_actions
from tools.kit import notices
from tools.kit.context import ToolContext
from tools.kit.invoke import Caller, Consent, invoke
from tools.kit.registry import Tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import View, filled
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.language.wording import some
from tools.sheets.importing import Imported
from tools.sheets.tables import Table


class _Unchanged(Exception):
    def __init__(self, copy: Json) -> None:
        super().__init__()
        self.copy = copy


def sync(db: Db, caller: Caller, link_id: int) -> None:
    """Apply a linked sheet's news as whoever linked it. Until there is something to change, it only reads."""
    link = db.one(SheetLink, link_id)
    try:
        if not access.of(db, link.member).runs_the_office:
            raise Refusal(_("{name}, who linked it, is no longer a manager or an admin.", name=link.member.name))
        invoke(db, caller, Tool(sync_sheet), {"link_id": link_id}, Consent())
    except _Unchanged as unchanged:
        if link.trouble:
            _tell(db, link, View(_("{source} can be read again, and has nothing new.", source=link.source)))
        _record(db, link, unchanged.copy | {"trouble": None})
    except Refusal as refusal:
        db.rollback()
        hold(db, link_id, refusal.reason)


def hold(db: Db, link_id: int, reason: str) -> None:
    """Record why a linked sheet was not applied, and tell of it once for each cause."""
    link = db.one(SheetLink, link_id)
    if link.trouble != reason:
        db.change(link, trouble=str(reason))
        advice = _("Nothing was changed. Mend the sheet and I will carry on, or review it and approve it as it is.")
        title = _("{source} was not applied", source=link.source)
        _tell(db, link, View(title, text=reason, notes=[advice], actions=link_actions(link.source), is_card=True))


def sync_sheet(ctx: ToolContext, link_id: int) -> Proposal:
    """Read a linked sheet again. No registry has this tool, so nobody can ask for it."""
    link = ctx.db.one(SheetLink, link_id)
    download = ctx.errands.result(SheetDownload(link.url, tuple(link.validators.items())))
    if not download:
        raise _Unchanged({})
    given = Asked(**link.options)
    table = importer.table_of(ctx, download.file, given)
    copy = linking.copy(download, table)
    if copy["fingerprint"] == link.fingerprint:
        raise _Unchanged(copy)
    _require_its_layout(link, download.file.name, table)
    draft = importer.draft(ctx, download.file.name, table, given, is_unattended=True)
    if draft.prepared.alarm:
        raise Refusal(draft.prepared.alarm)
    if not draft.prepared.merge.has_news:
        raise _Unchanged(copy)

    def apply() -> Imported:
        result = draft.apply()
        if result.changes_anything or result.differences or link.trouble:
            _tell(ctx.db, link, _summary(link, result, draft.prepared.changes))
        ctx.db.change(link, **copy, trouble=None)
        return result

    return Proposal(draft.title, draft.facts, f"sync:{link.id}", apply)


def _require_its_layout(link: SheetLink, file_name: str, table: Table) -> None:
    """Even a column that is added must be seen by a person, as it may be private."""
    before, now = ({key(each): each for each in headers if each} for headers in (link.columns, table.headers))
    gone = [header for folded, header in before.items() if folded not in now]
    added = [header for folded, header in now.items() if folded not in before]
    if linking.has_optional_columns(file_name):
        added = []
    if gone or added:
        lost = _("Gone: {headers}.", headers=some(gone)) if gone else None
        gained = _("New: {headers}.", headers=some(added)) if added else None
        raise Refusal(joined(" ", [_("Its columns have changed."), lost, gained]))


def _summary(link: SheetLink, result: Imported, changes: dict[str, str]) -> View:
    counts = _("{new:,} new, {changed:,} changed", new=result.new, changed=result.changed)
    return replace(
        result.view(),
        title=_("{source} was updated", source=link.source),
        text=counts,
        facts={label: fact for label, fact in changes.items() if label != WARNING},
        warning=changes.get(WARNING, ""),
        is_card=True,
    )


def _record(db: Db, link: SheetLink, values: Json) -> None:
    if changed := {name: value for name, value in values.items() if value != getattr(link, name)}:
        db.change(link, **changed)


def _tell(db: Db, link: SheetLink, view: View) -> None:
    """Whoever linked it. If they cannot act on it, or may not be looking, then every manager."""
    is_reachable = access.of(db, link.member).runs_the_office and link.member.user_id != TERMINAL
    readers = [link.member] if is_reachable else access.managers(db)
    notices.tell_each(db, readers, view, news=filled({"text": view.text, "linked_source": link.source}))
