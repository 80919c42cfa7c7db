"""From what Slack sent to a row in the inbox. Each function is the one short transaction that an ack waits for."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from bot.surfaces.slack import text
from bot.surfaces.slack.api import SLACK
from store.chat import conversations, inbox, outbox
from store.chat.approvals import Approval
from store.chat.events import Click, Command, File, Message
from store.chat.posts import Address, Home, PrivateNote, Status
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import members
from tools.language.phrases import _, say
from tools.language.text import storable


class Press(NamedTuple):
    """Who pressed a button or sent a form, and where. On the Home tab there is no channel."""

    user: str
    team: str | None
    key: str
    channel: str | None = None
    thread_ts: str | None = None
    confirmed: bool = False

    def put(self, db: Db, conversation_id: int, what: Click | Command) -> None:
        if not inbox.has(db, self.key):
            what.team, what.home = self.team, not self.channel
            where: Json = {"channel": self.channel or self.user, "thread_ts": self.thread_ts}
            inbox.put(db, conversation_id, what, key=self.key, author=self.user, **where)


def message(db: Db, event: Json, team_id: str, bot_user_id: str, *, is_shared: bool) -> None:
    channel, ts, user, written = event["channel"], event["ts"], event["user"], event.get("text") or ""
    thread_ts, author_team = event.get("thread_ts") or ts, event.get("user_team") or event.get("team")
    if inbox.has(db, key := f"{channel}:{ts}"):
        return
    is_mention = event["type"] == "app_mention" or f"<@{bot_user_id}" in written
    reply_in: tuple[str, str | None] = (channel, thread_ts)
    if _is_dm(channel):
        conversation_id = _in_dm_thread(db, user, thread_ts, is_top_level=thread_ts == ts)
    elif not is_mention and not _continues(db, channel, thread_ts, user, written):
        return
    elif is_shared and (author_team in (None, team_id) or author_team.startswith("E")):
        # Outsiders can read this channel, so the whole exchange moves to the DM. A Grid org's id may be a member's.
        conversation_id, reply_in = conversations.in_dm(db, SLACK, user), (user, None)
        moved = _("People outside the firm can read this channel, so I will answer you privately.")
        tell_privately(db, user, channel, event.get("thread_ts"), moved)
    else:
        conversation_id = conversations.in_thread(db, SLACK, channel, thread_ts)
    files = [file_of(each) for each in event.get("files") or ()]
    what = Message(text=storable(text.typed(written, bot_user_id)), team=author_team, files=files)
    at = datetime.fromtimestamp(float(ts), UTC)
    where: Json = {"channel": reply_in[0], "thread_ts": reply_in[1]}
    written_at = at if db.now - at < inbox.LATEST_DELIVERY else None
    inbox.put(db, conversation_id, what, key=key, author=user, at=written_at, **where)


def click(db: Db, press: Press, approval_id: int, *, approve: bool) -> None:
    if approval := db.get(Approval, approval_id):
        press.put(db, approval.conversation_id, Click(approval=approval_id, approve=approve))
    else:
        gone = _("That card is no longer on record, so nothing was changed.")
        tell_privately(db, press.user, press.channel, press.thread_ts, gone)


def command(db: Db, press: Press, tool: str, arguments: Json) -> None:
    if not press.channel or not press.thread_ts:
        conversation_id = conversations.in_dm(db, SLACK, press.user)
    else:
        channel = press.user if _is_dm(press.channel) else press.channel
        conversation_id = conversations.in_thread(db, SLACK, channel, press.thread_ts)
    press.put(db, conversation_id, Command(tool=tool, arguments=arguments, confirmed=press.confirmed))


def tell_privately(db: Db, user: str, channel: str | None, thread_ts: str | None, words: str) -> None:
    member = members.find(db, user)
    note = PrivateNote(text=say(words, member.language if member else "en"))
    outbox.put(db, Address(SLACK, channel or user, thread_ts, user), note)


def stop(db: Db, event: Json) -> None:
    channel, thread_ts = event["channel"], event["thread_ts"]
    if conversation_id := conversations.find(db, event["user"] if _is_dm(channel) else channel, thread_ts):
        inbox.stop(db, conversation_id)
        outbox.put(db, Address(SLACK, channel, thread_ts), Status(status="active"), conversation_id)


def open_home(db: Db, user_id: str) -> None:
    outbox.put(db, Address(SLACK, user_id, None, user_id), Home())


def _is_dm(channel: str) -> bool:
    return channel.startswith("D")


def _in_dm_thread(db: Db, user: str, thread_ts: str, *, is_top_level: bool) -> int:
    """A top-level message carries on the DM's conversation, and so does the thread that it starts."""
    if is_top_level:
        return conversations.attach(db, user, thread_ts, conversations.in_dm(db, SLACK, user))
    return conversations.in_thread(db, SLACK, user, thread_ts)


def _continues(db: Db, channel: str, thread_ts: str, user: str, written: str) -> bool:
    """Whether the person we last answered is still talking to us, and not to a colleague."""
    if re.search("<[@!]", written) or not (conversation_id := conversations.find(db, channel, thread_ts)):
        return False
    return inbox.last_speaker(db, conversation_id) == user


def file_of(file: Json) -> File:
    name = storable(file.get("name") or "")[-200:]
    url = file.get("url_private_download") or file.get("url_private")
    return File(id=file.get("id"), name=name, size=file.get("size"), url=url)
