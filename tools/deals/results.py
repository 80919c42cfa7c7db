"""A deal's parts, shares and payments. Its agents see its commission and their own shares; others, only their share."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from store.brokerage import ledger
from store.brokerage.deals import Deal, DealState, Part, Role
from store.brokerage.ledger import Entry, EntryKind
from store.engine.tables import from_mills
from tools.deals.commission import Stake
from tools.deals.payers import payer_name
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record, for_the_view
from tools.kit.views import Words
from tools.language import wording
from tools.language.phrases import _, joined

DEAL_STATES = {
    DealState.DUE: _("commission due"),
    DealState.COLLECTED: _("commission collected"),
    DealState.FELL_THROUGH: _("fell through"),
}
_ROLE_NAMES = {Role.HOLDER: _("as the listing's holder"), Role.LEADER: _("as team leader")}
PAYMENT_NAMES = {
    EntryKind.RECEIVED: _("Received"),
    EntryKind.WITHHELD: _("Tax withheld"),
    EntryKind.REFUNDED: _("Refunded"),
    EntryKind.PAID_OUT: _("Paid out"),
    EntryKind.REPAID: _("Paid back"),
}


class Cut(NamedTuple):
    """A stake, and its figures in mills."""

    stake: Stake
    amount: int
    released: int = 0
    paid: int = 0


class ShareRow(Record):
    agent: Words
    amount: Number
    released: Number
    paid: Number
    owed_back: Number = 0
    currency: str
    by_role: dict[Role, Number] = for_the_view({})  # Empty for the rest, if that holds shares that are not shown.

    def in_brief(self) -> str:
        return name_and_sum(self.agent, wording.money(self.amount, self.currency))

    def in_words(self) -> str:
        states = [
            _("{amount} released", amount=wording.money(self.released)) if self.released else None,
            _("{amount} paid", amount=wording.money(self.paid)) if self.paid else None,
            _("{amount} owed back", amount=wording.money(self.owed_back)) if self.owed_back else None,
        ]
        return joined(" · ", [self.in_brief(), *self._roles(), *states])

    def _roles(self) -> list[str]:
        """What it is for, where that is not the sale."""
        return [
            name if size == self.amount else _("{amount} of it {role}", amount=wording.money(size), role=name)
            for role, name in _ROLE_NAMES.items()
            if (size := self.by_role.get(role))
        ]


class PartRow(Record):
    payer: Words
    amount: Number  # This and the next are before VAT.
    outstanding: Number
    currency: str
    due: date | None = None
    condition: str | None = None
    is_overdue: bool = False

    @classmethod
    def of(cls, ctx: ToolContext, deal: Deal, part: Part) -> "PartRow":
        return cls(
            payer=payer_name(part.payer, part.payer_name, deal.kind),
            amount=amount(part.commission_mills),
            outstanding=amount(part.outstanding_mills),
            currency=deal.currency,
            due=part.due_on,
            condition=part.condition,
            is_overdue=bool(part.owed_mills and part.due_on and part.due_on < ctx.today),
        )

    def in_words(self, *, names_its_payer: bool) -> str:
        state = None if self.outstanding == self.amount else _("settled")
        if 0 < self.outstanding < self.amount:
            state = _("{amount} left", amount=wording.money(self.outstanding))
        when = wording.day(self.due) if self.due else self.condition
        size, payer = wording.money(self.amount, self.currency), self.payer if names_its_payer else None
        return joined(" · ", [size, payer, when, state, _("overdue") if self.is_overdue else None])


class PaymentRow(Record):
    payment: int
    kind: EntryKind
    amount: Number  # With any VAT.
    currency: str
    day: date
    party: Words

    def in_words(self) -> str:
        size = joined(" ", [PAYMENT_NAMES[self.kind], wording.money(self.amount, self.currency)])
        return joined(" · ", [size, self.party, wording.day(self.day), _("payment {id}", id=self.payment)])


def is_theirs(ctx: ToolContext, deal: Deal) -> bool:
    """Whether the caller may see a deal's commission and its receipts."""
    return any(ctx.may_see(each.member_id) for each in deal.sellers)


