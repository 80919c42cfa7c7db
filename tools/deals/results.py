"""Deals, as each reader may see them. Its agent sees its commission and their share; a holder, only their share."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from store.brokerage.deals import Deal, DealState
from store.engine.tables import Json, from_mills
from tools.customers.results import name_of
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


class Earner(NamedTuple):
    member_id: int
    name: str
    mills: int


class Share(Record):
    agent: Words
    amount: Number


class DealRow(Result):
    id: int
    property: str
    customer: Words
    agent: str
    price: Number
    currency: str
    period: str | None = None
    commission: Number | None = None  # This and the next are not for the listing's holder.
    vat: Number | None = None
    shares: list[Share]
    status: DealState
    closed_on: date
    # After a change.
    listing_status: str | None = None
    offers_ended: int | None = None
    viewings_cancelled: int | None = None
    may_change: bool = for_the_view(False)
    may_collect: bool = for_the_view(False)

    @classmethod
    def of(cls, ctx: ToolContext, deal: Deal) -> "DealRow":
        ctx.db.has_shown_secrets = True
        earned = ((deal.agent, deal.agent_mills), (deal.holder, deal.holder_mills))
        earners = [Earner(member.id, member.name, mills) for member, mills in earned if member]
        row = cls(
            id=deal.id,
            property=deal.listing.ref,
            customer=name_of(ctx, deal.customer) if deal.customer else _("erased"),
            agent=deal.agent.name,
            price=wording.number(from_mills(deal.price_mills)),
            currency=deal.currency,
            period=deal.period or None,
            shares=[Share(agent=ctx.user.name, amount=wording.number(from_mills(deal.holder_mills)))],
            status=deal.status,
            closed_on=deal.closed_at.astimezone(ctx.zone).date(),
        )
        if ctx.may_see(deal.agent_id):
            row.commission = wording.number(from_mills(deal.commission_mills))
            row.vat = wording.number(from_mills(deal.vat_mills))
            row.shares = shares_seen_by(ctx, earners, deal.commission_mills)
            row.may_change, row.may_collect = True, ctx.user.is_manager
        return row

    def item(self) -> Item:
        price = wording.money(self.price, self.currency, self.period)
        title = joined(" · ", [price, self.property, _("deal {id}", id=self.id)])
        who = _("{customer} with {agent}", customer=self.customer, agent=self.agent)
        line = joined(" · ", [who, wording.day(self.closed_on), DEAL_STATES[self.status]])
        facts = {
            **money_facts(self.commission, self.vat, self.shares, self.currency),
            _("The listing is now"): STATUS_NAMES.get(self.listing_status or ""),
            _("Other offers ended"): str(self.offers_ended or ""),
            _("Viewings cancelled"): str(self.viewings_cancelled or ""),
        }
        return Item(title, [line], filled(facts), actions=self._actions())

    def view(self) -> View:
        return View(items=[self.item()])

    def _actions(self) -> list[Action]:
        if self.status != DealState.DUE or not self.may_change:
            return []
        collect = Action(_("Collected"), "update_deal", {"deal": self.id, "status": "collected"})
        fall = Action(_("Fell through"), "update_deal", {"deal": self.id, "status": "fell_through"})
        return [collect, fall] if self.may_collect else [fall]


class DealList(Result):
    total: int
    results: list[DealRow]
    next_page: int | None = None
    arguments: Json = for_the_view({})

    def view(self) -> View:
        title = plural("{n} deal", "{n} deals", self.total)
        whose = [self.arguments.get(name) for name in ("property", "customer", "agent")]
        return View(
            title,
            text=joined(" · ", [DEAL_STATES.get(self.arguments.get("status", "")), *whose]),
            items=[row.item() for row in self.results],
            actions=more_button("list_deals", self.arguments, self.next_page),
        )


def shares_seen_by(ctx: ToolContext, earners: Sequence[Earner], commission: int) -> list[Share]:
    """They always add up to the commission."""
    seen: Counter[str] = Counter()
    for earner in (each for each in earners if each.mills and ctx.may_see(each.member_id)):
        seen[earner.name] += earner.mills
    is_only_the_firms = seen.total() == sum(each.mills for each in earners)
    rest = (_("The firm") if is_only_the_firms else _("The firm and others"), commission - seen.total())
    return [Share(agent=name, amount=wording.number(from_mills(mills))) for name, mills in (*seen.items(), rest)]


def money_facts(commission: Number | None, vat: Number | None, shares: list[Share], currency: str) -> dict[str, str]:
    each = [joined(" ", [share.agent, wording.money(share.amount, currency)]) for share in shares]
    facts = {
        _("Commission"): None if commission is None else wording.money(commission, currency),
        _("VAT, on top"): wording.money(vat, currency) if vat else None,
        _("Shares"): joined(" · ", each),
    }
    return filled(facts)
