"""Putting the outbox's posts into Slack, once."""

from contextlib import suppress
from dataclasses import dataclass

from bot.agent.ports import Surface, Unreachable
from bot.outbound.delivery import Later, Patience, Receipt, Undeliverable
from bot.surfaces.slack import blocks, buttons, history, home, messages, refusals, uploads
from bot.surfaces.slack.api import INERT, Place, Slack
from bot.surfaces.slack.blocks import Message
from bot.surfaces.slack.text import safe
from store.chat import inbox, outbox
from store.chat.approvals import Approval, CardState
from store.chat.outbox import OutboxEntry
from store.chat.posts import (
    SHARED_CHANNEL,
    Address,
    Announcement,
    Card,
    ChannelCheck,
    ClearDrafts,
    Handout,
    Home,
    Notice,
    PrivateNote,
    Reply,
    Status,
)
from store.engine.db import Db
from store.firm import access, members, team
from store.firm.members import Member
from tools.kit.context import Policy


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
            case Handout():
                await uploads.hand_out(self.slack, entry, await self.slack.place(org_id, address), post)
            case Notice():
                return await self._notice(entry, address, post, in_doubt)
            case Announcement():
                return await self._announcement(entry, address, post, in_doubt)
            case ChannelCheck():
                await self._check_channel(org_id, address.channel)
            case PrivateNote():
                is_dm = address.channel == address.user
                channel = await self.slack.dm(org_id, address.channel) if is_dm else address.channel
                where = {"channel": channel, "thread_ts": address.thread_ts, "user": address.user}
                await self.slack.call(org_id, "chat.postEphemeral", **where, text=safe(post.text))
            case Status():
                with suppress(Undeliverable):  # Not every plan has statuses.
                    where = {"channel_id": address.channel, "thread_ts": address.thread_ts}
                    await self.slack.call(org_id, "agents.sessions.setStatus", **where, status=post.status)
            case ClearDrafts():
                await self._clear_drafts(entry, address, post)
            case Home():
                await self._home(org_id, address.channel)
        return None

    async def _reply(self, entry: OutboxEntry, address: Address, post: Reply, in_doubt: bool) -> Receipt | None:
        parts = messages.reply(post, address.language)
        if post.stream_ts and not parts:
            await history.remove_draft(self.slack, entry.org_id, address.channel, post.stream_ts, post.status)
        elif post.stream_ts and not entry.parts_sent:
            # However much of the draft arrived, an edit leaves the whole answer there, once.
            with suppress(Undeliverable):  # Slack, or Stop, may have ended it already.
                draft = {"channel": address.channel, "ts": post.stream_ts}
                await self.slack.call(entry.org_id, "chat.stopStream", **draft, session_status=post.status)
            if await self._edit(entry, address.channel, post.stream_ts, parts[0]):
                await self._count_part(entry, parts)
            else:
                await history.remove_draft(self.slack, entry.org_id, address.channel, post.stream_ts, post.status)
        return await self._post(entry, address, parts, in_doubt)

    async def _card(self, entry: OutboxEntry, address: Address, post: Card, in_doubt: bool) -> Receipt | None:
        approval = await self.slack.database.run(entry.org_id, Db.one, Approval, post.approval_id)
        parts = messages.card(approval, address.language)
        if approval.card_channel and approval.card_ts:
            edited = await self._redraw(entry, approval.card_channel, approval.card_ts, parts[-1])
            return None if edited else await self._post(entry, address, parts[-1:], in_doubt)
        return await self._post(entry, address, parts, in_doubt, needs_blocks=approval.status == CardState.PENDING)

    async def _notice(self, entry: OutboxEntry, address: Address, post: Notice, in_doubt: bool) -> Receipt | None:
        """Nobody has just asked for it, so its reader may have left the firm since we last heard of them."""
        if post.is_an_update:
            if earlier := await self.slack.database.run(entry.org_id, outbox.announced_before, entry):
                channel = await self.slack.dm(entry.org_id, address.channel)
                await self._redraw(entry, channel, earlier.posted_as or "", messages.notice(post)[-1])
            return None
        member = await self.slack.database.run(entry.org_id, members.find, address.channel)
        if not member or not member.is_current(self.slack.database.clock()):
            member = await self._ask_slack_about(entry.org_id, address.channel)
        reader = await self.slack.database.run(entry.org_id, access.of, member) if post.private_to else None
        if not member.is_staff or (reader and not reader.may_read(post.private_to)):
            raise Undeliverable("its reader may no longer see it")
        return await self._post(entry, address, messages.notice(post), in_doubt)

    async def _announcement(
        self, entry: OutboxEntry, address: Address, post: Announcement, in_doubt: bool
    ) -> Receipt | None:
        parts = messages.notice(post)
        if post.is_an_update:
            if earlier := await self.slack.database.run(entry.org_id, outbox.announced_before, entry):
                await self._redraw(entry, earlier.address["channel"], earlier.posted_as or "", parts[-1])
            return None
        if await self.slack.outsiders_can_read(entry.org_id, address.channel):
            raise Undeliverable(SHARED_CHANNEL)
        return await self._post(entry, address, parts, in_doubt, needs_blocks=True)

    async def _check_channel(self, org_id: int, channel: str) -> None:
        """Raises what an announcement there would."""
        about = (await self.slack.call(org_id, "conversations.info", channel=channel)).get("channel") or {}
        if about.get("is_archived"):
            raise Undeliverable("is_archived")
        if about.get("is_ext_shared"):
            raise Undeliverable(SHARED_CHANNEL)
        if about.get("is_member") is False:
            raise Undeliverable("not_in_channel")

    async def _clear_drafts(self, entry: OutboxEntry, address: Address, post: ClearDrafts) -> None:
        org_id, place = entry.org_id, Place(address.channel, address.thread_ts)
        async for ts in history.empty_drafts(self.slack, entry, place, post.since.timestamp()):
            if ts not in await self.slack.database.run(org_id, _drafts_in_use, entry.conversation_id or 0):
                await history.remove_draft(self.slack, org_id, place.channel, ts, post.status)

    async def _home(self, org_id: int, user_id: str) -> None:
        member = await self._ask_slack_about(org_id, user_id)
        view = await self.slack.database.run(org_id, home.view, member, self.policy)
        await self.slack.call(org_id, "views.publish", user_id=user_id, view=view)

    async def _ask_slack_about(self, org_id: int, user_id: str) -> Member:
        try:
            profile = await self.surface.identify(org_id, user_id, None)
        except Unreachable as outage:
            raise Later(str(outage)) from None
        return await self.slack.database.run(org_id, team.remember, user_id, profile, self.policy.timezone)

    async def _post(
        self, entry: OutboxEntry, address: Address, parts: list[Message], in_doubt: bool, *, needs_blocks: bool = False
    ) -> Receipt | None:
        if entry.parts_sent >= len(parts):
            return None
        place = await self.slack.place(entry.org_id, address)
        for part in parts[entry.parts_sent :]:
            mark = f"{entry.key}:{entry.parts_sent}"
            ts = await history.find_post(self.slack, entry, place, mark) if in_doubt else None
            ts = ts or await self._post_part(entry, place, _stamped(part, entry), mark, needs_blocks)
            in_doubt = False
            await self._count_part(entry, parts)
        return Receipt(place.channel, ts or "", place.is_private)

    async def _post_part(self, entry: OutboxEntry, place: Place, part: Message, mark: str, needs_blocks: bool) -> str:
        """If Slack will not take it, it goes without its pictures, and then as plain text."""

        async def post(key: str, **content: object) -> str:
            where = {"channel": place.channel, "thread_ts": place.thread_ts}
            marking = history.marking(key)
            posted = await self.slack.call(entry.org_id, "chat.postMessage", **where, **content, **INERT, **marking)
            return str(posted["ts"])

        attempt: Message | None = part
        while attempt:
            marked = [*attempt.blocks[:-1], attempt.blocks[-1] | {"block_id": mark}]
            try:
                return await post(mark, text=attempt.text, blocks=marked)
            except (Later, Undeliverable) as failure:
                if needs_blocks or not refusals.may_be_for_its_blocks(failure, entry.attempts):
                    raise
                if isinstance(failure, Later) and (ts := await history.find_post(self.slack, entry, place, mark)):
                    return ts
                attempt = blocks.plainer(attempt, refusals.blamed_blocks(failure))
        *earlier, last = list(blocks.as_plain_text(part)) or [part.text]
        for text in earlier:
            await post(f"{mark}:begun", text=text)  # Only the last piece says that the part has arrived.
        return await post(mark, text=last)

    async def _edit(self, entry: OutboxEntry, channel: str, ts: str, whole: Message | None) -> bool:
        """If Slack will not take it, it is tried without its pictures."""
        part = _stamped(whole, entry) if whole else None
        while part:
            try:
                await self.slack.call(
                    entry.org_id, "chat.update", channel=channel, ts=ts, parse="none", **part._asdict()
                )
            except (Later, Undeliverable) as failure:
                if refusals.may_be_for_its_blocks(failure, entry.attempts):
                    part = blocks.plainer(part, refusals.blamed_blocks(failure))
                elif isinstance(failure, Later):
                    raise
                else:
                    return False
            else:
                return True
        return False

    async def _redraw(self, entry: OutboxEntry, channel: str, ts: str, part: Message) -> bool:
        """Edit a card. Its words alone will do, since its old buttons must go."""
        is_edited = await self._edit(entry, channel, ts, part)
        return is_edited or await self._edit(entry, channel, ts, blocks.text_alone(part))

    async def _count_part(self, entry: OutboxEntry, parts: list[Message]) -> None:
        """The last part is recorded with the entry's outcome."""
        if entry.parts_sent + 1 < len(parts):
            await self.slack.database.run(
                entry.org_id, Db.change, entry, expecting="attempts", parts_sent=entry.parts_sent + 1
            )
        else:
            entry.parts_sent += 1


def _stamped(part: Message, entry: OutboxEntry) -> Message:
    return part._replace(blocks=buttons.stamped(part.blocks, entry.key))


def _drafts_in_use(db: Db, conversation_id: int) -> set[str]:
    """Replies that are already sent count too: one may have replaced its draft since the thread was read."""
    return inbox.drafts_in_use(db, conversation_id) | outbox.drafts_answered(db, conversation_id)
