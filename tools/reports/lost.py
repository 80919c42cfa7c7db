"""The report on why clients were lost."""

from collections import Counter
from typing import Literal

from store.brokerage import losses
from store.brokerage.losses import Reason
from store.firm import members
from tools.customers.losses import REASON_NAMES
from tools.kit.results import Record
from tools.kit.views import Chart, View, Words
from tools.language.phrases import _, plural
from tools.reports.results import Report, first_of, share, table_of
from tools.reports.scope import Scope

Split = Literal["agent", "source"]


class LostFor(Record):
    agent: Words | None = None
    source: Words | None = None
    reason: Words
    lost: int
    percent: float  # Of all the losses in the report.

    def cells(self) -> dict[str, str]:
        return {
            _("Agent"): self.agent or "",
            _("Source"): self.source or "",
            _("Reason"): self.reason,
            _("Lost"): f"{self.lost:,}",
            _("Percent"): share(self.percent, 100),
        }


class LostReport(Report):
    results: list[LostFor]

    def view(self) -> View:
        title = plural("{n} client lost", "{n} clients lost", self.total)
        if not self.results:
            return self.framed(title)
        is_split = bool(self.results[0].agent or self.results[0].source)
        bars: dict[str, list[float]] = {_("Lost"): [each.lost for each in self.results]}
        chart = None if is_split else Chart(_("Why lost"), [each.reason for each in self.results], bars)
        table = table_of([each.cells() for each in self.results], text_columns=1 + is_split)
        return self.framed(title, table=table, chart=chart, actions=self.as_a_sheet("lost"))


def report(scope: Scope, by: Split | None = None) -> LostReport:
    db = scope.ctx.db
    names = {member.id: member.name for member in members.every(db)}
    counted: Counter[tuple[str, Reason | None]] = Counter()
    of_each: Counter[str] = Counter()
    for reason, agent_id, source, count in losses.counts(db, scope.between, scope.agent_ids):
        whose = {"agent": names.get(agent_id, _("No agent")), "source": source or _("not recorded"), None: ""}[by]
        counted[whose, reason] += count
        of_each[whose] += count
    in_order = sorted(counted, key=lambda each: (-of_each[each[0]], each[0], -counted[each], each[1] or "~"))
    rows = [
        LostFor(
            **{by: whose} if by else {},
            reason=REASON_NAMES[reason] if reason else _("not given"),
            lost=counted[whose, reason],
            percent=round(100 * counted[whose, reason] / of_each.total(), 1),
        )
        for whose, reason in in_order
    ]
    described = scope.described(scope.days)
    described["arguments"]["filters"] = [f"by={by}"] if by else None
    counts = _("Each loss counts on its own day, for the agent and the source of that day, even if they came back.")
    return LostReport(total=of_each.total(), counts=counts, **first_of(rows, scope.most_rows), **described)
