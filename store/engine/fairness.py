"""Sharing a few threads, so that whoever asks for little never queues behind whoever asks for much."""

import asyncio
import contextvars
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

CROWD = 5
BETWEEN_STEPS = 0.1  # Someone who asked for something this lately is most likely about to ask again.
LONGEST_REST = 0.02
# The person for whom the running task works, where that is known. Tasks that it starts inherit it.
PERSON: contextvars.ContextVar[str | None] = contextvars.ContextVar("person", default=None)


class Work(NamedTuple):
    org: Hashable
    is_of_a_flood: bool
    do: Callable[[], Any]
    answer: Future[Any]


class FairPool:
    """Orgs take turns, and so do the people within an org.

    A flood gets at most `share` of the threads, and the rest of its org one more. If it `rests`, it also pauses
    while others are at work.
    """

    def __init__(self, threads: int, share: int, name: str, *, rests: bool = False) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._share, self._rests = share, rests
        self._changed = threading.Condition()
        self._waiting: dict[Hashable, dict[str | None, deque[Work]]] = {}  # Each dict is in the order of its turns.
        self._running: Counter[Hashable] = Counter()
        self._quiet_one_asked_at = 0.0

    async def run(self, org: Hashable, do: Callable[[], T]) -> T:
        answer: Future[T] = Future()
        with self._changed:
            work = Work(org, self._is_flooded(org), partial(contextvars.copy_context().run, do), answer)
            self._waiting.setdefault(org, {}).setdefault(PERSON.get(), deque()).append(work)
            if not work.is_of_a_flood:
                self._quiet_one_asked_at = time.monotonic()
        self._executor.submit(self._do_what_waits)
        return await asyncio.wrap_future(answer)

    def give_way(self, org: Hashable, seconds: float) -> None:
        """Block for a while, if the org is flooding this pool or the caller is in its queue."""
        with self._changed:
            if self._is_flooded(org):
                self._changed.wait_for(lambda: org not in self._waiting, seconds)

    def close(self) -> None:
        with self._changed:
            self._waiting.clear()
        self._executor.shutdown(cancel_futures=True)

    def _is_flooded(self, org: Hashable) -> bool:
        people = self._waiting.get(org, {})
        return len(people) >= CROWD or PERSON.get() in people

    def _do_what_waits(self) -> None:
        while work := self._take_next():
            began = time.monotonic()
            try:
                if work.answer.set_running_or_notify_cancel():
                    work.answer.set_result(work.do())
            except BaseException as error:
                work.answer.set_exception(error)
            if work.is_of_a_flood and self._rests:
                self._rest_for_the_quiet(time.monotonic() - began)
            with self._changed:
                self._running[work.org] -= 1

    def _rest_for_the_quiet(self, seconds_worked: float) -> None:
        """Threads share one interpreter, so a flood slows the others even when it is not ahead of them."""
        if time.monotonic() - self._quiet_one_asked_at < BETWEEN_STEPS:
            time.sleep(min(2 * seconds_worked, LONGEST_REST))

    def _take_next(self) -> Work | None:
        with self._changed:
            if not (turn := next(self._those_with_room(), None)):
                return None
            org, person = turn
            people = self._waiting.pop(org)
            queue = people.pop(person)
            work = queue.popleft()
            if queue:
                people[person] = queue
            if people:
                self._waiting[org] = people
            else:
                self._changed.notify_all()
            self._running[org] += 1
            return work

    def _those_with_room(self) -> Iterator[tuple[Hashable, str | None]]:
        for org, people in self._waiting.items():
            if self._running[org] < self._share:
                yield org, next(iter(people))
            elif self._running[org] == self._share and len(people) < CROWD:
                yield from ((org, person) for person, queue in people.items() if not queue[0].is_of_a_flood)
