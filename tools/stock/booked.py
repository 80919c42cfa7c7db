"""What a change to listings does to their booked viewings."""

from collections.abc import Mapping

from store.brokerage.stock import ListingValues
from store.brokerage.viewings import Viewing, ViewingState
from tools.customers import mail
from tools.customers.results import name_of
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings.wording import whereabouts
from tools.viewings import rules

GONE = ("sold", "rented")
MOST_LISTED = 20


class BookedViewings:
    """A sale cancels them, and a new address is sent to their customers. An offer may fall through, so they stay."""

    def __init__(self, ctx: ToolContext, changes: Mapping[int, tuple[ListingValues, ListingValues]]) -> None:
        self._ctx = ctx
        self.cancelled: list[Viewing] = []
        self.moved: list[Viewing] = []
        self.staying: list[Viewing] = []
        only = next(iter(changes)) if len(changes) == 1 else None
        upcoming = rules.upcoming(ctx, listing_id=only) if changes else ()
        for viewing in (each for each in upcoming if each.listing_id in changes):
            before, after = changes[viewing.listing_id]
            if after.status in GONE and before.status not in GONE:
                self.cancelled.append(viewing)
            elif whereabouts(before) != whereabouts(after):
                self.moved.append(viewing)
            elif after.status != "available":
                self.staying.append(viewing)

    def facts(self) -> dict[str, str]:
        told = [each for each in (*self.cancelled, *self.moved) if mail.address_of(self._ctx, each.customer)]
        facts = {
            _("Viewings that will be cancelled"): self.listed(self.cancelled),
            _("Viewings that get the new address"): self.listed(self.moved),
            _("Viewings still booked"): self.listed(self.staying),
            _("Calendar invitations"): _("{count:,} will be updated by email.", count=len(told)) if told else None,
        }
        return filled(facts)

    def follow(self) -> None:
        for viewing in self.cancelled:
            rules.revise(self._ctx, viewing, "sold", status=ViewingState.CANCELLED)
        for viewing in self.moved:
            rules.revise(self._ctx, viewing, "address")

    def listed(self, affected: list[Viewing]) -> str:
        more = len(affected) - MOST_LISTED
        lines = [*map(self._line, affected[:MOST_LISTED]), _("and {more:,} more", more=more) if more > 0 else None]
        return joined("\n", lines)

    def _line(self, viewing: Viewing) -> str:
        when = joined(" ", [f"#{viewing.id}", wording.moment(viewing.starts_at, self._ctx.zone)])
        line = joined(", ", [when, viewing.agent.name])
        if self._ctx.may_see(viewing.agent_id) and self._ctx.address.is_direct:
            return _("{viewing} with {customer}", viewing=line, customer=name_of(self._ctx, viewing.customer))
        return line
