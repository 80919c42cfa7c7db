"""The terminal chat: the same inbox, loop, approvals and outbox, with a console in place of Slack."""

import asyncio
import re
import shlex
import sys
import threading
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from bot.agent import cards, items
from bot.agent.loop import Agent
from bot.agent.ports import Attachment, Live, Model, ModelError, Rules
from bot.app.config import NO_MODEL, SetupError
from bot.outbound.delivery import Courier, Delivery, Patience, Receipt
from bot.surfaces.terminal import console, drawing, files
from bot.work import ticks
from bot.work.scrubbing import Scrubber
from store import sweeps
from store.brokerage.documents import Upload
from store.chat import approvals, conversations, inbox, outbox
from store.chat.approvals import Approval, CardState
from store.chat.events import Click, Command, File, Happening, Message, Quotation, ThreadPlace
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.chat.posts import Address, Card, Handout, Notice, PrivateNote, Reply
from store.engine.database import Database, to_json
from store.engine.db import Db
from store.engine.tables import Json
from store.firm.members import TERMINAL, Profile
from tools.kit.views import View
from tools.language.calendar_addresses import without_calendar_addresses
from tools.language.phrases import _, say
from tools.language.text import storable

_DECISION = re.compile(
    r"/?(?:(y|yes|approve|نعم|ايوه|أيوه|ايوة|أيوة|موافق)|n|no|reject|لا)(?: #?(\d{1,18})| (all|الكل))?", re.IGNORECASE
)
# These answer a question, if one was asked after the last card. Any other decision is always a card's.
_PLAIN_ANSWERS = ("yes", "no", "نعم", "ايوه", "أيوه", "ايوة", "أيوة", "موافق", "لا")


