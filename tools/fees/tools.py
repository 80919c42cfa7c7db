"""The tools for fees, and for what a client needs in cash."""

from typing import Annotated

from store.brokerage import fees
from tools.fees import costs, rules
from tools.fees.arguments import Agreed, Charge, FeeName, FeePurpose
from tools.fees.results import Costs, FeeList
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal
from tools.kit.spreading import Spread
from tools.listings.plans.arguments import ListingOrItsPlan


@tool(
    "how much cash does the buyer need for R202?",
    "what does it cost to move in to S1350?",
    "المشتري محتاج كاش كام في R202؟",
)
def calculate_costs(ctx: ToolContext, property: ListingOrItsPlan, agreed: Annotated[Agreed, Spread()]) -> Costs:
    """Add up the cash a buyer needs, or a tenant's cost of moving in, with commission, VAT and the firm's fees."""
    return costs.calculate(ctx, property, agreed)


@tool("show our list of fees", "اعرض قائمة الرسوم")
def list_fees(ctx: ToolContext) -> FeeList:
    """List the fees that buyers and tenants pay."""
    return FeeList.of(fees.every(ctx.db))


@tool("add a transfer fee of 2% for resales", "ضيف رسوم تسجيل ٥٠٠٠ للبيع", for_managers=True)
def set_fee(ctx: ToolContext, name: FeeName, charge: Charge, purpose: FeePurpose | None = None) -> Proposal:
    """Add or change a fee. A letting's usual deposit and commission are fees of those names."""
    return rules.setting(ctx, name, charge, purpose)


@tool("remove the transfer fee", "امسح رسوم التسجيل", for_managers=True)
def remove_fee(ctx: ToolContext, name: FeeName, purpose: FeePurpose | None = None) -> Proposal:
    """Remove a fee."""
    return rules.removing(ctx, name, purpose)
