"""Whose turns a job takes when the sweep has found it, and nobody has woken it."""

import asyncio
import threading
from contextlib import closing

from bot.work.dispatch import Dispatcher
from store.engine.db import Job
from store.engine.fairness import PERSON, FairPool

LIVE = [f"U{number}" for number in range(10)]
LEFT_BY_A_CRASH = {Job("advance", 1, "1"), Job("advance", 1, "2"), Job("deliver", 1, "conversation:3")}
A_FLOOD_OF_NOTICES = {Job("deliver", 1, f"slack:assignment:{number}") for number in range(20)}


def test_swept_conversations_each_have_a_turn_and_other_swept_jobs_share_one():
    order, may_start = [], threading.Event()

    async def talk(pool, person):
        PERSON.set(person)
        await asyncio.gather(*(pool.run(1, lambda: order.append(person)) for _step in range(5)))

    async def recover(pool):
        dispatcher = Dispatcher(lambda job: pool.run(1, lambda: order.append(job)))
        await dispatcher.start()
        busy = asyncio.create_task(pool.run(0, may_start.wait))
        talking = asyncio.gather(*(talk(pool, person) for person in LIVE))
        await dispatcher.sweep(A_FLOOD_OF_NOTICES)
        await dispatcher.sweep(LEFT_BY_A_CRASH)
        for _pass in range(3):  # Until all are queued.
            await asyncio.sleep(0)
        may_start.set()
        await asyncio.gather(busy, talking, dispatcher.stop())

    with closing(FairPool(1, 1, "test")) as pool:
        asyncio.run(recover(pool))
    first_round = set(order[: len(LIVE) + len(LEFT_BY_A_CRASH) + 1])
    assert first_round - A_FLOOD_OF_NOTICES == {*LIVE, *LEFT_BY_A_CRASH}
