"""A lead is on offer from when they are added until they have an agent, or are closed."""

from store.brokerage import customers
from store.brokerage.customers import Customer
from tools.customers.events import Added, Closed, HandedOver
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder
from tools.language.phrases import _
from tools.leads import channel

MOST_OFFERED = 20


@on(Added)
def offer_them(ctx: ToolContext, event: Added) -> Consequence:
    """Of many at once, only the first are posted. The rest wait for a manager."""
    if not ctx.org.lead_channel:
        return Consequence()

    def apply() -> None:
        customers.put_on_offer(ctx.db, event.ids)
        for lead in customers.with_ids(ctx.db, event.ids[:MOST_OFFERED]):
            channel.offer(ctx, lead)

    summary = {"note": _("They are posted in the leads channel."), "offered": min(event.count, MOST_OFFERED)}
    return Consequence(_about_the_offer(event.count), apply, summary)


@on(HandedOver)
def say_who_has_them(ctx: ToolContext, event: HandedOver) -> Consequence:
    return _closing(ctx, customers.on_offer(ctx.db, event.customer_ids), event.taker.name)


@on(Closed)
def take_them_off_offer(ctx: ToolContext, event: Closed) -> Consequence:
    return _closing(ctx, customers.on_offer(ctx.db, list(event.ids)), None)


on_reminder("unclaimed", "untouched")(channel.left_waiting)


def _closing(ctx: ToolContext, leads: list[Customer], agent: str | None) -> Consequence:
    def apply() -> None:
        for lead in leads:
            channel.close(ctx, lead, agent)

    return Consequence(apply=apply)


def _about_the_offer(count: int) -> dict[str, str]:
    if count == 1:
        return {_("Agent"): _("Whoever first claims them in the leads channel.")}
    if count <= MOST_OFFERED:
        return {_("Leads"): _("{count:,} with no agent will be posted in the leads channel.", count=count)}
    return {
        _("Leads"): _(
            "{count:,} have no agent. The first {limit} go to the leads channel, and the rest wait for a manager.",
            count=count,
            limit=MOST_OFFERED,
        )
    }
