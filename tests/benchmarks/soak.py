"""make soak: two real processes on PostgreSQL take bookings and leads while killed, frozen, cut off and lied to."""

import argparse
import asyncio
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random

from sqlalchemy import update
from sqlalchemy.exc import OperationalError

from store import sweeps
from store.brokerage.viewings import Viewing
from store.chat.conversations import Item
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from tests.benchmarks.report import row, table
from tests.benchmarks.soak_leads import PATIENCE, Leads
from tests.benchmarks.stage import AGENTS, Stage
from tests.fakes import slack_events
from tests.fakes.model import call
from tests.fakes.slack import Page
from tests.firm import HALA, Desk
from tests.world import booking

TALKERS, FREEZE_SECONDS, OUTAGE_SECONDS, ANSWER = 40, 20, 25, "That is settled."
POISONED_ONE_IN = 50
LEADS_FOR_EACH_BOOKING = 10
POISONS = ('{"role": "user", "content": "\\ud83d"}', "{cut", '{"type": "function_call"}')
POSTING = ("chat.postMessage", "chat.update", "chat.startStream", "chat.stopStream")


class Soak:
    def __init__(self, stage, bookings, kills):
        self.stage, self.kills, self.chance = stage, kills, Random(1)
        # Beside those that are approved, a tenth as many are rejected or never clicked.
        self.plan = ["Approve"] * bookings + ["Reject", None] * (bookings // 20)
        self.chance.shuffle(self.plan)
        self.mentions, self.wanted, self.waits, self.done, self.killed, self.lost = [], set(), [], 0, 0, 0
        self.pages = self.poisoned = 0
        self.leads = Leads(stage, LEADS_FOR_EACH_BOOKING * bookings)

    async def run(self):
        self.stage.model.seconds = 1.2  # Slow enough for a draft, after a look-up.
        leads = self.leads.arrive(lambda: (self.killed + 1) / self.kills)
        await asyncio.gather(self.wreak_havoc(), leads, *map(self.talk, range(TALKERS)))
        await self.drain()
        await asyncio.sleep(15)  # For any straggler to repeat itself.

    async def drain(self):
        """Wait until the inbox and the outbox are empty, or have stopped shrinking."""
        least, quiet = float("inf"), 0
        while least and quiet < PATIENCE:
            left = sum((await self.stage.database.survey(sweeps.queue_depths)).values())
            least, quiet = min(least, left), 0 if left < least else quiet + 1
            await asyncio.sleep(1)

    async def talk(self, agent):
        for number in range(agent, len(self.plan), TALKERS):
            # No faster than the kills, so that each of them lands in traffic.
            while number > (self.killed + 1) * len(self.plan) / self.kills + TALKERS:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            try:
                await self.book(number, AGENTS[agent], self.plan[number])
            except TimeoutError:
                self.lost += 1
            self.done += 1

    async def book(self, number, person, label):
        stage, ref = self.stage, f"S{1001 + number % 360}"
        day = datetime.now(UTC).date() + timedelta(3 + number // TALKERS)
        look_ups = [call("get_property", ref=[ref])] * (number % 3 == 0)
        stage.model.on(f"booking {number}", *look_ups, booking(ref, "Laila", str(day), "12:00"), ANSWER)
        thread = None if number % POISONED_ONE_IN else await self.poisoned_thread(number, person)
        self.mentions.append(mention := stage.mention(person, f"booking {number}", thread_ts=thread))
        card = await self.exchange([mention, mention], mention, "Book viewing")
        if label == "Approve":
            self.wanted.add((ref, day))
        if label:
            presses = [slack_events.press(person, card, card.buttons[card.labels.index(label)]) for _ in range(2)]
            await self.exchange(presses, mention, ANSWER)

    async def poisoned_thread(self, number, person):
        """One whose stored answer has been spoilt."""
        greeting = f"Hello, caller {number}."
        self.stage.model.on(f"greeting {number}", greeting)
        mention = self.stage.mention(person, f"greeting {number}")
        await self.exchange([mention, mention], mention, greeting)
        spoil = update(Item).where(Item.body.contains(greeting)).values(body=self.chance.choice(POISONS))
        with self.stage.database.engine.begin() as connection:
            self.poisoned += connection.execute(spoil).rowcount
        return mention["event"]["ts"]

    async def exchange(self, copies, mention, awaited):
        """One copy to each replica, again until one is acked."""
        while not any(await asyncio.gather(*map(self.stage.send, copies, (0, 1)))):  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        acked = time.monotonic()
        post = await self.stage.post(mention, awaited)
        self.waits.append(time.monotonic() - acked)
        return post

    async def wreak_havoc(self):
        for kill in range(self.kills):
            while min(self.done / len(self.plan), self.leads.sent / self.leads.count) < kill / self.kills:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            victim = self.chance.choice(self.stage.servers)
            self.killed += 1
            await asyncio.sleep(self.chance.uniform(0.1, 1))
            for method in POSTING:
                page = Page(self.chance.choice((200, 403, 404, 408)), is_done=self.chance.random() < 0.5)
                self.stage.slack.fail(method, page)
                self.pages += 1
            if kill == self.kills // 2:
                self.stage.slack.is_down = True
                await asyncio.sleep(OUTAGE_SECONDS)
                self.stage.slack.is_down = False
            if kill == self.kills // 3:
                victim.process.send_signal(signal.SIGSTOP)
                await asyncio.sleep(FREEZE_SECONDS)
                victim.process.send_signal(signal.SIGCONT)
                await asyncio.sleep(5)
            if kill == 2 * self.kills // 3:
                await asyncio.to_thread(self.stage.cluster.restart)
                await asyncio.sleep(10)
                await self.wait_for_the_database()
            victim.kill()
            victim.start()
            await asyncio.to_thread(victim.ready)

    async def wait_for_the_database(self):
        """PgBouncer refuses logins for 15 s after one has failed, and a replica does not start without a database."""
        async with asyncio.timeout(PATIENCE):
            while True:
                with suppress(OperationalError):
                    return await self.stage.database.survey(sweeps.queue_depths)
                await asyncio.sleep(1)

    def findings(self):
        """What must be zero, and what is only counted."""
        stage, desk = self.stage, Desk(self.stage.database, HALA)
        made = Counter((each.listing.ref, each.starts_at.date()) for each in desk.rows(Viewing))
        posts = [len(stage.posts(each, words)) for each in self.mentions for words in ("Book viewing", ANSWER)]
        public = [each for each in stage.slack.messages if not (each.is_deleted or each.only_for)]
        # A spoilt answer leaves its reasoning alone, which the server refuses. Simsar then goes on without that turn.
        spoilt = sum("reasoning item" in each for each in stage.model.violations)
        refused = len(stage.slack.violations + stage.model.violations) - min(spoilt, self.poisoned)
        faults = {
            "Lost messages or clicks": self.lost,
            "Approved but not written": len(self.wanted - made.keys()),
            "Written twice": made.total() - len(made),
            "Written without approval": len(made.keys() - self.wanted),
            "Posted twice": sum(max(0, count - 1) for count in posts),
            "Empty drafts left behind": sum(not each.blocks for each in public),
            "Left in the inbox or outbox": sum(
                not each.outcome for queue in (Event, OutboxEntry) for each in desk.rows(queue)
            ),
            "Requests that the fakes refused, apart from poisoned ones": refused,
        }
        lead_faults, lead_counts = self.leads.findings()
        return faults | lead_faults, lead_counts | {
            "Viewings": made.total(),
            "Cards and replies": sum(posts),
            "Streamed drafts": len(stage.slack.called("chat.startStream")),
            "HTML replies": self.pages,
            "Poisoned items": self.poisoned,
            "Longest wait from ack to post": f"{max(self.waits):.0f} s",
        }


def main():
    parser = argparse.ArgumentParser(prog="make soak ARGS=", description=__doc__)
    parser.add_argument("--bookings", type=int, default=1000, help=f"with {LEADS_FOR_EACH_BOOKING} leads for each")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--pgbouncer", action="store_true", help="put PgBouncer, in transaction mode, between")
    options = parser.parse_args()
    with Stage(replicas=2, pooled=options.pgbouncer) as stage:
        soak, began = Soak(stage, options.bookings, options.kills), time.monotonic()
        stage.run(soak.run())
        faults, counts = soak.findings()
    table(
        f"{soak.killed} kills, a freeze, a Slack outage and a database restart in {time.monotonic() - began:.0f} s",
        "Count",
    )
    for finding in (faults | counts).items():
        row(*finding)
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
