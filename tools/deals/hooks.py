"""A customer's deals, on their timeline."""

from store.brokerage import deals
from store.brokerage.deals import STANDING
from store.engine.tables import from_mills
from tools.customers import rules as customers
from tools.customers.events import Line, TimelineWanted
from tools.deals.results import DEAL_STATES
from tools.kit.context import ToolContext
from tools.kit.hooks import on
from tools.language import wording
from tools.language.phrases import _, joined


@on(TimelineWanted)
def give_their_deals(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    lines = []
    for deal in deals.matching(ctx.db, customer_id=event.customer.id):
        if customers.sees_dealings(ctx, event.customer, deal.agent_id):
            price = wording.money(from_mills(deal.price_mills), deal.currency, deal.period)
            closed = _("Deal on {ref} at {price}", ref=deal.listing.ref, price=price)
            state = DEAL_STATES[deal.status] if ctx.may_see(deal.agent_id) or deal.status not in STANDING else None
            lines.append(Line(deal.closed_at, joined(" · ", [closed, state]), deal.agent.name))
    return lines
