"""The tools for deals."""

from datetime import timedelta
from typing import Annotated

from store.brokerage import deals, offers
from store.brokerage.deals import Deal, DealState
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter, CustomerRef
from tools.deals import closing
from tools.deals.arguments import Commission, DealId, NewState, SoldListing, StateFilter
from tools.deals.results import DealList, DealRow
from tools.kit import clock
from tools.kit.arguments import Amount, Day, about
from tools.kit.context import ToolContext
from tools.kit.members import AgentFilter, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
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
    price: Annotated[Amount | None, about("by default, the accepted offer")] = None,
    commission: Commission | None = None,
    agent: ShownBy | None = None,
    day: Annotated[Day | None, about("if not today")] = None,
) -> Proposal:
    """Record a sale or a letting, with its commission."""
    listing = listings.find(ctx.db, property)
    buyer = customers.find_one(
        ctx, customer, lambda each: offers.matching(ctx.db, customer_id=each.id, listing_id=listing.id)
    )
    if price is not None:
        price.require(listing.currency, listing.period)
    if commission:
        commission.require(listing.currency)
    if price == 0:
        raise Refusal(_("A deal needs a price above zero."))
    seller = whose(ctx, agent, _("Only a manager can close a deal for a colleague.")) if agent else None
    closed_on = clock.resolve_day(ctx, day or "today", past=True)
    if closed_on > ctx.today:
        raise Refusal(_("A deal is recorded once it has closed, and that day is still to come."))
    noon = clock.midnight(closed_on, ctx.zone) + timedelta(hours=12)
    return closing.propose(
        ctx, listing, buyer, price, commission, seller, ctx.sent_at if closed_on == ctx.today else noon
    )


@tool(
    "deal 3 fell through",
    "the commission on Sara's deal is collected",
    "Omar paid us",
)
def update_deal(ctx: ToolContext, deal: DealId, status: NewState) -> Proposal:
    """Mark a deal's commission as collected, or the deal as fallen through."""
    found = ctx.db.get(Deal, deal)
    if not found or not ctx.may_see(found.agent_id):
        raise Refusal(_("You have no deal with id {id}.", id=deal), hint="Take an id from list_deals.")
    return closing.propose_update(ctx, found, DealState(status))


@tool(
    "list my deals",
    "which commissions are still due?",
)
def list_deals(
    ctx: ToolContext,
    status: StateFilter | None = None,
    agent: AgentFilter | None = None,
    customer: CustomerFilter | None = None,
    property: ListingFilter | None = None,
    page: Page = 1,
) -> DealList:
    """List deals with their commission, newest first."""
    member = whose(ctx, agent, _("Only a manager can see a colleague's deals."))
    where = [deals.involving(member.id)] if member else []
    having: Json = {"status": status, "listing_id": listings.find(ctx.db, property).id if property else None}
    if customer:
        having["customer_id"] = customers.find_one(
            ctx, customer, lambda each: deals.count(ctx.db, customer_id=each.id)
        ).id
    total = deals.count(ctx.db, *where, **having)
    found = deals.matching(ctx.db, *where, offset=(page - 1) * DEALS_A_PAGE, limit=DEALS_A_PAGE, **having)
    return DealList(
        total=total,
        next_page=page_after(page, DEALS_A_PAGE, total),
        arguments=filled({"status": status, "agent": agent, "customer": customer, "property": property}),
        results=[DealRow.of(ctx, each) for each in found],
    )
