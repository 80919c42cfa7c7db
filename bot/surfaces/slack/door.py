"""Storing what Slack sent in time for its ack, even while an import has SQLite's one writer for seconds."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from bot.app.telemetry import report
from bot.surfaces.slack import intake
from store.engine.database import Database
from store.engine.db import Db
from store.engine.failures import is_busy, is_outage
from store.engine.fairness import CROWD, PERSON
from store.engine.spool import Spool
from store.engine.tables import Json

Intake = Callable[[Db, Json], None]

_NAMES = {take_in: name for name, take_in in intake.SPOOLED.items()}

# A turn makes way for three seconds at most.
MAKING_WAY = 0.3
MOST_TIMES = 10


class Door:
    """Once something is spooled, so is all that follows, which keeps its order. The spool is used by one thread."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._spool = Spool(database.file) if database.file else None
        self._arriving: dict[int, list[str | None]] = defaultdict(list)  # By org.

    async def admit(self, org_id: int, person: str | None, take_in: Intake, body: Json) -> None:
        PERSON.set(person)
        self._arriving[org_id].append(person)
        try:
            await self._store_or_spool(org_id, take_in, body)
        finally:
            self._arriving[org_id].remove(person)

    async def make_way(self, org_id: int) -> None:
        """An ack has a deadline and a turn has none, so a turn lets a crowd of its own org in first."""
        for _time in range(MOST_TIMES):
            if len(set(self._arriving[org_id])) < CROWD:
                return
            await asyncio.sleep(MAKING_WAY)

    async def drain(self) -> None:
        """Move what was spooled into the inbox, for as long as the writer is free."""
        spool, in_its_thread = self._spool, partial(self._database.door.run, None)
        while spool and not spool.is_empty and (spooled := await in_its_thread(spool.oldest)):
            try:
                if not await self._store_unless_busy(spooled.org_id, intake.SPOOLED[spooled.kind], spooled.body):
                    return
            except Exception as error:
                if is_outage(error):
                    raise
                report("spooled event dropped", error, org=spooled.org_id)  # Or it would block the rest.
            await in_its_thread(partial(spool.remove, spooled))

    def close(self) -> None:
        if self._spool:
            self._spool.close()

    async def _store_or_spool(self, org_id: int, take_in: Intake, body: Json) -> None:
        if not self._spool:
            await self._store(org_id, take_in, body)
        elif not (self._spool.is_empty and await self._store_unless_busy(org_id, take_in, body)):
            await self._database.door.run(org_id, partial(self._spool.add, org_id, _NAMES[take_in], body))

    async def _store(self, org_id: int, take_in: Intake, body: Json) -> None:
        await self._database.admit(org_id, lambda db: take_in(db, body))

    async def _store_unless_busy(self, org_id: int, take_in: Intake, body: Json) -> bool:
        try:
            await self._store(org_id, take_in, body)
        except Exception as error:
            if not is_busy(error):
                raise
            return False
        return True
