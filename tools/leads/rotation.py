"""Adding agents to a routing rule, or taking them out of it, while the others stay."""

from store.brokerage.assignments import Way
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import Action, View, filled
from tools.language.phrases import _
from tools.leads.results import source_in_words
from tools.leads.router import Router, key_of
from tools.leads.rules import Takers, takers_of


def changed(ctx: ToolContext, source: str | None, agents: str, *, is_joining: bool) -> tuple[str | None, str]:
    """The rule's source, and all whom it is then to give leads to. With no source, it is the one rule that changes."""
    named, router = Takers.named(ctx, agents, are_leaving=not is_joining).agents, Router(ctx.db)
    changes: dict[str | None, str] = {}
    for rule in (each for each in router.rules.values() if not source or each.key == key_of(source)):
        way, before = takers_of(ctx, router, rule)
        after = list(dict.fromkeys([*before, *named])) if is_joining else [each for each in before if each not in named]
        # One who takes no leads just now, such as an admin, still has a seat.
        frees_a_seat = not is_joining and any(each.id in router.last_turns(rule) for each in named)
        if way != Way.CLAIM and (after != before or frees_a_seat):
            ways = [] if way == Way.TURN else [way.value]
            changes[rule.source] = ", ".join([*ways, *(f"<@{each.user_id}>" for each in after)])
    if not changes:
        raise Refusal(_("That would change no routing rule."))
    if not all(changes.values()):
        raise Refusal(_("That would leave a rule with no agent. Name another for it, or remove the rule."))
    if len(changes) > 1:
        rules = [filled({"source": each, "to": to}) for each, to in changes.items()]
        buttons = [Action(source_in_words(each.get("source")), "set_routing", each) for each in rules]
        raise Refusal(_("In which rule?"), shown=View(actions=buttons), rules=rules)
    return changes.popitem()
