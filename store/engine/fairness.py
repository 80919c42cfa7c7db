"""Sharing a few threads, so that whoever asks for little never queues behind whoever asks for much."""

import asyncio
import contextvars
from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
Work = Callable[[], None]

CROWD = 5
# The person for whom the running task works, where that is known. Tasks that it starts inherit it.
PERSON: contextvars.ContextVar[str | None] = contextvars.ContextVar("person", default=None)


class FairPool:
    """Orgs take turns, and so do the people within an org. No org gets more than `share` of the threads."""

    def __init__(self, threads: int, share: int, name: str) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._free, self._share = threads, share
        self._waiting: dict[Hashable, dict[str | None, deque[Work]]] = {}  # Each dict is in the order of its turns.
        self._emptied: dict[Hashable, asyncio.Event] = {}
        self._running: Counter[Hashable] = Counter()

    async def run(self, org: Hashable, work: Callable[[], T]) -> T:
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        start = partial(self._start, org, partial(contextvars.copy_context().run, work), answer)
        self._waiting.setdefault(org, {}).setdefault(PERSON.get(), deque()).append(start)
        self._start_what_can()
        return await answer

    async def give_way(self, org: Hashable, seconds: float) -> None:
        """Wait a while for an org's queue here to empty, if it is a crowd or the caller is in it."""
        people = self._waiting.get(org, {})
        if len(people) >= CROWD or PERSON.get() in people:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._emptied.setdefault(org, asyncio.Event()).wait(), seconds)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _start_what_can(self) -> None:
        while self._free and (start := self._take_next()):
            start()

    def _take_next(self) -> Work | None:
        for org in self._waiting:
            if self._running[org] < self._share:
                break
        else:
            return None
        people = self._waiting.pop(org)
        person = next(iter(people))
        queue = people.pop(person)
        start = queue.popleft()
        if queue:
            people[person] = queue
        if people:
            self._waiting[org] = people
        elif emptied := self._emptied.pop(org, None):
            emptied.set()
        return start

    def _start(self, org: Hashable, work: Callable[[], T], answer: "asyncio.Future[T]") -> None:
        if answer.cancelled():
            return
        running = answer.get_loop().run_in_executor(self._executor, work)
        self._free -= 1
        self._running[org] += 1
        running.add_done_callback(partial(self._finish, org, answer))

    def _finish(self, org: Hashable, answer: "asyncio.Future[Any]", running: "asyncio.Future[Any]") -> None:
        self._free += 1
        self._running[org] -= 1
        if running.cancelled():
            answer.cancel()
        elif not answer.done():
            if error := running.exception():
                answer.set_exception(error)
            else:
                answer.set_result(running.result())
        self._start_what_can()
