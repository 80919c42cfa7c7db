"""Which customers are to be given to other agents."""

from typing import Annotated

from store.brokerage import customers
from tools.customers import campaigns, filters
from tools.customers.adding import NOBODY
from tools.customers.tools import by_their_needs, conditions_for
from tools.customers.wanting import Wanting
from tools.imports import rules as imports
from tools.kit.arguments import about
from tools.kit.context import ToolContext
from tools.kit.people import WITHIN_THE_TEAM
from tools.kit.results import Refusal
from tools.kit.spreading import Arguments
from tools.kit.views import filled
from tools.language.phrases import _
from tools.leads.arguments import ChosenCampaign, ChosenSource, ChosenStage, PresentAgent, StaleDays, WhichImport
from tools.listings.arguments import ListingFilter


class Selection(Arguments):
    """The filters of `list_customers`, and one for an import."""

    stage: ChosenStage | None = None
    source: ChosenSource | None = None
    campaign: ChosenCampaign | None = None
    agent: PresentAgent | None = None
    silent_days: StaleDays | None = None
    imported: WhichImport | None = None
    for_property: Annotated[ListingFilter | None, about("those whose needs this ref meets")] = None

    def agents(self, ctx: ToolContext, wanting: Wanting) -> dict[int, int | None]:
        """The present agent of each customer who matches."""
        if not filled(dict(self)) and not wanting.as_arguments():
            raise Refusal(_("Say which customers: by their agent, source, stage, import or days of silence."))
        where = conditions_for(ctx, self.stage or "open", self.source, self.agent, self.silent_days)
        if not ctx.access.runs_the_office:  # A leader sees the whole firm's customers, and may not give them out.
            if self.agent and self.agent.lower() in NOBODY:
                raise Refusal(WITHIN_THE_TEAM)
            where += customers.those(agent_id=ctx.access.agent_ids)
        if self.campaign:
            where.append(campaigns.came_by(ctx.db, self.campaign))
        if self.imported:
            where += customers.those(added_in=imports.find(ctx, self.imported).revision)
        found = {row["id"]: row["agent_id"] for row in customers.values(ctx.db, ["id", "agent_id"], *where)}
        if self.for_property or wanting.as_arguments():
            found = {each: found[each] for each in by_their_needs(ctx, where, wanting, self.for_property)}
        if not found:
            raise Refusal(_("No customer matches: {filters}.", filters=self.in_words(ctx, wanting)))
        return found

    def in_words(self, ctx: ToolContext, wanting: Wanting) -> str:
        file = imports.find(ctx, self.imported).file if self.imported else None
        named = [self.source, self.campaign, file, self.for_property]
        return filters.in_words(ctx, self.stage or "open", self.agent, self.silent_days, named, wanting)
