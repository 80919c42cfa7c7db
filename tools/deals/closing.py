"""Closing a deal: on a listing, on one unit of a type that stays on offer, or on a unit that was never listed."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from store.brokerage import absences, deals, offers, reservations, tenancies
from store.brokerage.customers import Customer
from store.brokerage.deals import STANDING, Deal, DealKind, DealState, Payer
from store.brokerage.listings import Listing
from store.brokerage.offers import LIVE, Offer, OfferState
from store.brokerage.searching import TIMES_A_YEAR
from store.brokerage.statuses import TAKEN
from store.brokerage.stock import ListingValues
from store.engine.tables import from_mills, to_mills
from store.firm.members import Member
from tools.customers import rules as customers
from tools.customers.results import name_and_phone
from tools.deals import agreeing, cards, posting, purposes, rules
from tools.deals.agreeing import GivenTerms
from tools.deals.commission import Agreement
from tools.deals.deal_rows import DealRow
from tools.deals.events import Let
from tools.deals.letting import Letting
from tools.deals.payers import PAYERS
from tools.deals.results import money
from tools.kit import hooks
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings import changes, repricing
from tools.listings import rules as listings
from tools.listings.changes import Change
from tools.listings.plans import choosing, stored
from tools.listings.wording import STATUS_NAMES, describe

_NO_PRICE = _("At what price did it close? No offer of theirs was accepted.")


class Sold(NamedTuple):
    """What a deal is on."""

    listing: Listing | None  # None until a unit that was never listed has been added.
    values: ListingValues
    unit: str | None
    stays_listed: bool = False
    plan_price: int | None = None  # That of the plan that was named.

    @classmethod
    def named(
        cls,
        ctx: ToolContext,
        text: str,
        unit: str | None,
        payer: str | None,
        price: Sum | None,
        *,
        stays_listed: bool | None,
    ) -> "Sold":
        """By its ref. If a unit's number is given or a developer pays, any other text names a project."""
        is_a_developers = bool(payer) and PAYERS.exactly(payer or "") in (None, Payer.DEVELOPER)
        ref, plan = choosing.ref_and_plan(text)
        if (is_a_developers or unit) and not rules.listing_if_a_ref(ctx, ref):
            return cls(None, _unlisted(ctx, text, unit, payer, price), unit)
        listing = listings.find(ctx.db, ref)
        if stays_listed is None:
            is_primary = listing.purpose == "sale" and (is_a_developers or listing.sale_type == "primary")
            has_its_own_place = listing.floor is not None or listing.land_size or listing.garden_size
            is_one_unit = listing.unit_number or (has_its_own_place and not unit)
            stays_listed = is_primary and listing.sale_type != "resale" and not is_one_unit
        plan_price = stored.plans_of(listing)[choosing.place_of(listing, plan)].price if plan else None
        return cls(listing, ListingValues.of(listing), unit, stays_listed, stored.mills(plan_price))

    def let_by_the(self, period: str | None) -> "Sold":
        """A home that is offered by the year may be let by the month, and the other way round."""
        values = self.values
        if not (period and values.period):
            return self
        price = values.price_mills and values.price_mills * TIMES_A_YEAR[values.period] // TIMES_A_YEAR[period]
        return self._replace(values=values._replace(period=period, price_mills=price))

    @property
    def taken(self) -> Listing | None:
        """The listing that leaves the market, if one does."""
        return None if self.stays_listed else self.listing

    @property
    def kind(self) -> DealKind:
        return DealKind.SALE if self.values.purpose == "sale" else DealKind.LETTING


