"""What the tools for the firm's documents give back."""

from tools.kit.results import Record, Result
from tools.kit.views import Item, View, Words
from tools.language.phrases import _, joined, plural

READERS = {True: _("Managers, in a DM"), False: _("Everyone")}


class PassageRow(Record):
    file: str
    page: int | None = None
    text: str

    def item(self) -> Item:
        return Item(_("{file}, page {page}", file=self.file, page=self.page) if self.page else self.file, [self.text])


class PassageList(Result):
    results: list[PassageRow]
    note: Words = ""
    files: list[str] | None = None

    def view(self) -> View:
        if not self.results:
            return View(text=self.note, notes=[joined(", ", self.files or [])])
        return View(_("From the firm's documents"), items=[row.item() for row in self.results])


class DocumentAdded(Result):
    document: str
    passages: int

    def view(self) -> View:
        return View(text=joined(": ", [self.document, passage_count(self.passages)]))


class DocumentRemoved(Result):
    removed: str

    def view(self) -> View:
        return View(text=_("{file} is removed.", file=self.removed))


class DocumentRestricted(Result):
    document: str
    for_managers: bool

    def view(self) -> View:
        return View(facts={_("File"): self.document, _("Seen by"): READERS[self.for_managers]})


def passage_count(count: int) -> str:
    return plural("{n} passage", "{n} passages", count)
