"""Storing what Slack sent in time for its ack, even while an import has SQLite's one writer for seconds."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from bot.app.telemetry import report
from bot.surfaces.slack import intake
from store.engine.database import Database
from store.engine.db import Db
from store.engine.failures import is_busy, is_conflict, is_outage
from store.engine.fairness import CROWD, PERSON, for_an_ack
from store.engine.spool import Spool
from store.engine.tables import Json

T = TypeVar("T")
Intake = Callable[[Db, Json], None]

_NAMES = {take_in: name for name, take_in in intake.SPOOLED.items()}

RACES = 3
# A turn makes way for three seconds at most.
MAKING_WAY = 0.3
MOST_TIMES = 10


class Receiver:
    """Stores events in the inbox, or else in the spool. Once one is spooled, so are all that follow, to keep order."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._spool = Spool(database.file) if database.file else None
        self._spools_thread = ThreadPoolExecutor(1, "spool")
        self._arriving: dict[int, list[str | None]] = defaultdict(list)  # By org.

    async def store(self, org_id: int, person: str | None, take_in: Intake, body: Json) -> None:
        PERSON.set(person)
        self._arriving[org_id].append(person)
        try:
            if not self._spool:
                await self._take_in(org_id, take_in, body)
            elif not (self._spool.is_empty and await self._take_in_unless_busy(org_id, take_in, body)):
                await self._in_the_spools_thread(self._spool.add, org_id, _NAMES[take_in], body)
        finally:
            self._arriving[org_id].remove(person)

    async def make_way(self, org_id: int) -> None:
        """Wait while a crowd of the org is being stored. An ack has a deadline, and a turn has none."""
        for _time in range(MOST_TIMES):
            if len(set(self._arriving[org_id])) < CROWD:
                return
            await asyncio.sleep(MAKING_WAY)

    async def drain(self) -> None:
        """Move what was spooled into the inbox, for as long as the writer is free."""
        spool = self._spool
        while spool and not spool.is_empty and (spooled := await self._in_the_spools_thread(spool.oldest)):
            try:
                if not await self._take_in_unless_busy(spooled.org_id, intake.SPOOLED[spooled.kind], spooled.body):
                    return
            except Exception as error:
                if is_outage(error):
                    raise
                report("spooled event dropped", error, org=spooled.org_id)  # Or it would block the rest.
            await self._in_the_spools_thread(spool.remove, spooled)

    def close(self) -> None:
        self._spools_thread.shutdown()
        if self._spool:
            self._spool.close()

    async def _take_in(self, org_id: int, take_in: Intake, body: Json) -> None:
        """The loser of a race to insert a row runs again, and finds it."""
        for race in range(1, RACES + 1):
            try:
                with for_an_ack():
                    await self._database.step(org_id, take_in, body)
                return
            except Exception as error:
                if race == RACES or not is_conflict(error):
                    raise

    async def _take_in_unless_busy(self, org_id: int, take_in: Intake, body: Json) -> bool:
        try:
            await self._take_in(org_id, take_in, body)
        except Exception as error:
            if not is_busy(error):
                raise
            return False
        return True

    async def _in_the_spools_thread(self, work: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._spools_thread, work, *arguments)
