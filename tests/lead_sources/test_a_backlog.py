"""Many leads that wait at once hold up nobody else."""

import asyncio

import pytest

from bot.leads.taking_in import take_in_leads
from store.brokerage import arrivals
from store.brokerage.arrivals import ArrivalState
from tools.lead_sources import intake
from tools.lead_sources.labels import answers_in
from tools.lead_sources.leads import Lead

BACKLOG = 8


@pytest.mark.only_on("sqlite")
def test_a_write_that_comes_while_a_lead_is_taken_in_goes_before_the_next_lead(database, hala, monkeypatch):
    with database.transaction(hala.org_id) as db:
        for number in range(BACKLOG):
            lead = Lead.of(answers_in({"name": "Hany Lotfy", "phone": f"+20155000000{number}"})).stored()
            arrivals.put(db, source="Website", key=str(number), state=ArrivalState.WAITING, lead=lead, at=db.now)
    order, writes, take_in = [], [], intake.take_in

    async def work_through_it():
        loop = asyncio.get_running_loop()

        def take_in_as_someone_writes(db, *arguments):
            take_in(db, *arguments)
            order.append("lead")
            write = database.step(hala.org_id, lambda _db: order.append("write"))
            writes.append(asyncio.run_coroutine_threadsafe(write, loop))

        monkeypatch.setattr(intake, "take_in", take_in_as_someone_writes)
        await take_in_leads(database, hala.policy, hala.org_id)
        await asyncio.gather(*map(asyncio.wrap_future, writes))

    asyncio.run(work_through_it())
    assert order == ["lead", "write"] * BACKLOG
