"""Asking the model for a turn's next step: within its budget, until it is stopped, and never twice for one answer."""

import asyncio
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from bot.agent import checking, history, thinking
from bot.agent.commits import Commits
from bot.agent.ports import Answer, Live, Model, ModelError, Request
from bot.agent.turn import Turn
from bot.figures.check import draft
from store.chat import conversations
from store.chat.conversations import Entry
from store.engine.db import Stale
from store.engine.tables import Json


class Thought(NamedTuple):
    answer: Answer
    seconds: float
    window: history.Window  # What the model was shown.
    version: int  # The conversation's, when the answer came.


class Asking:
    def __init__(self, commits: Commits) -> None:
        self._commits = commits
        self._under_way: dict[int, asyncio.Task[Answer]] = {}  # By event, as is the next.
        # While nothing can be stored, only this process can remember what it has paid for.
        self._unstored: LRUCache[int, Thought] = LRUCache(1000)

    async def ask(self, model: Model, turn: Turn, live: Live) -> bool:
        """Add the model's answer to the turn. False if it has nothing more to say. Raises `ModelError`."""
        await self._commits.save(turn)
        thought = self._unstored.pop(turn.event.id, None)
        if not thought or thought.version != turn.conversation.version:
            thought = await self._ask_within_limits(model, turn, live)
        if not thought.answer.items:
            return False
        self._unstored[turn.event.id] = thought
        thinking.record(turn, thought.answer, thought.seconds, thought.window)
        return True

    def forget(self, turn: Turn) -> None:
        """Drop the last answer of a turn that has been stored to its end."""
        self._unstored.pop(turn.event.id, None)

    def interrupt(self, event_ids: Collection[int]) -> None:
        for event_id in self._under_way.keys() & event_ids:
            self._under_way[event_id].cancel()

    async def _ask_within_limits(self, model: Model, turn: Turn, live: Live) -> Thought:
        """If the history is too long it is trimmed. If it is refused, the latest turn is tried without it."""
        await thinking.choose_tools(turn, model)
        room = thinking.room(turn)
        while True:
            view = thinking.shown(turn, turn.window)
            if history.size(view) > room:
                thinking.narrow(turn, turn.window.trimmed(turn.entries, room, turn.pending))
                await self._commits.save(turn)
                view = thinking.shown(turn, turn.window)
            try:
                return await self._ask_once(model, turn, turn.window, view, live)
            except ModelError as error:
                room = history.size(view) * 2 // 3
                if error.trouble == "rejected" and (window := turn.window.restarted(turn.entries)):
                    return await self._ask_once(model, turn, window, thinking.shown(turn, window), live)
                if error.trouble != "too_long" or not thinking.can_narrow(turn, room):
                    raise

    async def _ask_once(
        self, model: Model, turn: Turn, window: history.Window, view: list[Entry], live: Live
    ) -> Thought:
        conversation, began = turn.conversation, time.monotonic()
        request = Request(
            thinking.INSTRUCTIONS,
            thinking.schemas(turn),
            view,
            epoch=thinking.epoch(turn, window),
            note=conversation.memory,
            remember=partial(self._remember, turn),
            # Apart from the steps, which may not commit: the copy exists all the same.
            note_copy=lambda kind, remote_id: self._commits.database.step(
                conversation.org_id, conversations.keep_remote_copy, conversation.id, kind, remote_id
            ),
            on_text=_drafting(turn, live),
            cache_key=thinking.hashed(conversation.org_id, conversation.id),
            speaker=thinking.hashed(conversation.org_id, turn.origin.author),
            transcript=turn.visible(turn.entries),
            consult=partial(self._commits.consult, turn),
            language=turn.address.language,
        )
        task = self._under_way[turn.event.id] = asyncio.create_task(model.respond(request))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            self._under_way.pop(turn.event.id, None)
        if task.cancelled():
            raise Stale("Stopped")
        if isinstance(error := task.exception(), ModelError) and error.usage:
            thinking.count(turn, error.usage, 0)
        return Thought(task.result(), time.monotonic() - began, window, conversation.version)

    async def _remember(self, turn: Turn, note: Json) -> None:
        turn.change(memory=note)
        await self._commits.save(turn)


def _drafting(turn: Turn, live: Live) -> Callable[[str], None]:
    """What takes the answer's words as they come. A draft is seen by the whole channel."""
    if turn.model_knows_too_much:
        return lambda _delta: None
    return partial(live.text, shown=partial(draft, checked=partial(checking.checked, turn)))
