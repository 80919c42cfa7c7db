"""What to pay each agent, and one agent's own statement."""

from collections.abc import Iterable
from typing import Any

from store.brokerage import accounts
from store.brokerage.accounts import Account
from store.brokerage.figures import Days
from store.engine.tables import Json
from store.firm import members
from store.firm.members import Member
from tools.deals.results import amount
from tools.kit.people import with_visible_pay
from tools.kit.results import Number, Record, for_the_view
from tools.kit.views import Action, Chart, View
from tools.language import wording
from tools.language.phrases import _, joined
from tools.reports.results import MOST_BARS, Report, by_currency, figure, first_of, main_currency_first, table_of
from tools.reports.scope import Scope, months_from

MOST_BUTTONS = 4
_NOTHING = Account(0, 0, 0, 0)


class Movements(Record):
    """Brought forward, plus released, less paid, is to pay less owed back."""

    agent: str | None = None  # A row is of an agent or an outside agency. In a statement it is of a deal.
    deal: int | None = None
    property: str | None = None
    currency: str
    earned: Number
    brought_forward: Number
    released: Number
    paid: Number
    to_pay: Number
    owed_back: Number = 0
    not_yet_released: Number = 0  # In a statement that runs to today.
    payee: str = for_the_view("")

    def cells(self) -> dict[str, str]:
        deal = joined(" · ", [self.property, _("deal {id}", id=self.deal)]) if self.deal else ""
        return {
            _("Agent"): self.agent or "",
            _("Deal"): deal,
            _("Earned"): figure(self.earned),
            _("Brought forward"): figure(self.brought_forward) if self.brought_forward else "",
            _("Released"): figure(self.released),
            _("Paid out"): figure(self.paid),
            _("To pay"): figure(self.to_pay, self.currency),
            _("Owed back"): figure(self.owed_back, self.currency) if self.owed_back else "",
            _("Waiting for its money"): figure(self.not_yet_released) if self.not_yet_released else "",
        }

    def as_facts(self) -> dict[str, str | None]:
        others: dict[str, Number] = {
            _("Owed back"): self.owed_back,
            _("Earned"): self.earned,
            _("Brought forward"): self.brought_forward,
            _("Released"): self.released,
            _("Paid out"): self.paid,
            _("Waiting for its money"): self.not_yet_released,
        }
        written = {label: figure(each, self.currency) if each else None for label, each in others.items()}
        return {_("To pay"): figure(self.to_pay, self.currency), **written}


class PayoutsReport(Report):
    totals: list[Movements]
    results: list[Movements]
    is_a_statement: bool = for_the_view(False)
    may_pay: bool = for_the_view(False)

    def view(self) -> View:
        title = _("Statement") if self.is_a_statement else _("What to pay each agent")
        facts = by_currency([each.as_facts() for each in self.totals])
        if not self.results:
            return self.framed(title, facts, notes=[_("Nothing to pay.")])
        table, actions = table_of([each.cells() for each in self.results]), self.as_a_sheet("payouts")
        return self.framed(title, facts, table=table, chart=self._chart(), actions=[*self._buttons(), *actions])

    def _buttons(self) -> list[Action]:
        payable = [
            each for each in (self.totals if self.is_a_statement else self.results) if each.to_pay and self.may_pay
        ]
        return [
            Action(
                _("Pay {name} {amount}", name=each.agent or self.agent, amount=figure(each.to_pay, each.currency)),
                "record_payment",
                {"kind": "paid_out", "agent": each.payee, "amount": str(figure(each.to_pay, each.currency))},
            )
            for each in payable[:MOST_BUTTONS]
        ]

    def _chart(self) -> Chart | None:
        currency = self.results[0].currency
        rows = [each for each in self.results if each.agent and each.to_pay and each.currency == currency][:MOST_BARS]
        title = _("To pay in {currency}", currency=wording.currency_name(currency))
        series: dict[str, list[float]] = {_("To pay"): [each.to_pay for each in rows]}
        return Chart(title, [each.agent or "" for each in rows], series) if len(rows) > 1 else None


