"""The tools for reports and targets."""

from typing import Annotated

from store.brokerage import listings
from store.brokerage.deals import Target
from store.engine.tables import to_mills
from tools.kit import clock
from tools.kit.arguments import Amount, about
from tools.kit.context import ToolContext
from tools.kit.members import AgentFilter, Colleague, find_member, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.language.phrases import _
from tools.language.wording import number
from tools.reports import rules
from tools.reports.arguments import FirstDayBack, FirstMonth, LastDayBack, Subject
from tools.reports.results import Report, TargetSet
from tools.reports.rules import Scope


@tool(
    "how are we doing against target this month?",
    "show me the pipeline",
    "conversion by source",
    "where do our leads come from?",
    "how did Karim do last month?",
    "a report on each agent's week",
    "تقرير الصفقات الشهر ده",
)
def get_report(
    ctx: ToolContext,
    about: Subject = "deals",
    day: FirstDayBack | None = None,
    until: LastDayBack | None = None,
    agent: AgentFilter | None = None,
) -> Report:
    """Sum deals and commission against target (by default this month), customers by stage or by source, or each
    agent's work (by default this week)."""
    member = whose(ctx, agent, _("Only a manager can see a colleague's figures."))
    scope = Scope(ctx, clock.span(ctx, day, until, past=True) if day or until else None, member)
    ctx.db.has_shown_secrets = True
    match about:
        case "pipeline":
            return rules.of_the_pipeline(scope)
        case "sources":
            return rules.of_sources(scope)
        case "agents":
            return rules.of_agents(scope if scope.span else Scope.last_seven_days(ctx, member, ending=ctx.today))
    return rules.of_deals(scope if scope.span else Scope.this_month(ctx, member))


@tool("set Karim's target to 200k", "this month's target is 1 million", for_managers=True)
def set_target(
    ctx: ToolContext,
    amount: Amount,
    agent: Annotated[Colleague | None, about("else the firm's")] = None,
    day: Annotated[FirstMonth | None, about("in its first month, if not this one")] = None,
) -> Proposal:
    """Set the commission to reach each month."""
    member = find_member(ctx, agent, past_or_present=True) if agent else None
    stocked = {each.currency for each in listings.markets(ctx.db) if each.currency}
    the_only_one = stocked.pop() if len(stocked) == 1 else None
    if not (currency := amount.currency or ctx.org.currency or the_only_one):
        raise Refusal(_("Which currency is the target in?"))
    month = clock.resolve_day(ctx, day or "today").replace(day=1)
    result = TargetSet(
        agent=member.name if member else _("The firm"), amount=number(amount), currency=currency, month=month
    )

    def apply() -> TargetSet:
        terms = {"month": f"{month:%Y-%m}", "amount_mills": to_mills(amount), "currency": currency}
        ctx.db.add(Target(member_id=member and member.id, **terms))
        return result

    return Proposal(_("Set target"), result.view().facts, f"target:{member and member.id}:{currency}", apply)
