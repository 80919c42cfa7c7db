from collections.abc import Iterator
from datetime import timedelta
from typing import Annotated, Literal

from store.brokerage.deals import Target
from store.engine.tables import to_mills
from tools.kit import clock
from tools.kit.arguments import DAYS, Amount, Day, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.homes import UNSAID
from tools.kit.members import AgentFilter, Colleague, find_member, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.language.phrases import _
from tools.language.wording import number
from tools.reports import rules
from tools.reports.results import Report, TargetSet
from tools.reports.rules import Scope

_SUBJECTS = {"source": "sources", "conversion": "sources", "pipeline": "pipeline", "team": "agents"}


def _subjects(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for at in message.places_of(*_SUBJECTS):
        yield Found(_SUBJECTS[message.term(at) or ""], [at])
    for at in (
        message.places_of("deal", "commission", "target")
        if "report" in message.terms or "target" in message.terms
        else ()
    ):
        yield Found("deals", [at])


def _ends(reading: Reading) -> Iterator[Found]:
    """A report looks back, by whole months and years as well as by days."""
    message, today = reading.message, reading.ctx.today
    for at in message.places_of("month", "years"):
        beside = [each for each in (at - 1, at + 1) if message.term(each) in ("last", "it")]
        is_last = any(message.term(each) == "last" for each in beside)
        first = today.replace(day=1, month=today.month if message.term(at) == "month" else 1)
        last = first - timedelta(1) if is_last else today
        first = last.replace(day=1, month=last.month if message.term(at) == "month" else 1)
        if beside:
            for role, day in (("min", first), ("max", last)):
                yield Found(day.isoformat(), [at, *beside], role=role, english=day.isoformat(), is_shared=True)
            return
    yield from reading.found(DAYS.find)


@tool(
    "how are we doing against target this month?",
    "show me the pipeline",
    "conversion by source",
    "a report on each agent's week",
    "تقرير الصفقات الشهر ده",
    cues="report pipeline conversion target team",
)
def get_report(
    ctx: ToolContext,
    about: Annotated[Literal["deals", "pipeline", "sources", "agents"], Finder(_subjects)] = "deals",
    day: Annotated[Day, Finder(_ends).taking(None, "min")] | None = None,
    until: Annotated[Day, Finder(_ends).taking("to", "max")] | None = None,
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


@tool("set Karim's target to 200k", "this month's target is 1 million", cues="target", for_managers=True)
def set_target(
    ctx: ToolContext,
    amount: Amount,
    agent: Annotated[Colleague | None, about("else the firm's")] = None,
    day: Annotated[Day | None, about("in its first month, if not this one"), UNSAID] = None,
) -> Proposal:
    """Set the commission to reach each month."""
    member = find_member(ctx, agent, past_or_present=True) if agent else None
    if not (currency := amount.currency or ctx.org.currency):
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
