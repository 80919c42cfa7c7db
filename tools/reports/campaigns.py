"""The report on campaigns: what each has brought, and what a lead, a viewing and a deal have cost."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from store.brokerage import campaigns, customers, spend
from store.brokerage.campaigns import Attribution, Origin
from store.brokerage.figures import Days
from store.engine.tables import Json
from tools.customers.arguments import usual_source
from tools.customers.campaigns import key_of, usual_spellings
from tools.deals.commission import in_proportion, to_the_coin
from tools.deals.results import amount
from tools.kit.results import Number, Record
from tools.kit.views import View, Words, filled
from tools.language.phrases import _, joined
from tools.reports.results import Report, by_currency, figure, first_of, main_currency_first, table_of
from tools.reports.scope import Scope

_NOT_RECORDED = _("not recorded")
_BEYOND_THE_PERIOD = _("Spend that runs beyond those days is apportioned, by days.")
_BEYOND_TODAY = _("Spend that runs beyond today is apportioned, by days.")
_SHOWN_WHOLE_FROM = 100


class CampaignFigures(Record):
    """A campaign with money in a second currency has a second row, which has only that money."""

    campaign: str | None
    source: Words | None = None  # Of the leads that came by no campaign.
    leads: int | None = None
    viewed_count: int | None = None  # Of those leads.
    viewings: int | None = None
    deals: int | None = None
    currency: str | None = None
    commission: Number | None = None
    spent: Number | None = None
    cost_per_lead: Number | None = None
    cost_per_viewing: Number | None = None
    cost_per_deal: Number | None = None

    def name(self) -> str:
        has_a_source = self.source != _NOT_RECORDED
        no_campaign = _("No campaign: {source}", source=self.source) if has_a_source else _("No campaign or source")
        return self.campaign or no_campaign

    def cells(self) -> dict[str, str]:
        counts = {
            _("Leads"): self.leads,
            _("Viewed"): self.viewed_count,
            _("Viewings"): self.viewings,
            _("Deals"): self.deals,
        }
        return {
            _("Campaign"): self.name(),
            **{label: "" if count is None else f"{count:,}" for label, count in counts.items()},
            _("Commission"): figure(self.commission, self.currency) if self.commission else "",
        }

    def costs(self) -> str:
        """On a line, as four more columns would make the table wider than a message."""
        lead, viewing, deal = (
            figure(_roughly(cost), self.currency) if cost else None
            for cost in (self.cost_per_lead, self.cost_per_viewing, self.cost_per_deal)
        )
        each = [
            lead and _("{cost} a lead", cost=lead),
            viewing and _("{cost} a viewing", cost=viewing),
            deal and _("{cost} a deal", cost=deal),
        ]
        return joined(" · ", [self.name(), figure(self.spent or 0, self.currency), *each])


class CampaignTotals(Record):
    currency: str
    commission: Number
    spent: Number | None = None

    def as_facts(self) -> dict[str, str | None]:
        return {
            _("Commission"): figure(self.commission, self.currency) if self.commission else None,
            _("Spent"): figure(self.spent, self.currency) if self.spent else None,
        }


class CampaignsReport(Report):
    """Its total is of people, each counted once."""

    totals: list[CampaignTotals]
    results: list[CampaignFigures]

    def view(self) -> View:
        if not self.results:
            return self.framed(_("Campaigns"), notes=[_("Nothing.")])
        facts = {_("People who enquired"): f"{self.total:,}", **by_currency([each.as_facts() for each in self.totals])}
        facts |= filled({_("What each cost"): joined("\n", [each.costs() for each in self.results if each.spent])})
        table = table_of([each.cells() for each in self.results if each.leads is not None or each.commission])
        return self.framed(_("Campaigns"), facts, table=table, actions=self.as_a_sheet("campaigns"))


@dataclass
class _Tally:
    leads: int = 0
    viewed: int = 0
    viewings: int = 0
    deals: int = 0
    commission: Counter[str] = field(default_factory=Counter)  # In mills, by currency.
    spent: Counter[str] = field(default_factory=Counter)

    def rows(self, origin: Origin, firms_currency: str | None) -> list[CampaignFigures]:
        source = None if origin.campaign else origin.source or _NOT_RECORDED
        name: Json = {"campaign": origin.campaign, "source": source}
        counts = {"leads": self.leads, "viewed_count": self.viewed, "viewings": self.viewings, "deals": self.deals}
        currencies = main_currency_first([*self.commission, *self.spent], firms_currency)
        first, *others = [self._money(each) for each in currencies] or [{}]
        return [CampaignFigures(**name, **counts, **first), *(CampaignFigures(**name, **each) for each in others)]

    def _money(self, currency: str) -> Json:
        money: Json = {"currency": currency, "commission": amount(self.commission[currency])}
        if currency in self.spent:
            spent, counts = self.spent[currency], {"lead": self.leads, "viewing": self.viewings, "deal": self.deals}
            money["spent"] = amount(spent)
            money |= {
                f"cost_per_{name}": amount(in_proportion(spent, 1, n, currency)) for name, n in counts.items() if n
            }
        return money


def report(scope: Scope) -> CampaignsReport:
    ctx, db = scope.ctx, scope.ctx.db
    if scope.days and scope.days.first <= ctx.today < scope.days.last:  # Days to come have cost nothing yet.
        scope = scope._replace(days=Days(scope.days.first, ctx.today))
    named = [*campaigns.spellings(db), *campaigns.traced_spellings(db)]
    sources = [*campaigns.spellings(db, "source"), *customers.sources(db), *campaigns.traced_spellings(db, "source")]
    usual = usual_spellings([*named, *sources, *campaigns.paid_for(db)])
    respelled = {name: usual[key_of(name)] for name in (*named, *sources) if name != usual[key_of(name)]}
    theirs = customers.credited_to(scope.agent_ids, as_they_came=True)
    attribution = Attribution(db, scope.between, theirs, scope.agent_ids, respelled)
    tallies = _tallies(attribution)

    so_far = scope.days or Days(date.min, ctx.today)
    sums = spend.touching(db, so_far) if scope.agent_ids is None and so_far.first <= ctx.today else ()
    source_keys = set(map(key_of, sources)).difference(map(key_of, named))
    for each in sums:
        as_a_source = key_of(usual_source(each.campaign))
        origin = (
            Origin(None, usual[as_a_source])
            if as_a_source in source_keys
            else Origin(usual[key_of(each.campaign)], None)
        )
        days = _days_within(each.days, so_far)
        tallies[origin].spent[each.currency] += in_proportion(each.amount_mills, days, each.days.length, each.currency)

    is_apportioned = any(_days_within(each.days, so_far) < each.days.length for each in sums)
    beyond = _BEYOND_THE_PERIOD if scope.days else _BEYOND_TODAY
    counts = [
        _("Those days' enquiries, and what came of them.") if scope.days else None,
        _("Commission is before VAT, and after a partner's share."),
        beyond if is_apportioned else None,
    ]
    in_order = sorted(
        tallies, key=lambda each: (not each.campaign, -tallies[each].leads, each.campaign or each.source or "")
    )
    rows = [row for origin in in_order for row in tallies[origin].rows(origin, ctx.org.currency)]
    return CampaignsReport(
        total=attribution.people(),
        counts=joined(" ", counts),
        totals=_totals(list(tallies.values()), ctx.org.currency),
        **first_of(rows, scope.most_rows),
        **scope.described(scope.days),
    )


def _tallies(attribution: Attribution) -> dict[Origin, _Tally]:
    tallies: dict[Origin, _Tally] = defaultdict(_Tally)
    for origin, leads in attribution.leads().items():
        tallies[origin].leads = leads
    for origin, (viewed, viewings) in attribution.viewings().items():
        tallies[origin].viewed, tallies[origin].viewings = viewed, viewings
    for deal in attribution.deals():
        tally, mills = tallies[deal.origin], deal.commission * Decimal(str(deal.portion)) / 100
        tally.deals += not deal.is_a_renewal
        tally.commission[deal.currency] += to_the_coin(mills, deal.currency)
    return tallies


def _totals(tallies: list[_Tally], firms_currency: str | None) -> list[CampaignTotals]:
    commission = sum((each.commission for each in tallies), Counter[str]())
    spent = sum((each.spent for each in tallies), Counter[str]())
    return [
        CampaignTotals(currency=each, commission=amount(commission[each]), spent=amount(spent[each]) or None)
        for each in main_currency_first([*commission, *spent], firms_currency)
    ]


def _days_within(days: Days, period: Days) -> int:
    return Days(max(days.first, period.first), min(days.last, period.last)).length


def _roughly(cost: Number) -> Number:
    return round(cost) if cost >= _SHOWN_WHOLE_FROM else cost
