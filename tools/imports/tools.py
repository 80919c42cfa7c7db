"""The tools for imports and linked sheets."""

from typing import Annotated, Literal

from store.brokerage import imports, links
from store.brokerage.imports import Import
from store.firm.access import Rank
from tools.imports import differences, importer, linking, rules, undoing
from tools.imports.arguments import (
    Defaults,
    LinkedSource,
    Mappings,
    Schedule,
    SheetAddress,
    SheetKind,
    WhichImport,
    interval,
)
from tools.imports.importer import Asked
from tools.imports.results import ImportList, ImportRow, LinkRow, Unlinked
from tools.kit import uploads
from tools.kit.arguments import Id, Line, Pairs, about
from tools.kit.context import ToolContext
from tools.kit.homes import UNSAID
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.uploads import UploadId
from tools.kit.views import page_after, page_of
from tools.language.phrases import _
from tools.listings.arguments import Page
from tools.sheets import files

MOST_LISTED = 15


@tool("upload my listings", needs=Rank.ADMIN, reads=files.SUFFIXES, button=_("Import"))
def import_listings(
    ctx: ToolContext,
    file: UploadId,
    set: Defaults | None = None,
    map: Mappings | None = None,
    sheet: Line | None = None,
    source: Annotated[Line | None, about("whose sheet it is")] = None,
    withdraw: Annotated[bool, about("what the source no longer lists")] = False,
    kind: Annotated[SheetKind | None, about("if it was misjudged")] = None,
) -> Proposal:
    """Import an uploaded sheet of listings, customers, viewings or tenancies."""
    return importer.propose(ctx, uploads.find(ctx, file), Asked(set or [], map or [], sheet, kind, source, withdraw))


@tool(for_the_model=False, reads=files.SUFFIXES, button=_("Import"))
def import_customers(
    ctx: ToolContext,
    file: UploadId,
    set: Pairs | None = None,
    map: Pairs | None = None,
    sheet: Line | None = None,
    kind: Literal["customers"] | None = None,
) -> Proposal:
    """Import an agent's own clients, from a sheet or a phone's contacts."""
    # An agent's sheet is judged by its columns, so that one of listings is refused and not misread as clients.
    kind = "customers" if ctx.access.runs_the_office else kind
    return importer.propose(ctx, uploads.find(ctx, file), Asked(set or [], map or [], sheet, kind))


@tool("link our sheet https://a.example", "read this feed every 2 hours https://a.example", needs=Rank.ADMIN)
def link_sheet(
    ctx: ToolContext,
    url: SheetAddress,
    every: Schedule = "1h",
    source: Line | None = None,
    set: Pairs | None = None,
    map: Pairs | None = None,
    sheet: Line | None = None,
    withdraw: Annotated[bool, UNSAID] = False,
    kind: Annotated[SheetKind, UNSAID] | None = None,
) -> Proposal:
    """Import from a Google Sheets link or a feed's address, and keep reading it. The rest is as for import_listings."""
    return linking.propose(ctx, url, interval(every), Asked(set or [], map or [], sheet, kind, source, withdraw))


@tool(needs=Rank.ADMIN, for_the_model=False)
def review_sheet(
    ctx: ToolContext, source: Line | None = None, set: Pairs | None = None, map: Pairs | None = None
) -> Proposal:
    """Read a linked sheet now, and approve it as it is."""
    link = linking.find(ctx, source)
    given = Asked(**link.options)
    return linking.propose(ctx, link.url, link.every, given._replace(set=set or given.set, map=map or []))


@tool("unlink the sheet", "stop syncing that feed", needs=Rank.ADMIN)
def unlink_sheet(ctx: ToolContext, source: LinkedSource | None = None) -> Proposal:
    """Stop reading a linked sheet. What it brought stays."""
    link = linking.find(ctx, source)

    def apply() -> Unlinked:
        ctx.db.remove(link)
        ctx.db.journal.append({"table": "links", "before": {"source": link.source}, "after": None})
        return Unlinked(unlinked=link.source)

    facts: dict[str, str] = {_("Source"): link.source, _("From now on"): _("It is not read. What it brought stays.")}
    return Proposal(_("Unlink a sheet"), facts, f"unlink:{link.id}", apply)


@tool("which sheets were imported?", "list the imports", needs=Rank.ADMIN)
def list_imports(ctx: ToolContext, page: Page = 1) -> ImportList:
    """List imports, newest first, and the linked sheets."""
    total, found = imports.count(ctx.db), imports.latest(ctx.db, page * MOST_LISTED)
    return ImportList(
        total=total,
        results=[ImportRow.of(ctx, each) for each in page_of(found, page, MOST_LISTED)],
        next_page=page_after(page, MOST_LISTED, total),
        linked=list(map(LinkRow.of, links.every(ctx.db))) if page == 1 else [],
    )


@tool("undo the last import", "that sheet was wrong, revert it", needs=Rank.ADMIN)
def undo_import(ctx: ToolContext, id: WhichImport) -> Proposal:
    """Undo an import, except for rows that have changed since."""
    return undoing.propose(ctx, rules.find(ctx, id))


@tool(for_the_model=False)
def undo_own_import(ctx: ToolContext, id: Id) -> Proposal:
    """Undo an agent's import of their own clients."""
    return undoing.propose(ctx, _own_import(ctx, id))


@tool(for_the_model=False)
def take_from_sheet(ctx: ToolContext, id: Id, row: Id | None = None) -> Proposal:
    """Take a sheet's values where its import left the firm's own: in one row, or in all."""
    return differences.propose(ctx, _own_import(ctx, id), row)


def _own_import(ctx: ToolContext, import_id: int) -> Import:
    record = ctx.db.get(Import, import_id)
    if not record or not (ctx.access.runs_the_office or (record.member_id, record.kind) == (ctx.user.id, "customers")):
        raise Refusal(_("There is no import {id}.", id=import_id))
    return record
