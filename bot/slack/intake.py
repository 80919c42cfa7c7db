"""From what Slack sent to a row in the inbox. Each function is the one short transaction that an ack waits for."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from bot.phrases import say
from bot.slack import text
from store import conversations, inbox, members, outbox
from store.db import Db
from store.posts import Address, Home, Status, Whisper
from store.tables import Approval, Json
from tools.language.text import storable


class Press(NamedTuple):
    """Who pressed a button or sent a form, and where. On the Home tab there is no channel."""

    user: str
    team: str | None
    key: str
    channel: str | None = None
    thread_ts: str | None = None
    confirmed: bool = False

    def put(self, db: Db, conversation_id: int, kind: str, payload: Json) -> None:
        if not inbox.has(db, self.key):
            payload = payload | {"team": self.team, "home": not self.channel, "confirmed": self.confirmed}
            where: Json = {"channel": self.channel or self.user, "thread_ts": self.thread_ts}
            inbox.put(db, conversation_id, kind, payload, key=self.key, author=self.user, **where)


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
        conversation_id, reply_in = conversations.in_dm(db, user), (user, None)
        language = member.language if (member := members.find(db, user)) else "en"
        moved = Whisper(
            text=say(language, "People outside the firm can read this channel, so I will answer you privately.")
        )
        outbox.put(db, Address("slack", channel, event.get("thread_ts"), user), moved)
    else:
        conversation_id = conversations.in_thread(db, channel, thread_ts)
    payload = {
        "text": storable(text.typed(written, bot_user_id)),
        "team": author_team,
        "files": list(map(file_of, event.get("files") or ())),
    }
    at = datetime.fromtimestamp(float(ts), UTC)
    where: Json = {"channel": reply_in[0], "thread_ts": reply_in[1]}
    written_at = at if db.now - at < inbox.LATEST_DELIVERY else None
    inbox.put(db, conversation_id, "message", payload, key=key, author=user, at=written_at, **where)


def click(db: Db, press: Press, approval_id: int, *, approve: bool) -> None:
    if approval := db.get(Approval, approval_id):
        press.put(db, approval.conversation_id, "click", {"approval": approval_id, "approve": approve})
    else:
        gone = Whisper(text="That card is no longer on record, so nothing was changed.")
        outbox.put(db, Address("slack", press.channel or press.user, press.thread_ts, press.user), gone)


def command(db: Db, press: Press, tool: str, arguments: Json) -> None:
    if not press.channel or not press.thread_ts:
        conversation_id = conversations.in_dm(db, press.user)
    else:
        conversation_id = conversations.in_thread(
            db, press.user if _is_dm(press.channel) else press.channel, press.thread_ts
        )
    press.put(db, conversation_id, "command", {"tool": tool, "arguments": arguments})


def stop(db: Db, event: Json) -> None:
    channel, thread_ts = event["channel"], event["thread_ts"]
    if conversation_id := conversations.find(db, event["user"] if _is_dm(channel) else channel, thread_ts):
        inbox.stop(db, conversation_id)
        outbox.put(db, Address("slack", channel, thread_ts), Status(status="active"), conversation_id)


def open_home(db: Db, user_id: str) -> None:
    outbox.put(db, Address("slack", user_id, None, user_id), Home())


def _is_dm(channel: str) -> bool:
    return channel.startswith("D")


def _in_dm_thread(db: Db, user: str, thread_ts: str, *, is_top_level: bool) -> int:
    """A top-level message carries on the DM's conversation, and so does the thread that it starts."""
    if is_top_level:
        return conversations.attach(db, user, thread_ts, conversations.in_dm(db, user))
    return conversations.in_thread(db, user, thread_ts)


def _continues(db: Db, channel: str, thread_ts: str, user: str, written: str) -> bool:
    """Whether the person we last answered is still talking to us, and not to a colleague."""
    if re.search("<[@!]", written) or not (conversation_id := conversations.find(db, channel, thread_ts)):
        return False
    return inbox.last_speaker(db, conversation_id) == user


def file_of(file: Json) -> Json:
    # In a shared channel a file may be a stub, with an id and nothing else.
    name = storable(file.get("name") or "")[-200:]
    return {
        "id": file.get("id"),
        "name": name,
        "size": file.get("size"),
        "url": file.get("url_private_download") or file.get("url_private"),
    }
