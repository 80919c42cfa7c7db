"""The loop. A message, a click and a restart all call `advance`, which reads the rows and does the next thing."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from structlog.contextvars import bound_contextvars

from bot.agent import calls, closing, history, items, opening, thinking
from bot.agent.items import Step
from bot.agent.ports import Answer, Attachment, Live, Model, ModelError, Request, Rules, Surface
from bot.agent.turn import Turn
from bot.app.telemetry import TURN_SECONDS, TURNS, log, report
from store.chat import conversations, inbox
from store.chat.conversations import Entry
from store.chat.events import Click, Message, Press
from store.engine.database import Database, is_outage
from store.engine.db import Db, Stale
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.language.phrases import _

P = ParamSpec("P")
T = TypeVar("T")
Ending = Callable[[Db, Turn], None]

MAX_FAILURES = 4
MAX_FILES = 10
PROFILE_TRUSTED = timedelta(seconds=60)


class TurnResult(NamedTuple):
    outcome: str
    text: str
    steps: list[Step]  # Every call with its result, in order.
    direct_results: list[Json]  # Of the calls that a person made without the model.


@dataclass
class Agent:
    database: Database
    model: Model
    surfaces: Mapping[str, Surface]
    rules: Rules
    pause_after_failure: float = 0.5
    _thinking: dict[int, asyncio.Task[Answer]] = field(default_factory=dict)

    async def advance(self, org_id: int, conversation_id: int) -> list[TurnResult]:
        """Handle a conversation's events, in order, until none is left. Safe to call at any time, from anywhere."""
        results = []
        with bound_contextvars(org=org_id, conversation=conversation_id):
            while turn := await self.database.run(org_id, Turn.load, conversation_id, self.rules):
                try:
                    await self._take(turn)
                except Stale:
                    log.info("overtaken")  # Whoever overtook us carries on, or has woken someone to.
                    break
                except Exception as error:
                    await self._note_failure(turn, error)
                    continue
                results.append(self._result(turn))
        return results

    def interrupt(self, event_ids: Collection[int]) -> None:
        """Drop the model calls of stopped events. They could not commit anyway; this saves the wait."""
        for event_id in self._thinking.keys() & event_ids:
            self._thinking[event_id].cancel()

    async def _take(self, turn: Turn) -> None:
        event = turn.event
        if event.failures >= MAX_FAILURES:
            sorry = _("Something went wrong on my side, and I could not finish that.")
            return await self._step(turn, closing.abandon, "error", _with_reference(sorry, report("gave up")))
        if not event.started:
            await self._identify(turn)
            await self._step(turn, opening.begin, await self._attachments(turn))
        if event.outcome:
            return None
        quiet = not turn.uses_model or turn.is_stopped
        live = self._surface(turn).watch(event, turn.address, turn.conversation.title, quiet=quiet)
        try:
            while not (ending := await self._next(turn, live)):
                pass
        finally:
            await live.settle()
        return await self._step(turn, ending)

    async def _next(self, turn: Turn, live: Live) -> Ending | None:
        """Take one step, or give the way in which the turn ends."""
        if turn.is_stopped:
            return _abandon("stopped", _("Stopped."))
        if call := turn.next_call:
            if calls.repeats(turn, call) >= calls.SAME_CALL_LIMIT:
                reason = _("I kept repeating the same step, so I stopped. Please put it another way.")
                return _abandon("repeating", reason)
            live.step(call.item, None)
            if (result := await self._step(turn, calls.run, call)) is not None:
                live.step(call.item, result)
            return None
        if not turn.uses_model:
            return closing.report_results
        if turn.proposed or turn.is_answered:
            return closing.answer
        if turn.event.steps >= self.rules.max_steps:
            reason = _(
                "I reached my limit of {limit} steps for one message. Tell me to go on, or ask for less at once.",
                limit=self.rules.max_steps,
            )
            return _abandon("step_limit", reason)
        return await self._think(turn, live)

    async def _think(self, turn: Turn, live: Live) -> Ending | None:
        room = thinking.room(turn)
        while True:
            view = turn.window.view(turn.entries)
            if history.size(view) > room:
                await self._step(turn, thinking.narrow, turn.window.trimmed(turn.entries, room, turn.pending))
                view = turn.window.view(turn.entries)
            began = time.monotonic()
            try:
                answer = await self._ask(turn, view, live)
            except ModelError as error:
                room = history.size(view) * 2 // 3
                if error.trouble == "too_long" and thinking.can_narrow(turn, room):
                    continue
                if error.usage:
                    await self._step(turn, thinking.count, error.usage, time.monotonic() - began)
                reference = report("model failed", trouble=error.trouble, detail=error.detail)
                return _abandon("model_failed", _with_reference(thinking.APOLOGIES[error.trouble], reference))
            if not answer.items:
                return closing.report_results
            await self._step(turn, thinking.record, answer, time.monotonic() - began)
            return None

    async def _ask(self, turn: Turn, view: list[Entry], live: Live) -> Answer:
        conversation = turn.conversation
        request = Request(
            thinking.INSTRUCTIONS,
            thinking.schemas(turn),
            view,
            epoch=f"{conversation.window_start}:{conversation.shrunk_until}",
            note=conversation.memory,
            remember=lambda note: self._step(turn, thinking.remember, note),
            # Apart from the steps, which may not commit: the copy exists all the same.
            note_copy=lambda kind, remote_id: self.database.run(
                conversation.org_id, conversations.keep_remote_copy, conversation.id, kind, remote_id
            ),
            on_text=live.text,
            cache_key=thinking.hashed(conversation.org_id, conversation.id),
            speaker=thinking.hashed(conversation.org_id, turn.origin.author),
            transcript=turn.entries,
            consult=partial(self._consult, turn),
            language=turn.address.language,
        )
        task = self._thinking[turn.event.id] = asyncio.create_task(self.model.respond(request))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            self._thinking.pop(turn.event.id, None)
        if task.cancelled():
            raise Stale("Stopped")
        return task.result()

    async def _consult(self, turn: Turn, work: Callable[[ToolContext], T]) -> T:
        return await self.database.run(turn.event.org_id, lambda db: work(turn.caller.context(db)))

    async def _identify(self, turn: Turn) -> None:
        event, known = turn.event, turn.author
        if not event.author or (known and self.database.clock() - known.checked_at < PROFILE_TRUSTED):
            return
        team = event.what.team if isinstance(event.what, Message | Press) else None
        try:
            profile = await self._surface(turn).identify(event.org_id, event.author, team)
        except Exception as error:
            if not known:
                raise
            report("going by the stored profile", error)
        else:
            await self._step(turn, opening.remember_author, profile)

    async def _attachments(self, turn: Turn) -> list[Attachment]:
        if not isinstance(turn.event.what, Message):
            return []
        reader_of = self.rules.registry.reader_of
        # A file's name may not be known until it is fetched.
        files = [file for file in turn.event.what.files if not file.name or reader_of(file.name)][:MAX_FILES]
        if turn.author and turn.author.is_manager:
            found = [await self._surface(turn).fetch(turn.event.org_id, file) for file in files]
        else:
            found = [Attachment(file.name, problem=_("Only a manager can add a sheet or document.")) for file in files]
        return [each for each in found if reader_of(each.name)]

    def _surface(self, turn: Turn) -> Surface:
        return self.surfaces[turn.conversation.surface]

    async def _step(
        self, turn: Turn, work: Callable[Concatenate[Db, Turn, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """One transaction: the work, and the conversation's next version."""

        def commit(db: Db) -> T:
            result = work(db, turn, *args, **kwargs)
            turn.save(db)
            return result

        return await self.database.run(turn.event.org_id, commit)

    async def _note_failure(self, turn: Turn, error: Exception) -> None:
        if is_outage(error) or turn.event.failures > MAX_FAILURES:
            raise error  # The sweep brings us back.
        report("step failed", error)
        await self.database.run(turn.event.org_id, inbox.note_failure, turn.event.id)
        await asyncio.sleep(self.pause_after_failure * 2**turn.event.failures)

    def _result(self, turn: Turn) -> TurnResult:
        event = turn.event
        outcome, seconds = event.outcome or "", (self.database.clock() - event.received_at).total_seconds()
        TURNS.labels(outcome).inc()
        TURN_SECONDS.observe(seconds)
        log.info("turn", kind=event.kind, outcome=outcome, steps=event.steps, seconds=round(seconds, 3))
        own = turn.own_entries
        steps = items.steps(own)
        results = [step.result for step in steps] + [event.what.result if isinstance(event.what, Click) else None]
        direct = [] if turn.uses_model else [each for each in results if each]
        return TurnResult(outcome, items.spoken(entry.item for entry in own), steps, direct)


def _abandon(outcome: str, reason: str) -> Ending:
    return lambda db, turn: closing.abandon(db, turn, outcome, reason)


def _with_reference(apology: str, reference: str) -> str:
    return _("{apology} Reference: {reference}", apology=apology, reference=reference)
