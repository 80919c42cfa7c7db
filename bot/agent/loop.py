"""The loop. A message, a click and a restart all call `advance`, which reads the rows and does the next thing."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from cachetools import LRUCache
from structlog.contextvars import bound_contextvars

from bot.agent import calls, checking, closing, early_rows, enquiries, erasing, history, items, opening, thinking
from bot.agent.closing import Ending
from bot.agent.items import Step
from bot.agent.ports import Answer, Live, Model, ModelError, Request, Rules, Surface, Unreachable
from bot.agent.turn import Turn
from bot.app.telemetry import TURN_SECONDS, TURNS, log, report
from bot.figures.check import draft
from store import attempts
from store.chat import conversations, inbox
from store.chat.conversations import Entry
from store.chat.events import Click, Message
from store.engine.database import Database
from store.engine.db import Db, Stale
from store.engine.failures import is_broken, is_outage
from store.engine.fairness import PERSON
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.language.phrases import _, say

P = ParamSpec("P")
T = TypeVar("T")

MAX_FAILURES = 4
FAILURES_BEFORE_FORGETTING = 2
LONGEST_POSTPONEMENT = timedelta(seconds=15)


class TurnResult(NamedTuple):
    outcome: str
    text: str
    steps: list[Step]  # Every call with its result, in order.
    direct_results: list[Json]  # Of the calls that a person made without the model.


class Thought(NamedTuple):
    answer: Answer
    seconds: float
    window: history.Window  # What the model was shown.
    version: int  # The conversation's, when the answer came.


@dataclass
class Agent:
    database: Database
    model: Model
    surfaces: Mapping[str, Surface]
    rules: Rules
    scrub: erasing.Scrub | None = None  # There is none where no file outlives the run, as in a benchmark.
    pause_after_failure: float = 0.5
    _thinking: dict[int, asyncio.Task[Answer]] = field(default_factory=dict)
    # By event. While nothing can be stored, only this process can remember what it has paid for and whom it has told.
    _unstored: LRUCache[int, Thought] = field(default_factory=lambda: LRUCache(1000))
    _apologised: LRUCache[int, bool] = field(default_factory=lambda: LRUCache(100_000))
    _suspects_turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    def __post_init__(self) -> None:
        self._alive_since = self.database.clock()

    async def advance(self, org_id: int, conversation_id: int) -> list[TurnResult]:
        """Handle a conversation's events, in order, until none is left. Safe to call at any time, from anywhere."""
        results = []
        with bound_contextvars(org=org_id, conversation=conversation_id):
            while turn := await self.database.run(org_id, Turn.load, conversation_id, self.rules):
                PERSON.set(turn.event.author or PERSON.get())
                try:
                    await self._take(turn)
                except Unreachable:
                    await self._postpone(turn)
                    break
                except Stale:
                    log.info("overtaken")  # Whoever overtook us carries on, or has woken someone to.
                    break
                except Exception as error:
                    await self._note_failure(turn, error)
                    continue
                self._unstored.pop(turn.event.id, None)
                results.append(self._result(turn))
                if turn.is_the_last:
                    break
        return results

    def interrupt(self, event_ids: Collection[int]) -> None:
        """Drop the model calls of stopped events. They could not commit anyway; this saves the wait."""
        for event_id in self._thinking.keys() & event_ids:
            self._thinking[event_id].cancel()

    async def _take(self, turn: Turn) -> None:
        event = turn.event
        if event.failures >= MAX_FAILURES or attempts.is_given_up(event):
            sorry = _("Something went wrong on my side, and I could not finish that.")
            return await self._step(turn, closing.abandon, "error", _with_reference(sorry, report("gave up")))
        if event.failures >= FAILURES_BEFORE_FORGETTING:
            await self._forget_earlier_turns(turn)
        if not event.started:
            await self._begin(turn)
        if event.outcome:
            return await self._save(turn)
        await erasing.scrub_after(turn, self.scrub)
        quiet = not turn.uses_model or turn.is_stopped or turn.is_superseded or event.id in self._apologised
        live = self._surface(turn).watch(event, turn.address, quiet=quiet)
        try:
            while not (ending := await self._next(turn, live)):
                pass
        finally:
            turn.may_have_lost_a_draft |= not await live.settle()
        return await self._step(turn, closing.close, ending)

    async def _forget_earlier_turns(self, turn: Turn) -> None:
        """Something in them may be why this one keeps failing."""
        adds_a_turn = not turn.event.started and turn.origin is turn.event
        if adds_a_turn and turn.entries:
            window: history.Window | None = history.Window.starting_at(turn.entries[-1].position + 1)
        else:
            window = turn.window.restarted(turn.entries)
        if window:
            thinking.narrow(turn, window)
            await self._save(turn)
            turn.entries = [entry for entry in turn.entries if entry.position >= window.start]

    async def _begin(self, turn: Turn) -> None:
        surface, now = self._surface(turn), self.database.clock()
        profiles = await enquiries.profiles(surface, turn, now)
        if enquiries.is_plain(turn):
            return await self._step(turn, opening.begin_plainly, profiles)
        if profiles:
            await self._step(turn, opening.remember, profiles)
        if enquiries.takes_a_while(turn):
            await surface.watch(turn.event, turn.address, quiet=False).settle()  # The status.
        gathered = await enquiries.Gathering(surface, self.model, turn, now).everything()
        return await self._with_tools(turn, opening.begin, gathered)

    async def _next(self, turn: Turn, live: Live) -> Ending | None:
        """Take one step, or give the way in which the turn ends."""
        if turn.is_stopped:
            return _abandon("stopped", _("Stopped."))
        if turn.is_superseded:
            return _abandon("superseded", "")
        if call := turn.next_call:
            if calls.repeats(turn, call) >= calls.SAME_CALL_LIMIT:
                reason = _("I kept repeating the same step, so I stopped. Please put it another way.")
                return _abandon("repeating", reason)
            live.step(call.item, None)
            if (result := await self._with_tools(turn, calls.run, call)) is not None:
                live.step(call.item, result)
                if self.model.writes_prose:
                    early_rows.show(turn, live)
            return None
        if not turn.uses_model:
            return closing.report_results
        if turn.proposed or turn.is_answered:
            return self._answer_or_send_back(turn)
        if turn.event.steps >= self.rules.max_steps:
            reason = _(
                "I reached my limit of {limit} steps for one message. Tell me to go on, or ask for less at once.",
                limit=self.rules.max_steps,
            )
            return _abandon("step_limit", reason)
        return await self._think(turn, live)

    def _answer_or_send_back(self, turn: Turn) -> Ending | None:
        """Beside a card the model cannot be asked again, since its call is still open."""
        if not self.model.writes_prose:
            return partial(closing.answer, words=turn.last_words)
        checked = checking.checked(turn, turn.last_words)
        doubts = checked.doubts
        has_a_chance = not (turn.was_sent_back or turn.proposed) and turn.event.steps < self.rules.max_steps
        if doubts:
            log.info("unsourced", parts=len(doubts), sent_back=has_a_chance)
        if doubts and has_a_chance:
            turn.append(checking.second_chance(doubts), private=turn.has_read_secrets)
            return None
        return partial(closing.answer, words=closing.with_cautions(turn, checked))

    async def _think(self, turn: Turn, live: Live) -> Ending | None:
        await self._save(turn)
        thought = self._unstored.pop(turn.event.id, None)
        try:
            if not thought or thought.version != turn.conversation.version:
                thought = await self._ask_within_limits(turn, live)
        except ModelError as error:
            if error.usage:
                thinking.count(turn, error.usage, 0)
            reference = report("model failed", trouble=error.trouble, detail=error.detail)
            if items.is_a_check(turn.entries[-1].item):
                return self._answer_or_send_back(turn)
            return _abandon("model_failed", _with_reference(thinking.APOLOGIES[error.trouble], reference))
        if not thought.answer.items:
            return closing.report_results
        self._unstored[turn.event.id] = thought
        thinking.record(turn, thought.answer, thought.seconds, thought.window)
        return None

    async def _ask_within_limits(self, turn: Turn, live: Live) -> Thought:
        """If the history is too long it is trimmed. If it is refused, the latest turn is tried without it."""
        await thinking.choose_tools(turn, self.model)
        room = thinking.room(turn)
        while True:
            view = thinking.shown(turn, turn.window)
            if history.size(view) > room:
                thinking.narrow(turn, turn.window.trimmed(turn.entries, room, turn.pending))
                await self._save(turn)
                view = thinking.shown(turn, turn.window)
            try:
                return await self._ask(turn, turn.window, view, live)
            except ModelError as error:
                room = history.size(view) * 2 // 3
                if error.trouble == "rejected" and (window := turn.window.restarted(turn.entries)):
                    return await self._ask(turn, window, thinking.shown(turn, window), live)
                if error.trouble != "too_long" or not thinking.can_narrow(turn, room):
                    raise

    async def _ask(self, turn: Turn, window: history.Window, view: list[Entry], live: Live) -> Thought:
        conversation, began = turn.conversation, time.monotonic()
        request = Request(
            thinking.INSTRUCTIONS,
            thinking.schemas(turn),
            view,
            epoch=thinking.epoch(turn, window),
            note=conversation.memory,
            remember=partial(self._remember, turn),
            # Apart from the steps, which may not commit: the copy exists all the same.
            note_copy=lambda kind, remote_id: self.database.step(
                conversation.org_id, conversations.keep_remote_copy, conversation.id, kind, remote_id
            ),
            on_text=_drafting(turn, live),
            cache_key=thinking.hashed(conversation.org_id, conversation.id),
            speaker=thinking.hashed(conversation.org_id, turn.origin.author),
            transcript=turn.visible(turn.entries),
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
        return Thought(task.result(), time.monotonic() - began, window, conversation.version)

    async def _remember(self, turn: Turn, note: Json) -> None:
        turn.change(memory=note)
        await self._save(turn)

    async def _consult(self, turn: Turn, work: Callable[[ToolContext], T]) -> T:
        return await self._attempt(turn, lambda db: work(turn.caller.context(db)))

    def _surface(self, turn: Turn) -> Surface:
        return self.surfaces[turn.conversation.surface]

    async def _save(self, turn: Turn) -> None:
        if not turn.is_saved:
            await self.database.step(turn.event.org_id, turn.save)

    async def _step(
        self, turn: Turn, work: Callable[Concatenate[Db, Turn, P], None], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """All or nothing: the work, all that is unsaved, and the conversation's next version."""

        def commit(db: Db) -> None:
            work(db, turn, *args, **kwargs)
            turn.save(db)

        await self.database.step(turn.event.org_id, commit)

    async def _with_tools(
        self, turn: Turn, work: Callable[Concatenate[Db, Turn, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """A step that may be slow, roll back or need an errand, and so has a transaction to itself."""

        def commit(db: Db) -> T:
            result = work(db, turn, *args, **kwargs)
            turn.save_if_it_wrote(db)
            return result

        return await turn.errands.around(lambda: self._attempt(turn, commit), self.rules.web)

    async def _attempt(self, turn: Turn, work: Callable[[Db], T]) -> T:
        """Run a tool's transaction. It is counted first if it has files, or if a process may have died of it."""
        event = turn.event
        has_files = isinstance(event.what, Message) and event.what.has_enclosures
        if has_files or turn.is_resumed or event.received_at < self._alive_since:
            work = attempts.counted(self.database, event, work)
        # Those that were at work during a crash go one at a time, so that only the guilty one is blamed again.
        async with self._suspects_turn if event.open_attempts else nullcontext():
            return await self.database.run(event.org_id, work)

    async def _postpone(self, turn: Turn) -> None:
        """For longer, the longer it has waited."""
        now = self.database.clock()
        pause = min((now - turn.event.received_at) / 2 + timedelta(seconds=1), LONGEST_POSTPONEMENT)
        log.info("postponed", seconds=pause.total_seconds())
        await self.database.run(turn.event.org_id, Db.change, turn.event, not_before=now + pause)

    async def _note_failure(self, turn: Turn, error: Exception) -> None:
        is_hopeless = turn.event.failures >= MAX_FAILURES  # Even the apology could not be stored.
        if is_broken(error) or (is_hopeless and not is_outage(error)):
            await self._apologise_once(turn)
        if is_outage(error) or is_hopeless:
            raise error  # The sweep brings us back.
        report("step failed", error)
        await self.database.run(turn.event.org_id, inbox.note_failure, turn.event.id)
        await asyncio.sleep(self.pause_after_failure * 2**turn.event.failures)

    async def _apologise_once(self, turn: Turn) -> None:
        if turn.event.author and turn.event.id not in self._apologised:
            self._apologised[turn.event.id] = True
            sorry = _("I cannot store anything just now. I have kept this, and will answer when that is mended.")
            with suppress(Unreachable):
                await self._surface(turn).tell_at_once(turn.event.org_id, turn.address, say(sorry, turn.language))

    def _result(self, turn: Turn) -> TurnResult:
        event = turn.event
        outcome, seconds = event.outcome or "", (self.database.clock() - event.received_at).total_seconds()
        TURNS.labels(outcome).inc()
        TURN_SECONDS.observe(seconds)
        log.info("turn", kind=event.kind, outcome=outcome, steps=event.steps, seconds=round(seconds, 3))
        steps = items.steps(turn.own_entries)
        results = [step.result for step in steps] + [event.what.result if isinstance(event.what, Click) else None]
        direct = [] if turn.uses_model else [each for each in results if each]
        text = turn.last_words
        if self.model.writes_prose and "{" in text:
            text = checking.checked(turn, text).text
        return TurnResult(outcome, text, steps, direct)


def _drafting(turn: Turn, live: Live) -> Callable[[str], None]:
    """What takes the answer's words as they come. A draft is seen by the whole channel."""
    if turn.model_knows_too_much:
        return lambda _delta: None
    return partial(live.text, shown=partial(draft, checked=partial(checking.checked, turn)))


def _abandon(outcome: str, reason: str) -> Ending:
    return lambda db, turn: closing.abandon(db, turn, outcome, reason)


def _with_reference(apology: str, reference: str) -> str:
    return _("{apology} Reference: {reference}", apology=apology, reference=reference)
