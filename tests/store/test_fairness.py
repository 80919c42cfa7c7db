import asyncio
import threading

from store.engine.fairness import PERSON, FairPool


def test_orgs_take_turns_and_so_do_the_people_in_one():
    order, may_start = [], threading.Event()

    async def ask(pool, org, person):
        PERSON.set(person)
        await pool.run(org, lambda: may_start.wait() and order.append(person))

    async def flood_then_two_others():
        pool = FairPool(1, 1, "test")
        asking = [(1, "flood")] * 20 + [(1, "colleague"), (2, "other firm")]
        tasks = [asyncio.create_task(ask(pool, *each)) for each in asking]
        await asyncio.sleep(0)
        may_start.set()
        await asyncio.gather(*tasks)
        pool.close()

    asyncio.run(flood_then_two_others())
    assert (order[:4], len(order)) == (["flood", "flood", "other firm", "colleague"], 22)
