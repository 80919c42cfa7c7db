"""Changing one listing by hand."""

from collections.abc import Sequence

from store.brokerage import offers, statuses
from store.brokerage.listings import Listing, market_of
from store.brokerage.statuses import TAKEN
from store.brokerage.stock import ListingValues
from tools.kit import homes
from tools.kit.arguments import pairs_in
from tools.kit.context import ToolContext
from tools.kit.members import find_member
from tools.kit.people import WITHIN_THE_TEAM
from tools.kit.results import Proposal, Refusal
from tools.kit.spreading import Arguments
from tools.language.phrases import _
from tools.listings import adding, cards, changes, editing, privacy, rules, stocktaking, wording
from tools.listings.changes import Change
from tools.listings.details import ListingDetails
from tools.listings.plans import carrying
from tools.listings.repricing import NewPrice
from tools.places.arguments import District


@editing.with_fields_own_arguments
class Update(Arguments):
    price: NewPrice | None = None
    period: homes.Period | None = None
    status: homes.Status | None = None
    type: homes.PropertyType | None = None
    district: District | None = None


def propose(ctx: ToolContext, listing: Listing, given: Update, agent: str | None, pairs: Sequence[str]) -> Proposal:
    privacy.require_right_to_change(ctx, listing)
    before = ListingValues.of(listing)
    is_trusted = privacy.is_trusted_with(ctx, listing)
    if not is_trusted:
        before = privacy.without_secrets(before)  # So that no answer depends on what they are.
    after = _updated(ctx, before, given, pairs)
    if (after.purpose, after.currency) != (before.purpose, before.currency):
        _require_no_dealings(ctx, listing)
    if not is_trusted and privacy.has_secrets(listing) and (agent or privacy.has_secrets(after)):
        raise Refusal(_("Only a manager can change the owner or the agent of {ref}.", ref=listing.ref))
    brings_its_owner = not is_trusted and (after.owner_name or after.owner_phone)  # That earns a holder's share.
    if agent or brings_its_owner:
        holder = find_member(ctx, agent) if agent else ctx.user
        if is_trusted and not ctx.access.may_reassign(listing.holder_id, holder.id):
            raise Refusal(WITHIN_THE_TEAM)
        after = after._replace(holder=holder.name, holder_id=holder.id)
    if not (changed := after.differing_from(before)):
        raise Refusal(_("That would change nothing in {ref}.", ref=listing.ref))

    def apply() -> ListingDetails:
        changes.change(ctx, listing, **changed)
        if market_of(after) != market_of(before):  # It may have been the only listing in its market.
            stocktaking.refresh(ctx.db)
        return ListingDetails.seen_by(ctx, listing)

    change = Change.of(listing, **changed)
    facts = {
        _("Property"): wording.describe(listing),
        **cards.differences(before, after),
        **cards.new_plans(before, after),
    }
    facts |= changes.consequences(ctx, [change]).facts | cards.warning([change])
    secrets = cards.differences(before, after, with_secrets=True) if ctx.address.is_direct else {}
    subject = f"listing:{listing.id}:{','.join(changed)}"
    return Proposal(_("Update listing"), facts, subject, apply, off_the_record=secrets)


def _updated(ctx: ToolContext, before: ListingValues, given: Update, pairs: Sequence[str]) -> ListingValues:
    after = before._replace(status=given.status or before.status, type=given.type or before.type)
    if given.district:
        city, district, _compound = rules.locate(ctx.db, before.city, given.district)
        after = after._replace(city=city, district=district)
    said = editing.own_arguments(given) | pairs_in("set", pairs, (*editing.SETTABLE, "currency", "purpose"))
    after = editing.stated(ctx, after, said)
    if after.purpose is None or after.currency is None:
        raise Refusal(_("A listing's purpose and currency can be corrected, but not emptied."))
    if given.period and after.purpose != "rent":
        raise Refusal(_("{ref} is for sale, so its price has no period.", ref=after.ref))
    after = after._replace(period=given.period or after.period)
    if after.purpose != before.purpose:
        after = _with_its_new_purpose(ctx, after, given)
    after = given.price.applied_to(after, before) if given.price else carrying.with_a_resales_price(before, after)
    carrying.require_sound_plans(before, after)
    return after


def _with_its_new_purpose(ctx: ToolContext, listing: ListingValues, given: Update) -> ListingValues:
    if listing.status in TAKEN.values():
        listing = listing._replace(status=TAKEN[listing.purpose])
    if listing.purpose == "sale":
        return listing._replace(period="")
    beside_its_price = given.price.amount.period if given.price and given.price.amount else None
    return listing._replace(period=given.period or beside_its_price or adding.usual_period(ctx, listing.currency))


def _require_no_dealings(ctx: ToolContext, listing: Listing) -> None:
    """Their amounts were agreed for the listing as it is."""
    dealings = statuses.dealings_of(ctx.db, [listing.id])[listing.id]
    if dealings.latest_deal or dealings.is_let or offers.live(ctx.db, "listing_id", [listing.id]):
        reason = _("{ref} has a live offer or a standing deal, so its purpose and currency stay.", ref=listing.ref)
        raise Refusal(reason)
