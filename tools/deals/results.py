from datetime import date

from store.brokerage.offers import Offer, OfferState
from store.engine.tables import from_mills
from tools.customers.results import name_of
from tools.kit.context import ToolContext
from tools.kit.results import Number, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural

STATE_NAMES = {OfferState.OPEN: _("open"), OfferState.ACCEPTED: _("accepted"), OfferState.CANCELLED: _("withdrawn")}


class OfferRow(Result):
    id: int
    property: str
    customer: Words
    amount: Number
    currency: str = ""
    status: OfferState
    agent: str
    made_on: date
    notes: str | None = None
    viewings_still_booked: Words = ""
    period: str = for_the_view()

    @classmethod
    def of(cls, ctx: ToolContext, offer: Offer) -> "OfferRow":
        return cls(
            id=offer.id,
            property=offer.listing.ref,
            customer=name_of(ctx, offer.customer),
            amount=wording.number(from_mills(offer.amount_mills)),
            currency=offer.currency,
            status=offer.status,
            agent=offer.agent.name,
            made_on=offer.made_at.astimezone(ctx.zone).date(),
            notes=offer.notes,
            period=offer.listing.period,
        )

    def item(self) -> Item:
        title = joined(" · ", [wording.money(self.amount, self.currency, self.period), self.property])
        who = _("{customer} with {agent}", customer=self.customer, agent=self.agent)
        line = joined(" · ", [who, wording.day(self.made_on), STATE_NAMES[self.status], _("offer {id}", id=self.id)])
        actions = []
        if self.status == OfferState.OPEN:
            actions.append(Action(_("Accept offer"), "accept_offer", {"offer": self.id}))
        if self.status != OfferState.CANCELLED:
            actions.append(Action(_("Withdraw"), "cancel_offer", {"offer": self.id}))
        facts = filled({_("Viewings still booked"): self.viewings_still_booked})
        return Item(title, [line, self.notes or ""], facts, actions=actions)

    def view(self) -> View:
        return View(items=[self.item()])


class OfferList(Result):
    total: int
    results: list[OfferRow]
    note: Words = ""

    def view(self) -> View:
        return View(plural("{n} offer", "{n} offers", self.total), items=[row.item() for row in self.results])
