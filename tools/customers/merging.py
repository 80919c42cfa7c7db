"""Making one record of two that are of the same person."""

from dataclasses import replace

from store.brokerage import customers
from store.brokerage.customers import Customer, Stage
from store.engine import references
from store.engine.tables import Json
from store.firm import access
from tools.customers import editing, rules, timeline
from tools.customers.events import Closed, Merged
from tools.customers.fields import BY_COLUMN, PLAIN
from tools.customers.handover import Handover
from tools.customers.records import CustomerRecord
from tools.customers.results import name_and_phone
from tools.kit import hooks, notices
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.results import Proposal
from tools.kit.views import View
from tools.language import wording
from tools.language.phrases import _


def propose(ctx: ToolContext, kept: Customer, gone: Customer) -> Proposal:
    gained, spare = _gained(kept, gone), _spare(kept, gone)
    following = hooks.together([_one_agent(ctx, kept, gone), hooks.consequences(ctx, Closed([gone.id]))])
    event = Merged(kept, gone, kept_had_an_agent=bool(kept.agent_id))

    def apply() -> CustomerRecord:
        following.apply()
        history, merged = _history(kept, gone), hooks.consequences(ctx, event)
        contacts = {name: value for name in rules.CONTACTS if (value := getattr(gone, name))}
        references.repoint(ctx.db, gone, kept)
        customers.keep_former_id(ctx.db, kept.id, gone.id)
        ctx.db.remove(gone)  # First, as a phone can be only one customer's.
        ctx.db.read_afresh()
        editing.save(ctx, kept, gained | history)
        for name, value in contacts.items():
            if value not in (getattr(kept, each) for each in rules.CONTACTS):
                rules.keep_alias(ctx, kept, name, value, is_current=True)
        rules.note(ctx, kept, ", ".join(spare), "merged")
        merged.apply()
        return timeline.full_record(ctx, kept)

    facts: dict[str, str] = {_("Keep"): name_and_phone(ctx, kept), _("Merge into it"): name_and_phone(ctx, gone)}
    facts |= editing.differences(ctx, kept, gained) | following.facts | editing.consequences(ctx, kept, gained).facts
    facts |= hooks.consequences(ctx, event).facts
    return Proposal(_("Merge customers"), facts, f"merge:{gone.id}", apply)


def _one_agent(ctx: ToolContext, kept: Customer, gone: Customer) -> Consequence:
    """The agent of the record that is kept, if it has one, takes the other's work."""
    taker, customer = (kept.agent, gone) if kept.agent else (gone.agent, kept)
    if not taker or customer.agent is taker:
        return Consequence()
    handover = replace(Handover.of_a_customer(ctx, customer, taker), is_of_a_merge=True)
    agent = wording.change(customer.agent.name, taker.name) if customer.agent else taker.name

    def apply() -> None:
        giver = customer.agent
        handover.apply()
        text = _("{name} has merged two records of this customer.", name=ctx.user.name)
        work = handover.counts().work()
        for member in (giver, taker):
            if member and member.id != ctx.user.id:
                sees_it = access.of(ctx.db, member).sees_work_of(taker.id)
                into = kept.name if sees_it else _("a customer of {agent}", agent=taker.name)
                facts = {_("Customer"): gone.name, _("Merged into"): into, _("Agent"): agent, **work}
                notices.tell(ctx.db, member, View(_("Records merged"), text, facts, is_card=True), [kept.id])

    return Consequence({_("Agent"): agent} | handover.facts(), apply)


def _gained(kept: Customer, gone: Customer) -> Json:
    """The details that fill the blanks of the record that is kept."""
    phones = dict.fromkeys(filter(None, (kept.phone, kept.other_phone, gone.phone, gone.other_phone)))
    values: Json = dict(zip(("phone", "other_phone"), phones, strict=False))
    for name in (*(each.column for each in PLAIN), "is_hot"):
        values[name] = getattr(kept, name) or getattr(gone, name)
    values["name"] = gone.name if kept.name == rules.NO_NAME else kept.name
    values["notes"] = "\n".join(filter(None, (kept.notes, gone.notes))) or None
    return {name: value for name, value in values.items() if value != getattr(kept, name)}


def _spare(kept: Customer, gone: Customer) -> list[str]:
    """The other record's details that there is no room for."""
    held = {column: getattr(kept, column) for column in BY_COLUMN} | _gained(kept, gone)
    phones = [each for each in (gone.phone, gone.other_phone) if each not in (held["phone"], held["other_phone"])]
    others = ((each, getattr(gone, each.column)) for each in PLAIN)
    unplaced = [each.in_words(value) for each, value in others if value and value != held[each.column]]
    return list(filter(None, [gone.name, *phones, *unplaced]))


def _history(kept: Customer, gone: Customer) -> Json:
    """They are lost only if both records are. Otherwise the furthest word on a record that is not lost stands."""
    records = [each for each in (kept, gone) if each.stage != Stage.LOST] or [kept, gone]
    stated = [each for each in records if each.stated_stage and each.stated_stage == each.stage]
    if any(each.stage != Stage.NEW for each in records):  # One who has been spoken to is not made new again.
        stated = [each for each in stated if each.stage != Stage.NEW]
    furthest = max(stated, key=lambda each: list(Stage).index(each.stage), default=None)
    times = [each.stated_at for each in stated if each.stated_at]
    history: Json = {"stated_stage": furthest and furthest.stage, "stated_at": max(times, default=None)}
    history["touched_at"] = max(filter(None, (kept.touched_at, gone.touched_at)), default=None)
    history["added_at"] = min(filter(None, (kept.added_at, gone.added_at)), default=None)
    return history
