"""What the tools for offers give back."""

from datetime import date

from store.brokerage.offers import Offer, OfferState
from store.engine.tables import Json, from_mills
from tools.customers.results import name_of, with_their_agent
from tools.kit.context import ToolContext
from tools.kit.results import Number, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.results import amount
from tools.listings.wording import STATUS_NAMES

STATE_NAMES = {
    OfferState.OPEN: _("open"),
    OfferState.ACCEPTED: _("accepted"),
    OfferState.CANCELLED: _("withdrawn"),
    OfferState.CLOSED: _("closed as a deal"),
    OfferState.LOST: _("ended, as the listing has gone"),
}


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
    counter: Number | None = None  # What the seller has asked for instead.
    # After a change.
    viewings_still_booked: Words = ""
    listing_status: str | None = None
    new_customer: bool = False
    period: str = for_the_view()
    customer_id: int = for_the_view()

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
            counter=amount(offer.counter_mills),
            period=offer.listing.period,
            customer_id=offer.customer_id,
        )

    def item(self) -> Item:
        title = joined(" · ", [wording.money(self.amount, self.currency, self.period), self.property])
        who = with_their_agent(self.customer, self.agent)
        line = joined(" · ", [who, wording.day(self.made_on), STATE_NAMES[self.status], _("offer {id}", id=self.id)])
        facts = {
            _("The seller asks"): wording.money(self.counter, self.currency, self.period) if self.counter else None,
            _("The listing is now"): STATUS_NAMES.get(self.listing_status or ""),
            _("Viewings still booked"): self.viewings_still_booked,
            _("New customer"): self.customer if self.new_customer else None,
        }
        return Item(title, [line, self.notes or ""], filled(facts), actions=self._actions())

    def _actions(self) -> list[Action]:
        withdraw = Action(_("Withdraw"), "cancel_offer", {"offer": self.id})
        if self.status == OfferState.OPEN:
            counter = Action(_("Counter"), "counter_offer", {"offer": self.id}, asks=["amount"])
            return [Action(_("Accept offer"), "accept_offer", {"offer": self.id}), counter, withdraw]
        if self.status == OfferState.ACCEPTED:
            parties = {"property": self.property, "customer": str(self.customer_id)}
            return [Action(_("Close deal"), "close_deal", parties, asks=["commission"]), withdraw]
        return []

    def view(self) -> View:
        return View(items=[self.item()])


class OfferList(Result):
    total: int
    results: list[OfferRow]
    next_page: int | None = None
    note: Words = ""
    colleagues: Words = ""
    arguments: Json = for_the_view({})

    def view(self) -> View:
        title = plural("{n} offer", "{n} offers", self.total)
        more = more_button("get_offer", self.arguments, self.next_page)
        return View(title, notes=[self.colleagues], items=[row.item() for row in self.results], actions=more)
