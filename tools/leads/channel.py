"""The leads channel, where a lead with no agent is offered to whoever first claims it."""

from collections import Counter

from store.brokerage.customers import Customer, Stage
from store.chat import outbox
from store.chat.posts import SHARED_CHANNEL, Address, Announcement, ChannelCheck, Reply
from store.engine.db import Db
from store.firm import members
from tools.customers import mail, needs
from tools.kit.context import ToolContext
from tools.kit.views import Action, View, filled
from tools.language import phones
from tools.language.phrases import _, say
from tools.language.text import key

SURFACE = "slack"  # The only one that has channels.
_TITLES = ("mr", "mrs", "ms", "dr", "eng", "no", "name", "د", "م", "ا", "دكتور", "مهندس", "استاذ", "مدام", "الحاج")
_INVITE_US = _("I am not in it: invite Simsar to it.")
# What a manager can do about each refusal in the leads channel.
MENDS = {
    "not_in_channel": _INVITE_US,
    "channel_not_found": _INVITE_US,  # A private channel is not found until we are in it.
    "is_archived": _("It is archived: choose another on the Home tab."),
    SHARED_CHANNEL: _("People outside the firm can read it: choose another on the Home tab."),
}


def check_channel(ctx: ToolContext, channel: str) -> None:
    """Have the surface asked about a channel that was just chosen, before any lead depends on it."""
    outbox.put(ctx.db, Address(SURFACE, channel), ChannelCheck())


def warn_of_channel(db: Db, cause: str) -> None:
    if not (mend := MENDS.get(cause)):
        return  # The check itself failed, which says nothing of the channel.
    warning = _("I cannot post in the leads channel, so new leads will come to the managers. {mend}", mend=mend)
    for member in members.staff(db):
        if member.is_manager and member.surface == SURFACE:
            outbox.put(db, Address.of(member), Reply(text=say(warning, member.language)))


def offer(db: Db, lead: Customer) -> None:
    claim = Action(_("Claim"), "claim_lead", {"customer": lead.id}, is_decision=True, is_private=True)
    _announce(db, lead, View(_title(lead), facts=_in_public(lead), actions=[claim], is_card=True))


def close(db: Db, lead: Customer, taker: str | None, *, is_claimed: bool) -> None:
    """How it ended takes the place of its title, which is true no longer."""
    ending = _("No longer on offer.")
    if taker:
        ending = _("Claimed by {agent}.", agent=taker) if is_claimed else _("Given to {agent}.", agent=taker)
    _announce(db, lead, View(text=ending, facts=_in_public(lead), is_card=True), is_an_update=True)


def _title(lead: Customer) -> str:
    """One who has had an agent is no new lead. Their number tells namesakes apart."""
    is_new = lead.stage == Stage.NEW and not lead.first_agent_id
    return _("New lead") if is_new else _("Up for claim: customer {id}", id=lead.id)


def _in_public(lead: Customer) -> dict[str, str]:
    """Enough to choose by, and too little to reach them by."""
    first_name = next((each for each in lead.name.split() if key(each) not in _TITLES), None)
    facts = {_("Customer"): first_name, _("Needs"): needs.in_words(lead.needs), _("Source"): lead.source}
    return {label: _("(private)") if phones.hidden_in(fact) else fact for label, fact in filled(facts).items()}


def _announce(db: Db, lead: Customer, view: View, *, is_an_update: bool = False) -> None:
    spoken = Counter(each.language for each in members.staff(db))
    language = max(spoken, key=spoken.__getitem__, default="en")
    post = Announcement(
        view=view.stored(language), is_an_update=is_an_update, lead_id=None if is_an_update else lead.id
    )
    outbox.put(db, Address(SURFACE, db.org.lead_channel or "", language=language), post, topic=mail.topic(lead.id))
