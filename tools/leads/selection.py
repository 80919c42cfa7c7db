"""Which customers are to be given to other agents."""

from typing import Annotated

from store.brokerage import customers
from store.brokerage.customers import Stage
from tools.customers.adding import NOBODY
from tools.customers.results import STAGE_NAMES
from tools.customers.tools import by_their_needs, conditions_for
from tools.customers.wanting import Wanting
from tools.imports import rules as imports
from tools.kit.arguments import Sum, about
from tools.kit.context import ToolContext
from tools.kit.members import find_member
from tools.kit.people import WITHIN_THE_TEAM
from tools.kit.results import Refusal
from tools.kit.spreading import Arguments
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.leads.arguments import ChosenSource, ChosenStage, PresentAgent, StaleDays, WhichImport
from tools.listings.arguments import ListingFilter
from tools.listings.filters import filter_in_words


class Selection(Arguments):
    """The filters of `list_customers`, and one for an import."""

    stage: ChosenStage | None = None
    source: ChosenSource | None = None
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
        if self.imported:
            where += customers.those(added_in=imports.find(ctx, self.imported).revision)
        found = {row["id"]: row["agent_id"] for row in customers.values(ctx.db, ["id", "agent_id"], *where)}
        if self.for_property or wanting.as_arguments():
            found = {each: found[each] for each in by_their_needs(ctx, where, wanting, self.for_property)}
        if not found:
            raise Refusal(_("No customer matches: {filters}.", filters=self.in_words(ctx, wanting)))
        return found

    def in_words(self, ctx: ToolContext, wanting: Wanting) -> str:
        stage = {"open": _("still open"), "hot": _("hot"), "uncalled": _("never called")}.get(self.stage or "open")
        parts = [
            stage or STAGE_NAMES[Stage(self.stage or "")],
            self._whose(ctx),
            self.source,
            plural("silent for {n} day", "silent for {n} days", self.silent_days) if self.silent_days else None,
            imports.find(ctx, self.imported).file if self.imported else None,
            self.for_property,
            wanting.area,
            filter_in_words("purpose", wanting.purpose) if wanting.purpose else None,
            _("budget from {amount}", amount=_money(wanting.min_budget)) if wanting.min_budget else None,
            _("budget up to {amount}", amount=_money(wanting.max_budget)) if wanting.max_budget else None,
        ]
        return joined(" · ", parts)

    def _whose(self, ctx: ToolContext) -> str | None:
        if not self.agent:
            return None
        if self.agent.lower() in NOBODY:
            return _("with no agent")
        return _("with {name}", name=find_member(ctx, self.agent, past_or_present=True).name)


def _money(amount: Sum) -> str:
    return wording.money(amount, amount.currency, amount.period)
