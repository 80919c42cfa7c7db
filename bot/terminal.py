"""The terminal chat: the same inbox, loop, approvals and outbox, with a console in place of Slack."""

import asyncio
import re
import shlex
import sys
import threading
from collections.abc import AsyncIterator

from bot import console
from bot.agent import items
from bot.agent.loop import Agent
from bot.agent.ports import Attachment, Live, Model, ModelError, Rules
from bot.config import NO_MODEL, SetupError
from bot.work import ticks
from bot.work.delivery import Courier, Receipt, Sender
from store import approvals, conversations, inbox, outbox, sweeps
from store.database import Database, to_json
from store.db import Db
from store.members import Profile
from store.posts import Address, Card, Notice, Reply, Whisper
from store.tables import TERMINAL, Approval, Event, Json, Parcel
from tools.language.text import storable

_DECISION = re.compile(
    r"/?(?:(y|yes|approve|نعم|ايوه|أيوه|ايوة|أيوة|موافق)|n|no|reject|لا)(?: #?(\d{1,18}))?", re.IGNORECASE
)


class Terminal:
    """The loop's surface, its live progress, and the outbox's sender."""

    def __init__(
        self, database: Database, org_id: int, model: Model, rules: Rules, mail: dict[str, Sender], *, has_model: bool
    ) -> None:
        self._database, self._org_id, self._rules, self._has_model = database, org_id, rules, has_model
        self._agent = Agent(database, model, self, rules)
        self._courier = Courier(database, {**mail, TERMINAL: self})
        self._conversation_id = 0
        self._busy = asyncio.Lock()

    async def chat(self) -> None:
        await self._start_conversation()
        await self._catch_up()
        async with ticks.ticking((1, self._catch_up)):
            async for line in _lines():
                if line.lower() in ("/quit", "/exit", "quit", "exit"):
                    break
                try:
                    await self._hear(line)
                except SetupError as error:
                    console.say(str(error))
            await self._catch_up()

    async def _hear(self, line: str) -> None:
        pending = await self._database.run(self._org_id, approvals.pending_in, self._conversation_id)
        if pending and (decision := _DECISION.fullmatch(line)):
            newest = next(each for each in pending if each.batch == pending[-1].batch)
            if (chosen := int(decision[2] or newest.id)) not in [each.id for each in pending]:
                raise SetupError(f"Card {chosen} is not open.")
            await self._put("click", {"approval": chosen, "approve": bool(decision[1])})
        elif line.lower() == "/new":
            await self._start_conversation()
            console.say("A new conversation.")
        elif line in ("/", "/help"):
            console.tools(self._rules.registry)
        elif line.startswith("/"):
            try:
                name, *pairs = shlex.split(line[1:])
            except ValueError:
                raise SetupError("A quotation mark is not closed.") from None
            await self._put("command", {"tool": name, "arguments": console.arguments(pairs)})
        elif self._has_model:
            await self._start_model()
            await self._put("message", {"text": line})
        else:
            console.say(f"{NO_MODEL} Tools work without one: type /help.")

    async def _start_conversation(self) -> None:
        async with self._busy:
            self._conversation_id = await self._database.run(self._org_id, conversations.start, TERMINAL)

    async def _start_model(self) -> None:
        try:
            await self._agent.model.start()
        except ModelError as error:
            raise SetupError(f"{error.detail} Tools work without it: type /help.") from None

    async def _put(self, kind: str, payload: Json) -> None:
        await self._database.run(
            self._org_id, inbox.put, self._conversation_id, kind, payload, author=TERMINAL, channel=TERMINAL
        )
        await self._catch_up()

    async def _catch_up(self) -> None:
        async with self._busy:
            await self._agent.advance(self._org_id, self._conversation_id)
            await ticks.send_reminders(self._database, self._rules.policy, TERMINAL)
            await self._courier.deliver(self._org_id, outbox.conversation_lane(self._conversation_id))
            for via in self._courier.senders:
                for lane in await self._database.survey(sweeps.loose_lanes, self._org_id, via):
                    await self._courier.deliver(self._org_id, lane)

    async def identify(self, org_id: int, user_id: str, team_id: str | None) -> Profile:
        return console.operator()

    async def fetch(self, org_id: int, file: Json) -> Attachment:
        return Attachment(file["name"], problem="Use simsar import, or simsar documents.")

    def watch(self, event: Event, address: Address, title: str, *, quiet: bool) -> Live:
        return _Steps()

    async def send(self, parcel: Parcel, *, in_doubt: bool) -> Receipt | None:
        address, post = outbox.unpack(parcel)
        match post:
            case Reply():
                console.reply(post, address.language)
            case Whisper():
                console.say(post.text)
            case Notice():
                console.panel(post.title, post.facts | ({"Map": post.map} if post.map else {}))
                news = {"you_sent_the_user": post.title, **post.facts, "viewing_id": post.viewing_id}
                await self._database.run(self._org_id, inbox.put, self._conversation_id, "note", news)
            case Card():
                console.card(
                    await self._database.run(parcel.org_id, Db.one, Approval, post.approval_id), address.language
                )
                return Receipt(TERMINAL, str(parcel.id))
        return None


class _Steps:
    def step(self, call: Json, result: Json | None) -> None:
        if result is None:
            given = " ".join(f"{name}={to_json(value)}" for name, value in items.arguments_of(call).items())
            console.say(f"→ {call['name']} {given}", style="dim")
        elif "error" in result:
            console.say(f"  ✗ {result['error']}", style="dim")

    def text(self, delta: str) -> None:
        """The answer is printed whole, when it leaves the outbox."""

    async def settle(self) -> None:
        """Nothing is left running."""


async def _lines() -> AsyncIterator[str]:
    """Typed or piped. The reading thread is a daemon, so that it cannot hold up Ctrl-C."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        loop.call_soon_threadsafe(lines.put_nowait, sys.stdin.buffer.raw.readline())  # type: ignore[union-attr]

    while True:
        if sys.stdin.isatty():
            console.prompt()
        threading.Thread(target=read, daemon=True).start()
        if not (raw := await lines.get()):
            return
        if line := storable(raw.decode(sys.stdin.encoding, "replace")).strip():
            if not sys.stdin.isatty():
                console.say(f"> {line}", style="bold")
            yield line
