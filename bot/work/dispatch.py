"""Running jobs: one at a time for a key, many keys at once. Safety rests on the rows, so a spare wake-up is fine."""

import asyncio
import contextlib
import contextvars
from collections.abc import Awaitable, Callable

from bot.app.telemetry import report
from store.engine.db import Job
from store.engine.fairness import PERSON

Runner = Callable[[Job], Awaitable[object]]

GRACE_SECONDS = 8  # Docker kills after 10.


def on_behalf_of(person: str | None) -> contextvars.Context:
    """A job's context. It has nothing of whoever woke the job but the person, who takes turns with others."""
    context = contextvars.Context()
    context.run(PERSON.set, person)
    return context


def conversation_of(job: Job) -> str | None:
    """The id of the conversation whose turns or posts the job sees to."""
    if job.kind == "deliver" and job.key.startswith("conversation:"):
        return job.key.split(":")[1]
    return job.key if job.kind == "advance" else None


def stand_in(job: Job) -> str | None:
    """Who a job is for, if the sweep found it. Somebody waits on each conversation, so each has turns of its own."""
    conversation = conversation_of(job)
    return conversation and f"conversation:{conversation}"


class Dispatcher:
    """A job is a task of this process."""

    def __init__(self, run: Runner) -> None:
        self._run = run
        self._loop = asyncio.get_running_loop()
        self._running: dict[Job, asyncio.Task[None]] = {}
        self._again: set[Job] = set()
        self.is_alive = False

    @property
    def is_taking_jobs(self) -> bool:
        return self.is_alive

    async def start(self) -> None:
        self.is_alive = True

    def wake(self, jobs: set[Job]) -> None:
        """From any thread. A job that is running will run once more."""
        if jobs and self.is_alive:
            self._loop.call_soon_threadsafe(self._start, jobs, context=on_behalf_of(PERSON.get()))

    async def sweep(self, jobs: set[Job]) -> None:
        """Start those of the jobs that nobody is doing."""
        for job in jobs - self._running.keys():
            on_behalf_of(stand_in(job)).run(self._start, {job})

    async def stop(self) -> None:
        """Give running jobs a little time. What is left stays in the rows, for whoever comes next."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS):
                while self._running:
                    await asyncio.wait(self._running.values())
        self.is_alive = False
        await self._drop_all()

    async def _drop_all(self) -> None:
        tasks = list(self._running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        # One that had not begun has not removed itself.
        self._running = {job: task for job, task in self._running.items() if not task.done()}

    def _start(self, jobs: set[Job]) -> None:
        for job in jobs if self.is_alive else ():
            self._again.add(job)
            if job not in self._running:
                self._running[job] = asyncio.create_task(self._work(job))

    async def _work(self, job: Job) -> None:
        try:
            while job in self._again:
                self._again.discard(job)
                try:
                    await self._run(job)
                except Exception as error:
                    report("job failed", error, kind=job.kind, org=job.org_id)  # The sweep will find it again.
        finally:
            del self._running[job]
