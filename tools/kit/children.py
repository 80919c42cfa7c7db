"""Reading a file in a child process, with a limit on memory and time. It is for errands.

A small PDF, picture or calendar can ask for gigabytes or hours. In a process of its own it costs only a refusal.
"""

import asyncio
import multiprocessing
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import pebble

from store.engine.fairness import PERSON
from tools.kit.errands import Errand, Web
from tools.kit.limits import Limits, run_within
from tools.kit.results import Refusal
from tools.language.phrases import _

T = TypeVar("T")

LIMITS = Limits(megabytes=500, seconds=20)
MOST_AT_ONCE = 4

_SPAWN = multiprocessing.get_context("spawn")  # A fork would copy the server's memory, sockets and held locks.
_QUEUES: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()


@dataclass(frozen=True)
class InAChild(Errand[T]):
    """An errand that is one call of a module's function, in a child."""

    what: str
    function: Callable[..., T]
    arguments: tuple[Hashable, ...] = field(repr=False)
    limits: Limits | None = None

    async def run(self, web: Web) -> T:
        return await run(self.what, partial(self.function, *self.arguments), self.limits)


async def run(what: str, work: Callable[[], T], limits: Limits | None = None) -> T:
    """Give the work's result, or raise what it raised. Past a limit, raise a `Refusal` that names `what`.

    The work is pickled, so it is a module's function or a `partial` of one. The child imports that module afresh.
    A person has one child at a time, so that their heavy files wait for one another and nobody else waits for them.
    """
    limits = limits or LIMITS
    # Pebble's type hints say `mp_context`, which it silently ignores.
    start = pebble.concurrent.process(timeout=limits.seconds, context=_SPAWN)(run_within)  # type: ignore[call-overload]
    async with _queue(("person", PERSON.get()), 1), _queue("everyone", MOST_AT_ONCE):
        try:
            async with asyncio.timeout(limits.seconds):  # Pebble's own clock runs slow on a busy machine.
                # Starting blocks until the child has taken the file in.
                child: Future[T] = await asyncio.to_thread(start, limits, work)
                return await asyncio.wrap_future(child)
        except TimeoutError:
            reason = _("{what} is too heavy: it takes over {limit} seconds.", what=what, limit=limits.seconds)
        except (pebble.ProcessExpired, MemoryError):
            reason = _("{what} is too heavy: it needs over {limit} MB of memory.", what=what, limit=limits.megabytes)
    raise Refusal(reason)


def _queue(name: Hashable, places: int) -> asyncio.Semaphore:
    """Give the running loop's queue of that name, which lasts while anyone is in it."""
    return _QUEUES.setdefault((asyncio.get_running_loop(), name), asyncio.Semaphore(places))
