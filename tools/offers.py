"""Offers: what a customer would pay for a property."""

from typing import Annotated

from store import dealings
from store.tables import Json, Offer, from_mills, to_mills
from tools import customers, listings, viewings
from tools.customers import Party
from tools.kit.arguments import Amount, CustomerRef, Id, Line, PropertyRef, Text, about
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.registry import tool
from tools.language.text import key
from tools.listings import compact, money, number

MOST_LISTED = 20
OfferId = Annotated[Id, about("id, from get_offer")]


@tool
def create_offer(
    ctx: ToolContext, property: PropertyRef, customer: CustomerRef, amount: Amount, note: Text | None = None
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


@tool
def get_offer(
    ctx: ToolContext, offer: OfferId | None = None, property: Line | None = None, customer: Line | None = None
) -> Json:
    """Show a customer's bid, or list bids."""
    found = dealings.offers(
        ctx.db,
        id=offer and _offer(ctx, offer).id,
        property_id=property and listings.find(ctx.db, property).id,
        customer_id=customer and customers.find_one(ctx, customer).id,
        agent_id=None if ctx.user.is_manager else ctx.user.id,
    )
    shown = [_result(ctx, each) for each in found[:MOST_LISTED]]
    return {"total": len(found), "results": shown} | ({} if found else {"note": "No offers match."})


@tool
def cancel_offer(ctx: ToolContext, offer: OfferId) -> Proposal:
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


@tool
def accept_offer(ctx: ToolContext, offer: OfferId) -> Proposal:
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
