"""What a change to a listing or a customer does to the offers that are live."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from store.brokerage import listings, offers, reminders
from store.brokerage.customers import Customer
from store.brokerage.offers import Offer, OfferState
from store.brokerage.reminders import Reminder
from store.engine.tables import from_mills
from tools.customers import rules as customers
from tools.customers.events import Erased, Line, Lost, Merged, TimelineWanted
from tools.customers.results import name_and_phone
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder
from tools.kit.views import Action, View
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.events import LeftTheMarket, PutBack
from tools.listings.wording import STATUS_NAMES, describe
from tools.offers import rules
from tools.offers.results import STATE_NAMES


@on(LeftTheMarket)
def end_its_offers(ctx: ToolContext, event: LeftTheMarket) -> Consequence:
    gone = [listing_id for listing_id, status in event.statuses.items() if status != "under_offer"]
    ending = [each for each in offers.live(ctx.db, "listing_id", gone) if each.customer_id != event.buyer_id]
    return _ending_with_their_listings(ctx, ending, OfferState.LOST)


@on(PutBack)
def withdraw_its_accepted_offer(ctx: ToolContext, event: PutBack) -> Consequence:
    accepted = [each for each in offers.live(ctx.db, "listing_id", event.ids) if each.status == OfferState.ACCEPTED]
    return _ending_with_their_listings(ctx, accepted, OfferState.CANCELLED)


@on(Lost)
def withdraw_their_offers(ctx: ToolContext, event: Lost) -> Consequence:
    return _withdrawing(ctx, offers.live(ctx.db, "customer_id", event.ids))


@on(Erased)
def withdraw_them_before_they_go(ctx: ToolContext, event: Erased) -> Consequence:
    return _withdrawing(ctx, offers.live(ctx.db, "customer_id", [event.customer.id]))


@on(Merged)
def keep_one_offer_on_each_listing(ctx: ToolContext, event: Merged) -> Consequence:
    """The accepted one, or else the later."""
    live = offers.live(ctx.db, "customer_id", [event.kept.id, event.gone.id])
    best = {each.listing_id: each for each in sorted(live, key=lambda each: each.status == OfferState.ACCEPTED)}
    return _withdrawing(ctx, [each for each in live if each is not best[each.listing_id]])


@on(TimelineWanted)
def give_their_haggling(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    theirs = reversed(offers.matching(ctx.db, customer_id=event.customer.id))
    seen = (each for each in theirs if customers.sees_dealings(ctx, event.customer, each.agent_id))
    return [line for offer in seen for line in _haggling(offer)]


@on_reminder("outbid")
def tell_of_an_ending(ctx: ToolContext, reminder: Reminder) -> View | None:
    listing, customer = listings.find(ctx.db, reminder.text or ""), ctx.db.get(Customer, reminder.customer_id or 0)
    if not listing or not customer:
        return None
    facts: dict[str, str] = {_("Customer"): name_and_phone(ctx, customer), _("Property"): describe(listing)}
    facts[_("The listing is now")] = STATUS_NAMES[listing.status]
    matches = Action(_("Find matches"), "search_properties", {"for_customer": str(customer.id)})
    return View(_("Their offer has ended"), facts=facts, actions=[matches] if customer.needs else [], is_card=True)


def _ending_with_their_listings(ctx: ToolContext, ending: Sequence[Offer], state: OfferState) -> Consequence:
    """They may be colleagues' offers, so the card only counts them, and each agent is told."""
    if not ending:
        return Consequence()

    def apply() -> None:
        rules.end(ctx, ending, state)
        for each in ending:
            reminders.add(ctx.db, "outbid", each.agent, ctx.db.now, customer_id=each.customer_id, text=each.listing.ref)

    facts: dict[str, str] = {_("Offers"): plural("{n} offer will end", "{n} offers will end", len(ending))}
    return Consequence(facts, apply, {"offers_ended": len(ending)}, final_for={each.listing_id for each in ending})


def _withdrawing(ctx: ToolContext, ending: Sequence[Offer]) -> Consequence:
    if not ending:
        return Consequence()
    lines: list[str] = []
    for offer in ending:
        status = rules.status_without(ctx, offer)
        relisted = wording.change(STATUS_NAMES[offer.listing.status], STATUS_NAMES[status]) if status else None
        lines.append(joined(" · ", [offer.listing.ref, relisted]))
    facts: dict[str, str] = {_("Offers that will be withdrawn"): wording.some(lines)}
    final_for = {each.customer_id for each in ending}
    return Consequence(facts, lambda: rules.end(ctx, ending, OfferState.CANCELLED), final_for=final_for)


def _haggling(offer: Offer) -> Iterator[Line]:
    for each in offer.rounds:
        about = {"ref": offer.listing.ref, "amount": wording.money(from_mills(each["mills"]), offer.currency)}
        if each["by"] == "buyer":
            said = _("Offered {amount} for {ref}", **about)
        else:
            said = _("The seller of {ref} asked {amount}", **about)
        ending = STATE_NAMES[offer.status] if each is offer.rounds[-1] else None
        yield Line(datetime.fromisoformat(each["at"]), joined(" · ", [said, ending]), offer.agent.name)
