"""A lead with no agent is offered in the firm's channel. One that is left waiting goes to the managers."""

from collections import Counter
from datetime import timedelta

from store.brokerage import reminders
from store.brokerage.customers import OPEN, Customer
from store.brokerage.reminders import Reminder
from store.chat import outbox
from store.chat.posts import SHARED_CHANNEL, Address, Announcement, ChannelCheck, Reply
from store.engine.db import Db
from store.firm import members
from tools.customers import mail, needs
from tools.customers.results import name_and_phone
from tools.kit.context import ToolContext
from tools.kit.views import Action, View, filled
from tools.language import phones
from tools.language.phrases import _, plural, say
from tools.language.text import key

SURFACE = "slack"  # The only one that has channels.
_TITLES = ("mr", "mrs", "ms", "dr", "eng", "no", "name", "د", "م", "ا", "دكتور", "مهندس", "استاذ", "مدام", "الحاج")
_INVITE_US = _("I am not in it: invite Simsar to it.")
# What a manager can do about each refusal in the leads channel.
_MENDS = {
    "not_in_channel": _INVITE_US,
    "channel_not_found": _INVITE_US,  # A private channel is not found until we are in it.
    "is_archived": _("It is archived: choose another on the Home tab."),
    SHARED_CHANNEL: _("People outside the firm can read it: choose another on the Home tab."),
}


def check_channel(ctx: ToolContext, channel: str) -> None:
    """Have the surface asked about a channel that was just chosen, before any lead depends on it."""
    outbox.put(ctx.db, Address(SURFACE, channel), ChannelCheck())


def warn_of_channel(db: Db, cause: str) -> None:
    if not (mend := _MENDS.get(cause)):
        return  # The check itself failed, which says nothing of the channel.
    warning = _("I cannot post in the leads channel, so new leads will come to the managers. {mend}", mend=mend)
    for member in members.staff(db):
        if member.is_manager and member.surface == SURFACE:
            outbox.put(db, Address.of(member), Reply(text=say(warning, member.language)))


def offer(ctx: ToolContext, lead: Customer) -> None:
    ctx.db.change(lead, offered_at=ctx.db.now)
    claim = Action(_("Claim"), "claim_lead", {"customer": lead.id}, is_decision=True, is_private=True)
    _announce(ctx, lead, View(_("New lead"), facts=_in_public(lead), actions=[claim], is_card=True))
    reminders.add_for_managers(ctx.db, "unclaimed", ctx.db.now + _patience(ctx), customer_id=lead.id)


def pass_to_managers(db: Db, lead_id: int, cause: str) -> None:
    """Its post was refused, so nobody can claim it and there is nothing to wait for."""
    if (lead := db.get(Customer, lead_id)) and lead.offered_at:
        reminders.clear(db, "unclaimed", customer_id=lead.id)
        reminders.add_for_managers(db, "unclaimed", db.now, customer_id=lead.id, text=cause)


def close(ctx: ToolContext, lead: Customer, agent: str | None) -> None:
    """Take it off offer. Its new agent now has as long again to get in touch."""
    if not lead.offered_at:
        return
    ctx.db.change(lead, offered_at=None)
    ending = _("Claimed by {agent}.", agent=agent) if agent else _("No longer on offer.")
    _announce(ctx, lead, View(_("New lead"), facts=_in_public(lead), notes=[ending], is_card=True), is_an_update=True)
    reminders.clear(ctx.db, "unclaimed", customer_id=lead.id)
    if agent:
        reminders.add_for_managers(ctx.db, "untouched", ctx.db.now + _patience(ctx), customer_id=lead.id)


def left_waiting(ctx: ToolContext, reminder: Reminder) -> View | None:
    lead = ctx.db.get(Customer, reminder.customer_id or 0)
    if not lead or lead.stage not in OPEN or not ctx.user.is_manager:
        return None
    waited = plural("{n} minute", "{n} minutes", ctx.org.lead_minutes)
    if lead.agent:
        text = _("{agent} has had this lead for {time}, and has noted nothing.", agent=lead.agent.name, time=waited)
    elif cause := reminder.text:
        mend = _MENDS.get(cause) or _("The cause: {cause}.", cause=cause)
        text = _("I could not post this lead in the leads channel. {mend}", mend=mend)
    else:
        text = _("Nobody has claimed this lead in {time}.", time=waited)
    facts = _in_public(lead) | {_("Customer"): name_and_phone(ctx, lead)}
    give = Action(_("Give to an agent"), "update_customer", {"customer": str(lead.id)}, asks=["agent"])
    ctx.db.has_shown_secrets = True
    return View(_("A lead is waiting"), text=text, facts=facts, actions=[give], is_card=True)


def _patience(ctx: ToolContext) -> timedelta:
    return timedelta(minutes=ctx.org.lead_minutes)


def _in_public(lead: Customer) -> dict[str, str]:
    """Enough to choose by, and too little to reach them by."""
    first_name = next((each for each in lead.name.split() if key(each) not in _TITLES), None)
    facts = {_("Customer"): first_name, _("Needs"): needs.in_words(lead.needs), _("Source"): lead.source}
    return {label: _("(private)") if phones.hidden_in(fact) else fact for label, fact in filled(facts).items()}


def _announce(ctx: ToolContext, lead: Customer, view: View, *, is_an_update: bool = False) -> None:
    spoken = Counter(each.language for each in members.staff(ctx.db))
    language = max(spoken, key=spoken.__getitem__, default="en")
    post = Announcement(
        view=view.stored(language), is_an_update=is_an_update, lead_id=None if is_an_update else lead.id
    )
    outbox.put(ctx.db, Address(SURFACE, ctx.org.lead_channel or "", language=language), post, topic=mail.topic(lead.id))
