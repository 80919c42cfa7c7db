"""The tools for deals."""

from typing import Annotated

from store.brokerage import deals, offers
from store.brokerage.deals import DealState
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter, CustomerRef
from tools.deals import arguments, closing, correcting, purposes, receipts, rules
from tools.deals.agreeing import GivenTerms
from tools.deals.arguments import DealRef, NewState, SoldListing, StateFilter
from tools.deals.closing import Sold
from tools.deals.deal_rows import DealList, DealRow
from tools.deals.letting import Letting
from tools.kit import clock
from tools.kit.arguments import Day, Sum, about
from tools.kit.context import ToolContext
from tools.kit.people import colleague_in_reach, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.spreading import Spread
from tools.kit.views import filled, page_after
from tools.language.phrases import _
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, Page
from tools.viewings.arguments import ShownBy

DEALS_A_PAGE = 8


@tool(
    "close the deal on S1002 with Sara at 2.2 million, commission 2.5%",
    "Omar signed the contract for it",
    "قفلنا صفقة S1002 مع سارة بعمولة ٢٫٥٪",
    "sold it to Sara, 2% commission",
)
def close_deal(
    ctx: ToolContext,
    property: SoldListing,
    customer: CustomerRef,
    price: arguments.ClosingPrice | None = None,
    *,
    terms: Annotated[GivenTerms, Spread()],
    agent: ShownBy | None = None,
    day: Annotated[Day | None, about("if not today")] = None,
    unit: arguments.Unit | None = None,
    stays_listed: arguments.StaysListed | None = None,
    purpose: Annotated[purposes.StatedPurpose | None, about("if said")] = None,
    letting: Annotated[Letting, Spread()],
) -> Proposal:
    """Record a sale or a letting, with its commission."""
    sold = Sold.named(ctx, property, unit, terms.payer, price, stays_listed=stays_listed)
    purposes.require(sold.values, purpose, price)
    sold = sold.let_by_the(price.period if price and letting.months else None)
    listing_id = sold.listing.id if sold.listing else 0
    buyer = customers.find_one(
        ctx, customer, lambda each: offers.matching(ctx.db, customer_id=each.id, listing_id=listing_id)
    )
    _check_price(price, sold.values.currency, sold.values.period)
    seller = colleague_in_reach(ctx, agent) if agent else None
    return closing.propose(ctx, sold, buyer, price, terms, seller, rules.closing_time(ctx, day), letting)


@tool(
    "deal 3 fell through",
    "the commission on Sara's deal is collected",
    "Omar paid us",
)
def update_deal(
    ctx: ToolContext,
    deal: DealRef,
    status: NewState | None = None,
    price: arguments.CorrectedPrice | None = None,
    *,
    terms: Annotated[GivenTerms, Spread()],
    agent: arguments.CorrectedAgent | None = None,
    day: Annotated[arguments.PaidOn | None, about("when it was collected, or else when it closed")] = None,
) -> Proposal:
    """Correct a deal, or mark it as collected in full or as fallen through (with any commission that is kept)."""
    found = rules.find(ctx, deal, lambda each: each.status not in (status, DealState.FELL_THROUGH))
    _check_price(price, found.currency, found.period)
    if status == found.status and terms.is_empty and not (price or agent):
        raise Refusal(_("That is already recorded."))
    if status in (None, found.status):
        if terms.is_empty and not (price or agent or day):
            raise Refusal(
                _("Was its commission collected, did the deal fall through, or is something to be corrected?")
            )
        seller = colleague_in_reach(ctx, agent) if agent else None
        return correcting.propose_correction(
            ctx, found, price, terms, seller, rules.closing_time(ctx, day) if day else None
        )
    if status == "fell_through":
        return correcting.propose_cancellation(ctx, found, terms)
    if not found.earns:
        raise Refusal(_("That deal fell through. If it is on again, close it anew."))
    if price or agent or not terms.is_empty:
        raise Refusal(_("Correct the deal first, and then record its money."))
    return receipts.propose_status(ctx, found, DealState(status or ""), rules.day_of_payment(ctx, day))


@tool(
    "list my deals",
    "which commissions are still due?",
)
def list_deals(
    ctx: ToolContext,
    status: StateFilter | None = None,
    agent: arguments.WhoseDeals | None = None,
    customer: CustomerFilter | None = None,
    property: ListingFilter | None = None,
    payer: arguments.PayingDeveloper | None = None,
    day: arguments.ClosedFrom | None = None,
    until: arguments.ClosedUntil | None = None,
    id: arguments.DealNumber | None = None,
    page: Page = 1,
) -> DealList:
    """List deals with their commission, parts and shares, newest first. A single one has its payments."""
    where = rules.of_people(ctx, whose(ctx, agent))
    asked = filled({"status": status, "agent": agent, "customer": customer, "property": property, "payer": payer})
    if day or until:
        where.append(deals.closed_between(*clock.span(ctx, day, until, past=True)))
        asked |= clock.as_arguments(ctx, day, until, past=True)
    if payer:
        where += [deals.paid_by(rules.developers_called(ctx, payer)), *rules.within_reach(ctx)]
    having: Json = {"id": id, "status": status, "listing_id": listings.find(ctx.db, property).id if property else None}
    if customer:
        having["customer_id"] = customers.find_one(
            ctx, customer, lambda each: deals.count(ctx.db, customer_id=each.id)
        ).id
    total = deals.count(ctx.db, *where, **having)
    size = ctx.page_size(DEALS_A_PAGE)
    found = deals.matching(ctx.db, *where, offset=(page - 1) * size, limit=size, **having)
    return DealList(
        total=total,
        next_page=page_after(page, size, total),
        arguments=asked,
        results=[DealRow.of(ctx, each, with_its_payments=total == 1) for each in found],
    )


def _check_price(price: Sum | None, currency: str, period: str) -> None:
    if price is not None:
        price.require(currency, period)
    if price == 0:
        raise Refusal(_("A deal needs a price above zero."))
