"""Reading back what is in Slack, to learn what became of a call whose answer we never saw."""

from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import timedelta

from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack.api import Place, Slack, next_cursor
from store.chat.outbox import OutboxEntry
from store.engine.db import Db
from store.engine.tables import Json
from tools.language.phrases import LANGUAGES, _, say

CLOCK_SKEW = 60
# A distributed app may read 15 messages a minute. Past this, a repeat is better than more delay.
WAIT_TO_LOOK = timedelta(minutes=10)
DRAFTS_FIRST_STEP = _("Read your message")
_EMPTY = ("", *(say(DRAFTS_FIRST_STEP, language) for language in LANGUAGES))


def marking(mark: str) -> Json:
    """The arguments that make a post known again."""
    return {"metadata": {"event_type": "simsar_post", "event_payload": {"key": mark}}}


def marks(message: Json) -> list[str | None]:
    in_metadata = (message.get("metadata") or {}).get("event_payload", {}).get("key")
    return [in_metadata, *(block.get("block_id") for block in message.get("blocks") or ())]


async def find_post(slack: Slack, entry: OutboxEntry, place: Place, mark: str) -> str | None:
    try:
        async for message in _since(slack, entry, place, entry.created_at.timestamp()):
            if mark in marks(message):
                return str(message["ts"])
    except Undeliverable:
        pass  # If we may not look, a repeat beats a loss.
    except Later as later:
        if not later.wait or slack.database.clock() - entry.created_at < WAIT_TO_LOOK:
            raise
    return None


async def empty_drafts(slack: Slack, entry: OutboxEntry, place: Place, since: float) -> AsyncIterator[str]:
    """Ours alone. A post has a mark, a draft that became an answer has words, and a handout has its file."""
    bot_user_id = (await slack.org(entry.org_id)).bot_user_id
    async for message in _since(slack, entry, place, since):
        is_empty = message.get("streaming_state") == "in_progress" or message.get("text", "").strip() in _EMPTY
        is_something_else = message.get("metadata") or message.get("files") or message.get("subtype") == "file_share"
        if message.get("user") == bot_user_id and is_empty and not is_something_else:
            yield message["ts"]


async def remove_draft(slack: Slack, org_id: int, channel: str, ts: str, status: str = "processing") -> None:
    with suppress(Undeliverable):  # Slack may have ended it already.
        await slack.call(org_id, "chat.stopStream", channel=channel, ts=ts, session_status=status)
    try:
        await slack.call(org_id, "chat.delete", channel=channel, ts=ts)
    except Undeliverable:
        with suppress(Undeliverable):  # Its words were never checked, so they at least must go.
            await slack.call(org_id, "chat.update", channel=channel, ts=ts, text="…", blocks=[])


async def read_page(slack: Slack, org_id: int, place: Place, since: float, cursor: str | None) -> Json:
    """One page of the messages of a thread or a channel, with their marks."""
    query = {"channel": place.channel, "oldest": f"{since - CLOCK_SKEW:.6f}", "cursor": cursor, "limit": 200}
    if place.thread_ts:
        return await slack.call(org_id, "conversations.replies", **query, ts=place.thread_ts, include_all_metadata=True)
    return await slack.call(org_id, "conversations.history", **query, include_all_metadata=True)


async def _since(slack: Slack, entry: OutboxEntry, place: Place, since: float) -> AsyncIterator[Json]:
    """Page by page. The place that was reached is stored, since the next page may have to wait a minute."""
    while True:
        page = await read_page(slack, entry.org_id, place, since, entry.lookup_cursor)
        for message in page.get("messages", ()):
            yield message
        cursor = next_cursor(page)
        if cursor != entry.lookup_cursor:
            await slack.database.run(entry.org_id, Db.change, entry, expecting="attempts", lookup_cursor=cursor)
        if not cursor:
            return
