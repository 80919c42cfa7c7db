"""What the tools for imports give back."""

from zoneinfo import ZoneInfo

from store.brokerage.imports import Import
from store.brokerage.links import SheetLink
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, in_english_or, joined, plural


def link_actions(source: str) -> list[Action]:
    which = {"source": source}
    return [Action(_("Review"), "review_sheet", which), Action(_("Unlink"), "unlink_sheet", which)]


class ImportRow(Record):
    id: int
    kind: str
    source: str
    file: str
    at: Moment
    by: str
    new: int
    changed: int
    undone: bool = False
    zone: ZoneInfo = for_the_view()

    @classmethod
    def of(cls, ctx: ToolContext, record: Import) -> "ImportRow":
        about = {name: getattr(record, name) for name in ("id", "kind", "source", "file")} | record.counts
        at = record.at.astimezone(ctx.zone)
        return cls(**about, at=at, by=record.member.name, undone=bool(record.undone_at), zone=ctx.zone)

    def summary(self) -> str:
        counts = _("{new:,} new, {changed:,} changed", new=self.new, changed=self.changed)
        return joined(
            " · ", [wording.moment(self.at, self.zone), self.by, counts, _("undone") if self.undone else None]
        )

    def item(self) -> Item:
        undo = [] if self.undone else [Action(_("Undo"), "undo_import", {"id": self.id})]
        return Item(joined(" · ", [f"#{self.id}", self.file, self.source]), [self.summary()], actions=undo)


class LinkRow(Record):
    source: str
    every: Words
    trouble: str | None = None

    @classmethod
    def of(cls, link: SheetLink) -> "LinkRow":
        return cls(source=link.source, every=wording.duration(link.every), trouble=link.trouble)

    def item(self) -> Item:
        warning = in_english_or(self.trouble, _("Its changes are not being applied.")) if self.trouble else ""
        schedule = _("It is read again every {time}.", time=self.every)
        return Item(self.source, [schedule], warning=warning, actions=link_actions(self.source))


class ImportList(Result):
    total: int
    results: list[ImportRow]
    next_page: int | None = None
    linked: list[LinkRow] = []

    def view(self) -> View:
        items = [*(link.item() for link in self.linked), *(row.item() for row in self.results)]
        more = more_button("list_imports", {}, self.next_page)
        return View(plural("{n} import", "{n} imports", self.total), items=items, actions=more)


class Unlinked(Result):
    unlinked: str

    def view(self) -> View:
        return View(text=_("{source} is no longer linked.", source=self.unlinked))


class DifferencesTaken(Result):
    changed: int

    def view(self) -> View:
        return View(
            text=plural("{n} row is now as the sheet has it.", "{n} rows are now as the sheet has them.", self.changed)
        )


class ImportUndone(Result):
    id: int
    removed: int
    restored: int
    kept: list[str]  # The first of those that had been changed or used since.
    kept_in_all: int

    def view(self) -> View:
        return View(facts=self.facts())

    def facts(self) -> dict[str, str]:
        kept = wording.some(self.kept, len(self.kept), out_of=self.kept_in_all)
        counts = _(
            "{removed:,} removed, {restored:,} put back as they were", removed=self.removed, restored=self.restored
        )
        return filled({_("Rows"): counts, _("Left alone, as they have changed or been used since"): kept})
