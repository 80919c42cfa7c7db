"""Enquiries on a customer's timeline, the leads of one who is erased, and the count of kept leads."""

from store.brokerage import arrivals, enquiries
from store.engine.database import to_json
from tools.customers import erasure
from tools.customers.events import Erased, Line, TimelineWanted
from tools.customers.timeline import MOST_ENQUIRIES
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder
from tools.language.phrases import _, joined
from tools.lead_sources import kept


@on(TimelineWanted)
def list_their_enquiries(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    """The latest few are on their card in full, so their lines do not repeat that."""
    lines = []
    for age, each in enumerate(reversed(enquiries.of(ctx.db, event.customer.id))):
        details = [each.campaign, each.listing_ref] if age >= MOST_ENQUIRIES else []
        lines.append(Line(each.at, joined(": ", [_("Enquired"), joined(" · ", [each.source, *details])])))
    return lines[::-1]


@on(Erased)
def drop_their_unread_leads(ctx: ToolContext, event: Erased) -> Consequence:
    """The keys stay, so that no poll brings those leads again."""

    def apply() -> None:
        details = erasure.pattern_of_details(ctx.db, event.customer)
        for arrival_id, lead in arrivals.unread(ctx.db):
            if details.search(to_json(lead).replace("\\n", " ")):
                arrivals.finish(ctx.db, id=arrival_id)

    return Consequence(apply=apply)


on_reminder(kept.REMINDER)(kept.summary)
