"""Who owes the firm what, and for how long."""

from store.brokerage import accounts, deals
from store.brokerage.accounts import Debt
from store.brokerage.deals import Deal, Payer
from store.engine.tables import Json
from tools.customers.results import name_of
from tools.deals import posting
from tools.deals.payers import payer_name
from tools.deals.results import amount, bulleted
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record
from tools.kit.views import Action, Chart, View, Words, filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.reports.results import Report, by_currency, figure, first_of, main_currency_first, table_of
from tools.reports.scope import Scope

MOST_REFUNDS = 12  # Deals.
AGES = {
    "not_yet_due": _("Not yet due"),
    "up_to_30_days": _("0 to 30 days"),
    "up_to_60_days": _("31 to 60 days"),
    "up_to_90_days": _("61 to 90 days"),
    "over_90_days": _("Over 90 days"),
}


class Owing(Record):
    """All but `outstanding` are with VAT, as the payer is asked for them."""

    payer: Words = ""
    currency: str
    owed: Number
    outstanding: Number
    overdue: Number  # Past a date that was agreed.
    not_yet_due: Number = 0
    up_to_30_days: Number = 0
    up_to_60_days: Number = 0
    up_to_90_days: Number = 0
    over_90_days: Number = 0

    def cells(self) -> dict[str, str]:
        ages: dict[str, str] = {
            label: figure(getattr(self, age)) if getattr(self, age) else "" for age, label in AGES.items()
        }
        return {_("Payer"): self.payer, _("Owes"): figure(self.owed, self.currency), **ages}


class OwedTotals(Owing):
    to_refund: Number = 0

    def as_facts(self) -> dict[str, str | None]:
        net = _("{amount} before VAT", amount=figure(self.outstanding)) if self.outstanding != self.owed else None
        return {
            _("Owed to us"): joined(" · ", [figure(self.owed, self.currency), net]) if self.owed else None,
            _("Past its agreed date"): figure(self.overdue, self.currency) if self.overdue else None,
            _("To be refunded"): figure(self.to_refund, self.currency) if self.to_refund else None,
        }


class Refund(Record):
    payer: Words
    deal: int
    amount: Number  # With its VAT.
    currency: str

    def in_words(self) -> str:
        return joined(" · ", [self.payer, figure(self.amount, self.currency), _("deal {id}", id=self.deal)])


class OwedReport(Report):
    totals: list[OwedTotals]
    results: list[Owing]
    refunds: list[Refund] = []
    more_refunds: int = 0  # Deals beyond those.

    def view(self) -> View:
        title, facts = _("Who owes us what"), by_currency([each.as_facts() for each in self.totals])
        more = [_("Further deals: {count}", count=self.more_refunds)] if self.more_refunds else []
        facts |= filled({_("Whom to refund"): bulleted([*(each.in_words() for each in self.refunds), *more])})
        if not self.results:
            return self.framed(title, facts, notes=[_("Nobody owes us anything.")])
        main = next(each for each in self.totals if each.owed)
        chart = Chart(
            _("Owed in {currency}, by age", currency=wording.currency_name(main.currency)),
            list(AGES.values()),
            {_("Owed to us"): [getattr(main, age) for age in AGES]},
        )
        listed = Action(_("The deals"), "list_deals", {"status": "due", **filled(self.arguments)})
        table = table_of([each.cells() for each in self.results])
        return self.framed(title, facts, table=table, chart=chart, actions=[listed, *self.as_a_sheet("owed")])


def report(scope: Scope) -> OwedReport:
    ctx, summed = scope.ctx, totals(scope)
    count, debtors = accounts.debtors(ctx.db, ctx.today, scope.agent_ids, scope.most_rows)
    by_id = accounts.deals_by_id(ctx.db, [each.deal_id for each in debtors])
    rows = [
        Owing(
            payer=_name(ctx, each.payer, each.developer, by_id[each.deal_id]),
            currency=each.currency,
            **_amounts(each.debt),
        )
        for each in debtors
    ]
    currencies = [each.currency for each in summed]
    rows.sort(key=lambda each: currencies.index(each.currency))
    counts = [
        _("Commission still to come, with its VAT. Its age is from its due date, or else from the day of closing."),
        _("It is as it stands today, whatever days were asked for.") if scope.days else None,
    ]
    listed = first_of(rows, scope.most_rows, count) | _refunds(scope)
    return OwedReport(total=count, counts=joined(" ", counts), totals=summed, **listed, **scope.described(None))


def totals(scope: Scope) -> list[OwedTotals]:
    ctx, nothing = scope.ctx, Debt._make(0 for _name in Debt._fields)
    debts, refunds = accounts.debts(ctx.db, ctx.today, scope.agent_ids), accounts.to_refund(ctx.db, scope.agent_ids)
    return [
        OwedTotals(currency=each, to_refund=amount(refunds.get(each, 0)), **_amounts(debts.get(each, nothing)))
        for each in main_currency_first([*debts, *refunds], ctx.org.currency)
    ]


def _refunds(scope: Scope) -> Json:
    ctx, rows = scope.ctx, []
    where = accounts.with_a_refund(scope.agent_ids)
    found = deals.matching(ctx.db, *where, limit=MOST_REFUNDS)
    for deal in found:
        balance = posting.balance_of(ctx, deal)
        for payer in filter(balance.to_refund_to, balance.payers):
            name = _name(ctx, payer, deal.terms.get("developer") if payer == Payer.DEVELOPER else None, deal)
            owed = amount(balance.to_refund_to(payer))
            rows.append(Refund(payer=name, deal=deal.id, amount=owed, currency=deal.currency))
    return {"refunds": rows, "more_refunds": deals.count(ctx.db, *where) - len(found)}


def _amounts(debt: Debt) -> Json:
    return {name: amount(mills) for name, mills in debt._asdict().items()}


def _name(ctx: ToolContext, payer: Payer, developer: str | None, deal: Deal) -> str:
    if payer == Payer.BUYER and deal.customer:
        return name_of(ctx, deal.customer)
    return developer or joined(" · ", [payer_name(payer, None, deal.kind), deal.listing.ref])
