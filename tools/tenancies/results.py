"""What the tools for tenancies and cheques give back."""

from datetime import date
from typing import Literal

from store.brokerage.tenancies import UNPAID, Cheque, ChequeState, Tenancy
from store.engine.tables import Json
from tools.customers.results import name_of
from tools.deals.results import amount
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings import privacy
from tools.tenancies import notices
from tools.tenancies.cards import CHEQUE_STATES, facts_of, home_in_words, rent_in_words, term_in_words
from tools.tenancies.contract import Contract, Term
from tools.tenancies.schedule import A_DAY

Standing = Literal["running", "expired", "ending", "ended"]  # One that has expired awaits Renew or Ending.


class ChequeRow(Result):
    id: int
    tenancy: int
    ref: str
    tenant: Words
    due: date
    amount: Number
    currency: str
    status: ChequeState
    number: str | None = None
    bank: str | None = None
    is_overdue: bool = False
    replacement: "ChequeRow | None" = None

    @classmethod
    def of(cls, ctx: ToolContext, cheque: Cheque) -> "ChequeRow":
        ctx.db.has_shown_secrets = True
        tenancy = cheque.tenancy
        return cls(
            **{name: getattr(cheque, name) for name in ("id", "due", "status", "number", "bank")},
            tenancy=tenancy.id,
            ref=tenancy.listing.ref,
            tenant=name_of(ctx, tenancy.customer) if tenancy.customer else _("erased"),
            amount=amount(cheque.amount_mills),
            currency=tenancy.currency,
            is_overdue=cheque.status == ChequeState.DUE and cheque.due < ctx.today,
        )

    def item(self) -> Item:
        state = _("overdue") if self.is_overdue else CHEQUE_STATES[self.status]
        title = joined(" · ", [wording.money(self.amount, self.currency), wording.day(self.due), state])
        number = _("no. {number}", number=self.number) if self.number else None
        line = joined(" · ", [self.ref, self.tenant, number, self.bank, _("cheque {id}", id=self.id)])
        return Item(title, [line], actions=self.actions())

    def view(self) -> View:
        return View(items=[each.item() for each in (self, self.replacement) if each])

    def actions(self) -> list[Action]:
        def marking(label: str, status: str, asks: list[str]) -> Action:
            return Action(label, "update_cheque", {"cheque": self.id, "status": status}, asks, is_decision=not asks)

        if self.status not in UNPAID:
            return []
        is_due = self.status == ChequeState.DUE
        second = marking(_("Bounced"), "bounced", []) if is_due else marking(_("Replace"), "replaced", ["day"])
        return [marking(_("Cleared"), "cleared", []), second]


class Sum(Record):
    amount: Number
    currency: str


class ChequeList(Result):
    total: int
    results: list[ChequeRow]
    unpaid: list[Sum] = []
    next_page: int | None = None
    arguments: Json = for_the_view({})
    filters: Words = for_the_view("")

    def view(self) -> View:
        sums = joined(", ", [wording.money(each.amount, each.currency) for each in self.unpaid])
        return View(
            joined(" · ", [plural("{n} cheque", "{n} cheques", self.total), self.filters]),
            text=_("Still to clear: {sums}", sums=sums) if self.unpaid and self.total > 1 else "",
            items=[row.item() for row in self.results],
            actions=more_button("list_cheques", self.arguments, self.next_page),
        )


class TermRow(Record):
    starts: date
    ends: date
    rent: Number
    currency: str
    period: str
    registration: str | None = None

    @staticmethod
    def values_of(term: Term, currency: str) -> Json:
        said = {name: getattr(term, name) for name in ("starts", "ends", "period", "registration")}
        return said | {"rent": amount(term.rent_mills), "currency": currency}


