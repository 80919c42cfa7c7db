"""Offers: what a customer would pay for a property."""

from collections.abc import Iterator
from typing import Annotated

from store import dealings
from store.tables import Json, Offer, from_mills, to_mills
from tools import customer_lookup, listings, particulars, viewings
from tools.customer_arguments import CustomerFilter, CustomerOrNew
from tools.customers import Party
from tools.kit import finders
from tools.kit.arguments import Amount, Id, Note, about
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.registry import tool
from tools.language.text import key
from tools.listing_arguments import PropertyFilter, PropertyRef
from tools.listings import compact, money, number

MOST_LISTED = 20


def _numbered_offers(reading: Reading) -> Iterator[Found]:
    return (each for each in finders.numbered(reading, "offer") if each.value < 100_000)  # A larger one is its amount.


def _standing_offers(reading: Reading) -> Iterator[Found]:
    agent_id = None if reading.ctx.user.is_manager else reading.ctx.user.id
    standing = dealings.offers(reading.ctx.db, agent_id=agent_id, status=("open", "accepted"))
    yield from reading.found(_numbered_offers)
    yield from particulars.one_of(reading, standing, lambda row: row.get("id") if "made_on" in row else None)


OfferId = Annotated[Id, about("id, from get_offer"), Finder(_numbered_offers)]
StandingOffer = Annotated[OfferId, Finder(_standing_offers, "Which offer? Name its customer or its listing.")]


@tool("Sara offers 2 million for S1001", "add a bid of 900k from Omar", cues="offer")
def create_offer(
    ctx: ToolContext, property: PropertyRef, customer: CustomerOrNew, amount: Amount, note: Note | None = None
) -> Proposal:
    """Record a price that a customer bids for one listing, in its currency."""
    listing = listings.find(ctx.db, property)
    viewings.require_available(ctx, listing)
    if not amount:
        raise Refusal("An offer needs an amount above zero.")
    amount.require(listing.currency, listing.period)
    party = Party.named(ctx, customer)
    earlier = party.stored and dealings.offers(
        ctx.db, property_id=listing.id, customer_id=party.stored.id, status="open"
    )
    if earlier:
        raise Refusal(f"{party.name} already has open offer {earlier[0].id} on {listing.ref}. Cancel it first.")

    def apply() -> Json:
        who = {"property_id": listing.id, "customer_id": party.ensure(ctx).id, "agent_id": ctx.user.id}
        terms = {"amount_mills": to_mills(amount), "currency": listing.currency, "notes": note}
        return _result(ctx, ctx.db.add(Offer(**who, **terms, status="open", made_at=ctx.db.now)))

    facts = {"Property": listings.describe(listing)} | party.facts()
    facts |= compact(Offer=money(amount, listing.currency, listing.period), Note=note)
    return Proposal("Make offer", facts, f"offer:{listing.id}:{key(party.name)}", apply)


@tool("any offers on S1001?", "how much did Omar offer?", cues="offer")
def get_offer(
    ctx: ToolContext,
    offer: OfferId | None = None,
    property: PropertyFilter | None = None,
    customer: CustomerFilter | None = None,
) -> Json:
    """Show a customer's bid, or list bids."""
    found = dealings.offers(
        ctx.db,
        id=offer and _offer(ctx, offer).id,
        property_id=property and listings.find(ctx.db, property).id,
        customer_id=customer and customer_lookup.find_one(ctx, customer).id,
        agent_id=None if ctx.user.is_manager else ctx.user.id,
    )
    shown = [_result(ctx, each) for each in found[:MOST_LISTED]]
    return {"total": len(found), "results": shown} | ({} if found else {"note": "No offers match."})


@tool("withdraw Sara's offer", "cancel offer 2", cues="withdraw cancel delete")
def cancel_offer(ctx: ToolContext, offer: StandingOffer) -> Proposal:
    """Withdraw an offer."""
    found = _offer(ctx, offer)
    if found.status == "cancelled":
        raise Refusal("That offer is already cancelled.")
    relist = found.status == "accepted" and found.property.status == "under_offer"

    def apply() -> Json:
        ctx.db.change(found, status="cancelled")
        if relist:
            ctx.db.change(found.property, status="available")
        return _result(ctx, found)

    facts = _facts(found) | ({"Status": "under offer → available"} if relist else {})
    return Proposal("Cancel offer", facts, f"offer:{found.id}", apply)


@tool("the owner accepts Omar's offer", cues="accept")
def accept_offer(ctx: ToolContext, offer: StandingOffer) -> Proposal:
    """Accept an offer, taking the property off the market."""
    found = _offer(ctx, offer)
    if found.status != "open":
        raise Refusal(f"That offer is already {found.status}.")
    viewings.require_available(ctx, found.property)
    affected = viewings.affected_facts(ctx, found.property)

    def apply() -> Json:
        ctx.db.change(found, status="accepted")
        ctx.db.change(found.property, status="under_offer", status_by_person=True)
        return _result(ctx, found) | compact(viewings_still_booked="\n".join(affected.values()))

    facts = _facts(found) | {"Status": "available → under offer"} | affected
    return Proposal("Accept offer", facts, f"offer:{found.id}", apply)


def _offer(ctx: ToolContext, offer_id: int) -> Offer:
    found = ctx.db.get(Offer, offer_id)
    if not found or not ctx.may_see(found.agent_id):
        raise Refusal(f"You have no offer with id {offer_id}. Take an id from get_offer.")
    return found


def _facts(offer: Offer) -> dict[str, str]:
    amount = money(from_mills(offer.amount_mills), offer.currency, offer.property.period)
    return {"Property": listings.describe(offer.property), "Customer": offer.customer.name, "Offer": amount}


def _result(ctx: ToolContext, offer: Offer) -> Json:
    return compact(
        id=offer.id,
        property=offer.property.ref,
        customer=offer.customer.name,
        amount=number(from_mills(offer.amount_mills)),
        currency=offer.currency,
        status=offer.status,
        agent=offer.agent.name,
        made_on=offer.made_at.astimezone(ctx.zone).date().isoformat(),
        notes=offer.notes,
    )
