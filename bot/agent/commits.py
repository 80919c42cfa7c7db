"""Committing a turn's steps. Each carries all that is unsaved, and the conversation's next version."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from typing import Concatenate, ParamSpec, TypeVar

from bot.agent.turn import Turn
from store import attempts
from store.chat.events import Message
from store.engine.database import Database
from store.engine.db import Db
from tools.kit.context import ToolContext

P = ParamSpec("P")
T = TypeVar("T")


class Commits:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._alive_since = database.clock()
        self._one_suspect_at_a_time = asyncio.Lock()

    async def save(self, turn: Turn) -> None:
        if not turn.is_saved:
            await self.database.step(turn.event.org_id, turn.save)

    async def step(
        self, turn: Turn, work: Callable[Concatenate[Db, Turn, P], None], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Do brief work and save the turn, all or nothing."""

        def commit(db: Db) -> None:
            work(db, turn, *args, **kwargs)
            turn.save(db)

        await self.database.step(turn.event.org_id, commit)

    async def with_tools(
        self, turn: Turn, work: Callable[Concatenate[Db, Turn, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Take a step that may be slow, roll back or need an errand, and so has a transaction to itself."""

        def commit(db: Db) -> T:
            result = work(db, turn, *args, **kwargs)
            turn.save_if_it_wrote(db)
            return result

        return await turn.errands.around(lambda: self._attempt(turn, commit), turn.rules.web)

    async def consult(self, turn: Turn, work: Callable[[ToolContext], T]) -> T:
        """Read the firm's rows as the writer may see them."""
        return await self._attempt(turn, lambda db: work(turn.caller.context(db)))

    async def _attempt(self, turn: Turn, work: Callable[[Db], T]) -> T:
        """Run a tool's transaction. It is counted first if it has files, or if a process may have died of it."""
        event = turn.event
        has_files = isinstance(event.what, Message) and event.what.has_enclosures
        if has_files or turn.is_resumed or event.received_at < self._alive_since:
            work = attempts.counted(self.database, event, work)
        # Those that were at work during a crash go one at a time, so that only the guilty one is blamed again.
        async with self._one_suspect_at_a_time if event.open_attempts else nullcontext():
            return await self.database.run(event.org_id, work)
