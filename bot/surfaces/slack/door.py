"""Storing what Slack sent in time for its ack, even while an import has SQLite's one writer for seconds."""

from collections.abc import Callable

from bot.app.telemetry import report
from bot.surfaces.slack import intake
from store.engine.database import Database
from store.engine.db import Db
from store.engine.failures import is_busy, is_outage
from store.engine.fairness import PERSON
from store.engine.spool import Spool
from store.engine.tables import Json

Intake = Callable[[Db, Json], None]

PATIENCE = 0.3


class Door:
    """All of it runs in the database's one thread for acks, so what arrives keeps its order."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._spool = Spool(database.file) if database.file else None

    async def admit(self, org_id: int, person: str | None, take_in: Intake, body: Json) -> None:
        PERSON.set(person)
        await self._database.door.run(org_id, lambda: self._store(org_id, take_in, body))

    async def drain(self) -> None:
        """Move what was spooled into the inbox, for as long as the writer is free."""
        while self._spool and not self._spool.is_empty:
            if not await self._database.door.run(None, self._move_oldest):
                return

    def close(self) -> None:
        if self._spool:
            self._spool.close()

    def _store(self, org_id: int, take_in: Intake, body: Json) -> None:
        if not self._spool:
            self._database.race(org_id, lambda db: take_in(db, body))
        elif not (self._spool.is_empty and self._store_unless_busy(org_id, take_in, body, PATIENCE)):
            self._spool.add(org_id, take_in.__name__, body)

    def _move_oldest(self) -> bool:
        if not self._spool or not (spooled := self._spool.oldest()):
            return False
        try:
            if not self._store_unless_busy(spooled.org_id, getattr(intake, spooled.kind), spooled.body, PATIENCE / 10):
                return False
        except Exception as error:
            if is_outage(error):
                raise
            report("spooled event dropped", error, org=spooled.org_id)  # Or it would block the rest.
        self._spool.remove(spooled)
        return True

    def _store_unless_busy(self, org_id: int, take_in: Intake, body: Json, seconds: float) -> bool:
        def work(db: Db) -> None:
            with db.impatient(seconds):
                take_in(db, body)

        try:
            self._database.race(org_id, work)
        except Exception as error:
            if not is_busy(error):
                raise
            return False
        return True
