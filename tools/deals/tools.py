from store.brokerage import offers
from store.brokerage.offers import Offer, OfferState
from store.engine.tables import to_mills
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter, CustomerOrNew
from tools.deals import rules
from tools.deals.arguments import LiveOffer, OfferId
from tools.deals.results import STATE_NAMES, OfferList, OfferRow
from tools.kit.arguments import Amount, Note
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings import privacy
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, ListingRef
from tools.listings.wording import describe
from tools.stock import changes
from tools.stock.changes import Change

MOST_LISTED = 20


@tool("Sara offers 2 million for S1001", "add a bid of 900k from Omar", "she will go to 1.5m on it", cues="offer pay")
def create_offer(
    ctx: ToolContext, property: ListingRef, customer: CustomerOrNew, amount: Amount, note: Note | None = None
) -> Proposal:
    """Record a price that a customer bids for one listing, in its currency."""
    listing = listings.find(ctx.db, property)
    listings.require_available(ctx, listing)
    if not amount:
        raise Refusal(_("An offer needs an amount above zero."))
    amount.require(listing.currency, listing.period)
    party = customers.Party.named(ctx, customer)
    if party.stored:
        for earlier in offers.matching(
            ctx.db, listing_id=listing.id, customer_id=party.stored.id, status=OfferState.OPEN
        ):
            about = {"name": party.name, "id": earlier.id, "ref": listing.ref}
            raise Refusal(_("{name} already has open offer {id} on {ref}. Cancel it first.", **about))

    def apply() -> OfferRow:
        who = {"listing_id": listing.id, "customer_id": party.ensure(ctx).id, "agent_id": ctx.user.id}
        terms = {"amount_mills": to_mills(amount), "currency": listing.currency, "notes": note}
        return OfferRow.of(ctx, ctx.db.add(Offer(**who, **terms, status=OfferState.OPEN, made_at=ctx.db.now)))

    facts = {_("Property"): describe(listing), **party.facts(ctx)}
    facts |= filled({_("Offer"): wording.money(amount, listing.currency, listing.period), _("Note"): note})
    return Proposal(_("Make offer"), facts, f"offer:{listing.id}:{key(party.name)}", apply)


@tool("any offers on S1001?", "how much did Omar offer?", cues="offer")
def get_offer(
    ctx: ToolContext,
    offer: OfferId | None = None,
    property: ListingFilter | None = None,
    customer: CustomerFilter | None = None,
) -> OfferList:
    """Show a customer's bid, or list bids."""
    found = offers.matching(
        ctx.db,
        id=rules.find(ctx, offer).id if offer else None,
        listing_id=listings.find(ctx.db, property).id if property else None,
        customer_id=customers.find_one(ctx, customer).id if customer else None,
        agent_id=ctx.only_agent_id,
    )
    shown = [OfferRow.of(ctx, each) for each in found[:MOST_LISTED]]
    return OfferList(total=len(found), results=shown, note="" if found else _("No offers match."))


@tool(
    "withdraw Sara's offer",
    "cancel offer 2",
    "Omar changed his mind about buying, his bid is off",
    cues="withdraw cancel delete",
)
def cancel_offer(ctx: ToolContext, offer: LiveOffer) -> Proposal:
    """Withdraw an offer."""
    found = rules.find(ctx, offer)
    if found.status == OfferState.CANCELLED:
        raise Refusal(_("That offer is already cancelled."))
    is_relisted = found.status == OfferState.ACCEPTED and found.listing.status == "under_offer"

    def apply() -> OfferRow:
        ctx.db.change(found, status=OfferState.CANCELLED)
        if is_relisted:
            changes.change(ctx, found.listing, status="available")
        return OfferRow.of(ctx, found)

    facts = rules.facts(ctx, found, "available" if is_relisted else None)
    return Proposal(_("Cancel offer"), facts, f"offer:{found.id}", apply)


@tool("the owner accepts Omar's offer", "seller said yes to her price", "it's a deal, go ahead", cues="accept")
def accept_offer(ctx: ToolContext, offer: LiveOffer) -> Proposal:
    """Accept an offer, taking the property off the market."""
    found = rules.find(ctx, offer)
    if found.status != OfferState.OPEN:
        raise Refusal(_("That offer is already {state}.", state=STATE_NAMES[found.status]))
    listings.require_available(ctx, found.listing)
    privacy.require_right_to_change(ctx, found.listing)
    booked = changes.booked_viewings(ctx, [Change.of(found.listing, status="under_offer")]).facts()

    def apply() -> OfferRow:
        ctx.db.change(found, status=OfferState.ACCEPTED)
        changes.change(ctx, found.listing, status="under_offer")
        row = OfferRow.of(ctx, found)
        row.viewings_still_booked = joined("\n", booked.values())
        return row

    return Proposal(_("Accept offer"), rules.facts(ctx, found, "under_offer") | booked, f"offer:{found.id}", apply)
