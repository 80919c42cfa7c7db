"""The report on deals and their commission, by itself or against other days."""

from collections.abc import Iterator
from datetime import date

from store.brokerage.figures import Days
from tools.kit.results import Number, Record
from tools.kit.views import Action, Chart, Table, View, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.reports.results import MOST_BARS, Report, by_currency, figure, in_words, share, signed, table_of


class Rents(Record):
    """The lettings whose rents are for one period. Those of two periods do not add up."""

    period: str | None = None
    deals: int
    value: Number


class Figures(Record):
    currency: str
    deals: int
    sales: int = 0
    value: Number  # Of the sales.
    rents: list[Rents] = []
    commission: Number  # The sum of the next three.
    sales_commission: Number = 0
    rents_commission: Number = 0
    renewal_fees: Number = 0
    collected: Number  # In these days, whenever its deal closed.
    target: Number | None = None
    sales_target: Number | None = None
    target_for_the_month: Number | None = None  # Where the days run from its first to today.
    sales_target_for_the_month: Number | None = None
    left_to_target: Number | None = None
    left_to_sales_target: Number | None = None

    def money(self, amount: Number) -> str:
        return figure(amount, self.currency)

    def rents_in_words(self) -> str:
        return joined(" · ", [figure(each.value, self.currency, each.period) for each in self.rents])


class Totals(Figures):
    due: Number  # At the end of these days, on the deals that closed in them.
    fell_through: int = 0
    target_by_today: Number | None = None
    sales_target_by_today: Number | None = None
    earned: Number | None = None  # In one agent's report: their own shares, as seller, holder and leader.

    def as_facts(self) -> dict[str, str | None]:
        sources = [
            _("{amount} from sales", amount=figure(self.sales_commission)) if self.sales_commission else None,
            _("{amount} from lettings", amount=figure(self.rents_commission)) if self.rents_commission else None,
            _("{amount} from renewals", amount=figure(self.renewal_fees)) if self.renewal_fees else None,
        ]
        is_mixed = self.commission != self.sales_commission
        return {
            _("Sales"): self.money(self.value) if self.value or not self.rents else None,
            _("Rents"): self.rents_in_words(),
            _("Commission"): joined(" · ", [self.money(self.commission), *(sources if is_mixed else ())]),
            _("Came in"): self.money(self.collected),
            _("Still due on these deals"): self.money(self.due) if self.due else None,
            _("Target"): self._progress(self.commission, "target"),
            _("Sales target"): self._progress(self.value, "sales_target"),
            _("Own share"): None if self.earned is None else self.money(self.earned),
        }

    def _progress(self, done: Number, name: str) -> str | None:
        """A month that is under way has its whole target first, and then as much of it as falls by today."""
        target, by_today = getattr(self, name), getattr(self, f"{name}_by_today")
        if whole := getattr(self, f"{name}_for_the_month"):
            target, by_today = whole, target
        if not target:
            return None
        pace = _("{amount} expected by today", amount=figure(by_today)) if by_today else None
        left = getattr(self, f"left_to_{name}")
        to_go = _("{amount} to go", amount=figure(left)) if left else None
        return joined(" · ", [self.money(target), _("{share} reached", share=share(done, target)), to_go, pace])


class AgentsDeals(Figures):
    agent: str

    def cells(self) -> dict[str, str]:
        def progress(done: Number, target: Number | None) -> str:
            return _("{share} of {target}", share=share(done, target), target=figure(round(target))) if target else ""

        return {
            _("Agent"): self.agent,
            _("Deals"): signed(f"{self.deals:,}"),
            _("Sales"): self.money(self.value) if self.value else "",
            _("Sales target"): progress(self.value, self.sales_target_for_the_month or self.sales_target),
            _("Rents"): self.rents_in_words(),
            _("Commission"): self.money(self.commission),
            _("Target"): progress(self.commission, self.target_for_the_month or self.target),
            _("Came in"): self.money(self.collected),
        }


