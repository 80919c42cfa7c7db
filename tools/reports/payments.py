"""The money that has moved, row by row."""

from datetime import date

from store.brokerage import accounts
from store.brokerage.deals import Deal, Payer
from store.brokerage.ledger import Entry, EntryKind
from store.engine.tables import Json
from tools.customers.results import name_of
from tools.deals.payers import payer_name
from tools.deals.results import PAYMENT_NAMES, amount
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, View, Words, filled, more_button, page_after
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.reports.results import figure, table_of
from tools.reports.scope import Scope

PAYMENTS_A_PAGE = 20


class Movement(Record):
    payment: int
    day: date
    kind: EntryKind
    party: Words
    amount: Number  # With any VAT. It is below zero if it went out, so that a reversal cancels what it reverses.
    vat: Number = 0
    currency: str
    deal: int
    property: str
    reverses: int | None = None

    def cells(self) -> dict[str, str]:
        reversal = _("reverses payment {id}", id=self.reverses) if self.reverses else None
        return {
            _("Date"): wording.day(self.day),
            _("Payment"): joined(" · ", [PAYMENT_NAMES[self.kind], reversal, _("payment {id}", id=self.payment)]),
            _("From or to"): self.party,
            _("Deal"): joined(" · ", [self.property, _("deal {id}", id=self.deal)]),
            _("Amount"): figure(self.amount, self.currency),
        }


class PaymentList(Result):
    total: int
    results: list[Movement]
    next_page: int | None = None
    arguments: Json = for_the_view({})

    def view(self) -> View:
        sheet = [Action(_("Excel"), "export_sheet", {"kind": "payments", **self.arguments}, is_private=True)]
        return View(
            plural("{n} payment", "{n} payments", self.total),
            notes=[_("With VAT. What went out is below zero.")] if self.results else [],
            table=table_of([each.cells() for each in self.results], text_columns=4),
            actions=[*more_button("list_payments", self.arguments, self.next_page), *(sheet if self.results else ())],
        )


def listed(scope: Scope, page: int) -> PaymentList:
    ctx, size = scope.ctx, scope.ctx.page_size(PAYMENTS_A_PAGE)
    payee_ids = (
        scope.agent_ids if ctx.access.is_manager else tuple(filter(ctx.access.sees_pay_of, scope.agent_ids or ()))
    )
    where = accounts.payments_of(scope.days, scope.agent_ids, payee_ids)
    total, found = accounts.count_payments(ctx.db, where), accounts.payments(ctx.db, where, (page - 1) * size, size)
    deals = accounts.deals_by_id(ctx.db, [each.deal_id for each in found])
    payees = accounts.payees(ctx.db, [each.id for each in found if not each.payer])
    rows = [_row(ctx, each, deals[each.deal_id], payees.get(each.id, "")) for each in found]
    asked = filled(scope.described(scope.days)["arguments"])
    return PaymentList(total=total, results=rows, next_page=page_after(page, size, total), arguments=asked)


def _row(ctx: ToolContext, entry: Entry, deal: Deal, payee: str) -> Movement:
    party = payer_name(entry.payer, deal.terms.get("developer"), deal.kind) if entry.payer else payee
    return Movement(
        payment=entry.id,
        day=entry.day,
        kind=entry.kind,
        party=name_of(ctx, deal.customer) if entry.payer == Payer.BUYER and deal.customer else party,
        amount=amount(entry.moved_mills),
        vat=amount(entry.collected_vat_mills),
        currency=entry.currency,
        deal=deal.id,
        property=deal.listing.ref,
        reverses=entry.reverses_id,
    )
