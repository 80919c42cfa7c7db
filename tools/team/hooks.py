"""Telling people that work has changed hands, or needs to."""

import json

from store.brokerage import customers, viewings
from store.brokerage.reminders import Reminder
from store.firm import members
from tools.customers.handover import Handover
from tools.customers.records import HandedOver
from tools.customers.results import name_and_phone
from tools.kit.context import ToolContext
from tools.kit.hooks import on_reminder
from tools.kit.views import Action, View, filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.viewings.slots import clash_of


@on_reminder("given")
def given(ctx: ToolContext, reminder: Reminder) -> View:
    news = json.loads(reminder.text or "")
    people = [name_and_phone(ctx, each) for each in customers.with_ids(ctx.db, news["customers"])]
    ahead = viewings.with_ids(ctx.db, news["viewings"])
    diary = [joined(" · ", [wording.moment(each.starts_at, ctx.zone), each.listing.ref]) for each in ahead]
    facts = {_("From"): news["from"], **HandedOver(**news["summary"]).facts()}
    facts |= {_("Who"): joined("\n", people), _("When"): joined("\n", diary)}
    in_busy_times = news.get("in_busy_times", ())
    clashes = joined("\n", [clash_of(ctx, each, ctx.user, is_busy=each.id in in_busy_times) for each in ahead])
    return View(_("Handed over to you"), facts=filled(facts), warning=clashes, is_card=True)


@on_reminder("taken")
def taken(ctx: ToolContext, reminder: Reminder) -> View:
    """They were this agent's until now, so their names are no secret. Nothing more is said of them."""
    news = json.loads(reminder.text or "")
    summary, gone = HandedOver(**news["summary"]), customers.with_ids(ctx.db, news["customers"])
    ctx.db.customers_shown.update(each.id for each in gone)
    facts = summary.facts() | filled({_("Who"): joined(", ", [each.name for each in gone])})
    return View(_("Handed over to {name}", name=summary.to), facts=facts, is_card=True)


@on_reminder("left")
def left(ctx: ToolContext, reminder: Reminder) -> View | None:
    member = members.find(ctx.db, reminder.text or "")
    if not member or member.is_staff or not ctx.access.sees_work_of(member.id):
        return None
    if not (facts := Handover.of_everything(ctx, member, None).counts().facts()):
        return None
    hand_over = Action(_("Hand over"), "hand_over", {"member": member.user_id}, asks=["to"])
    text = _("{name} is no longer a member. Who should have their work?", name=member.name)
    return View(_("A colleague has left"), text=text, facts=facts, actions=[hand_over], is_card=True)
