"""The tools for offers."""

from store.brokerage import offers
from store.brokerage.offers import LIVE, Offer, OfferState
from store.engine.tables import Json, from_mills, to_mills
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter, CustomerOrNew
from tools.kit.arguments import Note
from tools.kit.context import ToolContext
from tools.kit.people import AgentFilter, whose
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled, page_after, page_of
from tools.language import wording
from tools.language.phrases import _
from tools.language.text import key
from tools.listings import changes
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, ListingRef, Page
from tools.listings.changes import Change
from tools.listings.wording import describe
from tools.offers import rules
from tools.offers.arguments import AgreedAmount, Bid, FirstBid, LiveOffer, OfferId, Side, State
from tools.offers.results import STATE_NAMES, OfferList, OfferRow
from tools.viewings.arguments import WhichListing

MOST_LISTED = 20


@tool(
    "Sara offers 2 million for S1001",
    "add a bid of 900k from Omar",
    "she will go to 1.5m on it",
)
def create_offer(
    ctx: ToolContext, property: ListingRef, customer: CustomerOrNew, amount: FirstBid, note: Note | None = None
) -> Proposal:
    """Record a customer's bid for a listing, in its currency."""
    listing = listings.find(ctx.db, property)
    listings.require_available(ctx, listing)
    if not amount:
        raise Refusal(_("An offer needs an amount above zero."))
    amount.require(listing.currency, listing.period)
    party = customers.Party.named(ctx, customer)
    still_open = offers.matching(ctx.db, listing_id=listing.id, status=OfferState.OPEN)
    if earlier := next((each for each in still_open if each.customer is party.stored), None):
        about = {"name": party.name, "id": earlier.id, "ref": listing.ref}
        raise Refusal(_("{name} already has open offer {id} on {ref}.", **about), hint="Use counter_offer.")

    def apply() -> OfferRow:
        bidder = party.ensure(ctx, ctx.own_agent_id)
        who = {"listing_id": listing.id, "customer_id": bidder.id, "agent_id": bidder.agent_id or ctx.user.id}
        terms: Json = {"amount_mills": to_mills(amount), "currency": listing.currency, "notes": note}
        terms["rounds"] = [_round(ctx, "buyer", to_mills(amount))]
        row = OfferRow.of(ctx, ctx.db.add(Offer(**who, **terms, status=OfferState.OPEN, made_at=ctx.db.now)))
        customers.touch(ctx, bidder, outdates_their_stage=True)
        row.new_customer = not party.stored
        return row

    facts = {_("Property"): describe(listing), **party.facts(ctx)}
    facts |= filled({_("Offer"): wording.money(amount, listing.currency, listing.period), _("Note"): note})
    facts |= rules.in_context(ctx, listing, to_mills(amount))
    subject = f"offer:{listing.id}:{key(party.name)}"
    return Proposal(_("Make offer"), facts, subject, apply)


@tool(
    "the owner counters Sara at 2.3 million",
    "Omar comes back with 1.6m",
    "المالك رد على سارة بـ ٢ مليون و٣٠٠",
    "Sara raised her bid to 2.1m",
    folded_into="answer_offer",
)
def counter_offer(
    ctx: ToolContext, offer: LiveOffer, amount: Bid, by: Side = "seller", property: WhichListing | None = None
) -> Proposal:
    """Record a counter-offer on an open offer."""
    found = rules.find_open(ctx, offer, property)
    amount.require(found.currency, found.listing.period)
    mills = to_mills(amount)
    if not mills or (mills == found.amount_mills and not (by == "buyer" and found.counter_mills)):
        raise Refusal(_("A counter-offer needs another amount, above zero."))

    def apply() -> OfferRow:
        rounds = [*found.rounds, _round(ctx, by, mills)]
        ctx.db.change(found, rounds=rounds, amount_mills=mills if by == "buyer" else found.amount_mills)
        customers.touch(ctx, found.customer)
        return OfferRow.of(ctx, found)

    label = _("The seller now asks") if by == "seller" else _("The buyer now offers")
    facts = rules.facts(ctx, found, None) | {label: wording.money(amount, found.currency, found.listing.period)}
    if by == "seller" and mills < found.amount_mills:
        facts[WARNING] = _("That is less than the buyer has already offered.")
    return Proposal(
        _("Counter-offer"), facts | rules.in_context(ctx, found.listing, mills, found), f"offer:{found.id}", apply
    )


