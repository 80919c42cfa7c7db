"""Deals, as each reader may see them. Its agents see its commission and their own shares; others, only their share."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from store.brokerage import ledger
from store.brokerage.deals import Deal, DealKind, DealState, Part, Role
from store.brokerage.ledger import Entry, EntryKind
from store.engine.tables import Json, from_mills
from tools.customers.results import name_of
from tools.deals.commission import Stake
from tools.deals.payers import payer_name
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.wording import STATUS_NAMES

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


class DealRow(Result):
    id: int
    kind: DealKind = DealKind.SALE
    property: str
    unit: str | None = None
    customer: Words
    agent: str
    with_agent: str | None = None
    price: Number
    currency: str
    period: str | None = None
    # From here to `parts` is only for those who see its agents' work. All but the last two amounts are before VAT.
    payer: Words = ""
    commission: Number | None = None
    vat: Number | None = None
    collected: Number | None = None
    outstanding: Number | None = None
    overdue: Number = 0
    outstanding_with_vat: Number = 0
    to_refund: Number = 0
    parts: list[PartRow] = []
    payments: list[PaymentRow] = []
    shares: list[ShareRow]
    status: DealState
    closed_on: date
    # After a change.
    listing_status: str | None = None
    tenancy: int | None = None
    offers_ended: int | None = None
    viewings_cancelled: int | None = None
    may_be_the_last: bool = for_the_view(False)  # Of what was taken for a type of unit.
    may_change: bool = for_the_view(False)
    may_collect: bool = for_the_view(False)

    @classmethod
    def of(cls, ctx: ToolContext, deal: Deal, *, with_its_payments: bool = False) -> "DealRow":
        ctx.db.has_shown_secrets = True
        cuts = [
            Cut(Stake.of(each), each.amount_mills * deal.earns, each.released_mills, each.paid_mills)
            for each in deal.shares
        ]
        colleagues = (each.member.name for each in deal.sellers if each.member and each.member_id != deal.agent_id)
        row = cls(
            id=deal.id,
            kind=deal.kind,
            property=deal.listing.ref,
            unit=deal.unit if is_theirs(ctx, deal) else None,
            customer=name_of(ctx, deal.customer) if deal.customer else _("erased"),
            agent=deal.agent.name,
            with_agent=next(colleagues, None),
            price=amount(deal.price_mills),
            currency=deal.currency,
            period=deal.period or None,
            shares=shares_seen_by(ctx, cuts, deal.currency, is_whole=is_theirs(ctx, deal)),
            status=deal.status,
            closed_on=deal.closed_at.astimezone(ctx.zone).date(),
        )
        if is_theirs(ctx, deal):
            row._add_its_money(ctx, deal)
            if with_its_payments:
                row.payments = payments_seen_by(ctx, deal, ledger.payments(ctx.db, deal.id))
        return row

    def _add_its_money(self, ctx: ToolContext, deal: Deal) -> None:
        parts = [PartRow.of(ctx, deal, each) for each in deal.parts]
        overdue = (part for part, row in zip(deal.parts, parts, strict=True) if row.is_overdue)
        self.payer = joined(", ", {str(each.payer): each.payer for each in parts}.values())
        self.commission, self.vat = amount(deal.commission_mills), amount(deal.vat_mills)
        self.collected, self.to_refund = amount(deal.collected_mills), amount(deal.to_refund_mills)
        self.outstanding = amount(sum(each.outstanding_mills for each in deal.parts))
        self.overdue = amount(sum(each.outstanding_mills for each in overdue))
        self.outstanding_with_vat = amount(sum(each.owed_mills for each in deal.parts)) if deal.vat_mills else 0
        if deal.earns and (len(parts) > 1 or parts[0].due or parts[0].condition):
            self.parts = parts
        self.may_collect = ctx.access.runs_the_office
        self.may_change = may_correct(ctx, deal)

    def item(self, *, is_brief: bool = False) -> Item:
        price = wording.money(self.price, self.currency, self.period)
        renewal = _("renewal") if self.kind == DealKind.RENEWAL else None
        title = joined(" · ", [price, self.property, self.unit, renewal, _("deal {id}", id=self.id)])
        who = _("{customer} with {agent}", customer=self.customer, agent=joined(", ", [self.agent, self.with_agent]))
        line = joined(" · ", [who, wording.day(self.closed_on), DEAL_STATES[self.status]])
        facts = {
            **self._money_facts(),
            **(self._summary() if is_brief else self._particulars()),
            _("The listing is now"): STATUS_NAMES.get(self.listing_status or ""),
            _("Other offers ended"): str(self.offers_ended or ""),
            _("Viewings cancelled"): str(self.viewings_cancelled or ""),
        }
        details = [Action(_("Details"), "list_deals", {"id": self.id})] if is_brief else []
        return Item(title, [line], filled(facts), actions=[*self._actions(), *details])

    def view(self) -> View:
        return View(items=[self.item()])

    def _summary(self) -> dict[str, str | None]:
        return {
            _("Of which overdue"): wording.money(self.overdue, self.currency) if self.overdue else None,
            _("Shares"): joined(" · ", [each.in_brief() for each in self.shares]),
        }

    def _particulars(self) -> dict[str, str | None]:
        return {
            _("Parts"): parts_in_words(self.parts),
            _("Shares"): bulleted([each.in_words() for each in self.shares]),
            _("Payments so far"): bulleted([each.in_words() for each in self.payments]),
        }

    def _money_facts(self) -> dict[str, str | None]:
        def money(figure: Number | None) -> str | None:
            return wording.money(figure, self.currency) if figure else None

        if self.commission is None:
            return {}
        return {
            _("Commission"): wording.money(self.commission, self.currency),
            _("VAT, on top"): money(self.vat),
            _("Paid by"): self.payer,
            _("Collected"): money(self.collected),
            _("Outstanding"): with_vat(self.outstanding, self.outstanding_with_vat, self.currency)
            if self.outstanding
            else None,
            _("To be refunded"): money(self.to_refund),
        }

    def _actions(self) -> list[Action]:
        deal = {"deal": self.id}
        actions = []
        if self.may_collect and self.outstanding:
            actions.append(Action(_("Collected"), "update_deal", deal | {"status": "collected"}))
            actions.append(Action(_("Part received"), "record_payment", deal, asks=["amount"]))
        if self.may_collect and self.to_refund:
            actions.append(Action(_("Refunded"), "record_payment", deal | {"kind": "refunded"}))
        if self.may_change and self.status == DealState.DUE:
            actions.append(Action(_("Fell through"), "update_deal", deal | {"status": "fell_through"}))
        if self.may_be_the_last:
            label = _("Mark {ref} as sold", ref=self.property)
            actions.append(Action(label, "update_property", {"property": self.property, "status": "sold"}))
        return actions


class DealList(Result):
    total: int
    results: list[DealRow]
    next_page: int | None = None
    arguments: Json = for_the_view({})

    def view(self) -> View:
        title = plural("{n} deal", "{n} deals", self.total)
        asked = self.arguments
        whose = [asked.get(name) for name in ("property", "customer", "payer", "agent")]
        days = [wording.day(date.fromisoformat(asked[name])) for name in ("day", "until") if name in asked]
        span = _("{first} to {last}", first=days[0], last=days[1]) if len(set(days)) > 1 else next(iter(days), None)
        return View(
            title,
            text=joined(" · ", [DEAL_STATES.get(asked.get("status", "")), *whose, span]),
            items=[row.item(is_brief=self.total > 1) for row in self.results],
            actions=more_button("list_deals", asked, self.next_page),
        )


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
