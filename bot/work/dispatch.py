"""Running jobs: one at a time for a key, many keys at once. Safety rests on the rows, so a spare wake-up is fine."""

import asyncio
import contextlib
import contextvars
from collections.abc import Awaitable, Callable
from typing import Protocol

from bot.app.telemetry import report
from store.engine.database import Waker
from store.engine.db import Db, Job
from store.engine.fairness import PERSON

Runner = Callable[[Job], Awaitable[object]]

GRACE_SECONDS = 8  # Docker kills after 10.


class Dispatcher(Waker, Protocol):
    @property
    def is_alive(self) -> bool: ...
    async def start(self) -> None: ...
    async def sweep(self, jobs: set[Job]) -> None:
        """Start those of the jobs that nobody is doing."""

    async def stop(self) -> None:
        """Give running jobs a little time. What is left stays in the rows, for whoever comes next."""


async def run_logged(run: Runner, job: Job) -> None:
    try:
        await run(job)
    except Exception as error:
        report("job failed", error, kind=job.kind, org=job.org_id)  # The sweep will find it again.


class LocalDispatcher:
    """For SQLite: tasks in the one serving process."""

    def __init__(self, run: Runner) -> None:
        self._run = run
        self._loop = asyncio.get_running_loop()
        self._running: dict[Job, asyncio.Task[None]] = {}
        self._again: set[Job] = set()
        self.is_alive = False

    async def start(self) -> None:
        self.is_alive = True

    def before_commit(self, db: Db) -> None:
        pass

    def after_commit(self, jobs: set[Job]) -> None:
        context = contextvars.Context()
        context.run(PERSON.set, PERSON.get())
        self._loop.call_soon_threadsafe(self._wake, jobs, context=context)

    async def sweep(self, jobs: set[Job]) -> None:
        self._wake(jobs - self._running.keys())

    async def stop(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS):
                while self._running:
                    await asyncio.wait(self._running.values())
        self.is_alive = False
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    def _wake(self, jobs: set[Job]) -> None:
        for job in jobs if self.is_alive else ():
            self._again.add(job)
            if job not in self._running:
                self._running[job] = asyncio.create_task(self._work(job))

    async def _work(self, job: Job) -> None:
        try:
            while job in self._again:
                self._again.discard(job)
                await run_logged(self._run, job)
        finally:
            del self._running[job]
