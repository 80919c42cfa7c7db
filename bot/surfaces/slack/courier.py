"""Putting the outbox's posts into Slack, once."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from bot.agent.ports import Surface
from bot.outbound.delivery import Patience, Receipt, Undeliverable
from bot.surfaces.slack import blocks, home, messages
from bot.surfaces.slack.api import Slack
from bot.surfaces.slack.blocks import Message
from bot.surfaces.slack.text import safe
from store.chat import outbox
from store.chat.approvals import Approval, CardState
from store.chat.outbox import OutboxEntry
from store.chat.posts import Address, Card, Home, Notice, PrivateNote, Reply, Status
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import members
from tools.kit.context import Policy

CLOCK_SKEW = 300
_INERT = {"unfurl_links": False, "unfurl_media": False, "parse": "none"}
_BAD_BLOCKS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long")


class Place(NamedTuple):
    channel: str
    thread_ts: str | None
    is_private: bool = False


@dataclass
class SlackCourier:
    slack: Slack
    surface: Surface
    policy: Policy
    patience = Patience()

    async def send(self, entry: OutboxEntry, *, in_doubt: bool) -> Receipt | None:
        org_id, (address, post) = entry.org_id, outbox.unpack(entry)
        match post:
            case Reply():
                return await self._reply(entry, address, post, in_doubt)
            case Card():
                return await self._card(entry, address, post, in_doubt)
            case Notice():
                return await self._post(entry, address, messages.notice(post), in_doubt)
            case PrivateNote():
                is_dm = address.channel == address.user
                channel = await self.slack.dm(org_id, address.channel) if is_dm else address.channel
                where = {"channel": channel, "thread_ts": address.thread_ts, "user": address.user}
                await self.slack.call(org_id, "chat.postEphemeral", **where, text=safe(post.text))
            case Status():
                with suppress(Undeliverable):  # Not every plan has statuses.
                    where = {"channel_id": address.channel, "thread_ts": address.thread_ts}
                    await self.slack.call(org_id, "agents.sessions.setStatus", **where, status=post.status)
            case Home():
                await self._home(org_id, address.channel)
        return None

    async def _reply(self, entry: OutboxEntry, address: Address, post: Reply, in_doubt: bool) -> Receipt | None:
        parts = messages.reply(post, address.language)
        if post.stream_ts and not entry.parts_sent:
            # However much of the draft arrived, an edit leaves the whole answer there, once.
            with suppress(Undeliverable):  # Slack, or Stop, may have ended it already.
                await self.slack.call(entry.org_id, "chat.stopStream", channel=address.channel, ts=post.stream_ts)
            if parts and await self._edit(entry, address.channel, post.stream_ts, parts[0]):
                await self._count_part(entry, parts)
        return await self._post(entry, address, parts, in_doubt)

    async def _card(self, entry: OutboxEntry, address: Address, post: Card, in_doubt: bool) -> Receipt | None:
        approval = await self.slack.database.run(entry.org_id, Db.one, Approval, post.approval_id)
        parts = messages.card(approval, address.language)
        if approval.card_channel and approval.card_ts:
            edited = await self._edit(entry, approval.card_channel, approval.card_ts, parts[-1])
            return None if edited else await self._post(entry, address, parts[-1:], in_doubt)
        return await self._post(entry, address, parts, in_doubt, needs_blocks=approval.status == CardState.PENDING)

    async def _home(self, org_id: int, user_id: str) -> None:
        profile = await self.surface.identify(org_id, user_id, None)

        def draw(db: Db) -> Json:
            return home.view(db, members.remember(db, user_id, profile, self.policy.timezone), self.policy)

        await self.slack.call(
            org_id, "views.publish", user_id=user_id, view=await self.slack.database.run(org_id, draw)
        )

    async def _post(
        self, entry: OutboxEntry, address: Address, parts: list[Message], in_doubt: bool, *, needs_blocks: bool = False
    ) -> Receipt | None:
        if entry.parts_sent >= len(parts):
            return None
        place = await self._place(entry.org_id, address)
        for part in parts[entry.parts_sent :]:
            mark = f"{entry.key}:{entry.parts_sent}"
            ts = await self._find(entry, place, mark) if in_doubt else None
            ts = ts or await self._post_part(entry.org_id, place, part, mark, needs_blocks)
            in_doubt = False
            await self._count_part(entry, parts)
        return Receipt(place.channel, ts or "", place.is_private)

    async def _post_part(self, org_id: int, place: Place, part: Message, mark: str, needs_blocks: bool) -> str:
        async def post(**content: object) -> str:
            where = {"channel": place.channel, "thread_ts": place.thread_ts}
            metadata = {"event_type": "simsar_post", "event_payload": {"key": mark}}
            posted = await self.slack.call(org_id, "chat.postMessage", **where, **content, **_INERT, metadata=metadata)
            return str(posted["ts"])

        for attempt in blocks.plainer(part):
            marked = [*attempt.blocks[:-1], attempt.blocks[-1] | {"block_id": mark}]
            try:
                return await post(text=attempt.text, blocks=marked)
            except Undeliverable as refusal:
                if str(refusal) not in _BAD_BLOCKS or needs_blocks:
                    raise
        ts = ""
        for text in blocks.as_plain_text(part):
            ts = await post(text=text)
        return ts

    async def _edit(self, entry: OutboxEntry, channel: str, ts: str, part: Message) -> bool:
        for attempt in (*blocks.plainer(part), *blocks.text_alone(part)):
            try:
                await self.slack.call(
                    entry.org_id, "chat.update", channel=channel, ts=ts, parse="none", **attempt._asdict()
                )
            except Undeliverable as refusal:
                if str(refusal) not in _BAD_BLOCKS:
                    break
            else:
                return True
        return False

    async def _count_part(self, entry: OutboxEntry, parts: list[Message]) -> None:
        """The last part is recorded with the entry's outcome."""
        if entry.parts_sent + 1 < len(parts):
            await self.slack.database.run(
                entry.org_id, Db.change, entry, expecting="attempts", parts_sent=entry.parts_sent + 1
            )
        else:
            entry.parts_sent += 1

    async def _place(self, org_id: int, address: Address) -> Place:
        if address.user and (
            address.channel == address.user or await self.slack.outsiders_can_read(org_id, address.channel)
        ):
            return Place(await self.slack.dm(org_id, address.user), None, is_private=True)
        return Place(address.channel, address.thread_ts)

    async def _find(self, entry: OutboxEntry, place: Place, mark: str) -> str | None:
        """Our own message from an attempt whose answer we never saw. If we may not look, a repeat beats a loss."""
        query = {"channel": place.channel, "oldest": f"{entry.created_at.timestamp() - CLOCK_SKEW:.6f}", "limit": 200}
        query |= {"include_all_metadata": True} | ({"ts": place.thread_ts} if place.thread_ts else {})
        try:
            found = await self.slack.call(
                entry.org_id, "conversations.replies" if place.thread_ts else "conversations.history", **query
            )
        except Undeliverable:
            return None
        for each in found.get("messages", ()):
            marks = [
                each.get("metadata", {}).get("event_payload", {}).get("key"),
                *(block.get("block_id") for block in each.get("blocks") or ()),
            ]
            if mark in marks:
                return str(each["ts"])
        return None
