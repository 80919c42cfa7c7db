"""Closing a deal, and undoing one that fell through."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from store.brokerage import deals, offers
from store.brokerage.customers import Customer
from store.brokerage.deals import STANDING, Deal, DealState
from store.brokerage.listings import Listing
from store.brokerage.offers import LIVE, Offer, OfferState
from store.brokerage.statuses import TAKEN
from store.brokerage.stock import ListingValues
from store.engine.tables import from_mills, to_mills
from store.firm import members
from store.firm.members import Member
from tools.customers import rules as customers
from tools.customers.results import name_and_phone, name_of
from tools.deals.commission import MONTHS_OF_RENT, Rates, Split, of_months
from tools.deals.results import DEAL_STATES, DealRow, Earner, money_facts, shares_seen_by
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings import changes, repricing
from tools.listings.changes import Change
from tools.listings.wording import STATUS_NAMES, describe


def propose(
    ctx: ToolContext,
    listing: Listing,
    customer: Customer,
    price: Decimal | None,
    commission: str | None,
    seller: Member | None,
    at: datetime,
) -> Proposal:
    live = offers.matching(ctx.db, listing_id=listing.id, status=LIVE)
    rivals = [each for each in live if each.customer_id != customer.id]
    own = next((each for each in live if each not in rivals), None)
    _require_free(ctx, listing, rivals)
    price = price or (from_mills(own.amount_mills) if own and own.status == OfferState.ACCEPTED else None)
    if not price:
        raise Refusal(_("At what price did it close? No offer of theirs was accepted."))
    seller = seller or customer.agent or (own.agent if own else ctx.user)
    split = _split(ctx, listing, price, commission)
    amounts = {f"{name}_mills": to_mills(each) for name, each in split._asdict().items()}
    change = Change.of(listing, status=TAKEN[listing.purpose])
    following = changes.consequences(ctx, [change], buyer_id=customer.id)

    def apply() -> DealRow:
        holder_id = listing.holder_id or (listing.holder and members.expect(ctx.db, listing.holder).id) or None
        who = {"listing_id": listing.id, "customer_id": customer.id, "agent_id": seller.id, "holder_id": holder_id}
        terms = {"price_mills": to_mills(price), "currency": listing.currency, "period": listing.period, **amounts}
        deal = ctx.db.add(Deal(**who, **terms, status=DealState.DUE, closed_at=at))
        if own:
            ctx.db.change(own, status=OfferState.CLOSED)
        changes.follow_dealings(ctx, listing, has_a_new_deal=True)
        customers.change(ctx, customer, stated_stage=None, stated_at=None)  # The deal speaks for itself.
        customers.touch(ctx, customer)
        row = DealRow.of(ctx, deal)
        row.listing_status, row.offers_ended = listing.status, following.summary.get("offers_ended")
        row.viewings_cancelled = following.summary.get("viewings_cancelled") or None
        return row

    earners = [
        Earner(seller.id, seller.name, amounts["agent_mills"]),
        Earner(listing.holder_id or 0, listing.holder or "", amounts["holder_mills"]),
    ]
    shares = shares_seen_by(ctx, earners, amounts["commission_mills"])
    facts = {
        _("Property"): describe(listing),
        _("Customer"): name_and_phone(ctx, customer),
        _("Agent"): seller.name,
        _("Closed on"): wording.day(at.astimezone(ctx.zone).date()),
        _("Price"): wording.money(price, listing.currency, listing.period),
        **money_facts(wording.number(split.commission), wording.number(split.vat), shares, listing.currency),
        _("Status"): wording.change(STATUS_NAMES[listing.status], STATUS_NAMES[change.after.status]),
        **following.facts,
    }
    facts[WARNING] = joined("\n", _warnings(change.before, price, commission))
    return Proposal(_("Close deal"), filled(facts), f"deal:{listing.id}", apply)


def propose_update(ctx: ToolContext, deal: Deal, status: DealState) -> Proposal:
    if deal.status == status:
        raise Refusal(_("That is already recorded."))
    if deal.status == DealState.FELL_THROUGH:
        raise Refusal(_("That deal fell through. If it is on again, close it anew."))
    if DealState.COLLECTED in (status, deal.status) and not ctx.user.is_manager:
        raise Refusal(_("Only a manager can say that commission is collected, or take that back."))
    ctx.db.has_shown_secrets = True
    listing = deal.listing
    new_status = _status_without(ctx, deal) if status == DealState.FELL_THROUGH else None

    def apply() -> DealRow:
        ctx.db.change(deal, status=status, collected_at=ctx.db.now if status == DealState.COLLECTED else None)
        if deal.customer and status == DealState.FELL_THROUGH:
            customers.touch(ctx, deal.customer)
        changes.follow_dealings(ctx, listing)
        row = DealRow.of(ctx, deal)
        row.listing_status = new_status
        return row

    facts = {
        _("Property"): describe(listing),
        _("Customer"): name_of(ctx, deal.customer) if deal.customer else None,
        _("Commission"): wording.money(from_mills(deal.commission_mills), deal.currency),
        _("Deal"): wording.change(DEAL_STATES[deal.status], DEAL_STATES[status]),
        _("Status"): wording.change(STATUS_NAMES[listing.status], STATUS_NAMES[new_status]) if new_status else None,
    }
    if deal.status == DealState.COLLECTED and status == DealState.FELL_THROUGH:
        facts[WARNING] = _("Its commission was collected, and will leave the reports.")
    return Proposal(_("Update deal"), filled(facts), f"deal:{listing.id}", apply)


def _warnings(listing: ListingValues, price: Decimal, commission: str | None) -> Iterator[str]:
    if repricing.is_wild(listing, listing._replace(price_mills=to_mills(price))):
        yield _("That is far from the asking price. Please check it.")
    if listing.purpose == "rent" and commission and commission.endswith("%"):
        rent = wording.money(price, listing.currency, listing.period)
        yield _("The commission is {share} of {rent}, not of the whole lease.", share=str(commission), rent=rent)


def _require_free(ctx: ToolContext, listing: Listing, rivals: list[Offer]) -> None:
    """One that was only marked as sold can still have its deal recorded, and one that was let can be let again."""
    has_a_deal = deals.count(ctx.db, listing_id=listing.id, status=STANDING) and listing.status in TAKEN.values()
    if has_a_deal or listing.status == "removed":
        raise Refusal(
            _("{ref} is no longer available: it is {status}.", ref=listing.ref, status=STATUS_NAMES[listing.status])
        )
    if listing.purpose == "sale" and (due := deals.matching(ctx.db, listing_id=listing.id, status=DealState.DUE)):
        about = {"ref": listing.ref, "id": due[0].id}
        raise Refusal(_("{ref} was sold in deal {id}. If that fell through, record that first.", **about))
    if any(each.status == OfferState.ACCEPTED for each in rivals):
        raise Refusal(
            _("Another customer's offer on {ref} has been accepted. It must be withdrawn first.", ref=listing.ref)
        )


def _split(ctx: ToolContext, listing: Listing, price: Decimal, commission: str | None) -> Split:
    org = ctx.org
    commission = commission or (org.commission if listing.purpose == "sale" else None)
    if not commission:
        raise Refusal(_("What is the commission? Give a percentage, such as 2.5%, or an amount."))
    if commission.endswith(MONTHS_OF_RENT):
        if not listing.period:
            raise Refusal(_("What is the commission? Give a percentage, such as 2.5%, or an amount."))
        commission = str(of_months(commission, price, listing.period))
    rates = Rates(org.vat, org.agent_share, org.holder_share if listing.holder else 0)
    split = Split.of(price, commission, listing.currency, rates)
    if split.commission > price and listing.purpose == "sale":
        raise Refusal(_("The commission cannot be more than the price."))
    return split


def _status_without(ctx: ToolContext, deal: Deal) -> str | None:
    """What its listing's status would become. None if that would stay as it is."""
    others = [
        each.id for each in deals.matching(ctx.db, listing_id=deal.listing_id, status=STANDING) if each is not deal
    ]
    status = changes.given_dealings(ctx.db, deal.listing, latest_deal=max(others, default=0)).after.status
    return None if status == deal.listing.status else status
