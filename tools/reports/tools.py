"""The tools for reports and targets."""

from collections.abc import Callable
from typing import Annotated

from store.brokerage import listings
from store.brokerage.deals import Target
from store.engine.tables import to_mills
from store.firm.access import Rank
from tools.kit import clock
from tools.kit.arguments import Amount, Day, about
from tools.kit.context import ToolContext
from tools.kit.members import Colleague
from tools.kit.people import People, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.language.phrases import _
from tools.language.wording import number
from tools.listings.arguments import Page
from tools.reports import campaigns, income, lost, owed, payments, payouts, response, rules, vat
from tools.reports.arguments import (
    AgentOrTeam,
    FirstDayAgainst,
    FirstDayBack,
    FirstMonth,
    LastDayAgainst,
    LastDayBack,
    LostBy,
    Measure,
    Subject,
    WhoseFigures,
)
from tools.reports.payments import PaymentList
from tools.reports.results import Report, TargetSet
from tools.reports.scope import Scope

_REPORTS: dict[str, Callable[[Scope], Report]] = {
    "deals": income.report,
    "owed": owed.report,
    "payouts": payouts.report,
    "vat": vat.report,
    "pipeline": rules.of_the_pipeline,
    "sources": rules.of_sources,
    "agents": rules.of_agents,
    "campaigns": campaigns.report,
    "lost": lost.report,
    "response": response.report,
}


@tool(
    "how are we doing against target this month?",
    "show me the pipeline",
    "conversion by source",
    "where do our leads come from?",
    "how did Karim do last month?",
    "a report on each agent's week",
    "تقرير الصفقات الشهر ده",
    "who owes us money?",
    "what do I pay each agent?",
    "VAT for the quarter",
    "compare this month with last",
    "how are our campaigns doing?",
    "why are we losing clients?",
)
def get_report(
    ctx: ToolContext,
    about: Subject = "deals",
    day: FirstDayBack | None = None,
    until: LastDayBack | None = None,
    agent: WhoseFigures | None = None,
    against: FirstDayAgainst | None = None,
    against_until: LastDayAgainst | None = None,
    by: LostBy | None = None,
) -> Report:
    """Sum deals, commission and what came in against target (by default this month); who owes us; what to pay agents,
    or one's statement; VAT (this quarter); customers by stage or by source; each agent's work (this week);
    response to leads and calls (this week); each campaign's results and cost; or why clients were lost."""
    scope = _scope(ctx, agent, day, until)
    if not against and not against_until:
        return lost.report(scope, by) if about == "lost" else _REPORTS[about](scope)
    if about != "deals" or not against:
        raise Refusal(_("Only the report on deals compares two periods."), hint="Give `against`, or ask for each.")
    others = Scope.asked(ctx, People(), against, against_until).days
    assert others
    return income.compared(scope, others.first, others.last if against_until else None)


@tool(for_the_model=False)
def list_payments(
    ctx: ToolContext, day: Day | None = None, until: Day | None = None, agent: Colleague | None = None, page: Page = 1
) -> PaymentList:
    """List receipts, refunds and payouts, newest first."""
    return payments.listed(_scope(ctx, agent, day, until), page)


@tool("set Karim's target to 200k", "this month's target is 1 million", needs=Rank.MANAGER)
def set_target(
    ctx: ToolContext,
    amount: Amount,
    agent: Annotated[AgentOrTeam | None, about("else the firm's")] = None,
    day: Annotated[FirstMonth | None, about("in its first month, if not this one")] = None,
    measure: Measure = "commission",
) -> Proposal:
    """Set the commission, or the value of sales, to reach each month."""
    people = whose(ctx, agent)
    member, is_for_their_team = people.member or people.leader, bool(people.leader)
    stocked = {each.currency for each in listings.markets(ctx.db) if each.currency}
    the_only_one = stocked.pop() if len(stocked) == 1 else None
    if not (currency := amount.currency or ctx.org.currency or the_only_one):
        raise Refusal(_("Which currency is the target in?"))
    month = clock.resolve_day(ctx, day or "today").replace(day=1)
    result = TargetSet(
        agent=people.name or _("The firm"),
        amount=number(amount),
        currency=currency,
        month=month,
        measure=measure,
    )

    def apply() -> TargetSet:
        terms = {"month": f"{month:%Y-%m}", "amount_mills": to_mills(amount), "currency": currency}
        ctx.db.add(
            Target(member_id=member and member.id, is_for_their_team=is_for_their_team, measure=measure, **terms)
        )
        return result

    return Proposal(_("Set target"), result.view().facts, f"target:{people.as_an_argument}:{currency}:{measure}", apply)


def _scope(ctx: ToolContext, agent: str | None, day: str | None, until: str | None) -> Scope:
    ctx.db.has_shown_secrets = True
    return Scope.asked(ctx, whose(ctx, agent), day, until)
