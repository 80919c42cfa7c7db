"""The tool for what a client needs in cash."""

from typing import Annotated

from tools.costs import calculating
from tools.costs.arguments import Addressee, Agreed, TextLanguage
from tools.costs.results import Costs
from tools.customers import rules as customers
from tools.kit.context import ToolContext
from tools.kit.registry import tool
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
    result = calculating.calculate(ctx, property, agreed, reader)
    result.arguments = {"property": property, **agreed.as_arguments()}
    if reader or language:
        letter = messages.letter(ctx, reader.name if reader else None, result.for_the_client())
        text = result.text_to_paste = say(letter, language or (reader and reader.language) or ctx.address.language)
        result.whatsapp = phones.whatsapp_link(reader.phone if reader else None, text, messages.LONGEST_LINK)
    return result
