"""Finding an offer, ending it, and describing it on a card."""

from collections.abc import Sequence

from store.brokerage import offers
from store.brokerage.listings import Listing
from store.brokerage.offers import LIVE, Offer, OfferState
from store.engine.tables import from_mills
from tools.customers import rules as customers
from tools.customers.results import name_of
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.ids import id_in
from tools.kit.results import Refusal
from tools.language import wording
from tools.language.phrases import _, plural
from tools.listings import changes
from tools.listings import rules as listings
from tools.listings.wording import STATUS_NAMES, describe, price
from tools.offers.results import STATE_NAMES, OfferRow


def find(ctx: ToolContext, which: str, ref: str | None = None) -> Offer:
    """By its id, or by its customer."""
    if (offer_id := id_in(which, "offer")) is None:
        return _of_a_customer(ctx, which, ref)
    found = ctx.db.get(Offer, offer_id)
    if not found or not ctx.may_see(found.agent_id):
        raise Refusal(_("You have no offer with id {id}.", id=offer_id), hint="Take an id from get_offer.")
    return found


def find_open(ctx: ToolContext, which: str, ref: str | None) -> Offer:
    found = find(ctx, which, ref)
    if found.status != OfferState.OPEN:
        raise Refusal(_("That offer is already {state}.", state=STATE_NAMES[found.status]))
    listings.require_available(ctx, found.listing)
    return found


def in_context(ctx: ToolContext, listing: Listing, mills: int, but: Offer | None = None) -> dict[str, str]:
    """That there are rivals, but not who they are or what they bid."""
    rivals = sum(each is not but for each in offers.matching(ctx.db, listing_id=listing.id, status=OfferState.OPEN))
    facts: dict[str, str] = {}
    if listing.price_mills:
        gap = f"{mills / listing.price_mills - 1:+.1%}"
        facts[_("Asking price")] = _("{price} (this is {gap})", price=price(listing), gap=wording.left_to_right(gap))
    if rivals:
        facts[_("Rivals")] = plural("{n} other offer is open", "{n} other offers are open", rivals)
    return facts


def end(ctx: ToolContext, ending: Sequence[Offer], state: OfferState) -> None:
    """The one way in which offers end, so that their listings and customers follow."""
    taken_off = [each.listing for each in ending if each.status == OfferState.ACCEPTED]
    for offer in ending:
        ctx.db.change(offer, status=state)
    for listing in taken_off:
        changes.follow_dealings(ctx, listing)
    customers.derive_stages(ctx, {each.customer_id for each in ending})


def status_without(ctx: ToolContext, offer: Offer) -> str | None:
    """What its listing's status would become if it ended. None if that would stay as it is."""
    if offer.status != OfferState.ACCEPTED:
        return None
    status = changes.given_dealings(ctx.db, offer.listing, has_an_accepted_offer=False).after.status
    return None if status == offer.listing.status else status


def _of_a_customer(ctx: ToolContext, name: str, ref: str | None) -> Offer:
    named = tuple(each.id for each in customers.matching(ctx, name) or [customers.find_one(ctx, name)])
    listing_id = listings.find(ctx.db, ref).id if ref else None
    found = offers.matching(
        ctx.db, customer_id=named, listing_id=listing_id, agent_id=ctx.access.agent_ids, status=LIVE
    )
    if not found:
        raise Refusal(_("{name} has no such offer.", name=name))
    reason = plural("{n} offer could be meant.", "{n} offers could be meant.", len(found))
    return only_one(found, lambda each: OfferRow.of(ctx, each), reason)


def facts(ctx: ToolContext, offer: Offer, new_status: str | None) -> dict[str, str]:
    """`new_status` is what its listing's will be, if that changes."""
    listing = offer.listing
    known: dict[str, str] = {
        _("Property"): describe(listing),
        _("Customer"): name_of(ctx, offer.customer),
        _("Offer"): wording.money(from_mills(offer.amount_mills), offer.currency, listing.period),
    }
    if offer.counter_mills:
        known[_("The seller asks")] = wording.money(from_mills(offer.counter_mills), offer.currency, listing.period)
    if new_status:
        known[_("Status")] = wording.change(STATUS_NAMES[listing.status], STATUS_NAMES[new_status])
    return known
