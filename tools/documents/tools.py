"""The tools for the firm's documents."""

from pathlib import PurePath
from typing import Annotated

from store.brokerage import documents
from store.brokerage.documents import Document, Passage
from store.firm.access import Rank
from tools.documents import passages, reading
from tools.documents.finders import document_names
from tools.documents.results import (
    READERS,
    DocumentAdded,
    DocumentRemoved,
    DocumentRestricted,
    PassageList,
    PassageRow,
    passage_count,
)
from tools.documents.rules import readable
from tools.kit import finders, uploads
from tools.kit.arguments import Line
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.uploads import UploadId
from tools.kit.views import View
from tools.language.phrases import _, joined
from tools.language.text import key

MOST_FOUND = 4
MOST_NAMED = 30


Query = Annotated[Line, Finder(finders.whole_message, _("What should I look for?"), is_text=True)]
ForManagers = Annotated[bool, Finder(finders.secrecy)]
DocumentName = Annotated[Line, Finder(document_names, _("Which document?"), is_text=True)]


@tool(
    "what is our resale commission?",
    "when do we return the keys?",
    "do we need to confirm with the owner?",
    daily=True,
)
def search_documents(ctx: ToolContext, query: Query) -> PassageList:
    """Search the firm's rules, fees and contracts by keywords, in the document's language. Name the file you cite."""
    terms, searched = list(dict.fromkeys(passages.terms(query))), readable(ctx)
    found = documents.search(ctx.db, terms, MOST_FOUND, searched) if terms else []
    ctx.db.has_shown_secrets |= any(each.for_managers for each in searched)
    if not found:
        return PassageList(
            results=[], note=_("Nothing about that is recorded in the firm's documents."), files=_names(ctx)
        )
    return PassageList(results=[PassageRow(file=each.document.name, page=each.page, text=each.text) for each in found])


@tool(needs=Rank.MANAGER, for_the_model=False, reads=reading.SUFFIXES, button=_("Add document"))
def add_document(ctx: ToolContext, file: UploadId, for_managers: bool | None = None) -> Proposal:
    """Add a PDF, docx, Markdown or text file. It replaces a document of the same name."""
    db, upload = ctx.db, uploads.find(ctx, file)
    found = reading.passages_of(ctx.errands, upload.name, upload.content)
    if not found:
        raise Refusal(_("{file} holds no text. A scanned document needs text recognition first.", file=upload.name))
    earlier = documents.named(db, upload.name)
    if for_managers is None:
        for_managers = bool(earlier and earlier.for_managers)

    def apply() -> DocumentAdded:
        if earlier:
            db.remove(earlier)
        document = db.add(Document(name=upload.name, added_at=db.now, for_managers=for_managers))
        db.insert(Passage, *(passage | {"document_id": document.id} for passage in found))
        documents.drop_upload(db, upload.id)
        return DocumentAdded(document=upload.name, passages=len(found))

    facts: dict[str, str] = {_("File"): upload.name, _("Contents"): passage_count(len(found))}
    if for_managers:
        facts[_("Seen by")] = READERS[True]
    if earlier:
        facts[_("Replaces")] = _("The document of the same name.")
    return Proposal(_("Add document"), facts, f"document:{upload.name.casefold()}", apply)


@tool("remove the old handbook", "delete the document fees.pdf", needs=Rank.MANAGER)
def remove_document(ctx: ToolContext, name: DocumentName) -> Proposal:
    """Remove a document."""
    found = _find(ctx, name)

    def apply() -> DocumentRemoved:
        ctx.db.remove(found)
        return DocumentRemoved(removed=found.name)

    return Proposal(_("Remove document"), {_("File"): found.name}, f"document:{found.name.casefold()}", apply)


@tool("keep the handbook for managers only", "let everyone read the handbook", needs=Rank.MANAGER)
def restrict_document(ctx: ToolContext, name: DocumentName, for_managers: ForManagers = True) -> Proposal:
    """Keep a document for managers only, or open it to all again."""
    found = _find(ctx, name)

    def apply() -> DocumentRestricted:
        ctx.db.change(found, for_managers=for_managers)
        return DocumentRestricted(document=found.name, for_managers=for_managers)

    facts: dict[str, str] = {_("File"): found.name, _("Seen by"): READERS[for_managers]}
    return Proposal(_("Change who reads a document"), facts, f"document:{found.name.casefold()}", apply)


def _find(ctx: ToolContext, name: str) -> Document:
    if found := documents.named(ctx.db, name):
        return found
    by_stem = [each for each in documents.every(ctx.db) if key(PurePath(each.name).stem) == key(name)]
    if len(by_stem) == 1:
        return by_stem[0]
    names = _names(ctx)
    raise Refusal(_("There is no document {name!r}.", name=name), shown=View(notes=[joined(", ", names)]), files=names)


def _names(ctx: ToolContext) -> list[str]:
    return [each.name for each in readable(ctx)][:MOST_NAMED]
