"""Resting a job that keeps failing. It is kept in memory, since the database may be what is failing."""

import time
from collections.abc import Awaitable, Callable

from cachetools import TTLCache

from store.engine.db import Job

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 10


class Backoff:
    def __init__(self) -> None:
        self._failures: TTLCache[Job, tuple[float, float]] = TTLCache(100_000, 600)  # When to try again, and the pause.

    def is_resting(self, job: Job) -> bool:
        return job in self._failures and time.monotonic() < self._failures[job][0]

    async def run(self, job: Job, work: Callable[[Job], Awaitable[None]]) -> None:
        if self.is_resting(job):
            return  # A later sweep will bring it back.
        try:
            await work(job)
        except Exception:
            _retry_at, last_pause = self._failures.get(job, (0, FIRST_PAUSE / 2))
            pause = min(2 * last_pause, LONGEST_PAUSE)
            self._failures[job] = (time.monotonic() + pause, pause)
            raise
        self._failures.pop(job, None)
