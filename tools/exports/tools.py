"""The tool that hands over a list as a workbook."""

from dataclasses import replace
from typing import Annotated

from tools.exports import finders, lists
from tools.kit.arguments import DAYS, Day, Line, Pairs, about, pairs_in, spelled_as
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.kit.results import File, Refusal, Result, for_the_view
from tools.kit.views import View, Words, filled
from tools.language.phrases import _, plural
from tools.reports.finders import period_ends, whose_figures
from tools.sheets import writing

Kind = Annotated[
    Line,
    spelled_as(finders.NAMES),
    about("listings, offers, payments, the X of any list_X tool, report, or a report's `about`"),
    Finder(finders.kinds, _("Which list? For example listings, clients, deals or payments."), novelty=4),
]
Filters = Annotated[
    Pairs, about("ARG=VALUE, of the tool that shows that list"), Finder(finders.filters, is_passing=True)
]
# None of these is carried over from one workbook to the next.
_ENDS = replace(DAYS, find=period_ends, is_passing=True)
FirstDay = Annotated[Day, _ENDS.taking(None, "min")]
LastDay = Annotated[Day, _ENDS.taking("to", "max")]
Agent = Annotated[Line, Finder(whose_figures, is_name=True, is_passing=True)]


class Workbook(Result):
    file: str
    total: int
    note: Words = ""
    content: bytes = for_the_view(b"")

    @property
    def attachment(self) -> File:
        return File(self.file, self.content)

    def view(self) -> View:
        return View(
            text=plural("{file} has {n} row.", "{file} has {n} rows.", self.total, file=self.file), notes=[self.note]
        )


@tool("send me the deals as Excel", "export the listings to a spreadsheet", "ابعتلي العملاء في ملف اكسل")
def export_sheet(
    ctx: ToolContext,
    kind: Kind,
    day: FirstDay | None = None,
    until: LastDay | None = None,
    agent: Agent | None = None,
    filters: Filters | None = None,
) -> Workbook:
    """Send the user all rows of a list or a report as an Excel file."""
    ctx.db.has_shown_secrets = True
    kind = kind.lower()
    taken = lists.source(kind).tool.parameters.model_fields.keys() - {"page", "limit"}
    given = filled({"day": day, "until": until, "agent": agent})
    if not given.keys() <= taken:
        which = _("That list cannot be narrowed by agent.") if agent and "agent" not in taken else None
        raise Refusal(which or _("That list cannot be narrowed by date."))
    given |= pairs_in("filters", filters or (), sorted(taken))
    rows = lists.table(ctx, kind, given)
    note = _("Only listings that are available are in it.") if kind == "listings" and "status" not in given else ""
    return Workbook(
        file=f"{kind}-{ctx.today}.xlsx", total=len(rows) - 1, note=note, content=writing.workbook(kind.title(), rows)
    )
