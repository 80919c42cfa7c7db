"""The figures that come unasked: on the Home tab, and in the weekly report."""

from dataclasses import replace
from datetime import date, timedelta

from tools.customers.results import STAGE_NAMES
from tools.kit.context import ToolContext
from tools.kit.people import People, whose
from tools.kit.views import Action, View, filled
from tools.language.phrases import _, joined
from tools.reports import income, owed, payouts, rules
from tools.reports.results import by_currency, figure
from tools.reports.scope import Scope, months_from, week_ending


def month_so_far(ctx: ToolContext) -> View:
    if ctx.access.runs_the_office:
        return _month(_("The firm's month"), Scope(ctx, People()))
    return _month(_("My month"), Scope(ctx, People.only(ctx.user)))


def teams_month(ctx: ToolContext) -> View | None:
    return _month(_("My team's month"), Scope(ctx, whose(ctx, None))) if ctx.access.led else None


def _month(title: str, scope: Scope) -> View:
    count, facts = _money(scope, scope.ctx.today)
    return View(title, facts={_("Deals"): count, **facts}, actions=_reports(scope), is_card=True)


def weekly(ctx: ToolContext) -> View:
    """The week that has just ended, and the month that it ended in."""
    ctx.db.has_shown_secrets = True
    scope, yesterday = Scope(ctx, whose(ctx, None)), ctx.today - timedelta(1)
    week = scope._replace(days=week_ending(yesterday))
    came_in = [figure(each.collected, each.currency) for each in income.report(week).totals]
    count, of_the_month = _money(scope, yesterday)
    pipeline = rules.of_the_pipeline(scope).results
    facts = {
        **by_currency([{_("Came in this week"): each} for each in came_in]),
        _("Deals this month"): count,
        **of_the_month,
        _("The pipeline"): joined(
            " · ", [joined(" ", [f"{each.customers:,}", STAGE_NAMES[each.stage]]) for each in pipeline]
        ),
    }
    work = rules.of_agents(week).view()
    title = _("My team's week") if ctx.access.led else _("The firm's week")
    return replace(work, title=title, facts=facts, actions=_reports(scope), is_card=True)


def _money(scope: Scope, day: date) -> tuple[str, dict[str, str]]:
    """That day's month: how many deals, and its figures with what is now owed each way."""
    month = income.report(scope._replace(days=months_from(day)))
    facts = {label: fact for label, fact in month.facts().items() if label != _("Still due on these deals")}
    facts = {_("Came in this month") if label == _("Came in") else label: fact for label, fact in facts.items()}
    label = _("To be paid to me") if scope.people.member else _("To pay agents")
    balances = payouts.report(scope).totals if _shows_pay(scope) else []
    to_pay: list[dict[str, str | None]] = [
        {label: figure(each.to_pay, each.currency)} for each in balances if each.to_pay
    ]
    return f"{month.total:,}", facts | by_currency([*(each.as_facts() for each in owed.totals(scope)), *to_pay])


def _shows_pay(scope: Scope) -> bool:
    return scope.ctx.access.sees_pay_of(scope.people.member.id if scope.people.member else None)


def _reports(scope: Scope) -> list[Action]:
    labels = {"deals": _("Report"), "owed": _("Who owes us")}
    if _shows_pay(scope):
        labels["payouts"] = _("My statement") if scope.people.member else _("What to pay")
    asked = filled({"agent": scope.people.as_an_argument})
    return [Action(label, "get_report", {"about": about, **asked}) for about, label in labels.items()]
