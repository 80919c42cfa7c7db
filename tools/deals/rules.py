"""Finding an offer, and describing it on a card."""

from store.brokerage import offers, reminders
from store.brokerage.listings import Listing
from store.brokerage.offers import Offer, OfferState
from store.engine.tables import from_mills
from store.firm.members import Member
from tools.customers import rules as customers
from tools.customers.results import name_of
from tools.deals.results import STATE_NAMES, OfferRow
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language import phones, wording
from tools.language.phrases import _, plural
from tools.language.text import fold
from tools.listings import rules as listings
from tools.listings.wording import STATUS_NAMES, describe, price

LIVE = (OfferState.OPEN, OfferState.ACCEPTED)
ASKING, RIVALS = _("Asking price"), _("Rivals")
MOST_CANDIDATES = 10


def find(ctx: ToolContext, which: str, ref: str | None = None) -> Offer:
    """By its id, or by its customer."""
    if not (written := fold(which).lstrip("#")).isdecimal() or phones.looks_like_phone(written):
        return _of_a_customer(ctx, which, ref)
    found = ctx.db.get(Offer, int(written))
    if not found or not ctx.may_see(found.agent_id):
        raise Refusal(_("You have no offer with id {id}.", id=written), hint="Take an id from get_offer.")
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
        facts[ASKING] = _("{price} (this is {gap})", price=price(listing), gap=wording.left_to_right(gap))
    if rivals:
        facts[RIVALS] = plural("{n} other offer is open", "{n} other offers are open", rivals)
    return facts


def tell_the_holder(ctx: ToolContext, listing: Listing) -> None:
    """A colleague's customer has taken their listing off the market, or put it back."""
    if listing.holder_id not in (None, ctx.user.id):
        holder = ctx.db.one(Member, listing.holder_id or 0)
        reminders.add(ctx.db, "held", holder, ctx.db.now, text=listing.ref)


def _of_a_customer(ctx: ToolContext, name: str, ref: str | None) -> Offer:
    named = tuple(each.id for each in customers.matching(ctx, name) or [customers.find_one(ctx, name)])
    listing_id = listings.find(ctx.db, ref).id if ref else None
    found = offers.matching(ctx.db, customer_id=named, listing_id=listing_id, agent_id=ctx.only_agent_id, status=LIVE)
    if len(found) == 1:
        return found[0]
    if not found:
        raise Refusal(_("{name} has no such offer.", name=name))
    shown = [OfferRow.of(ctx, each) for each in found[:MOST_CANDIDATES]]
    reason = plural("{n} offer could be meant.", "{n} offers could be meant.", len(found))
    listed = View(items=[each.item() for each in shown])
    raise Refusal(reason, hint="Ask which.", shown=listed, matches=[each.as_json() for each in shown])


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
