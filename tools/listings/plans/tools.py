"""The tools for payment plans."""

from typing import Annotated

from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal
from tools.kit.spreading import Spread
from tools.listings import rules
from tools.listings.arguments import ListingRef
from tools.listings.plans import calculating, choosing, editing
from tools.listings.plans.arguments import GivenTerms, InstalmentsPaid, ListingOrNone, Premium, WhichPlan
from tools.listings.plans.results import Payments


@tool(
    "what would she pay each quarter?",
    "instalments on S1001 with 20% down over 5 years",
    "show me the payment plan",
    "work out 8 million with 10% down over 7 years",
    "what is the cash price with a 30% discount?",
    "القسط هيبقى كام في الشهر؟",
)
def calculate_payments(
    ctx: ToolContext, property: ListingOrNone | None = None, *, given: Annotated[GivenTerms, Spread()]
) -> Payments:
    """Give the dated payments for a listing or any price. What is left out comes from the listing's nearest plan."""
    listing, plan = choosing.listing_and_plan(ctx.db, property, given) if property else (None, None)
    return calculating.calculate(ctx, listing, plan, given)


@tool("add a plan to JP101: 12 million, 5% down over 9 years", "ضيف خطة لـ JP101 بمقدم ٥٪ على ٩ سنين")
def add_plan(ctx: ToolContext, property: ListingRef, given: Annotated[GivenTerms, Spread()]) -> Proposal:
    """Give a listing one more payment plan, with its own price."""
    return editing.adding(ctx, rules.find(ctx.db, property), given)


@tool("change plan 2 of JP101 to 15% down", "خلي الخطة التانية في JP101 على ٦ سنين")
def update_plan(
    ctx: ToolContext, property: ListingRef, plan: WhichPlan, given: Annotated[GivenTerms, Spread()]
) -> Proposal:
    """Change one of a listing's plans. lump_sums replace its own; ["none"] removes them."""
    return editing.updating(ctx, rules.find(ctx.db, property), plan, given)


@tool("remove plan 2 from JP101", "امسح الخطة التانية من JP101")
def remove_plan(ctx: ToolContext, property: ListingRef, plan: WhichPlan | None = None) -> Proposal:
    """Remove one of a listing's plans."""
    return editing.removing(ctx, rules.find(ctx.db, property), plan)


@tool("JP101 is being resold after 8 payments with 1 million over", "JP101 ريسيل بعد ٨ أقساط بأوفر مليون")
def resell_property(
    ctx: ToolContext,
    property: ListingRef,
    instalments_paid: InstalmentsPaid,
    premium: Premium | None = None,
    plan: WhichPlan | None = None,
) -> Proposal:
    """List as a resale a unit that was bought on its plan, working out what is paid and still owed."""
    return editing.reselling(ctx, rules.find(ctx.db, property), instalments_paid, premium, plan)
