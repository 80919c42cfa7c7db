"""Finding an offer, and describing it on a card."""

from store.brokerage.offers import Offer
from store.engine.tables import from_mills
from tools.customers.results import name_of
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import wording
from tools.language.phrases import _
from tools.listings.wording import STATUS_NAMES, describe


def find(ctx: ToolContext, offer_id: int) -> Offer:
    found = ctx.db.get(Offer, offer_id)
    if not found or not ctx.may_see(found.agent_id):
        raise Refusal(_("You have no offer with id {id}.", id=offer_id), hint="Take an id from get_offer.")
    return found


def facts(ctx: ToolContext, offer: Offer, new_status: str | None) -> dict[str, str]:
    """`new_status` is what its listing's will be, if that changes."""
    listing = offer.listing
    known: dict[str, str] = {
        _("Property"): describe(listing),
        _("Customer"): name_of(ctx, offer.customer),
        _("Offer"): wording.money(from_mills(offer.amount_mills), offer.currency, listing.period),
    }
    if new_status:
        known[_("Status")] = wording.change(STATUS_NAMES[listing.status], STATUS_NAMES[new_status])
    return known
