"""The tools for fees, and for what a client needs in cash."""

from typing import Annotated

from store.brokerage import fees
from tools.customers import rules as customers
from tools.fees import costs, rules
from tools.fees.arguments import Addressee, Agreed, Charge, FeeName, FeePurpose, TextLanguage
from tools.fees.results import Costs, FeeList
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal
from tools.kit.spreading import Spread
from tools.language import phones
from tools.language.phrases import say
from tools.listings.plans.arguments import ListingOrItsPlan
from tools.sharing import messages


@tool(
    "how much cash does the buyer need for R202?",
    "what does it cost to move in to S1350?",
    "المشتري محتاج كاش كام في R202؟",
)
def calculate_costs(
    ctx: ToolContext,
    property: ListingOrItsPlan,
    agreed: Annotated[Agreed, Spread()],
    customer: Addressee | None = None,
    language: TextLanguage | None = None,
) -> Costs:
    """Add up the cash a buyer needs, or a tenant's cost of moving in, with commission, VAT and the firm's fees."""
    reader = customers.find_one(ctx, customer) if customer else None
    result = costs.calculate(ctx, property, agreed, reader)
    letter = messages.letter(ctx, reader.name if reader else None, result.for_the_client())
    result.text = say(letter, language or (reader and reader.language) or ctx.address.language)
    result.arguments = {"property": property, **agreed.as_arguments()}
    if reader or language:
        result.whatsapp = phones.whatsapp_link(reader.phone if reader else None, result.text, messages.LONGEST_LINK)
    return result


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
