"""The firm's VAT, month by month: on what was billed, and in what came in."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from store.brokerage import figures
from store.brokerage.figures import Tax
from store.engine.tables import Json
from tools.deals.results import amount
from tools.kit.people import People
from tools.kit.results import Number, Record, Refusal
from tools.kit.views import View
from tools.language import wording
from tools.language.phrases import _
from tools.reports.results import Report, by_currency, figure, first_of, main_currency_first, table_of
from tools.reports.scope import Scope, quarter_of


class TaxFigures(Record):
    month: date | None = None
    currency: str
    commission: Number
    vat: Number
    collected: Number
    collected_vat: Number
    withheld: Number = 0

    def cells(self) -> dict[str, str]:
        return {
            _("Month"): wording.month(self.month) if self.month else "",
            _("Commission"): figure(self.commission, self.currency),
            _("VAT on it"): figure(self.vat, self.currency),
            _("Came in"): figure(self.collected, self.currency),
            _("VAT with it"): figure(self.collected_vat, self.currency),
            _("Tax withheld"): figure(self.withheld, self.currency) if self.withheld else "",
        }

    def as_facts(self) -> dict[str, str | None]:
        return {
            _("VAT on deals closed"): figure(self.vat, self.currency),
            _("VAT that came in"): figure(self.collected_vat, self.currency),
            _("Tax withheld"): figure(self.withheld, self.currency) if self.withheld else None,
        }


class VatReport(Report):
    totals: list[TaxFigures]
    results: list[TaxFigures]

    def view(self) -> View:
        if not self.results:
            return self.framed(_("VAT"), notes=[_("Nothing.")])
        facts, table = by_currency([each.as_facts() for each in self.totals]), [each.cells() for each in self.results]
        return self.framed(_("VAT"), facts, table=table_of(table), actions=self.as_a_sheet("vat"))


def report(scope: Scope) -> VatReport:
    ctx, days = scope.ctx, scope.days or quarter_of(scope.ctx.today)
    if not ctx.access.runs_the_office:
        raise Refusal(_("Only a manager or an admin can see the firm's VAT."))
    by_month: dict[str, dict[date, list[Tax]]] = defaultdict(lambda: defaultdict(list))
    for each in figures.tax_by_day(ctx.db, days):
        by_month[each.currency][each.day.replace(day=1)].append(each)
    rows, totals = [], []
    for currency in main_currency_first(by_month, ctx.org.currency):
        months = {
            month: theirs for month, theirs in sorted(by_month[currency].items()) if any(_summed(theirs).values())
        }
        rows += [TaxFigures(month=month, currency=currency, **_summed(theirs)) for month, theirs in months.items()]
        if months:
            totals.append(TaxFigures(currency=currency, **_summed([day for each in months.values() for day in each])))
    counts = _(
        "VAT on commission, by the day each deal closed and by the day its money came in. "
        "Cancellations and refunds are taken off on their own day, and tax withheld counts as come in."
    )
    described = scope._replace(people=People()).described(days)
    return VatReport(total=len(rows), counts=counts, totals=totals, **first_of(rows, scope.most_rows), **described)


def _summed(days: Sequence[Tax]) -> Json:
    return {name: amount(sum(getattr(each, name) for each in days)) for name in Tax._fields[2:]}
