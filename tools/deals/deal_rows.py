"""A deal and a list of deals, as each reader may see them."""

from datetime import date

from store.brokerage import ledger
from store.brokerage.deals import Deal, DealKind, DealState
from store.engine.tables import Json
from tools.customers.results import name_of, with_their_agent
from tools.deals.commission import Stake
from tools.deals.results import (
    DEAL_STATES,
    Cut,
    PartRow,
    PaymentRow,
    ShareRow,
    amount,
    bulleted,
    is_theirs,
    may_correct,
    parts_in_words,
    payments_seen_by,
    shares_seen_by,
    with_vat,
)
from tools.kit.context import ToolContext
from tools.kit.results import Number, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.wording import STATUS_NAMES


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

    def item(self, *, is_brief: bool = True) -> Item:
        price = wording.money(self.price, self.currency, self.period)
        renewal = _("renewal") if self.kind == DealKind.RENEWAL else None
        title = joined(" · ", [price, self.property, self.unit, renewal, _("deal {id}", id=self.id)])
        who = with_their_agent(self.customer, joined(", ", [self.agent, self.with_agent]))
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
        return View(items=[self.item(is_brief=False)])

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