def propose(
    ctx: ToolContext,
    sold: Sold,
    customer: Customer,
    price: Sum | None,
    given: GivenTerms,
    seller: Member | None,
    at: datetime,
    letting: Letting,
) -> Proposal:
    live = offers.matching(ctx.db, listing_id=sold.listing.id, status=LIVE) if sold.listing else ()
    rivals = [each for each in live if each.customer_id != customer.id]
    own = next((each for each in live if each not in rivals), None)
    _require_free(ctx, sold, customer, rivals)
    on_loan = not seller and absences.loans_of(ctx.db, {Customer: [customer.id]})
    seller = seller or customer.agent or (own.agent if own else ctx.user)
    day = at.astimezone(ctx.zone).date()
    mills = _price(price, sold, own)
    purposes.require_a_price_of_its_kind(sold.values, mills)
    usual = agreeing.usual(ctx, sold.values, mills, seller, day, given.vat)
    agreement = agreeing.amended(ctx, usual, given, day, is_a_sale=sold.kind == DealKind.SALE)
    booked: list[Deal] = []
    following = _consequences(ctx, sold, customer)
    if sold.taken and sold.kind == DealKind.LETTING:
        tenancy = hooks.consequences(ctx, Let(sold.taken, customer, agreement, day, letting, booked))
    elif letting.is_empty:
        tenancy = Consequence()
    else:
        raise Refusal(_("Only the letting of one home has a term, cheques and a security deposit."))

    def apply() -> DealRow:
        listing = sold.listing or changes.add(ctx, sold.values)
        what = {"listing_id": listing.id, "unit": sold.unit, "leaves_it_listed": sold.stays_listed}
        deal = posting.book(ctx, agreement, kind=sold.kind, customer_id=customer.id, closed_at=at, **what)
        booked.append(deal)
        tenancy.apply()
        if own:
            ctx.db.change(own, status=OfferState.CLOSED)
        changes.follow_dealings(ctx, listing, has_a_new_deal=bool(sold.taken))
        customers.change(ctx, customer, stated_stage=None, stated_at=None)  # The deal speaks for itself.
        customers.touch(ctx, customer)
        row = DealRow.of(ctx, deal)
        row.listing_status, row.offers_ended = listing.status, following.summary.get("offers_ended")
        row.viewings_cancelled = following.summary.get("viewings_cancelled") or None
        row.may_be_the_last = sold.stays_listed and sold.kind == DealKind.SALE and listing.status not in TAKEN.values()
        row.tenancy = next((each.id for each in tenancies.matching(ctx.db, deal_id=deal.id)), None)
        return row

    warnings = [*_warnings(ctx, sold, customer, agreement, letting), *cards.earlier_month(ctx, day)]
    if on_loan:
        warnings.append(_("This client is only lent to {name}, who will have the agent's share.", name=seller.name))
    held = reservations.held(ctx.db, customer_id=customer.id)
    facts = {
        _("Property"): describe(sold.listing or sold.values),
        _("Unit"): sold.unit,
        _("Customer"): name_and_phone(ctx, customer),
        _("Closed on"): wording.day(day),
        **cards.of_an_agreement(ctx, agreement, sold.kind),
        _("Still held for them"): joined(", ", [money(each.held_mills, each.currency) for each in held]),
        **{label: fact for label, fact in tenancy.facts.items() if label != WARNING},
        **following.facts,
        WARNING: joined("\n", [tenancy.facts.get(WARNING), *warnings]),
    }
    subject = sold.taken.id if sold.taken else f"{sold.values.ref} to {customer.id}"
    return Proposal(_("Close deal"), filled(facts), f"deal:{subject}", apply)


def _unlisted(ctx: ToolContext, project: str, unit: str | None, payer: str | None, price: Sum | None) -> ListingValues:
    """A unit that was never listed. It is added as off the market, which it goes back to if the deal falls through."""
    if not price:
        raise Refusal(_NO_PRICE)
    city, district, compound = listings.locate(ctx.db, None, None, project)
    return ListingValues(
        ref="",
        status="off_market",
        currency=rules.currency_of(ctx, price),
        price_mills=to_mills(price),
        city=city,
        district=district,
        compound=compound,
        developer=None if PAYERS.exactly(payer or "") else payer,
        sale_type="primary",
        unit_number=unit,
    )


def _price(stated: Sum | None, sold: Sold, own: Offer | None) -> int:
    if stated:
        return to_mills(stated)
    if sold.plan_price:
        return sold.plan_price
    if not own or own.status != OfferState.ACCEPTED:
        raise Refusal(_NO_PRICE)
    return own.amount_mills


