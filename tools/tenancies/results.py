"""What the tools for tenancies and cheques give back, and how their terms are worded."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from store.brokerage.tenancies import UNPAID, Cheque, ChequeState, Tenancy
from store.engine.tables import Json, from_mills
from tools.customers.results import name_and_phone, name_of
from tools.deals.results import amount, money
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings import privacy
from tools.listings.wording import place
from tools.tenancies import notices
from tools.tenancies.contract import ChequeValues, Contract, Term
from tools.tenancies.schedule import A_DAY, WHOLE_TERM

MOST_CHEQUES_SHOWN = 12
CHEQUE_STATES = {
    ChequeState.DUE: _("due"),
    ChequeState.CLEARED: _("cleared"),
    ChequeState.BOUNCED: _("bounced"),
    ChequeState.REPLACED: _("replaced"),
    ChequeState.CANCELLED: _("void"),
}
Standing = Literal["running", "expired", "ending", "ended"]  # One that has expired awaits Renew or Ending.


def rent_in_words(mills: int, currency: str, period: str) -> str:
    if period == WHOLE_TERM:
        return _("{amount} for the whole term", amount=money(mills, currency))
    return wording.money(from_mills(mills), currency, period)


def term_in_words(term: Term) -> str:
    span = _("{first} to {last}", first=wording.day(term.starts), last=wording.day(term.ends))
    months = plural("{n} month", "{n} months", int(term.months)) if term.months.denominator == 1 else None
    return joined(" · ", [span, months])


def cheques_in_words(
    cheques: Sequence[ChequeValues], currency: str, *, with_states: bool = True, between: str = "\n"
) -> str:
    lines: list[str] = []
    for each in sorted(cheques, key=lambda each: each.due)[:MOST_CHEQUES_SHOWN]:
        state = CHEQUE_STATES[each.status] if with_states and each.status != ChequeState.DUE else None
        number = _("no. {number}", number=each.number) if each.number else None
        lines.append(joined(" · ", [wording.day(each.due), money(each.amount_mills, currency), number, state]))
    more = len(cheques) - len(lines)
    return joined(between, [*lines, _("and {more:,} more", more=more) if more else None])


def facts_of(ctx: ToolContext, contract: Contract) -> dict[str, str]:
    """Of its latest term."""
    currency, notice = contract.currency, notices.last_day_for_notice(ctx, contract)
    facts = {
        _("Term"): term_in_words(contract),
        _("Rent"): rent_in_words(contract.rent_mills, currency, contract.period),
        _("Yearly rise"): f"{contract.yearly_rise:g}%" if contract.yearly_rise else None,
        _("Rent for the term"): money(contract.total_mills, currency)
        if contract.total_mills != contract.rent_mills
        else None,
        _("Cheques"): cheques_in_words(contract.own_cheques, currency),
        _("Security deposit"): money(contract.deposit_mills, currency) if contract.deposit_mills else None,
        _("Registration number"): contract.registration,
        _("Last day for notice"): wording.day(notice) if notice else None,
        _("Tenant's last day"): wording.day(contract.last_day) if contract.last_day else None,
    }
    return filled(facts)


def differences(ctx: ToolContext, before: Contract, after: Contract, between: str = "\n") -> dict[str, str]:
    """Of the latest term."""
    old, new, found = facts_of(ctx, before), facts_of(ctx, after), {}
    for label in (each for each in new | old if old.get(each) != new.get(each) and each != _("Cheques")):
        was, becomes = old.get(label), new.get(label, _("none"))
        found[label] = wording.change(was, becomes) if was else becomes
    return found | _of_its_cheques(before, after, between)


def _of_its_cheques(before: Contract, after: Contract, between: str) -> dict[str, str]:
    """Each that changes, or else both lists, if they cannot be paired."""
    is_renewed = len(before.terms) != len(after.terms)
    old, new, currency = [] if is_renewed else before.own_cheques, after.own_cheques, after.currency
    if len(old) != len(new):
        lists = {_("Cheques until now"): old, _("Cheques"): new}
        return filled({label: cheques_in_words(each, currency, between=between) for label, each in lists.items()})
    lines: list[str] = []
    for pair in (each for each in zip(old, new, strict=True) if each[0] != each[1]):
        days, sums = [wording.day(each.due) for each in pair], [money(each.amount_mills, currency) for each in pair]
        states, numbers = [CHEQUE_STATES[each.status] for each in pair], [each.number or _("none") for each in pair]
        shown = [days, sums, *(each for each in (states, numbers) if each[0] != each[1])]
        lines.append(joined(" · ", [was if was == now else wording.change(was, now) for was, now in shown]))
    more = len(lines) - MOST_CHEQUES_SHOWN
    rest = _("and {more:,} more", more=more) if more > 0 else None
    return filled({_("Cheques"): joined(between, [*lines[:MOST_CHEQUES_SHOWN], rest])})


def naming(ctx: ToolContext, tenancy: Tenancy) -> dict[str, str]:
    """The facts that tell a person which tenancy is meant."""
    tenant = name_and_phone(ctx, tenancy.customer) if tenancy.customer else _("erased")
    return {_("Property"): _home(ctx, tenancy), _("Tenant"): tenant}


def _home(ctx: ToolContext, tenancy: Tenancy) -> str:
    ctx.db.has_shown_secrets = True
    home = tenancy.listing
    unit = home.unit_number if privacy.is_trusted_with(ctx, home) else None
    return joined(" · ", [home.ref, place(home.compound, home.district or home.city), unit])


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
            heading=_home(ctx, tenancy),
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
