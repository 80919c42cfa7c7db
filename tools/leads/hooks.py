"""A lead is routed when it is added, and waits until somebody gets in touch."""

from collections import Counter

from store.brokerage import assignments
from store.brokerage.assignments import Outcome, Way
from store.brokerage.routing import Rule
from tools.customers.events import (
    Added,
    CallMisnoted,
    Closed,
    Contacted,
    Erased,
    HandedOver,
    Line,
    Merged,
    Reopened,
    TimelineWanted,
)
from tools.kit.alarms import on_alarm
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on
from tools.language.phrases import _, joined
from tools.leads import escalation, following, giving, messages, rules
from tools.leads.giving import MOST_OFFERED
from tools.leads.router import Router


@on(Added)
def route_them(ctx: ToolContext, event: Added) -> Consequence:
    def apply() -> None:
        giving.route(ctx, event.ids)

    if not event.sources:
        return Consequence(apply=apply)
    router = Router(ctx.db)
    by_rule: Counter[Rule | None] = Counter()
    for source, count in Counter(event.sources).items():
        rule = router.rule_for(source)
        by_rule[rule if rule and rule.way != Way.CLAIM else None] += count
    unruled = by_rule.pop(None, 0)
    offered = unruled if ctx.org.lead_channel else 0
    facts, summary = _about_the_offer(offered), {"offered": min(offered, MOST_OFFERED) or None, "note": ""}
    if offered:
        summary["note"] = _("They are posted in the leads channel.")
    if by_rule:
        lines = [joined(": ", [f"{count:,}", rules.whom(ctx, router, rule)]) for rule, count in by_rule.items() if rule]
        left = _("{count:,} have no agent.", count=unruled) if unruled and not offered else None
        alone = rules.whom(ctx, router, rule) if event.count == 1 and rule else None
        facts[_("Routing")] = alone or joined("\n", [*lines, left])
        summary["note"] = _("They are given out by the firm's rule.")
    return Consequence(facts, apply, summary)


@on(Reopened)
def time_them_again(ctx: ToolContext, event: Reopened) -> bool:
    return giving.give_again(ctx, event.customer, event.news)


@on(Erased)
def scrub_their_messages(ctx: ToolContext, event: Erased) -> Consequence:
    return Consequence(apply=lambda: messages.scrub(ctx.db, event.customer))


@on(Contacted)
def stop_their_clock(ctx: ToolContext, event: Contacted) -> Consequence:
    return Consequence(apply=lambda: following.after_a_contact(ctx, event))


@on(CallMisnoted)
def count_only_true_calls(ctx: ToolContext, event: CallMisnoted) -> Consequence:
    return Consequence(apply=lambda: following.after_a_misnoted_call(ctx, event))


@on(HandedOver)
def restart_their_clocks(ctx: ToolContext, event: HandedOver) -> Consequence:
    if event.occasion == "routing":
        return Consequence()
    return Consequence(apply=lambda: following.after_a_hand_over(ctx, event))


@on(Closed)
def end_their_wait(ctx: ToolContext, event: Closed) -> Consequence:
    return Consequence(apply=lambda: following.after_a_closing(ctx, event))


@on(Merged)
def keep_one_clock(ctx: ToolContext, event: Merged) -> Consequence:
    return Consequence(apply=lambda: following.after_a_merge(ctx, event.kept))


@on(TimelineWanted)
def say_who_had_them(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    """A hand-over has a line of its own."""
    lines = []
    for each in assignments.of(ctx.db, event.customer.id):
        if each.agent and each.way != Way.BY_HAND:
            ending = _("passed on") if each.outcome in (Outcome.PASSED, Outcome.AWAY) else None
            lines.append(Line(each.given_at, joined(" · ", [_("Routed to {agent}", agent=each.agent.name), ending])))
    return lines


on_alarm("unclaimed", "untouched")(escalation.when_due)


def _about_the_offer(count: int) -> dict[str, str]:
    if not count:
        return {}
    if count == 1:
        return {_("Agent"): _("Whoever first claims them in the leads channel.")}
    return {_("Leads"): rules.about_the_channel(count)}
