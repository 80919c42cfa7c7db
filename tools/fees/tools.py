"""The tools for the firm's list of fees."""

from store.brokerage import fees
from store.firm.access import Rank
from tools.fees import rules
from tools.fees.arguments import Charge, FeeName, FeePurpose
from tools.fees.results import FeeList
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal


@tool("show our list of fees", "اعرض قائمة الرسوم")
def list_fees(ctx: ToolContext) -> FeeList:
    """List the fees that buyers and tenants pay."""
    return FeeList.of(fees.every(ctx.db))


@tool("add a transfer fee of 2% for resales", "ضيف رسوم تسجيل ٥٠٠٠ للبيع", needs=Rank.MANAGER)
def set_fee(ctx: ToolContext, name: FeeName, charge: Charge, purpose: FeePurpose | None = None) -> Proposal:
    """Add or change a fee. A letting's usual deposit and commission are fees of those names."""
    return rules.setting(ctx, name, charge, purpose)


@tool("remove the transfer fee", "امسح رسوم التسجيل", needs=Rank.MANAGER)
def remove_fee(ctx: ToolContext, name: FeeName, purpose: FeePurpose | None = None) -> Proposal:
    """Remove a fee."""
    return rules.removing(ctx, name, purpose)
