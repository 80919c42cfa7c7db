"""For PostgreSQL: a replica runs the jobs that its own commits call for, under a lease that keeps the others off.

So nobody has to be woken, and leases are taken and given up for many jobs at once. A sweep finds what is left over.
"""

import asyncio
import time
from contextlib import suppress

from bot.app.telemetry import log, report
from bot.work.dispatch import Dispatcher, Runner
from store import leases
from store.engine.database import Database
from store.engine.db import Job

HEARTBEAT_SECONDS = 2
ASK_AGAIN_AFTER = 0.25  # For a job that another replica holds, or after a failure.
GATHERING = 0.01  # The least time between two visits to the leases.


class ReplicaDispatcher(Dispatcher):
    def __init__(self, run: Runner, database: Database, key_fingerprint: str) -> None:
        super().__init__(run)
        self._database = database
        self._key_fingerprint = key_fingerprint
        self._wanted: dict[str, asyncio.Future[bool]] = {}
        self._finished: set[str] = set()
        self._has_business = asyncio.Event()
        self._is_stopping = False

    async def start(self) -> None:
        self._replica = await self._database.survey(leases.join, self._key_fingerprint)
        await self._beat()
        self._clerk = asyncio.create_task(self._keep_the_leases())
        await super().start()

    async def sweep(self, jobs: set[Job]) -> None:
        if idle := jobs - self._running.keys():
            held = await self._database.survey(leases.held)
            await super().sweep({job for job in idle if _name(job) not in held})

    async def stop(self) -> None:
        self._is_stopping = True
        await super().stop()
        self._clerk.cancel()
        await asyncio.gather(self._clerk, return_exceptions=True)
        with suppress(Exception):  # Then the others will notice the silence.
            await self._database.survey(leases.leave, self._replica)

    async def _work(self, job: Job) -> None:
        try:
            while not await self._lease(job):
                if self._is_stopping:
                    return
                await asyncio.sleep(ASK_AGAIN_AFTER)
            await super()._work(job)
        finally:
            self._finished.add(_name(job))
            self._has_business.set()

    async def _lease(self, job: Job) -> bool:
        granted: asyncio.Future[bool] = self._loop.create_future()
        self._wanted[_name(job)] = granted
        self._has_business.set()
        return await granted

    async def _keep_the_leases(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS / 2):
                    await self._has_business.wait()
            self._has_business.clear()
            try:
                if time.monotonic() - self._beat_at > HEARTBEAT_SECONDS:
                    await self._beat()
                await self._exchange()
            except Exception as error:
                report("leases failed", error)
                await asyncio.sleep(ASK_AGAIN_AFTER)
            await asyncio.sleep(GATHERING)

    async def _beat(self) -> None:
        if not await self._database.survey(leases.beat, self._replica):
            log.warning("given up for dead: dropping all jobs, and joining again")
            await self._drop_all()
            self._replica = await self._database.survey(leases.join, self._key_fingerprint)
        self._beat_at = time.monotonic()

    async def _exchange(self) -> None:
        """Two transactions, so that whoever gives up a lease never waits for one."""
        finished, wanted = self._finished, self._wanted
        self._finished, self._wanted = set(), {}
        taken: set[str] = set()
        try:
            if finished:
                await self._database.survey(leases.give_up, self._replica, finished)
            if wanted:
                taken = await self._database.survey(leases.take, self._replica, wanted.keys())
        except Exception:
            self._finished |= finished | wanted.keys()  # The commit may have gone through.
            raise
        finally:
            for name, granted in wanted.items():
                if not granted.done():
                    granted.set_result(name in taken)


def _name(job: Job) -> str:
    return ":".join(map(str, job))
