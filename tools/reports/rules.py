"""Putting the database's sums together into reports."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from store.brokerage import customers, deals, figures
from store.brokerage.customers import Stage
from store.brokerage.figures import Sums
from store.engine.db import Condition
from store.engine.tables import Json, from_mills
from store.firm import members
from store.firm.members import Member
from tools.customers.results import STAGE_NAMES
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record
from tools.kit.views import View, only_the_first
from tools.language.phrases import _, joined
from tools.language.wording import number
from tools.reports.results import (
    WORK,
    AgentsDeals,
    AgentsReport,
    AgentsWork,
    DealsReport,
    PipelineReport,
    Rents,
    SourceFigures,
    SourcesReport,
    StageCount,
    Totals,
)

MOST_ROWS = 40
NOTHING = Sums(0, 0, 0, 0)


class Lettings(NamedTuple):
    currency: str
    agent_id: int
    period: str
    deals: int
    mills: int


class Scope(NamedTuple):
    ctx: ToolContext
    span: tuple[datetime, datetime] | None
    agent: Member | None

    @classmethod
    def this_month(cls, ctx: ToolContext, agent: Member | None) -> "Scope":
        return cls(ctx, clock.month_of(ctx.today, ctx.zone), agent)

    @classmethod
    def last_seven_days(cls, ctx: ToolContext, agent: Member | None, *, ending: date) -> "Scope":
        return cls(
            ctx,
            (clock.midnight(ending - timedelta(6), ctx.zone), clock.midnight(ending + timedelta(1), ctx.zone)),
            agent,
        )

    @property
    def days(self) -> tuple[date, date] | None:
        zone = self.ctx.zone
        return self.span and (self.span[0].astimezone(zone).date(), self.span[1].astimezone(zone).date() - timedelta(1))

    @property
    def agent_id(self) -> int | None:
        return self.agent.id if self.agent else None

    def described(self) -> Json:
        return dict(zip(("day", "until"), self.days or (), strict=False)) | {"agent": self.agent and self.agent.name}

    def customers(self, *, as_they_came: bool) -> list[Condition]:
        """With a span, those who were added in it."""
        added = [customers.added_between(*self.span)] if self.span else []
        return [*added, *customers.credited_to(self.agent_id, as_they_came=as_they_came)]


def of_deals(scope: Scope) -> DealsReport:
    ctx, agent_id = scope.ctx, scope.agent_id
    assert scope.span
    targets = _targets(scope)
    by_currency = figures.deal_sums(ctx.db, *scope.span, agent_id=agent_id)
    own_shares = figures.own_shares(ctx.db, *scope.span, agent_id) if agent_id else {}
    lettings = list(map(Lettings._make, figures.rent_sums(ctx.db, *scope.span, agent_id)))
    currencies = {*(currency for (currency,) in by_currency), *own_shares}
    totals = []
    for currency in sorted(currencies | {currency for currency, whose in targets if whose == agent_id}):
        sums = by_currency.get((currency,), NOTHING)
        amounts = {"value": sums.value, "commission": sums.commission, "collected": sums.collected}
        amounts |= {"due": sums.commission - sums.collected}
        amounts |= {"earned": own_shares.get(currency, 0)} if agent_id else {}
        amounts |= {"target": targets[currency, agent_id]} if (currency, agent_id) in targets else {}
        figured: Json = {name: _amount(each) for name, each in amounts.items()}
        rents = _rents(each for each in lettings if each.currency == currency)
        totals.append(Totals(currency=currency, deals=sums.deals, rents=rents, **figured))
    totals.sort(key=lambda each: -each.deals)
    rows = _first_of(_by_agent(scope, targets, lettings))
    return DealsReport(total=sum(each.deals for each in totals), totals=totals, **rows, **scope.described())


def of_the_pipeline(scope: Scope) -> PipelineReport:
    whose = scope.customers(as_they_came=bool(scope.span))
    counts: dict[Stage, int] = dict(customers.counts(scope.ctx.db, ["stage"], *whose))
    results = [StageCount(stage=stage, customers=counts.get(stage, 0)) for stage in Stage]
    return PipelineReport(total=sum(counts.values()), results=results, **scope.described())


def of_sources(scope: Scope) -> SourcesReport:
    stages: dict[str | None, Counter[Stage]] = defaultdict(Counter)
    for source, stage, count in customers.counts(
        scope.ctx.db, ["source", "stage"], *scope.customers(as_they_came=True)
    ):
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
    return SourcesReport(total=sum(each.customers for each in results), **_first_of(results), **scope.described())


def of_agents(scope: Scope) -> AgentsReport:
    """An agent who did nothing is in it too."""
    assert scope.span
    done = figures.activity(scope.ctx.db, *scope.span)
    everyone = [scope.agent] if scope.agent else members.every(scope.ctx.db)
    results = [
        AgentsWork(agent=member.name, **{kind: done[kind].get(member.id, 0) for kind in WORK})
        for member in everyone
        if scope.agent
        or (member.is_staff and not member.is_manager)
        or any(member.id in each for each in done.values())
    ]
    results.sort(key=lambda each: (-each.deals, -each.viewings, -each.notes))
    return AgentsReport(total=len(results), **_first_of(results), **scope.described())


def weekly(ctx: ToolContext) -> View:
    """The week that has just ended, and the month that it ended in."""
    yesterday = ctx.today - timedelta(1)
    work = of_agents(Scope.last_seven_days(ctx, None, ending=yesterday)).view()
    month = of_deals(Scope(ctx, clock.month_of(yesterday, ctx.zone), None))
    stages = [
        joined(" ", [f"{each.customers:,}", STAGE_NAMES[each.stage]])
        for each in of_the_pipeline(Scope(ctx, None, None)).results
    ]
    facts = {_("Deals this month"): f"{month.total:,}", **month.facts(), _("The pipeline"): joined(" · ", stages)}
    ctx.db.has_shown_secrets = True
    return replace(work, title=_("The firm's week"), facts=facts, is_card=True)


def _first_of(rows: Sequence[Record]) -> Json:
    shown = rows[:MOST_ROWS]
    return {"results": shown, "note": joined(" ", only_the_first(shown, len(rows)))}


def _rents(lettings: Iterable[Lettings]) -> list[Rents]:
    counts: Counter[str] = Counter()
    mills: Counter[str] = Counter()
    for each in lettings:
        counts[each.period] += each.deals
        mills[each.period] += int(each.mills)
    return [
        Rents(period=period or None, deals=counts[period], value=_amount(mills[period])) for period in sorted(counts)
    ]


def _by_agent(scope: Scope, targets: dict[tuple[str, int | None], int], lettings: list[Lettings]) -> list[AgentsDeals]:
    assert scope.span
    db, agent_id = scope.ctx.db, scope.agent_id
    names = {member.id: member.name for member in members.every(db)}
    idle = {(currency, whose): NOTHING for currency, whose in targets if whose and agent_id in (None, whose)}
    sold = figures.deal_sums(db, *scope.span, "agent_id", agent_id=agent_id)
    rows = [
        AgentsDeals(
            agent=names[whose],
            currency=currency,
            deals=sums.deals,
            value=_amount(sums.value),
            rents=_rents(each for each in lettings if (each.currency, each.agent_id) == (currency, whose)),
            commission=_amount(sums.commission),
            target=_amount(targets[currency, whose]) if (currency, whose) in targets else None,
        )
        for (currency, whose), sums in (idle | sold).items()
    ]
    return sorted(rows, key=lambda each: (each.currency, -each.commission))


def _targets(scope: Scope) -> dict[tuple[str, int | None], int]:
    """By currency and member: the sum of the target in force in each month that the span touches."""
    assert scope.days
    first, last = (day.year * 12 + day.month - 1 for day in scope.days)
    stored = deals.targets(scope.ctx.db)
    summed: Counter[tuple[str, int | None]] = Counter()
    for year, month in (divmod(each, 12) for each in range(first, last + 1)):
        in_force = {
            (each.currency, each.member_id): each.amount_mills
            for each in stored
            if each.month <= f"{year}-{month + 1:02}"
        }
        summed.update(in_force)
    return dict(+summed)


def _amount(mills: int) -> Number:
    return number(from_mills(mills))
