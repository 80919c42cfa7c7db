"""The reports on clients and on each agent's work."""

from collections import Counter, defaultdict

from store.brokerage import figures
from store.brokerage.customers import Stage
from store.firm import members
from store.firm.members import Appointment
from tools.language.phrases import _
from tools.reports.results import (
    WORK,
    AgentsReport,
    AgentsWork,
    PipelineReport,
    SourceFigures,
    SourcesReport,
    StageCount,
    first_of,
)
from tools.reports.scope import Scope, week_ending


def of_the_pipeline(scope: Scope) -> PipelineReport:
    counts = figures.by_stage(scope.ctx.db, scope.between, scope.agent_ids)
    results = [StageCount(stage=stage, customers=count) for stage, count in counts.items()]
    counted = (
        _("Clients added in those days, by their stage today.")
        if scope.days
        else _("Every client, by their stage today.")
    )
    return PipelineReport(total=sum(counts.values()), counts=counted, results=results, **scope.described(scope.days))


def of_sources(scope: Scope) -> SourcesReport:
    stages: dict[str | None, Counter[Stage]] = defaultdict(Counter)
    added = figures.CUSTOMERS.counts(scope.ctx.db, ["source", "stage"], scope.between, credited_id=scope.agent_ids)
    for (source, stage), count in added.items():
        stages[source][stage] = count
    results = [
        SourceFigures(
            source=source or _("not recorded"),
            customers=counts.total(),
            viewing_or_further=counts[Stage.VIEWING] + counts[Stage.NEGOTIATING] + counts[Stage.WON],
            won=counts[Stage.WON],
            lost=counts[Stage.LOST],
            conversion=round(100 * counts[Stage.WON] / counts.total(), 1),
        )
        for source, counts in stages.items()
    ]
    results.sort(key=lambda each: (-each.customers, each.source))
    counted = _("Clients added in those days, by their source.") if scope.days else _("Every client, by their source.")
    rows = first_of(results, scope.most_rows)
    return SourcesReport(
        total=sum(each.customers for each in results), counts=counted, **rows, **scope.described(scope.days)
    )


def of_agents(scope: Scope) -> AgentsReport:
    """An agent who did nothing is in it too."""
    days = scope.days or week_ending(scope.ctx.today)
    done = figures.activity(scope.ctx.db, *scope.moments(days), days)
    everyone = [each for each in members.every(scope.ctx.db) if scope.people.include(each.id)]
    results = [
        AgentsWork(agent=member.name, **{kind: done[kind].get(member.id, 0) for kind in WORK})
        for member in everyone
        if scope.people.member
        or (member.is_staff and member.role == Appointment.AGENT)
        or any(member.id in each for each in done.values())
    ]
    results.sort(key=lambda each: (-each.deals, -each.viewings, -each.notes))
    counted = _("Cancelled viewings are left out. A shared sale is a deal for each colleague.")
    return AgentsReport(
        total=len(results), counts=counted, **first_of(results, scope.most_rows), **scope.described(days)
    )
