"""The status, the steps, their rows and the streamed draft. Slack may refuse any of it: the answer still arrives."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from bot.app.telemetry import log, report
from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack import blocks, history
from bot.surfaces.slack.api import Slack
from bot.surfaces.slack.drawing import draw
from bot.surfaces.slack.text import pieces, safe, safe_markdown
from store.chat import inbox
from store.chat.events import Message
from store.chat.inbox import Event
from store.chat.posts import Address
from store.engine.tables import Json
from tools.kit.registry import discover
from tools.kit.views import View
from tools.language.phrases import _, in_english_or, say
from tools.language.text import one_line, shorten

APPEND_EVERY = 0.6  # chat.appendStream allows about 100 calls a minute.
MOST_DRAFTS = 10  # In a workspace. They share those calls, so more would only stand still.
WORTH_A_DRAFT = 1.0  # Seconds for which there must have been something to show. A quicker answer is simply posted.
_END_OF_A_SENTENCE = re.compile(r"[.!?؟] |\n")
LONGEST_TITLE = 80  # Before it is escaped. Slack takes 200.


class Draft:
    def __init__(self, slack: Slack, open_drafts: Counter[int], event: Event, address: Address, *, quiet: bool) -> None:
        self._slack, self._event, self._address = slack, event, address
        self._open_drafts = open_drafts  # By org.
        self._steps: list[Json] = []
        self._sent, self._unsent, self._room = "", "", blocks.FALLBACK
        self._shown: Callable[[str], str | None] = str
        self._drafted = ""  # What was sent, as it was shown.
        self._is_accounted_for = True
        self._undrawn: list[Callable[[], View]] = []
        self._rows: list[Json] = []  # The blocks that were sent.
        self._began, self._hurry = time.monotonic(), asyncio.Event()
        self._news, self._over = asyncio.Event(), asyncio.Event()
        self._task = None if quiet or not address.thread_ts else asyncio.create_task(self._show())

    def step(self, call: Json, result: Json | None) -> None:
        # A write's step is its card: a tick beside its name would say that it had been done.
        tool = discover().get(call["name"])
        if not tool or tool.is_a_write:
            return
        status = "in_progress"
        if result is not None:
            status = "error" if "error" in result else "complete"
        title = in_english_or(tool.name.replace("_", " ").capitalize(), _("Look in the firm's records"))
        self._steps.append(self._task_update(call["call_id"], title, status))
        self._news.set()

    def text(self, delta: str, shown: Callable[[str], str | None]) -> None:
        self._unsent, self._shown = self._unsent + delta, shown
        self._news.set()

    def rows(self, view: Callable[[], View]) -> None:
        """They wait only until the whole turn has been slow. As many are shown as one message holds."""
        if self._task:
            self._undrawn.append(view)
            asyncio.get_running_loop().call_later(self._began + WORTH_A_DRAFT - time.monotonic(), self._hurry.set)
            self._news.set()

    async def settle(self) -> bool:
        """Nothing of the draft may land after the final status and answer have been queued."""
        self._over.set()
        self._hurry.set()
        self._news.set()
        if self._task:
            await self._task
        return self._is_accounted_for

    async def _show(self) -> None:
        org_id, (_surface, channel, thread_ts, user, *_rest) = self._event.org_id, self._address
        try:
            if await self._slack.outsiders_can_read(org_id, channel):
                return
            with suppress(Later, Undeliverable):
                where = {"channel_id": channel, "thread_ts": thread_ts, "initiator_user_id": user}
                title = _title(self._event, self._address.language)
                await self._slack.call(org_id, "agents.sessions.setStatus", **where, status="processing", title=title)
            # A draft from before a crash is left as it is, until the whole answer replaces it.
            if not self._event.stream_ts and await self._is_slow() and self._open_drafts[org_id] < MOST_DRAFTS:
                self._open_drafts[org_id] += 1
                try:
                    await self._stream()
                finally:
                    self._open_drafts[org_id] -= 1
        except (Later, Undeliverable) as refusal:
            log.info("no draft", cause=str(refusal))
        except Exception as error:
            report("the draft failed", error)

    async def _is_slow(self) -> bool:
        await self._news.wait()
        await _at_most(WORTH_A_DRAFT, self._hurry)
        return not self._over.is_set()

    async def _stream(self) -> None:
        org_id, (_surface, channel, thread_ts, user, *_rest) = self._event.org_id, self._address
        # It starts without the answer's words, so that a crash before its ts is stored cannot show them twice.
        read = self._task_update("read", history.DRAFTS_FIRST_STEP, "complete")
        start = {
            "chunks": [read],  # Only a stream that starts with chunks takes more.
            "thread_ts": thread_ts,
            "recipient_user_id": user,
            "recipient_team_id": (await self._slack.org(org_id)).team_id,
        }
        if not (ts := await self._start(start)):
            return
        while True:
            is_last = self._over.is_set()
            self._news.clear()
            if not is_last:
                await self._append_rows(ts)
            if chunks := self._take_chunks(is_last=is_last):
                await self._slack.call(org_id, "chat.appendStream", channel=channel, ts=ts, chunks=chunks)
            if is_last:
                return
            await _at_most(APPEND_EVERY, self._over)
            if not self._over.is_set():
                await self._news.wait()

    async def _append_rows(self, ts: str) -> None:
        """In a call of their own, so that the draft goes on if Slack will not take them."""
        sent, views, self._undrawn = len(self._rows), self._undrawn, []
        for view in views:
            if parts := blocks.packed([*self._rows, *draw(view())]):
                self._rows = parts[0].blocks
        if new := self._rows[sent:]:
            with suppress(Undeliverable):
                rows = {"channel": self._address.channel, "ts": ts, "chunks": [{"type": "blocks", "blocks": new}]}
                await self._slack.call(self._event.org_id, "chat.appendStream", **rows)

    async def _start(self, arguments: Json) -> str | None:
        org_id, channel = self._event.org_id, self._address.channel
        try:
            ts: str = (await self._slack.call(org_id, "chat.startStream", channel=channel, **arguments))["ts"]
        except Later as later:
            self._is_accounted_for = not later.in_doubt
            raise
        self._is_accounted_for = False
        try:
            self._is_accounted_for = await self._slack.database.step(org_id, inbox.keep_draft, self._event, ts)
        finally:
            if not self._is_accounted_for:  # No answer will ever replace it.
                await history.remove_draft(self._slack, org_id, channel, ts)
        self._event.stream_ts = ts if self._is_accounted_for else None
        return self._event.stream_ts

    def _task_update(self, task_id: str, title: str, status: str) -> Json:
        return {"type": "task_update", "id": task_id, "title": say(title, self._address.language), "status": status}

    def _take_chunks(self, *, is_last: bool) -> list[Json]:
        """Whole sentences only: half of a figure or of an address would pass for harmless. One in doubt ends them."""
        ends = [found.end() for found in _END_OF_A_SENTENCE.finditer(self._unsent)]
        cut = len(self._unsent) if is_last else max(ends, default=0)
        sentences, self._unsent = self._unsent[:cut], self._unsent[cut:]
        self._sent += sentences
        shown = self._shown(self._sent) if sentences and self._room >= 0 else self._drafted
        if shown is None or not shown.startswith(self._drafted):
            shown, self._room = self._drafted, -1
        words, self._drafted = safe_markdown(shown.removeprefix(self._drafted)), shown
        self._room -= len(words)
        chunks, self._steps = self._steps, []
        return [*chunks, {"type": "markdown_text", "text": words}] if words and self._room >= 0 else chunks


async def _at_most(seconds: float, awaited: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await awaited.wait()


def _title(event: Event, language: str) -> str | None:
    """For the thread's session, which Slack names once, by the first message that has a status."""
    message = event.what
    if not isinstance(message, Message):
        return None
    names = [say(_("Voice note"), language) if each.is_a_voice_note else each.name for each in message.files]
    cells = [cell for table in message.tables for cell in table[0]]
    candidates = (message.text, ", ".join(names), *(each.words for each in message.quotations), " ".join(cells))
    words = next(filter(None, map(one_line, candidates)), "")
    return next(pieces(safe(shorten(words, LONGEST_TITLE)), 200), None)
