import asyncio
import threading

from store.engine.fairness import PERSON, FairPool


def test_orgs_take_turns_and_so_do_the_people_in_one():
    order, has_started, may_start = [], threading.Event(), threading.Event()

    def work(person):
        has_started.set()
        may_start.wait()
        order.append(person)

    async def ask(pool, org, person):
        PERSON.set(person)
        await pool.run(org, lambda: work(person))

    async def flood_then_two_others():
        pool = FairPool(1, 1, "test")
        asking = [(1, "flood")] * 20 + [(1, "colleague"), (2, "other firm")]
        tasks = [asyncio.create_task(ask(pool, 0, "first"))]
        await asyncio.to_thread(has_started.wait)
        tasks += [asyncio.create_task(ask(pool, *each)) for each in asking]
        await asyncio.sleep(0)
        may_start.set()
        await asyncio.gather(*tasks)
        pool.close()

    asyncio.run(flood_then_two_others())
    assert (order[:4], len(order)) == (["first", "flood", "other firm", "colleague"], 23)
