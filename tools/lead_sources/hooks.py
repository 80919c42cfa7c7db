"""A customer's enquiries are lines of their timeline, and kept leads are counted for the managers."""

from store.brokerage import enquiries
from tools.customers.events import Line, TimelineWanted
from tools.kit.context import ToolContext
from tools.kit.hooks import on, on_reminder
from tools.language.phrases import _, joined
from tools.lead_sources import kept


@on(TimelineWanted)
def list_their_enquiries(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    return [
        Line(each.at, joined(": ", [_("Enquired"), joined(" · ", [each.source, each.campaign, each.listing_ref])]))
        for each in enquiries.of(ctx.db, event.customer.id)
    ]


on_reminder(kept.REMINDER)(kept.summary)
