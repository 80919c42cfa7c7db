"""Taking turns, so that whoever asks for little never queues behind whoever asks for much."""

import asyncio
import contextvars
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from cachetools import TTLCache

T = TypeVar("T")

CROWD = 5
BETWEEN_STEPS = 0.1  # Someone who asked for something this lately is most likely about to ask again.
LONGEST_REST = 0.02
# The person for whom the running task works, where that is known. Tasks that it starts inherit it.
PERSON: contextvars.ContextVar[str | None] = contextvars.ContextVar("person", default=None)
IS_FOR_AN_ACK = contextvars.ContextVar("is_for_an_ack", default=False)


@contextmanager
def for_an_ack() -> Iterator[None]:
    """Have the transactions of a block go first, as only an ack has a deadline."""
    token = IS_FOR_AN_ACK.set(True)
    try:
        yield
    finally:
        IS_FOR_AN_ACK.reset(token)


class Work(Generic[T]):
    """What a task has asked a thread to do, and what came of it."""

    def __init__(self, org: Hashable, do: Callable[..., T]) -> None:
        self.org, self.person, self.is_of_a_flood = org, PERSON.get(), False
        self.answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self.context = contextvars.copy_context()
        self.error: BaseException | None = None
        self._do = do

    def attempt(self, *arguments: Any) -> None:
        try:
            if not self.answer.cancelled():
                self._result = self.context.run(self._do, *arguments)
        except BaseException as error:
            self.error = error

    def settle(self) -> None:
        """In the event loop's own thread."""
        if self.answer.cancelled():
            return
        if self.error:
            self.answer.set_exception(self.error)
        else:
            self.answer.set_result(self._result)


def hand_back(*done: Work[Any]) -> None:
    """Waking an event loop costs as much as a query, so it is woken once for all."""

    def settle(loop: asyncio.AbstractEventLoop) -> None:
        for work in done:
            if work.answer.get_loop() is loop:
                work.settle()

    for loop in {work.answer.get_loop() for work in done}:
        if not loop.is_closed():
            loop.call_soon_threadsafe(settle, loop)


class Rota:
    """A queue in which orgs take turns, and so do the people within an org. Its user does the locking."""

    def __init__(self) -> None:
        self.waiting: dict[Hashable, dict[str | None, deque[Work[Any]]]] = {}  # Each dict is in the order of its turns.
        self._quiet_ones: TTLCache[tuple[Hashable, str | None], bool] = TTLCache(CROWD, BETWEEN_STEPS)

    def __bool__(self) -> bool:
        return bool(self.waiting)

    @property
    def is_all_of_a_flood(self) -> bool:
        return all(queue[0].is_of_a_flood for people in self.waiting.values() for queue in people.values())

    def add(self, work: Work[Any]) -> None:
        people = self.waiting.setdefault(work.org, {})
        work.is_of_a_flood = len(people) >= CROWD or work.person in people
        people.setdefault(work.person, deque()).append(work)
        if not work.is_of_a_flood:
            self._quiet_ones[work.org, work.person] = True

    def take_next(self) -> Work[Any]:
        org, people = next(iter(self.waiting.items()))
        return self.take(org, next(iter(people)))

    def take(self, org: Hashable, person: str | None) -> Work[Any]:
        people = self.waiting.pop(org)
        queue = people.pop(person)
        work = queue.popleft()
        if queue:
            people[person] = queue
        if people:
            self.waiting[org] = people
        return work

    def is_in_the_way(self, work: Work[Any]) -> bool:
        """Threads share one interpreter, so a flood slows others even when it is not ahead of them."""
        is_one_of_a_crowd = len(self.waiting.get(work.org, ())) >= CROWD - 1
        is_anyone_else_at_work = any(
            org != work.org or (person != work.person and not is_one_of_a_crowd) for org, person in self._quiet_ones
        )
        return work.is_of_a_flood and is_anyone_else_at_work

    def rest_after(self, work: Work[Any], seconds_worked: float) -> float:
        return min(2 * seconds_worked, LONGEST_REST) if self.is_in_the_way(work) else 0


class FairPool:
    """A few threads behind a rota.

    A flood gets at most `share` of them, and the rest of its org one more. If it `rests`, it also pauses while others
    are at work.
    """

    def __init__(self, threads: int, share: int, name: str, *, rests: bool = False) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._share, self._rests = share, rests
        self._lock, self._rota = threading.Lock(), Rota()
        self._running: Counter[Hashable] = Counter()

    async def run(self, org: Hashable, do: Callable[[], T]) -> T:
        work = Work(org, do)
        with self._lock:
            self._rota.add(work)
            has_room = any(self._those_with_room())
        if has_room:  # Else a thread that is at work will come to it.
            self._executor.submit(self._do_what_waits)
        return await work.answer

    def close(self) -> None:
        with self._lock:
            self._rota.waiting.clear()
        self._executor.shutdown(cancel_futures=True)

    def _do_what_waits(self) -> None:
        while work := self._take_next():
            began = time.monotonic()
            work.attempt()
            hand_back(work)
            with self._lock:
                rest = self._rests and self._rota.rest_after(work, time.monotonic() - began)
            if rest:
                time.sleep(rest)
            with self._lock:
                self._running[work.org] -= 1

    def _take_next(self) -> Work[Any] | None:
        with self._lock:
            if not (turn := next(self._those_with_room(), None)):
                return None
            work = self._rota.take(*turn)
            self._running[work.org] += 1
            return work

    def _those_with_room(self) -> Iterator[tuple[Hashable, str | None]]:
        for org, people in self._rota.waiting.items():
            if self._running[org] < self._share:
                yield org, next(iter(people))
            elif self._running[org] == self._share and len(people) < CROWD:
                yield from ((org, person) for person, queue in people.items() if not queue[0].is_of_a_flood)