class OtherDays(Record):
    day: date
    until: date
    totals: list[Figures]

    def in_currency(self, currency: str) -> Figures:
        nothing = Figures(currency=currency, deals=0, value=0, commission=0, collected=0)
        return next((each for each in self.totals if each.currency == currency), nothing)

    def heading(self) -> str:
        return in_words(Days(self.day, self.until))


class DealsReport(Report):
    totals: list[Totals]
    results: list[AgentsDeals]
    against: OtherDays | None = None
    against_so_far: OtherDays | None = None  # As many of its days as have passed of these.

    def view(self) -> View:
        title = plural("{n} deal", "{n} deals", self.total) if self.total >= 0 else _("Deals")
        lost = sum(each.fell_through for each in self.totals)
        notes: list[str] = (
            [_("Deals that fell through in these days, and are taken off: {count}", count=lost)] if lost else []
        )
        payments = Action(_("Money in and out"), "list_payments", filled(self.arguments))
        actions = [payments, *self.as_a_sheet("report")] if self.results else []
        if self.against:
            table, chart = self._compared(self.against)
            return self.framed(title, notes=notes, table=table, chart=chart)
        table = table_of([each.cells() for each in self.results])
        return self.framed(title, self.facts(), notes=notes, table=table, chart=self._chart(), actions=actions)

    def facts(self) -> dict[str, str]:
        return by_currency([each.as_facts() for each in self.totals])

    def _chart(self) -> Chart | None:
        """Of the currency with the most deals."""
        currency = self.totals[0].currency if self.totals else None
        rows = [each for each in self.results if each.currency == currency][:MOST_BARS]
        if len(rows) < 2 or not currency:
            return None
        series: dict[str, list[float]] = {_("Commission"): [each.commission for each in rows]}
        if any(each.target for each in rows):
            series[_("Target")] = [each.target_for_the_month or each.target or 0 for each in rows]
        return Chart(_chart_title(currency), [each.agent for each in rows], series)

    def _compared(self, against: OtherDays) -> tuple[Table | None, Chart | None]:
        """The change is from as many days as have passed, and the whole of the other period stands last."""
        assert self.day and self.until
        these = OtherDays(day=self.day, until=self.until, totals=list(self.totals))
        periods = [these, *filter(None, (self.against_so_far, against))]
        currencies = list(dict.fromkeys(each.currency for period in periods for each in period.totals))
        if not currencies:
            return None, None
        rows = [row for each in currencies for row in _side_by_side([period.in_currency(each) for period in periods])]
        headings = [each.heading() for each in periods]
        drawn = [each.in_currency(currencies[0]) for each in periods]
        series: dict[str, list[float]] = {
            _("Commission"): [each.commission for each in drawn],
            _("Came in"): [each.collected for each in drawn],
        }
        table = Table([_("Figure"), *headings[:2], _("Up or down"), *headings[2:]], rows)
        return table, Chart(_chart_title(currencies[0]), headings, series)


def _side_by_side(periods: list[Figures]) -> Iterator[list[str]]:
    currency = periods[0].currency
    counts: dict[str, list[Number]] = {
        _("Homes sold"): [each.sales for each in periods],
        _("Homes let"): [each.deals - each.sales for each in periods],
    }
    amounts: dict[str, list[Number]] = {
        _("Sales"): [each.value for each in periods],
        _("Commission"): [each.commission for each in periods],
        _("From lettings"): [each.rents_commission for each in periods],
        _("From renewals"): [each.renewal_fees for each in periods],
        _("Came in"): [each.collected for each in periods],
    }
    for label, values in {**counts, **amounts}.items():
        now, then, *_whole = values
        cells = [figure(each, currency if label in amounts else None) for each in values]
        change = signed(f"{now / then - 1:+.0%}") if then > 0 else "–"
        if any(values):
            yield [label, *cells[:2], change, *cells[2:]]


def _chart_title(currency: str) -> str:
    return _("Commission in {currency}", currency=wording.currency_name(currency))