class TenancyRow(TermRow, Result):
    """Its `ends` is the tenant's last day, once that is known."""

    id: int
    ref: str
    tenant: Words
    agent: str | None = None
    status: Standing
    rent_for_the_term: Number
    deposit: Number | None = None
    yearly_rise: Number | None = None
    notice_by: date | None = None
    vacant_from: date | None = None
    # The rest is only for one that is shown by itself.
    landlord: str | None = None
    earlier_terms: list[TermRow] = []
    cheques: list[Json] = []
    fee_deal: int | None = None  # After a renewal.
    heading: Words = for_the_view("")
    facts: dict[Words, Words] = for_the_view({})

    @classmethod
    def of(cls, ctx: ToolContext, tenancy: Tenancy, *, in_full: bool = True) -> "TenancyRow":
        contract, last_day = Contract.of(tenancy), tenancy.last_day
        row = cls(
            **cls.values_of(contract, contract.currency) | {"ends": contract.until},
            id=tenancy.id,
            ref=tenancy.listing.ref,
            tenant=name_of(ctx, tenancy.customer) if tenancy.customer else _("erased"),
            agent=tenancy.agent.name if tenancy.agent else None,
            status=_standing(ctx, tenancy),
            rent_for_the_term=amount(contract.total_mills),
            deposit=amount(contract.deposit_mills) if contract.deposit_mills else None,
            yearly_rise=wording.number(contract.yearly_rise) if contract.yearly_rise else None,
            notice_by=notices.last_day_for_notice(ctx, contract),
            vacant_from=last_day + A_DAY if last_day else None,
            heading=home_in_words(ctx, tenancy),
        )
        if in_full:
            row._add_the_rest(ctx, tenancy, contract)
        else:
            rent = rent_in_words(contract.rent_mills, contract.currency, contract.period)
            by = row.notice_by
            notice = _("notice by {day}", day=wording.day(by)) if by and by >= ctx.today else None
            row.facts = {_("Rent"): joined(" · ", [rent, notice])}
        return row

    def item(self) -> Item:
        day = wording.day(self.ends)
        standing = {
            "running": _("ends {day}", day=day),
            "expired": _("its term ended on {day}", day=day),
            "ending": _("leaving on {day}", day=day),
            "ended": _("left on {day}", day=day),
        }
        line = joined(" · ", [standing[self.status], self.agent, _("tenancy {id}", id=self.id)])
        return Item(joined(" · ", [self.heading, self.tenant]), [line], self.facts, actions=self.actions())

    def view(self) -> View:
        return View(items=[self.item()])

    def actions(self) -> list[Action]:
        which = {"tenancy": self.id}
        cheques = Action(_("Cheques"), "list_cheques", which)
        if self.status in ("ending", "ended"):
            return [cheques]
        renew = Action(_("Renew"), "renew_tenancy", which, asks=["rent", "months", "cheques", "fee"])
        return [renew, Action(_("Ending"), "end_tenancy", which), cheques]

    def _add_the_rest(self, ctx: ToolContext, tenancy: Tenancy, contract: Contract) -> None:
        home, currency = tenancy.listing, contract.currency
        self.earlier_terms = [TermRow(**self.values_of(each, currency)) for each in contract.earlier_terms]
        brief = {"id", "due", "amount", "currency", "status"}
        own = (each for each in tenancy.cheques if each.term == len(contract.earlier_terms))
        self.cheques = [ChequeRow.of(ctx, each).model_dump(mode="json", include=brief) for each in own]
        if privacy.is_trusted_with(ctx, home):
            said = (contract.landlord or home.owner_name, wording.phone(contract.landlord_phone or home.owner_phone))
            self.landlord = joined(", ", said) or None
        earlier = [
            joined(" · ", [term_in_words(each), rent_in_words(each.rent_mills, currency, each.period)])
            for each in contract.earlier_terms
        ]
        more = {_("Landlord"): self.landlord, _("Earlier terms"): joined("\n", earlier)}
        self.facts = facts_of(ctx, contract) | filled(more)


def _standing(ctx: ToolContext, tenancy: Tenancy) -> Standing:
    if tenancy.last_day:
        return "ended" if tenancy.is_over else "ending"
    return "expired" if tenancy.ends < ctx.today else "running"


class TenancyList(Result):
    total: int
    results: list[TenancyRow]
    next_page: int | None = None
    arguments: Json = for_the_view({})
    filters: Words = for_the_view("")

    def view(self) -> View:
        return View(
            joined(" · ", [plural("{n} tenancy", "{n} tenancies", self.total), self.filters]),
            items=[row.item() for row in self.results],
            actions=more_button("list_tenancies", self.arguments, self.next_page),
        )
