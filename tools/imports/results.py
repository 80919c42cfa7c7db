from zoneinfo import ZoneInfo

from store.brokerage.imports import Import
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural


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


class ImportList(Result):
    total: int
    results: list[ImportRow]

    def view(self) -> View:
        return View(plural("{n} import", "{n} imports", self.total), items=[row.item() for row in self.results])


class ImportUndone(Result):
    id: int
    removed: int
    restored: int
    kept: list[str]  # The first of those that had been changed or used since.
    kept_in_all: int

    def view(self) -> View:
        return View(facts=self.facts())

    def facts(self) -> dict[str, str]:
        kept = joined(", ", self.kept)
        if self.kept_in_all > len(self.kept):
            kept = _("{some} and {more:,} more", some=kept, more=self.kept_in_all - len(self.kept))
        counts = _(
            "{removed:,} removed, {restored:,} put back as they were", removed=self.removed, restored=self.restored
        )
        return filled({_("Rows"): counts, _("Left alone, as they have changed or been used since"): kept})
