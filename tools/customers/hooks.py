"""What agents are told of their customers: listings that have come to suit them, and a new enquiry."""

from tools.customers import enquiries, matches
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder
from tools.listings.events import CameWithinReach


@on(CameWithinReach)
def look_for_matches(ctx: ToolContext, _event: CameWithinReach) -> Consequence:
    return Consequence(apply=lambda: matches.announce(ctx.db))


on_reminder("matches")(matches.notice)
on_reminder("enquiry")(enquiries.notice)
