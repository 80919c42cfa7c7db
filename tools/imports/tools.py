from collections.abc import Iterator
from typing import Annotated, Literal

from store.brokerage import imports
from store.brokerage.imports import Import
from tools.imports import importer
from tools.imports.importer import Asked
from tools.imports.results import ImportList, ImportRow, ImportUndone
from tools.kit import finders, uploads
from tools.kit.arguments import Id, Line, Pairs, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.uploads import UploadId
from tools.language.phrases import _, joined
from tools.sheets import files

MOST_LISTED = 15
MOST_NAMED = 100


def _imports(reading: Reading) -> Iterator[Found]:
    """By its number, or else the last."""
    yield from finders.numbered(reading, "import")
    for record in imports.latest(reading.ctx.db, 1):
        said = reading.message.places_of("last")
        yield Found(record.id, said, "stated" if said and "import" in reading.message.terms else "implied")


@tool(for_managers=True, reads=files.SUFFIXES)
def import_listings(
    ctx: ToolContext,
    file: UploadId,
    set: Annotated[Pairs | None, about('where the file is silent: "city=Cairo", "type=villa", "currency=EGP"')] = None,
    map: Annotated[Pairs | None, about('FIELD=COLUMN: "price=Cost"')] = None,
    sheet: Line | None = None,
    source: Annotated[Line | None, about("whose sheet it is")] = None,
    withdraw: Annotated[bool, about("what the source no longer lists")] = False,
    kind: Annotated[Literal["listings", "customers", "viewings"] | None, about("if it was misjudged")] = None,
) -> Proposal:
    """Import an uploaded sheet of listings, customers or viewings."""
    return importer.propose(ctx, uploads.find(ctx, file), Asked(set or [], map or [], sheet, kind, source, withdraw))


@tool(for_the_model=False, reads=files.SUFFIXES)
def import_customers(
    ctx: ToolContext,
    file: UploadId,
    set: Pairs | None = None,
    map: Pairs | None = None,
    sheet: Line | None = None,
    kind: Literal["customers"] | None = None,
) -> Proposal:
    """Import an agent's own clients, from a sheet or a phone's contacts."""
    kind = "customers" if ctx.user.is_manager else kind
    return importer.propose(ctx, uploads.find(ctx, file), Asked(set or [], map or [], sheet, kind))


@tool("which sheets were imported?", "list the imports", cues="import", for_managers=True)
def list_imports(ctx: ToolContext) -> ImportList:
    """List imports, newest first."""
    shown = [ImportRow.of(ctx, each) for each in imports.latest(ctx.db, MOST_LISTED)]
    return ImportList(total=imports.count(ctx.db), results=shown)


@tool("undo the last import", "that sheet was wrong, revert it", cues="undo", for_managers=True)
def undo_import(ctx: ToolContext, id: Annotated[Id, Finder(_imports, _("Which import?"))]) -> Proposal:
    """Undo an import, except for rows that have changed since."""
    record = ctx.db.get(Import, id)
    if not record:
        raise Refusal(_("There is no import {id}.", id=id), hint="Take an id from list_imports.")
    return _undoing(ctx, record)


@tool(for_the_model=False)
def undo_own_import(ctx: ToolContext, id: Id) -> Proposal:
    """Undo an agent's import of their own clients."""
    record = ctx.db.get(Import, id)
    if not record or not ctx.may_see(record.member_id) or (record.kind != "customers" and not ctx.user.is_manager):
        raise Refusal(_("There is no import {id}.", id=id))
    return _undoing(ctx, record)


def _undoing(ctx: ToolContext, record: Import) -> Proposal:
    if record.undone_at:
        raise Refusal(_("That import has already been undone."))
    undoing = importer.KINDS[record.kind].undo(ctx, record)
    kept = undoing.kept
    result = ImportUndone(
        id=record.id, removed=undoing.removed, restored=undoing.restored, kept=kept[:MOST_NAMED], kept_in_all=len(kept)
    )

    def apply() -> ImportUndone:
        undoing.apply()
        ctx.db.change(record, undone_at=ctx.db.now, before={})
        return result

    facts = {_("Import"): joined(" · ", [record.file, ImportRow.of(ctx, record).summary()]), **result.facts()}
    return Proposal(_("Undo import"), facts | undoing.facts, f"undo:{record.id}", apply)
