"""Telling agents of the customers who are taken from them, be it from their hands or from their cover's."""

from collections.abc import Mapping, Sequence

from store.brokerage import absences, customers
from store.brokerage.customers import Customer
from store.firm import members
from store.firm.members import Member
from tools.customers.handover import MOST_NAMED
from tools.customers.results import name_of
from tools.kit import notices
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.results import WARNING
from tools.kit.views import View, only_the_first
from tools.language import wording
from tools.language.phrases import _, joined


def tell_their_agents(ctx: ToolContext, agents: Mapping[int, int | None]) -> None:
    """`agents` has each customer's former agent, by their ids."""
    for giver in members.staff(ctx.db):
        theirs = [each for each, agent_id in agents.items() if agent_id == giver.id]
        if theirs and giver.id != ctx.user.id:
            text = _("{name} has reassigned some of your customers.", name=ctx.user.name)
            facts: dict[str, str] = {_("Customers"): f"{len(theirs):,}"}
            named = theirs[:MOST_NAMED]
            facts[_("Who")] = joined(", ", [each.name for each in customers.with_ids(ctx.db, named)])
            notes = only_the_first(named, len(theirs))
            notices.tell(ctx.db, giver, View(_("Customers reassigned"), text, facts, notes=notes, is_card=True), named)


def from_their_lenders(ctx: ToolContext, customer_ids: Sequence[int], taker: Member | None) -> Consequence:
    """Those who are on loan will not go back. Of one who was lent on, the first lender is their own agent."""
    loans = sorted(absences.loans_of(ctx.db, {Customer: customer_ids}), key=lambda each: -each.id)
    lenders = {each.row_id: each.lender_id for each in loans}
    lenders = {each: lenders[each] for each in sorted(lenders) if not (taker and lenders[each] == taker.id)}
    if not lenders:
        return Consequence()
    first = customers.with_ids(ctx.db, list(lenders)[:MOST_NAMED])
    warning = _(
        "Only on loan from {agents}, and will not go back: {names}.",
        agents=joined(", ", [ctx.db.one(Member, each).name for each in sorted(set(lenders.values()))]),
        names=wording.some([name_of(ctx, each) for each in first], out_of=len(lenders)),
    )

    def apply() -> None:
        absences.forget(ctx.db, [each.id for each in loans])
        tell_their_agents(ctx, lenders)

    return Consequence({WARNING: warning}, apply)