@tool(
    "any offers on S1001?",
    "how much did Omar offer?",
)
def get_offer(
    ctx: ToolContext,
    offer: OfferId | None = None,
    property: ListingFilter | None = None,
    customer: CustomerFilter | None = None,
    status: State | None = None,
    agent: AgentFilter | None = None,
    page: Page = 1,
) -> OfferList:
    """Show a customer's bid, or list bids."""
    having: Json = {"id": rules.find(ctx, offer).id if offer else None, "agent_id": whose(ctx, agent).ids}
    having["status"] = status and OfferState(status)
    having["listing_id"] = listings.find(ctx.db, property).id if property else None
    if customer:
        bidder = customers.find_one(ctx, customer, lambda each: offers.matching(ctx.db, customer_id=each.id, **having))
        having["customer_id"] = bidder.id
    found = offers.matching(ctx.db, **having)
    return OfferList(
        total=len(found),
        results=[OfferRow.of(ctx, each) for each in page_of(found, page, ctx.page_size(MOST_LISTED))],
        next_page=page_after(page, ctx.page_size(MOST_LISTED), len(found)),
        note="" if found else _("No offers match."),
        colleagues=listings.with_colleagues(ctx, property),
        arguments=filled({"property": property, "customer": customer, "status": status, "agent": agent}),
    )


@tool(
    "withdraw Sara's offer",
    "cancel offer 2",
    "Omar changed his mind about buying, his bid is off",
    folded_into="answer_offer",
)
def cancel_offer(ctx: ToolContext, offer: LiveOffer, property: WhichListing | None = None) -> Proposal:
    """Withdraw an offer."""
    found = rules.find(ctx, offer, property)
    if found.status == OfferState.CANCELLED:
        raise Refusal(_("That offer is already cancelled."))
    if found.status not in LIVE:
        raise Refusal(_("That offer is already {state}.", state=STATE_NAMES[found.status]))
    new_status = rules.status_without(ctx, found)

    def apply() -> OfferRow:
        rules.end(ctx, [found], OfferState.CANCELLED)
        return OfferRow.of(ctx, found).model_copy(update={"listing_status": new_status})

    facts = rules.facts(ctx, found, new_status)
    return Proposal(_("Cancel offer"), facts, f"offer:{found.id}", apply)


@tool(
    "the owner accepts Omar's offer",
    "seller said yes to her price",
    "it's a deal, go ahead",
    folded_into="answer_offer",
)
def accept_offer(
    ctx: ToolContext, offer: LiveOffer, property: WhichListing | None = None, amount: AgreedAmount | None = None
) -> Proposal:
    """Accept an offer, by default at the seller's counter. It takes the listing off the market."""
    found = rules.find_open(ctx, offer, property)
    agreed = to_mills(amount) if amount else found.counter_mills or found.amount_mills
    is_in_its_currency = not amount or amount.currency in (None, found.currency)
    if agreed not in (found.amount_mills, found.counter_mills) or not is_in_its_currency:
        raise Refusal(_("Neither side has named that amount. Record it as a counter-offer first."))
    following = changes.consequences(ctx, [Change.of(found.listing, status="under_offer")])

    def apply() -> OfferRow:
        if found.counter_mills:
            yielding = "buyer" if agreed == found.counter_mills else "seller"
            ctx.db.change(found, amount_mills=agreed, rounds=[*found.rounds, _round(ctx, yielding, agreed)])
        ctx.db.change(found, status=OfferState.ACCEPTED)
        customers.touch(ctx, found.customer)
        changes.follow_dealings(ctx, found.listing)
        row = OfferRow.of(ctx, found)
        row.viewings_still_booked, row.listing_status = following.summary["viewings_still_booked"], "under_offer"
        return row

    facts = rules.facts(ctx, found, "under_offer")
    if found.counter_mills:
        facts[_("Agreed at")] = wording.money(from_mills(agreed), found.currency, found.listing.period)
    return Proposal(_("Accept offer"), facts | following.facts, f"offer:{found.id}", apply)


def _round(ctx: ToolContext, by: str, mills: int) -> Json:
    return {"by": by, "mills": mills, "at": ctx.db.now.isoformat()}