def _consequences(ctx: ToolContext, sold: Sold, customer: Customer) -> Consequence:
    if not sold.listing:
        return Consequence({_("Status"): _("Not in the stock. It will be added, as sold.")})
    if sold.stays_listed:
        status = _(
            "{ref} stays on offer: I take it for a type of unit, of which one is sold. "
            "If it is the only one, mark it as sold afterwards.",
            ref=sold.listing.ref,
        )
        return Consequence({_("Status"): status})
    change = Change.of(sold.listing, status=TAKEN[sold.listing.purpose])
    following = changes.consequences(ctx, [change], buyer_id=customer.id)
    moved = wording.change(STATUS_NAMES[change.before.status], STATUS_NAMES[change.after.status])
    return Consequence({_("Status"): moved, **following.facts}, summary=following.summary)


def _warnings(
    ctx: ToolContext, sold: Sold, customer: Customer, agreement: Agreement, letting: Letting
) -> Iterator[str]:
    asked = [
        sold.values.price_mills,
        *(stored.mills(each.price) for each in stored.plans_of(sold.values) if each.price),
    ]
    closed = sold.values._replace(price_mills=agreement.price)
    if all(repricing.is_wild(closed._replace(price_mills=each), closed) for each in asked):
        yield _("That is far from the asking price. Please check it.")
    percentages = [each for each in agreement.terms.rates.values() if each.endswith("%")]
    is_the_whole_lease = agreement.period == "year" and letting.months in (None, 12)
    if sold.kind == DealKind.LETTING and percentages and not is_the_whole_lease:
        rent = wording.money(from_mills(agreement.price), agreement.currency, agreement.period)
        yield _("The commission is {share} of {rent}, not of the whole lease.", share=percentages[0], rent=rent)
    if sold.taken and reservations.is_held_for_another(ctx.db, sold.taken.id, customer.id):
        yield _("Another customer has paid to reserve it.")


def _require_free(ctx: ToolContext, sold: Sold, customer: Customer, rivals: list[Offer]) -> None:
    """One that was only marked as sold can still have its deal recorded, and one that was let can be let again."""
    if not sold.taken:
        _require_another_unit(ctx, sold, customer)
    if not (listing := sold.listing):
        return
    standing = deals.matching(ctx.db, deals.takes_its_listing(), listing_id=listing.id)
    if (standing and listing.status in TAKEN.values() and not listing.vacant_from) or listing.status == "removed":
        raise Refusal(
            _("{ref} is no longer available: it is {status}.", ref=listing.ref, status=STATUS_NAMES[listing.status])
        )
    if listing.purpose == "sale" and (due := [each for each in standing if each.status == DealState.DUE]):
        about = {"ref": listing.ref, "id": due[0].id}
        raise Refusal(_("{ref} was sold in deal {id}. If that fell through, record that first.", **about))
    if not sold.stays_listed and any(each.status == OfferState.ACCEPTED for each in rivals):
        raise Refusal(
            _("Another customer's offer on {ref} has been accepted. It must be withdrawn first.", ref=listing.ref)
        )


def _require_another_unit(ctx: ToolContext, sold: Sold, customer: Customer) -> None:
    """With no listing to leave the market, nothing else keeps one sale from being recorded twice."""
    if sold.listing:
        there = deals.matching(ctx.db, listing_id=sold.listing.id, status=STANDING)
    else:
        there = deals.matching(ctx.db, deals.in_compound(sold.values.compound or ""), status=STANDING)
    for deal in there:
        if sold.unit and key(deal.unit or "") == key(sold.unit):
            raise Refusal(_("Unit {unit} was sold in deal {id}.", unit=sold.unit, id=deal.id))
        if not sold.unit and deal.customer_id == customer.id:
            reason = _("They already bought one in deal {id}. If this is another, give its unit's number.", id=deal.id)
            raise Refusal(reason)
