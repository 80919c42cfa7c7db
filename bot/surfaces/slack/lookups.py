"""A burst of messages asks the same few questions, so those who ask at the same time share one answer."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lookups(Generic[T]):
    def __init__(self, look_up: Callable[..., Coroutine[Any, Any, T]]) -> None:
        self._look_up = look_up
        self._under_way: dict[tuple[Hashable, ...], asyncio.Task[T]] = {}

    async def __call__(self, *question: Hashable) -> T:
        if question not in self._under_way:
            task = self._under_way[question] = asyncio.create_task(self._look_up(*question))
            task.add_done_callback(lambda _task: self._under_way.pop(question))
        return await asyncio.shield(self._under_way[question])
