"""The figures that come unasked: on the Home tab, and in the weekly report."""

from dataclasses import replace
from datetime import date, timedelta

from tools.customers.results import STAGE_NAMES
from tools.kit.context import ToolContext
from tools.kit.views import Action, View
from tools.language.phrases import _, joined
from tools.reports import income, owed, payouts, rules
from tools.reports.results import by_currency, figure
from tools.reports.scope import Scope, months_from, week_ending


def month_so_far(ctx: ToolContext) -> View:
    title = _("The firm's month") if ctx.user.is_manager else _("My month")
    count, facts = _money(Scope(ctx, None if ctx.user.is_manager else ctx.user), ctx.today)
    return View(title, facts={_("Deals"): count, **facts}, actions=_reports(ctx), is_card=True)


def weekly(ctx: ToolContext) -> View:
    """The week that has just ended, and the month that it ended in."""
    ctx.db.has_shown_secrets = True
    firm, yesterday = Scope(ctx, None), ctx.today - timedelta(1)
    week = firm._replace(days=week_ending(yesterday))
    came_in = [figure(each.collected, each.currency) for each in income.report(week).totals]
    count, of_the_month = _money(firm, yesterday)
    pipeline = rules.of_the_pipeline(firm).results
    facts = {
        **by_currency([{_("Came in this week"): each} for each in came_in]),
        _("Deals this month"): count,
        **of_the_month,
        _("The pipeline"): joined(
            " · ", [joined(" ", [f"{each.customers:,}", STAGE_NAMES[each.stage]]) for each in pipeline]
        ),
    }
    work = rules.of_agents(week).view()
    return replace(work, title=_("The firm's week"), facts=facts, actions=_reports(ctx), is_card=True)


def _money(scope: Scope, day: date) -> tuple[str, dict[str, str]]:
    """That day's month: how many deals, and its figures with what is now owed each way."""
    month = income.report(scope._replace(days=months_from(day)))
    facts = {label: fact for label, fact in month.facts().items() if label != _("Still due on these deals")}
    facts = {_("Came in this month") if label == _("Came in") else label: fact for label, fact in facts.items()}
    label = _("To be paid to me") if scope.agent else _("To pay agents")
    to_pay: list[dict[str, str | None]] = [
        {label: figure(each.to_pay, each.currency)} for each in payouts.report(scope).totals if each.to_pay
    ]
    return f"{month.total:,}", facts | by_currency([*(each.as_facts() for each in owed.totals(scope)), *to_pay])


def _reports(ctx: ToolContext) -> list[Action]:
    paying = _("What to pay") if ctx.user.is_manager else _("My statement")
    labels = {"deals": _("Report"), "owed": _("Who owes us"), "payouts": paying}
    return [Action(label, "get_report", {"about": about}) for about, label in labels.items()]