def may_correct(ctx: ToolContext, deal: Deal) -> bool:
    """A correction changes people's pay. So a leader or an admin sees a colleague's deal, and cannot correct it."""
    has_sold_it = any(each.member_id == ctx.user.id for each in deal.sellers)
    return ctx.access.is_manager or (has_sold_it and not deal.collected_mills)


def shares_seen_by(ctx: ToolContext, cuts: Sequence[Cut], currency: str, *, is_whole: bool = True) -> list[ShareRow]:
    """One row for each party. For whoever may see the whole commission, they add up to it. An admin gets none."""
    if not ctx.access.sees_pay_of(ctx.user.id):
        return []
    seen: dict[tuple[int | None, str], list[Cut]] = {}
    hidden = []
    ids = {each.stake.name: each.stake.member_id for each in cuts if each.stake.member_id}
    for cut in sorted(cuts, key=lambda each: list(Role).index(each.stake.role)):
        stake = cut.stake
        is_seen = ctx.access.sees_pay_of(stake.member_id) or (is_whole and stake.role == Role.PARTNER)
        if stake.role == Role.FIRM or not is_seen:
            hidden.append(cut)
        elif cut.amount or cut.paid:
            # Until a deal is booked, a holder whom a sheet named has only that name.
            seen.setdefault((stake.member_id or ids.get(stake.name), stake.name), []).append(cut)
    rows = [_share_row(name, theirs, currency) for (_id, name), theirs in seen.items()]
    if not is_whole or not any(each.amount for each in cuts):
        return rows
    has_others = any(each.amount and each.stake.role != Role.FIRM for each in hidden)
    name = _("The firm and others") if has_others else _("The firm")
    rest = _share_row(name, [each._replace(paid=0) for each in hidden], currency)
    rest.by_role = {} if has_others else {Role.FIRM: rest.amount}
    return [*rows, rest]


def payments_seen_by(ctx: ToolContext, deal: Deal, entries: Iterable[Entry]) -> list[PaymentRow]:
    """A payout is only for its payee and for managers."""
    rows = []
    for entry in entries:
        if entry.payer:
            party = payer_name(entry.payer, deal.terms.get("developer"), deal.kind)
        else:
            paid = {line.share_id for line in ledger.lines(ctx.db, entry_id=entry.id) if line.paid_mills}
            stake = next(Stake.of(each) for each in deal.shares if each.id in paid)
            if not ctx.access.sees_pay_of(stake.member_id):
                continue
            party = stake.name
        money = {"amount": amount(abs(entry.moved_mills)), "currency": entry.currency}
        rows.append(PaymentRow(payment=entry.id, kind=entry.kind, day=entry.day, party=party, **money))
    return rows


def parts_in_words(parts: Sequence[PartRow]) -> str:
    has_two_payers = len({each.payer for each in parts}) > 1
    return bulleted([each.in_words(names_its_payer=has_two_payers) for each in parts])


def bulleted(lines: Sequence[str]) -> str:
    return joined("\n", [joined(" ", ["•", each]) for each in lines] if len(lines) > 1 else lines)


def name_and_sum(name: str, written: str) -> str:
    """Arabic needs a mark between them, or the figure is drawn as a part of a Latin name."""
    return _("{name} {amount}", name=name, amount=written)


def with_vat(net: Number, gross: Number, currency: str) -> str:
    if not gross or gross == net:
        return wording.money(net, currency)
    return _("{net} ({gross} with VAT)", net=wording.money(net, currency), gross=wording.money(gross))


def amount(mills: int) -> Number:
    return wording.number(from_mills(mills))


def money(mills: int, currency: str) -> str:
    return wording.money(from_mills(mills), currency)


def _share_row(name: str, cuts: Sequence[Cut], currency: str) -> ShareRow:
    whole, released, paid = (sum(getattr(each, figure) for each in cuts) for figure in ("amount", "released", "paid"))
    figures = {"amount": whole, "released": released, "paid": paid, "owed_back": max(0, paid - released)}
    roles = {each.stake.role for each in cuts}
    by_role = {role: amount(sum(each.amount for each in cuts if each.stake.role == role)) for role in roles}
    amounts = {figure: amount(mills) for figure, mills in figures.items()}
    return ShareRow(agent=name, currency=currency, by_role=by_role, **amounts)
