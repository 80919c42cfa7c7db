"""The soak's leads. They come through the webhook and from both polled services, and are then counted afresh."""

import asyncio
from collections import Counter
from contextlib import suppress
from random import Random

from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from tests.benchmarks import enquirers
from tests.benchmarks.enquirers import IN_TURN, email, name, phone
from tests.fakes.lead_services import API_KEY, API_SECRET, USER_TOKEN, make_polls_due

WEBSITE, META, FINDER = "Website", "Facebook", "Property Finder"
SOURCES = (WEBSITE, META, WEBSITE, FINDER, WEBSITE)
LEADS_A_SECOND = 50
POLL_SECONDS = 10  # In place of a minute.
TROUBLED_SHARE = 0.05
REPEATED_SHARE = 0.1
ASKS_TWICE_ONE_IN = 49
PATIENCE = 90

_CUSTOMERS = text(
    "SELECT c.phone, m.user_id, (SELECT count(*) FROM assignments a WHERE a.customer_id = c.id)"
    " FROM customers c LEFT JOIN members m ON m.id = c.agent_id"
)
_ENQUIRIES = text("SELECT c.phone, e.source FROM enquiries e JOIN customers c ON c.id = e.customer_id")


class Leads:
    def __init__(self, stage, count):
        self.stage, self.count, self.chance = stage, count, Random(2)
        self.sent, self.repeats, self.retries, self.asked = 0, 0, 0, set()
        self.messages = enquirers.Messages(stage.slack)
        enquirers.route_in_turn(stage)
        self.path, manager = enquirers.add_webhook(stage), stage.manager()
        manager.result("add_lead_source", kind="meta", name=META, token=USER_TOKEN)
        manager.result("add_lead_source", kind="property_finder", name=FINDER, token=API_KEY, secret=API_SECRET)
        for seed, service in enumerate((stage.meta, stage.finder)):
            service.repeats = True
            service.misbehave(TROUBLED_SHARE, seed)

    async def arrive(self, share_allowed):
        await asyncio.sleep(1)  # The services give times to the second, and a lead from before its source is old.
        polling = asyncio.create_task(self.keep_polls_due())
        async with asyncio.TaskGroup() as senders:
            for number in range(self.count):
                await asyncio.sleep(1 / LEADS_A_SECOND)
                while number > share_allowed() * self.count:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
                source = SOURCES[number % len(SOURCES)]
                senders.create_task(self.enquire(number, source))
                if number % ASKS_TWICE_ONE_IN == 0:
                    senders.create_task(self.enquire(number, META if source == WEBSITE else WEBSITE))
                self.sent += 1
        await self.messages.wait_for(self.count, PATIENCE)
        await self.wait_for_second_enquiries()
        polling.cancel()

    async def enquire(self, number, source):
        self.asked.add((phone(number), source))
        if source == META:
            self.stage.meta.add(name(number), phone(number), email=email(number), **enquirers.wishes(number))
        elif source == FINDER:
            self.stage.finder.add(name(number), phone(number), email=email(number), ref=enquirers.listing_ref(number))
        else:
            body = enquirers.form(number) | ({"submission_id": f"s{number}"} if number % 2 else {})
            is_repeated = self.chance.random() < REPEATED_SHARE
            self.repeats += is_repeated
            await asyncio.gather(*(self.post(body, number + copy) for copy in range(1 + is_repeated)))

    async def post(self, body, replica):
        """Again until it gets 200, from either replica."""
        while not await enquirers.post(self.stage, self.path, body, replica):
            replica += 1
            self.retries += 1
            await asyncio.sleep(self.chance.uniform(0.5, 2))

    async def keep_polls_due(self):
        while True:
            with suppress(OperationalError):  # The database is restarting.
                await asyncio.to_thread(make_polls_due, self.stage.database)
            await asyncio.sleep(POLL_SECONDS)

    async def wait_for_second_enquiries(self):
        for _second in range(PATIENCE):
            with suppress(OperationalError):
                if self.asked <= set(await asyncio.to_thread(self.read, _ENQUIRIES)):
                    return
            await asyncio.sleep(1)

    def read(self, query):
        with self.stage.database.engine.connect() as connection:
            return [tuple(each) for each in connection.execute(query)]

    def findings(self):
        """What must be zero, and what is only counted."""
        numbers, dm_of = {phone(each): each for each in range(self.count)}, {each.id: each.dm for each in IN_TURN}
        customers = [each for each in self.read(_CUSTOMERS) if each[0] in numbers]
        enquiries = Counter(each for each in self.read(_ENQUIRIES) if each[0] in numbers)
        agents = {numbers[its_phone]: agent for its_phone, agent, _assignments in customers}
        turns = [list(agents.values()).count(each) for each in dm_of]
        dms = {number: [each.channel for each in about] for number, about in self.messages.so_far().items()}
        faults = {
            "Leads lost": len(self.asked - enquiries.keys()),
            "Customers doubled": len(customers) - len(agents),
            "Enquiries doubled": enquiries.total() - len(self.asked & enquiries.keys()),
            "Leads without exactly one agent": sum(agent not in dm_of or given != 1 for _, agent, given in customers),
            "Turns uneven by more than one": max(0, max(turns) - min(turns) - 1),
            "Agents' DMs lost": sum(dm_of.get(agent) not in dms.get(number, ()) for number, agent in agents.items()),
            "Agents' DMs repeated": sum(len(channels) - 1 for channels in dms.values()),
        }
        return faults, {
            "Customers from leads": len(customers),
            "Enquiries": enquiries.total(),
            "Leads for each agent": f"{min(turns)} to {max(turns)}",
            "Webhook posts repeated": self.repeats,
            "Webhook posts tried again": self.retries,
            "Calls to Meta and Property Finder": len(self.stage.meta.requests + self.stage.finder.requests),
        }
