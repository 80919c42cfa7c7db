"""From what Slack sent to rows. Each public function is the one short transaction that an ack waits for."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from bot.surfaces.slack import buttons, contents, forms, profiles
from bot.surfaces.slack.api import SLACK
from store.chat import conversations, early_replies, inbox, outbox
from store.chat.approvals import Approval
from store.chat.events import Click, Command, Message, ThreadPlace
from store.chat.inbox import Event
from store.chat.posts import Address, Home, PrivateNote, Status
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import members
from tools.kit.registry import ONLY_FOR, discover
from tools.language.phrases import _, say

_OF_A_MESSAGE = ("type", "user", "team", "user_team", "channel", "ts", "thread_ts", *contents.PARTS)


class Press(NamedTuple):
    """Who pressed a button or sent a form, and where. On the Home tab there is no channel."""

    user: str
    team: str | None
    key: str
    channel: str | None = None
    thread_ts: str | None = None
    confirmed: bool = False

    @classmethod
    def of(cls, body: Json) -> "Press":
        user = body["user"]
        if "actions" not in body:
            place = json.loads(body["view"]["private_metadata"])["place"]
            return cls(user["id"], user.get("team_id"), f"form:{body['view']['id']}", **place)
        container, posted, action = body.get("container") or {}, body.get("message") or {}, body["actions"][0]
        channel = (body.get("channel") or {}).get("id") or container.get("channel_id")
        thread_ts = posted.get("thread_ts") or container.get("thread_ts") or container.get("message_ts")
        key = f"press:{user['id']}:{action['action_id']}:{action.get('action_ts')}:{body.get('trigger_id')}"
        return cls(user["id"], user.get("team_id"), key, channel, thread_ts if channel else None)

    def put(self, db: Db, conversation_id: int, what: Click | Command) -> None:
        if not inbox.has(db, self.key):
            what.team, what.home = self.team, not self.channel
            where: Json = {"channel": self.channel or self.user, "thread_ts": self.thread_ts}
            where["is_direct"] = _is_dm(where["channel"])
            inbox.put(db, conversation_id, what, key=self.key, author=self.user, **where)


def message(db: Db, body: Json) -> None:
    event = body["event"]
    channel, ts, user, written = event["channel"], event["ts"], event["user"], event.get("text") or ""
    thread_ts = event.get("thread_ts") or ts
    thread, key = f"{channel}:{thread_ts}", f"{channel}:{ts}"
    db.lock(thread)
    before = inbox.precedents(db, key, user if _is_dm(channel) else channel, thread_ts, user)
    known = before.conversation_id
    if before.has_a_copy:
        _complete(db, inbox.find(db, key), body)
    elif _is_dm(channel):  # A reply to a top-level message may have come first.
        _put(db, known or _begin_dm_thread(db, user, thread_ts, is_top_level=thread_ts == ts), body, channel, thread_ts)
    elif event["type"] == "app_mention" or f"<@{body['bot_user_id']}" in written:
        _to_us(db, body, known)
        for reply in early_replies.take(db, thread, user) if before.has_early_replies else ():
            if float(reply["ts"]) > float(ts):
                message(db, body | {"event": reply})
    elif thread_ts == ts or re.search("<[@!]", written):
        return  # It is for somebody else.
    elif known and inbox.last_speaker(db, known) == user:  # They are still talking to us, and not to a colleague.
        _to_us(db, body, known)
    elif not body.get("is_ext_shared_channel"):
        early_replies.keep(db, thread, user, {name: event[name] for name in _OF_A_MESSAGE if name in event})


def click(db: Db, body: Json) -> None:
    action, posted = body["actions"][0], body.get("message") or {}
    # Slack shows a private answer in a thread only if that thread exists.
    press = Press.of(body)._replace(thread_ts=posted.get("thread_ts"))
    card_id, _colon, token = action["value"].partition(":")
    approval = db.get(Approval, _id(card_id))
    if not token:
        too_old(db, body)
    elif approval and approval.token == token:
        decision = {"approve": action["action_id"] != "reject", "all": action["action_id"] == "approve_all"}
        press.put(db, approval.conversation_id, Click(approval=approval.id, **decision))
    else:
        _tell_privately(db, press, _("That card is no longer on record, so nothing was changed."))


def button(db: Db, body: Json) -> None:
    action, press = buttons.action_of(body["actions"][0]), Press.of(body)
    if action.is_private and press.channel and not _is_dm(press.channel) and not inbox.has(db, press.key):
        _tell_privately(db, press, _("I will answer that in our DM."))
        press = press._replace(channel=press.user, thread_ts=None)
    _command(db, press, Command(tool=action.tool, arguments=action.arguments, confirmed=action.is_decision))


def form(db: Db, body: Json) -> None:
    press, (tool, arguments) = Press.of(body), forms.call_of(body["view"])
    _command(db, press, Command(tool=tool, arguments=arguments, confirmed=press.confirmed))


def not_a_manager(db: Db, body: Json) -> None:
    """Tell someone whose role is too low for a button who may press it."""
    tool = discover().find(buttons.action_of(body["actions"][0]).tool)
    _tell_privately(db, Press.of(body), ONLY_FOR[tool.needs])


def too_old(db: Db, body: Json) -> None:
    _tell_privately(db, Press.of(body), _("That button is too old, so nothing was changed. Please ask me again."))


def out_of_date(db: Db, body: Json) -> None:
    press = Press.of(body)
    _tell_privately(db, press, _("That is no longer on record, as I was restored from a backup. Nothing was changed."))
    if not press.channel:
        outbox.put(db, Address(SLACK, press.user, None, press.user), Home())


def rating(db: Db, body: Json) -> None:
    verdict, _colon, event_id = body["actions"][0]["value"].partition(":")
    inbox.rate(db, _id(event_id), body["user"]["id"], good=verdict == "good")


def stop(db: Db, body: Json) -> None:
    event = body["event"]
    channel, thread_ts = event["channel"], event["thread_ts"]
    if conversation_id := conversations.find(db, event["user"] if _is_dm(channel) else channel, thread_ts):
        inbox.stop(db, conversation_id)
        outbox.put(db, Address(SLACK, channel, thread_ts), Status(status="active"), conversation_id)


def home_opened(db: Db, body: Json) -> None:
    user = body["event"]["user"]
    outbox.put(db, Address(SLACK, user, None, user), Home())


def user_changed(db: Db, body: Json) -> None:
    """It may be late, or cut down, so it is only a reason to ask Slack again. Drawing their Home tab does that."""
    user = body["event"]["user"]
    member = members.find(db, user["id"])
    account_type = profiles.account_type(user, db.org.team_id)
    if not member and account_type in members.STAFF:
        db.change(db.org, directory_read_at=None)
    elif member and member.account_type != account_type:
        db.change(member, checked_at=db.now - members.PROFILE_TRUSTED)
        outbox.put(db, Address.of(member), Home())


# By the name under which each waits in the spool. A stored name must keep its meaning.
SPOOLED: dict[str, Callable[[Db, Json], None]] = {
    "message": message,
    "click": click,
    "button": button,
    "form": form,
    "not_a_manager": not_a_manager,
    "too_old": too_old,
    "out_of_date": out_of_date,
    "rating": rating,
    "stop": stop,
    "home_opened": home_opened,
    "user_changed": user_changed,
}


def _to_us(db: Db, body: Json, known: int | None) -> None:
    """`known` is the conversation that its thread has, if any."""
    event = body["event"]
    channel, user, team = event["channel"], event["user"], _team_of(event)
    could_be_ours = team in (None, body["team_id"]) or str(team).startswith("E")  # A Grid org's id may be a member's.
    if body.get("is_ext_shared_channel") and could_be_ours:
        moved = _("People outside the firm can read this channel, so I will answer you privately.")
        _tell_privately(db, Press(user, team, "", channel, event.get("thread_ts")), moved)
        _put(db, conversations.in_dm(db, SLACK, user), body, user, None)
    else:
        thread_ts = event.get("thread_ts") or event["ts"]
        is_under_way = not known and thread_ts != event["ts"]
        joins = ThreadPlace(channel=channel, thread_ts=thread_ts, ts=event["ts"]) if is_under_way else None
        conversation_id = known or conversations.attach(db, channel, thread_ts, conversations.start(db, SLACK))
        _put(db, conversation_id, body, channel, thread_ts, joins=joins)


def _put(
    db: Db,
    conversation_id: int,
    body: Json,
    channel: str,
    thread_ts: str | None,
    *,
    copy: str = "",
    joins: ThreadPlace | None = None,
) -> None:
    """The channel and thread are where it is to be answered."""
    event = body["event"]
    what = contents.of(event, body["bot_user_id"])
    what.team, what.joins = _team_of(event), joins
    at = datetime.fromtimestamp(float(event["ts"]), UTC)
    inbox.put(
        db,
        conversation_id,
        what,
        key=f"{event['channel']}:{event['ts']}{copy}",
        author=event["user"],
        channel=channel,
        thread_ts=thread_ts,
        is_direct=_is_dm(channel),
        at=at if db.now - at < inbox.LATEST_DELIVERY else None,
    )


def _complete(db: Db, earlier: Event | None, body: Json) -> None:
    """A mention comes twice, and the first copy may lack what it encloses. The other then takes its place."""
    if not earlier or not isinstance(first := earlier.what, Message) or first.has_enclosures or first.superseded:
        return
    brings_an_address = bool(contents.addresses_missing_from(first.text, body["event"]))
    if not (brings_an_address or contents.of(body["event"], body["bot_user_id"]).has_enclosures):
        return
    inbox.revise(db, earlier, first.model_copy(update={"superseded": True}))
    conversations.next_version(db, earlier.conversation_id)
    _put(db, earlier.conversation_id, body, earlier.channel or "", earlier.thread_ts, copy=":files", joins=first.joins)


def _command(db: Db, press: Press, command: Command) -> None:
    if not press.channel or not press.thread_ts:
        conversation_id = conversations.in_dm(db, SLACK, press.user)
    else:
        channel = press.user if _is_dm(press.channel) else press.channel
        conversation_id = conversations.in_thread(db, SLACK, channel, press.thread_ts)
    press.put(db, conversation_id, command)


def _tell_privately(db: Db, to: Press, words: str) -> None:
    member = members.find(db, to.user)
    note = PrivateNote(text=say(words, member.language if member else "en"))
    outbox.put(db, Address(SLACK, to.channel or to.user, to.thread_ts, to.user), note)


def _begin_dm_thread(db: Db, user: str, thread_ts: str, *, is_top_level: bool) -> int:
    """A top-level message carries on the DM's conversation, and so does the thread that it starts."""
    conversation_id = conversations.in_dm(db, SLACK, user) if is_top_level else conversations.start(db, SLACK)
    return conversations.attach(db, user, thread_ts, conversation_id)


def _is_dm(channel: str) -> bool:
    return channel.startswith("D")


def _team_of(event: Json) -> str | None:
    return event.get("user_team") or event.get("team")


def _id(value: str) -> int:
    return int(value) if value.isdecimal() and len(value) < 19 else 0
