"""The loop. A message, a click and a restart all call `advance`, which reads the rows and does the next thing."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from structlog.contextvars import bound_contextvars

from bot.agent import calls, checking, closing, early_rows, erasing, gathering, history, items, opening, thinking
from bot.agent.asking import Asking
from bot.agent.closing import Ending
from bot.agent.commits import Commits
from bot.agent.items import Step
from bot.agent.ports import Live, Model, ModelError, Rules, Surface, Unreachable
from bot.agent.turn import Turn
from bot.app.telemetry import TURN_SECONDS, TURNS, log, report
from store import attempts
from store.chat import inbox
from store.chat.events import Click
from store.engine.database import Database
from store.engine.db import Db, Stale
from store.engine.failures import is_broken, is_outage
from store.engine.fairness import PERSON
from store.engine.tables import Json
from tools.language.phrases import _, say

MAX_FAILURES = 4
FAILURES_BEFORE_FORGETTING = 2
LONGEST_POSTPONEMENT = timedelta(seconds=15)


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
    scrub: erasing.Scrub | None = None  # There is none where no file outlives the run, as in a benchmark.
    pause_after_failure: float = 0.5
    # By event. While nothing can be stored, only this process can remember whom it has told.
    _apologised: LRUCache[int, bool] = field(default_factory=lambda: LRUCache(100_000))

    def __post_init__(self) -> None:
        self._commits = Commits(self.database)
        self._asking = Asking(self._commits)

    async def advance(self, org_id: int, conversation_id: int) -> list[TurnResult]:
        """Handle the events that wait in a conversation, in order. Safe to call at any time, from anywhere."""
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
                self._asking.forget(turn)
                results.append(self._result(turn))
                if turn.is_the_last:
                    break
        return results

    def interrupt(self, event_ids: Collection[int]) -> None:
        """Drop the model calls of stopped events. They could not commit anyway; this saves the wait."""
        self._asking.interrupt(event_ids)

    async def _take(self, turn: Turn) -> None:
        event = turn.event
        if event.failures >= MAX_FAILURES or attempts.is_given_up(event):
            sorry = _("Something went wrong on my side, and I could not finish that.")
            return await self._commits.step(turn, closing.abandon, "error", _with_reference(sorry, report("gave up")))
        if event.failures >= FAILURES_BEFORE_FORGETTING:
            await self._forget_earlier_turns(turn)
        if not event.started:
            await self._begin(turn)
        if event.outcome:
            return await self._commits.save(turn)
        await erasing.scrub_after(turn, self.scrub)
        quiet = not turn.uses_model or turn.is_stopped or turn.is_superseded or event.id in self._apologised
        live = self._surface(turn).watch(event, turn.address, quiet=quiet)
        try:
            while not (ending := await self._next(turn, live)):
                pass
        finally:
            turn.may_have_lost_a_draft |= not await live.settle()
        return await self._commits.step(turn, closing.close, ending)

    async def _forget_earlier_turns(self, turn: Turn) -> None:
        """Something in them may be why this one keeps failing."""
        adds_a_turn = not turn.event.started and turn.origin is turn.event
        if adds_a_turn and turn.entries:
            window: history.Window | None = history.Window.starting_at(turn.entries[-1].position + 1)
        else:
            window = turn.window.restarted(turn.entries)
        if window:
            thinking.narrow(turn, window)
            await self._commits.save(turn)
            turn.entries = [entry for entry in turn.entries if entry.position >= window.start]

    async def _begin(self, turn: Turn) -> None:
        surface, now = self._surface(turn), self.database.clock()
        profiles = await gathering.profiles(surface, turn, now)
        if gathering.is_plain(turn):
            return await self._commits.step(turn, opening.begin_plainly, profiles)
        if profiles:
            await self._commits.step(turn, opening.remember, profiles)
        if gathering.takes_a_while(turn):
            await surface.watch(turn.event, turn.address, quiet=False).settle()  # The status.
        gathered = await gathering.Gathering(surface, self.model, turn, now).everything()
        return await self._commits.with_tools(turn, opening.begin, gathered)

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
            if (result := await self._commits.with_tools(turn, calls.run, call)) is not None:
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
        turn.checked_words = checked.text
        return partial(closing.answer, words=closing.with_cautions(turn, checked))

    async def _think(self, turn: Turn, live: Live) -> Ending | None:
        try:
            has_answered = await self._asking.ask(self.model, turn, live)
        except ModelError as error:
            reference = report("model failed", trouble=error.trouble, detail=error.detail)
            if items.is_a_check(turn.entries[-1].item):
                return self._answer_or_send_back(turn)
            return _abandon("model_failed", _with_reference(thinking.APOLOGIES[error.trouble], reference))
        return None if has_answered else closing.report_results

    def _surface(self, turn: Turn) -> Surface:
        return self.surfaces[turn.conversation.surface]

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
        text = turn.last_words if turn.checked_words is None else turn.checked_words
        return TurnResult(outcome, text, steps, direct)


def _abandon(outcome: str, reason: str) -> Ending:
    return lambda db, turn: closing.abandon(db, turn, outcome, reason)


def _with_reference(apology: str, reference: str) -> str:
    return _("{apology} Reference: {reference}", apology=apology, reference=reference)