class Terminal:
    """The loop's surface, its live progress, and the outbox's courier."""

    patience = Patience()

    def __init__(
        self,
        database: Database,
        org_id: int,
        model: Model,
        rules: Rules,
        mail: Mapping[str, Courier],
        *,
        home: Path,
        has_model: bool,
    ) -> None:
        self._home = home
        self._database, self._org_id, self._rules, self._has_model = database, org_id, rules, has_model
        self._agent = Agent(database, model, {TERMINAL: self}, rules, Scrubber(database, model, home))
        self._delivery = Delivery(database, {**mail, TERMINAL: self})
        self._conversation_id = 0
        self._buttons = drawing.Buttons()
        self._has_asked_a_question = False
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
        answers_a_question = self._has_asked_a_question and line.lower() in _PLAIN_ANSWERS
        if pending and not answers_a_question and (decision := _DECISION.fullmatch(line)):
            newest = next(each for each in pending if each.batch == pending[-1].batch)
            if (chosen := int(decision[2] or newest.id)) not in [each.id for each in pending]:
                raise SetupError(f"Card {chosen} is not open.")
            await self._put(Click(approval=chosen, approve=bool(decision[1]), all=bool(decision[1] and decision[3])))
        elif line.lower() == "/new":
            await self._start_conversation()
            console.say("A new conversation.")
        elif line in ("/", "/help"):
            console.tools(self._rules.registry)
        elif line.startswith("/"):
            command = self._command(line)
            if tool := self._rules.registry.get(command.tool):
                command.arguments = tool.sealed(command.arguments, self._rules.policy.vault)
            await self._put(command)
        elif self._has_model:
            await self._start_model()
            await self._put(Message(text=without_calendar_addresses(line)))
        else:
            console.say(f"{NO_MODEL} Tools work without one: type /help.")

    def _command(self, line: str) -> Command:
        """From "/TOOL arg=value", or from a button's number in the place of the tool."""
        try:
            name, *pairs = shlex.split(line[1:]) or [""]
        except ValueError:
            raise SetupError("A quotation mark is not closed.") from None
        given = console.arguments(pairs)
        if not name.isdecimal():
            return Command(tool=name, arguments=given)
        if len(name) > 9 or not 0 < int(name) <= len(self._buttons.shown):
            raise SetupError(f"There is no button {name}.")
        action = self._buttons.shown[int(name) - 1]
        fields = self._rules.registry.find(action.tool).parameters.model_fields
        unsaid = [each for each in action.asks if each not in given | action.arguments]
        if needed := [each for each in unsaid if fields[each].is_required()] or ([] if given else unsaid):
            raise SetupError(f"/{name} {' '.join(f'{each}=…' for each in needed)}")
        is_as_drawn = given.keys() <= set(action.asks)
        return Command(
            tool=action.tool, arguments=action.arguments | given, confirmed=action.is_decision and is_as_drawn
        )

    async def _start_conversation(self) -> None:
        async with self._busy:
            self._conversation_id = await self._database.run(self._org_id, conversations.start, TERMINAL)

    async def _start_model(self) -> None:
        try:
            await self._agent.model.start()
        except ModelError as error:
            raise SetupError(f"{error.detail} Tools work without it: type /help.") from None

    async def _put(self, what: Happening) -> None:
        await self._database.run(
            self._org_id, inbox.put, self._conversation_id, what, author=TERMINAL, channel=TERMINAL
        )
        await self._catch_up()

    async def _catch_up(self) -> None:
        async with self._busy:
            for turn in await self._agent.advance(self._org_id, self._conversation_id):
                if not sys.stdout.isatty():  # A program is reading.
                    for result in turn.direct_results:
                        console.as_json(result)
            for job in await self._database.survey(sweeps.reminder_jobs, self._database.clock(), TERMINAL):
                await ticks.send_reminders(self._database, self._rules.policy, job)
            await self._delivery.deliver(self._org_id, outbox.conversation_lane(self._conversation_id))
            for via in self._delivery.couriers:
                for lane in await self._database.survey(sweeps.lanes_outside_conversations, self._org_id, via):
                    await self._delivery.deliver(self._org_id, lane)

    async def identify(self, org_id: int, user_id: str, team_id: str | None) -> Profile:
        return console.operator()

    async def fetch(self, org_id: int, file: File) -> Attachment:
        return Attachment(file.name, problem="Use simsar import, or simsar documents.")

    async def thread_before(self, org_id: int, message: ThreadPlace) -> list[Quotation] | None:
        return []

    async def tell_at_once(self, org_id: int, address: Address, text: str) -> None:
        console.say(text)

    def watch(self, event: Event, address: Address, *, quiet: bool) -> Live:
        return _Steps(shows_errors=not quiet and self._agent.model.writes_prose and address.language == "en")

    async def send(self, entry: OutboxEntry, *, in_doubt: bool) -> Receipt | None:
        address, post = outbox.unpack(entry)
        match post:
            case Reply():
                self._reply(post)
            case Handout():
                upload = await self._database.run(entry.org_id, Db.one, Upload, post.upload_id)
                console.say(str(files.save(self._home, post.name, upload.content)))
            case PrivateNote():
                console.say(post.text)
            case Notice():
                drawing.draw(View.load(post.view), self._buttons)
                await self._database.run(self._org_id, inbox.put, self._conversation_id, post.note())
            case Card():
                _card(await self._database.run(entry.org_id, Db.one, Approval, post.approval_id), address.language)
                self._has_asked_a_question = False
                return Receipt(TERMINAL, str(entry.id))
        return None

    def _reply(self, post: Reply) -> None:
        self._has_asked_a_question = "?" in post.text or "؟" in post.text
        if post.text:
            console.say(post.text)
        if post.views:
            self._buttons = drawing.Buttons()  # The numbers start again with each answer.
        for view in post.views:
            drawing.draw(View.load(view), self._buttons)


def _card(approval: Approval, language: str) -> None:
    view = View.load(approval.view)
    if approval.status == CardState.PENDING:
        title = say(_("{title} (card {id})", title=view.title, id=approval.id), language)
        question = _("Approve or Reject? [y/n, or y all]") if approval.batch_size > 1 else _("Approve or Reject? [y/n]")
        drawing.card(replace(view, title=title), say(question, language))
    else:
        console.say(f"{view.title}: {say(cards.ending_of(approval), language)}", "bold")


@dataclass
class _Steps:
    shows_errors: bool  # Only those that a model goes on to word. Any other is the reply itself.

    def step(self, call: Json, result: Json | None) -> None:
        if result is None:
            given = " ".join(f"{name}={to_json(value)}" for name, value in items.arguments_of(call).items())
            console.say(f"→ {call['name']} {given}", style="dim")
        elif "error" in result and self.shows_errors:
            console.say(f"  ✗ {result['error']}", style="dim")

    def text(self, delta: str, shown: Callable[[str], str | None]) -> None:
        """The answer is printed whole, when it leaves the outbox."""

    def rows(self, view: Callable[[], View]) -> None:
        """They are printed with the answer, as what is printed cannot be replaced."""

    async def settle(self) -> bool:
        """Nothing is left running."""
        return True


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
