"""Setting and showing the firm's routing rules, and its working hours."""

from dataclasses import replace
from datetime import time
from typing import NamedTuple

from store.brokerage import absences, assignments, customers, lead_sources, routing
from store.brokerage.assignments import Way
from store.brokerage.routing import Rule
from store.engine.tables import Json
from store.firm import access, members
from store.firm.members import Member
from tools.kit.arguments import alternatives
from tools.kit.context import ToolContext
from tools.kit.members import find_member
from tools.kit.people import require_an_agent
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.kit.working_hours import WorkingHours
from tools.language.phrases import _, joined
from tools.leads import waiting
from tools.leads.giving import MOST_OFFERED
from tools.leads.results import AwayRow, HoursSet, Routing, RuleRemoved, RuleRow, hours_in_words, source_in_words
from tools.leads.router import Router, key_of


class Takers(NamedTuple):
    """What a `to` says."""

    way: Way
    agents: list[Member]

    @classmethod
    def named(cls, ctx: ToolContext, to: str, *, are_leaving: bool = False) -> "Takers":
        parts = [each for part in alternatives(to) for each in part.split(" and ")]
        ways = [Way(each.lower()) for each in parts if each.lower() in (Way.HOLDER, Way.CLAIM)]
        agents = list(dict.fromkeys(find_member(ctx, each) for each in parts if each.lower() not in ways))
        if not parts or (Way.CLAIM in ways and len(parts) > 1):
            raise Refusal(_("Name agents, with commas between them, or say holder, or claim."))
        if Way.CLAIM in ways and not ctx.org.lead_channel:
            raise Refusal(_("There is no leads channel to claim them in. Choose one on the Home tab, under Leads."))
        for agent in () if are_leaving else agents:
            require_an_agent(agent)
        return cls(ways[0] if ways else Way.TURN, agents)

    def in_words(self) -> str:
        if self.way == Way.CLAIM:
            return _("Whoever first claims them in the leads channel.")
        names = joined(", ", [each.name for each in self.agents])
        agents = _("{agents}, in turn", agents=names) if len(self.agents) > 1 else names
        if self.way == Way.TURN:
            return agents or _("a manager")
        return _("The listing's holder, or else {agents}", agents=agents) if agents else _("The listing's holder")


def whom(ctx: ToolContext, router: Router, rule: Rule) -> str:
    return takers_of(ctx, router, rule).in_words()


def about_the_channel(count: int) -> str:
    if count <= MOST_OFFERED:
        return _("{count:,} with no agent will be posted in the leads channel.", count=count)
    return _(
        "{count:,} have no agent. The first {limit} go to the leads channel, and the rest wait for a manager.",
        count=count,
        limit=MOST_OFFERED,
    )


def propose_rule(ctx: ToolContext, source: str | None, to: str, minutes: int | None) -> Proposal:
    db, takers, router = ctx.db, Takers.named(ctx, to), Router(ctx.db)
    before = router.rules.get(key_of(source))
    minutes = minutes or (before.minutes if before else None)
    row = _row(ctx, source, takers, minutes)

    def apply() -> RuleRow:
        routing.lock(db)
        values: Json = {"source": source, "way": takers.way.value, "minutes": minutes, "manager_id": ctx.user.id}
        rule = before or db.add(Rule(key=key_of(source), **values))
        if before:
            db.change(rule, **values)
        routing.seat(db, rule.id, [each.id for each in takers.agents])
        return row

    facts = row.facts() | filled({_("In place of"): whom(ctx, router, before) if before else None})
    facts[_("Working hours")] = hours_in_words(WorkingHours.of_the_firm(ctx))
    known = [*customers.sources(db), *(each.name for each in lead_sources.every(db))]
    if source and not before and key_of(source) not in map(key_of, known):
        facts[WARNING] = _("No customer has come from {source} yet. Check that it is spelled so.", source=source)
    return Proposal(_("Set routing"), facts, f"routing:{key_of(source)}", apply)


def propose_removal(ctx: ToolContext, source: str | None) -> Proposal:
    router = Router(ctx.db)
    if not (rule := router.rules.get(key_of(source))):
        reason = _("There is no rule for {source}.", source=source) if source else _("There is no default rule.")
        raise Refusal(reason, shown=listed(ctx).view())
    removed = RuleRemoved(removed=source_in_words(rule.source))

    def apply() -> RuleRemoved:
        routing.lock(ctx.db)
        assignments.forget_rule(ctx.db, rule.id)
        ctx.db.remove(rule)
        return removed

    facts: dict[str, str] = {_("Source"): removed.removed, _("In place of"): whom(ctx, router, rule)}
    default = router.rule_for(None) if source else None
    facts[_("Leads go to")] = whom(ctx, router, default) if default else _without_a_rule(ctx)
    return Proposal(_("Remove routing rule"), facts, f"routing:{rule.key}", apply)


def propose_hours(ctx: ToolContext, days: frozenset[int] | None, opens: time | None, closes: time | None) -> Proposal:
    if not (given := filled({"days": days, "opens": opens, "closes": closes})):
        raise Refusal(_("Give the working days, or the hours."))
    before = WorkingHours.of_the_firm(ctx)
    hours = replace(before, **given)  # type: ignore[arg-type]

    def apply() -> HoursSet:
        ctx.db.change(ctx.org, **hours.as_settings())
        for assignment in assignments.on_the_clock(ctx.db):
            waiting.set_clock(ctx, assignment)
        return HoursSet(working_hours=hours_in_words(hours))

    facts: dict[str, str] = {_("Working hours"): hours_in_words(hours), _("In place of"): hours_in_words(before)}
    return Proposal(_("Set working hours"), facts, "working hours", apply)


def listed(ctx: ToolContext) -> Routing:
    router, rows = Router(ctx.db), []
    for rule in sorted(router.rules.values(), key=lambda each: not each.source):
        row = _row(ctx, rule.source, takers_of(ctx, router, rule), rule.minutes)
        row.next = agent.name if (agent := router.whose_turn(rule)) else None
        rows.append(row)
    return Routing(
        total=len(rows),
        results=rows,
        otherwise="" if router.rule_for(None) else _without_a_rule(ctx),
        working_hours=hours_in_words(WorkingHours.of_the_firm(ctx)),
        away=[AwayRow.of(each, ctx.zone) for each in absences.every(ctx.db)],
    )


def takers_of(ctx: ToolContext, router: Router, rule: Rule) -> Takers:
    staff = {each.id: each for each in members.every(ctx.db) if access.takes_leads(each)}
    return Takers(Way(rule.way), [staff[each] for each in router.last_turns(rule) if each in staff])


def _row(ctx: ToolContext, source: str | None, takers: Takers, minutes: int | None) -> RuleRow:
    to = [*([] if takers.way == Way.TURN else [takers.way.value]), *(each.name for each in takers.agents)]
    return RuleRow(source=source, to=", ".join(to), minutes=minutes or ctx.org.lead_minutes, whom=takers.in_words())


def _without_a_rule(ctx: ToolContext) -> str:
    return Takers(Way.CLAIM, []).in_words() if ctx.org.lead_channel else _("The managers, to give out.")
