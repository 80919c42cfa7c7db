"""What is given back of plans: one in brief, and one's whole schedule."""

from datetime import date
from decimal import Decimal
from itertools import groupby

from pydantic import SkipValidation

from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Table, View, Words, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.schedule import Payment
from tools.listings.plans.wording import plan_in_words, when_due

MOST_ROWS = 18  # With more, equal instalments share a row, so that the table fits in one message.
KIND_NAMES = {
    "cash": _("Cash price"),
    "down_payment": _("Down payment"),
    "sellers_cash": _("Cash to the seller"),
    "instalment": _("Instalment"),
    "instalments": _("Instalments"),
    "lump_sum": _("Lump sum"),
    "unscheduled": _("The rest"),
}


def number(amount: Decimal | float | None) -> Number | None:
    return None if amount is None else wording.number(amount)


class LumpSumRow(Record):
    amount: Number
    currency: str | None = None
    when: Words


class PlanRow(Record):
    plan: int
    price: Number | None = None
    currency: str | None = None
    down_payment: Number | None = None
    instalment: Number | None = None
    every: str | None = None
    years: Number | None = None
    lump_sums: list[LumpSumRow] = []
    line: Words = for_the_view("")

    @classmethod
    def of(cls, plan: Plan, place: int) -> "PlanRow":
        currency = plan.currency or None
        lump_sums = plan.parts.lump_sums if plan.parts else []
        stated = dict.fromkeys((amount, when_due(each)) for each, amount in lump_sums)
        return cls(
            plan=place,
            price=number(plan.price),
            currency=currency,
            down_payment=number(plan.down_payment),
            instalment=number(plan.instalment),
            every=plan.terms.every,
            years=number(plan.years),
            lump_sums=[LumpSumRow(amount=wording.number(each), currency=currency, when=when) for each, when in stated],
            line=plan_in_words(plan),
        )

    @property
    def label(self) -> str:
        return _("Plan {number}", number=self.plan)


class PaymentRow(Record):
    kind: str
    due: date | None = None
    when: Words = ""  # Where it has no date.
    amount: Number
    currency: str | None = None

    @classmethod
    def of(cls, payment: Payment, currency: str | None) -> "PaymentRow":
        when = "" if payment.day else payment.when
        return cls(
            kind=payment.kind, due=payment.day, when=when, amount=wording.number(payment.amount), currency=currency
        )


class Payments(Result):
    property: str | None = None
    currency: str | None = None
    price: Number
    down_payment: Number | None = None
    instalment: Number | None = None
    count: int | None = None
    last_instalment: Number | None = None
    every: str | None = None
    years: Number | None = None
    monthly: Number | None = None
    cash_price: Number | None = None
    discount: Number | None = None
    price_before_discount: Number | None = None
    maintenance: Number | None = None
    schedule: list[PaymentRow]
    other_plans: list[PlanRow] = []
    assumptions: list[Words]
    title: Words = for_the_view()
    about: Words = for_the_view("")
    payments: SkipValidation[list[Payment]] = for_the_view([])
    actions: list[Action] = for_the_view([])

    def view(self) -> View:
        off = self.discount and _(
            "{discount} off {price}", discount=self._money(self.discount), price=self._money(self.price_before_discount)
        )
        facts = {
            _("Discount"): off or None,
            _("Cash price"): self._money(self.cash_price) if self.cash_price else None,
            _("Averaged over a month"): self._money(self.monthly) if self.monthly and self.every != "month" else None,
            _("Maintenance, on top"): self._money(self.maintenance) if self.maintenance else None,
            **{each.label: each.line for each in self.other_plans},
        }
        rows = [*self._rows(), [_("Total"), "", "", self._money(self.price)]]
        headers: list[str] = [_("Payment"), _("Due"), _("Each"), _("In all")]
        if not any(row[2] for row in rows):
            headers, rows = [_("Payment"), _("Due"), _("Amount")], [[*row[:2], row[3]] for row in rows]
        table = Table(headers, rows, text_columns=2)
        return View(self.title, self.about, filled(facts), notes=self.assumptions, table=table, actions=self.actions)

    def _rows(self) -> list[list[str]]:
        labelled = list(zip(labels(self.payments), self.payments, strict=True))
        if len(labelled) <= MOST_ROWS:
            return [[label, each.when, "", self._money(each.amount)] for label, each in labelled]
        by_kind = sorted(labelled, key=lambda pair: (pair[1].kind, pair[1].day is None))
        runs = [list(run) for _same, run in groupby(by_kind, lambda pair: (pair[1].kind, pair[1].amount))]
        return [self._run(run) for run in sorted(runs, key=lambda run: run[0][1].order)]

    def _run(self, run: list[tuple[str, Payment]]) -> list[str]:
        (label, first), last, count = run[0], run[-1][1], len(run)
        if count == 1:
            return [label, first.when, "", self._money(first.amount)]
        name = plural("{n} instalment", "{n} instalments", count)
        if first.kind == "lump_sum":
            name = plural("{n} lump sum", "{n} lump sums", count)
        when = _("from {first} to {last}", first=first.when, last=last.when)
        if first.kind == "lump_sum" and count <= 3:
            when = joined(", ", [each.when for _label, each in run])
        return [name, when, self._money(first.amount), self._money(first.amount * count)]

    def _money(self, amount: Decimal | float | None) -> str:
        return wording.money(amount, self.currency)


def labels(payments: list[Payment]) -> list[str]:
    """Instalments are numbered."""
    found: list[str] = []
    instalments = 0
    for each in payments:
        instalments += each.kind == "instalment"
        found.append(
            _("Instalment {number}", number=instalments) if each.kind == "instalment" else KIND_NAMES[each.kind]
        )
    return found
