"""Finding what Simsar posted after a backup was made: the posts in Slack that the backup knows nothing of."""

from datetime import datetime

from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack import history
from bot.surfaces.slack.api import Slack, next_cursor
from store import catching_up
from store.chat.posts import Address
from store.engine.db import Db
from store.engine.tables import Json


class LaterPosts:
    """Those of one org. It only reads."""

    def __init__(self, slack: Slack, db: Db) -> None:
        self._slack, self._org_id, self._bot_user_id = slack, db.org_id, db.org.bot_user_id
        self._known_keys, self._known_drafts = catching_up.post_keys(db), catching_up.finished_drafts(db)
        self._is_slack_down = False

    async def times(self, address: Address, since: datetime) -> list[float] | None:
        """When each was posted, in one thread or DM. None if Slack does not say."""
        if self._is_slack_down:
            return None
        try:
            messages = await self._read(address, since)
        except Undeliverable:
            return None
        except Later as later:
            self._is_slack_down = not later.wait  # Or every other look would wait out its own timeout.
            return None
        return [float(each["ts"]) for each in messages if self._is_a_later_post(each)]

    async def _read(self, address: Address, since: datetime) -> list[Json]:
        place = await self._slack.place(self._org_id, address)
        messages: list[Json] = []
        cursor = None
        while True:
            page = await history.read_page(self._slack, self._org_id, place, since.timestamp(), cursor)
            messages += page.get("messages", ())
            if not (cursor := next_cursor(page)):
                return messages

    def _is_a_later_post(self, message: Json) -> bool:
        if message.get("user") != self._bot_user_id:
            return False
        if keys := {mark.partition(":")[0] for mark in history.marks(message) if mark and ":" in mark}:
            return keys.isdisjoint(self._known_keys)
        # An answer that replaced a streamed draft has no mark. Its thumbs show that it was finished.
        has_thumbs = any(block["type"] == "context_actions" for block in message.get("blocks") or ())
        return has_thumbs and message["ts"] not in self._known_drafts