def report(scope: Scope) -> PayoutsReport:
    ctx, days = scope.ctx, scope.days or months_from(scope.ctx.today)
    scope = scope._replace(people=with_visible_pay(ctx, scope.people))
    agent = scope.people.member
    rows, totals = _statement(scope, agent, days) if agent else _everyones(scope, days)
    return PayoutsReport(
        total=len(rows),
        counts=_(
            "A share is earned when its deal closes, and released as the money comes in. "
            "To pay is the balance at the period's end."
        ),
        totals=totals,
        is_a_statement=bool(agent),
        may_pay=ctx.access.is_manager and days.last >= ctx.today,
        **first_of(rows, scope.most_rows),
        **scope.described(days),
    )


def _everyones(scope: Scope, days: Days) -> tuple[list[Movements], list[Movements]]:
    """What one agent owes back is not set against what another is to be paid."""
    db = scope.ctx.db
    staff = {each.id: each for each in members.every(db)}
    of_members = {key: each for key, each in accounts.of_members(db, days).items() if scope.people.include(key[0])}
    of_partners = {} if scope.agent_ids else accounts.of_partners(db, days)
    rows = [
        Movements(agent=staff[whose].name, payee=_mention(staff[whose]), currency=currency, **_amounts([account]))
        for (whose, currency), account in of_members.items()
    ]
    rows += [
        Movements(agent=name, payee=name, currency=currency, **_amounts([account]))
        for (name, currency), account in of_partners.items()
    ]
    currencies = main_currency_first((each.currency for each in rows), scope.ctx.org.currency)
    rows.sort(key=lambda each: (currencies.index(each.currency), -each.to_pay, each.agent))
    every = [*of_members.items(), *of_partners.items()]
    return rows, [Movements(currency=each, **_amounts(_in_currency(every, each))) for each in currencies]


def _statement(scope: Scope, agent: Member, days: Days) -> tuple[list[Movements], list[Movements]]:
    """What they owe back on one deal is set against the others, as a payout does."""
    ctx = scope.ctx
    by_deal = accounts.of_a_member(ctx.db, days, agent.id)
    waiting = accounts.unreleased(ctx.db, agent.id) if days.last >= ctx.today else {}
    by_deal = dict.fromkeys(waiting, _NOTHING) | by_deal
    rows = [
        Movements(
            deal=deal, currency=currency, not_yet_released=amount(waiting.get((deal, currency), 0)), **_amounts([each])
        )
        for (deal, currency), each in by_deal.items()
    ]
    currencies = main_currency_first((each.currency for each in rows), ctx.org.currency)
    rows.sort(key=lambda each: (currencies.index(each.currency), -each.to_pay - each.owed_back, each.deal))
    shown = {each.deal or 0: each for each in rows[: scope.most_rows]}
    for deal in accounts.deals_by_id(ctx.db, list(shown)).values():
        shown[deal.id].property = deal.listing.ref
    totals = []
    for currency in currencies:
        netted = Account._make(map(sum, zip(_NOTHING, *_in_currency(by_deal.items(), currency), strict=True)))
        unreleased = sum(mills for (_deal, its_currency), mills in waiting.items() if its_currency == currency)
        figures = _amounts([netted]) | {"not_yet_released": amount(unreleased)}
        totals.append(Movements(currency=currency, payee=_mention(agent), **figures))
    return rows, totals


def _in_currency(keyed: Iterable[tuple[tuple[Any, str], Account]], currency: str) -> list[Account]:
    return [account for (_whose, its_currency), account in keyed if its_currency == currency]


def _amounts(summed: list[Account]) -> Json:
    mills = {name: sum(getattr(each, name) for each in summed) for name in ("earned", "released", "paid")}
    mills["brought_forward"] = sum(each.balance - each.released + each.paid for each in summed)
    mills["to_pay"] = sum(max(0, each.balance) for each in summed)
    mills["owed_back"] = sum(max(0, -each.balance) for each in summed)
    return {name: amount(each) for name, each in mills.items()}


def _mention(member: Member) -> str:
    return f"<@{member.user_id}>"
