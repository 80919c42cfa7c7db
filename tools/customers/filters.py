"""The filters on customers, in words."""

from collections.abc import Sequence

from store.brokerage.customers import Stage
from tools.customers.adding import NOBODY
from tools.customers.results import STAGE_NAMES
from tools.customers.wanting import Wanting
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.people import whose
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.filters import filter_in_words


def in_words(
    ctx: ToolContext,
    stage: str | None,
    agent: str | None,
    silent_days: int | None,
    named: Sequence[str | None],
    wanting: Wanting,
) -> str:
    """`named` are those that need no more words, such as a source or a ref."""
    parts = [
        stage and _stage_in_words(stage),
        agent and _whose(ctx, agent),
        *named,
        plural("silent for {n} day", "silent for {n} days", silent_days) if silent_days else None,
        _("no offer, viewing or call-back ahead") if silent_days else None,
        wanting.area,
        filter_in_words("purpose", wanting.purpose) if wanting.purpose else None,
        _("budget from {amount}", amount=_money(wanting.min_budget)) if wanting.min_budget else None,
        _("budget up to {amount}", amount=_money(wanting.max_budget)) if wanting.max_budget else None,
    ]
    return joined(" · ", parts)


def _stage_in_words(stage: str) -> str:
    groups = {"open": _("still open"), "hot": _("hot"), "uncalled": _("never called")}
    return groups.get(stage) or STAGE_NAMES[Stage(stage)]


def _whose(ctx: ToolContext, agent: str) -> str | None:
    if agent.lower() in NOBODY:
        return _("with no agent")
    name = whose(ctx, agent).name
    return _("with {name}", name=name) if name else None


def _money(amount: Sum) -> str:
    return wording.money(amount, amount.currency, amount.period)
