"""What the tools for reports and targets give back."""

from datetime import date

from store.brokerage.customers import Stage
from tools.customers.results import STAGE_NAMES
from tools.kit.results import Number, Record, Result
from tools.kit.views import Chart, Table, View, Words, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural

MOST_BARS = 12
WORK = {
    "new_customers": _("New customers"),
    "notes": _("Notes"),
    "viewings": _("Viewings"),
    "offers": _("Offers"),
    "deals": _("Deals"),
}


class Report(Result):
    total: int
    day: date | None = None
    until: date | None = None
    agent: str | None = None
    note: Words = ""  # That its rows were cut short.

    def scope(self) -> str:
        span = (
            _("{first} to {last}", first=wording.day(self.day), last=wording.day(self.until))
            if self.day and self.until
            else None
        )
        return joined(" · ", [span, self.agent, self.note])


class Rents(Record):
    """The lettings whose rents are for one period. Those of two periods do not add up."""

    period: str | None = None
    deals: int
    value: Number


class Totals(Record):
    currency: str
    deals: int
    value: Number  # Of the sales.
    rents: list[Rents] = []
    commission: Number
    collected: Number
    due: Number
    target: Number | None = None
    earned: Number | None = None  # In one agent's report: their own shares, as seller and as holder.

    def facts(self) -> dict[str, str]:
        def money(amount: Number) -> str:
            return wording.money(amount, self.currency)

        parts = _("{collected} collected, {due} due", collected=money(self.collected), due=money(self.due))
        facts = {
            _("Sales"): money(self.value) if self.value or not self.rents else None,
            _("Rents"): _rents_in_words(self.rents, self.currency),
            _("Commission"): joined(" · ", [money(self.commission), parts if self.commission else None]),
            _("Target"): joined(" · ", [money(self.target), reached(self.commission, self.target)])
            if self.target
            else None,
            _("Own share"): None if self.earned is None else money(self.earned),
        }
        return filled(facts)


class AgentsDeals(Record):
    agent: str
    currency: str
    deals: int
    value: Number  # Of the sales.
    rents: list[Rents] = []
    commission: Number
    target: Number | None = None


class DealsReport(Report):
    totals: list[Totals]
    results: list[AgentsDeals]

    def view(self) -> View:
        return View(
            plural("{n} deal", "{n} deals", self.total),
            text=self.scope(),
            facts=self.facts(),
            table=self._table() if self.results and not self.agent else None,
            chart=self._chart(),
        )

    def facts(self) -> dict[str, str]:
        """Each currency has a line of its own."""
        each = [totals.facts() for totals in self.totals]
        labels = dict.fromkeys(label for facts in each for label in facts)
        return {label: joined("\n", [facts.get(label) for facts in each]) for label in labels}

    def _table(self) -> Table:
        rows = list(map(_cells, self.results))
        headers = [header for header in rows[0] if header != _("Rents") or any(each.rents for each in self.results)]
        return Table(headers, [[row[header] for header in headers] for row in rows])

    def _chart(self) -> Chart | None:
        """Of the currency with the most deals."""
        currency = self.totals[0].currency if self.totals else None
        rows = [each for each in self.results if each.currency == currency][:MOST_BARS]
        if len(rows) < 2 or not currency:
            return None
        series: dict[str, list[float]] = {_("Commission"): [each.commission for each in rows]}
        if any(each.target for each in rows):
            series[_("Target")] = [each.target or 0 for each in rows]
        return Chart(
            _("Commission in {currency}", currency=wording.currency_name(currency)),
            [each.agent for each in rows],
            series,
        )


class StageCount(Record):
    stage: Stage
    customers: int


class PipelineReport(Report):
    results: list[StageCount]

    def view(self) -> View:
        names: list[str] = [STAGE_NAMES[each.stage] for each in self.results]
        rows = [
            [name, f"{each.customers:,}", share(each.customers, self.total)]
            for name, each in zip(names, self.results, strict=True)
        ]
        return View(
            plural("{n} customer", "{n} customers", self.total),
            text=self.scope(),
            table=Table([_("Stage"), _("Customers"), _("Percent")], rows) if self.total else None,
            chart=Chart(_("The pipeline"), names, {_("Customers"): [each.customers for each in self.results]})
            if self.total
            else None,
        )


class SourceFigures(Record):
    source: Words
    customers: int
    viewing_or_further: int
    won: int
    lost: int
    conversion: float  # The percentage that were won.


class SourcesReport(Report):
    results: list[SourceFigures]

    def view(self) -> View:
        title = plural("{n} customer", "{n} customers", self.total)
        if not self.results:
            return View(title, text=self.scope())
        headers: list[str] = [
            _("Source"),
            _("Customers"),
            _("Viewing or further"),
            _("Won"),
            _("Lost"),
            _("Conversion"),
        ]
        rows = [
            [
                each.source,
                *(f"{count:,}" for count in (each.customers, each.viewing_or_further, each.won, each.lost)),
                share(each.won, each.customers),
            ]
            for each in self.results
        ]
        largest = self.results[:MOST_BARS]
        series: dict[str, list[float]] = {
            _("Customers"): [each.customers for each in largest],
            _("Won"): [each.won for each in largest],
        }
        chart = Chart(_("Customers by source"), [each.source for each in largest], series)
        return View(title, text=self.scope(), table=Table(headers, rows), chart=chart)


class AgentsWork(Record):
    agent: str
    new_customers: int
    notes: int
    viewings: int
    offers: int
    deals: int


class AgentsReport(Report):
    results: list[AgentsWork]

    def view(self) -> View:
        if not self.results:
            return View(_("Each agent's work"), text=self.scope(), notes=[_("Nothing.")])
        rows = [[each.agent, *(f"{getattr(each, kind):,}" for kind in WORK)] for each in self.results]
        busiest = self.results[:MOST_BARS]
        series: dict[str, list[float]] = {
            WORK[kind]: [getattr(each, kind) for each in busiest] for kind in ("viewings", "offers", "deals")
        }
        chart = Chart(_("Each agent's work"), [each.agent for each in busiest], series) if len(busiest) > 1 else None
        return View(
            _("Each agent's work"), text=self.scope(), table=Table([_("Agent"), *WORK.values()], rows), chart=chart
        )


class TargetSet(Result):
    agent: Words
    amount: Number
    currency: str
    month: date

    def view(self) -> View:
        amount = wording.money(self.amount, self.currency, "month") if self.amount else _("none")
        return View(facts={_("For"): self.agent, _("Commission"): amount, _("Starting"): wording.day(self.month)})


def share(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "–"


def reached(commission: float, target: float) -> str:
    return _("{share} reached", share=share(commission, target))


def _cells(row: AgentsDeals) -> dict[str, str]:
    return {
        _("Agent"): row.agent,
        _("Deals"): f"{row.deals:,}",
        _("Sales"): wording.money(row.value, row.currency),
        _("Rents"): _rents_in_words(row.rents, row.currency) or "–",
        _("Commission"): wording.money(row.commission, row.currency),
        _("Target"): wording.money(row.target, row.currency) if row.target else "–",
        _("Reached"): share(row.commission, row.target or 0),
    }


def _rents_in_words(rents: list[Rents], currency: str) -> str:
    return joined(" · ", [wording.money(each.value, currency, each.period) for each in rents])
