"""The whole bot, in this process, between a fake Slack and a fake model."""

import asyncio
import io
import json
import time
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime

import aiohttp
from sqlalchemy import exists, select

from bot.app import telemetry
from bot.app.config import Settings
from bot.app.service import DIRECTORY_SECONDS, Service
from bot.model import guessing
from bot.surfaces.slack.directory import READ_EVERY
from store import sweeps
from store.brokerage import lead_sources
from store.chat.outbox import OutboxEntry
from store.engine.database import Database
from store.engine.schema import metadata
from tests.fakes import model as fake_model
from tests.fakes import slack as fake_slack
from tests.fakes import slack_events
from tests.fakes.loopback import Background, eventually
from tests.fakes.mailbox import Mailbox
from tests.fakes.model import FakeModel, call
from tests.fakes.slack import BOT, FakeSlack
from tests.firm import HALA, MONA, PEOPLE, Clock, Desk
from tests.fuse import Dead, Fuse
from tools.kit.registry import discover

OAUTH = {
    "slack_client_id": fake_slack.CLIENT_ID,
    "slack_client_secret": fake_slack.CLIENT_SECRET,
    "simsar_secret_key": "a key that is long enough",
    "simsar_workspaces": "any",
}
NOT_YET = "(Nothing on an open card is done until it is approved.)"
_MAILING = select(exists().where(OutboxEntry.outcome.is_(None), OutboxEntry.via == "mail", OutboxEntry.in_doubt))


def booking(ref="S1001", customer="Sara", day="tomorrow", time="17:00"):
    return call("create_viewing", property=ref, customer=customer, day=day, time=time)


def settings_for(slack, model):
    return {
        "slack_bot_token": fake_slack.token_of("T1"),
        "slack_signing_secret": fake_slack.SIGNING_SECRET,
        "slack_api_url": slack.url,
        "openai_api_key": fake_model.KEY,
        "openai_base_url": model.url,
    }


class Bot:
    """One life of one replica."""

    def __init__(self, world):
        self.database = Database(world.url, world.clock)
        self._background, self._stack = world.background, AsyncExitStack()

        async def start():
            self.service = Service(Settings(_env_file=None, **world.settings), self.database)
            self.service.model.first_pause = self.service.agent.pause_after_failure = 0.001
            world.watch_syncs(self.service)
            await self._stack.enter_async_context(self.service.running())
            world.fuse.wire(self.service)

        try:
            world.background.run(start())
        except Exception:
            self.database.close()
            raise
        self.url = f"http://127.0.0.1:{self.service.port}"

    def hurry(self):
        for job in self.service.scheduler.get_jobs():
            if job.trigger.interval_length <= DIRECTORY_SECONDS:
                job.modify(next_run_time=datetime.now(UTC))

    def stop(self):
        self._background.run(self._stack.aclose())
        self.database.close()


class World:
    patience, pace = 30, 0.01  # Seconds for things to settle, and between looks.

    def __init__(self, url, **settings):
        self.url, self.clock, self.background = url, Clock(), Background()
        self.slack = FakeSlack(self.background, PEOPLE, lambda: self.clock().timestamp())
        self.model, self.mailbox = FakeModel(self.background), Mailbox(self.background)
        mail = {"simsar_smtp_url": self.mailbox.url, "simsar_mail_from": "Nile Homes <desk@example.com>"}
        self.settings = (
            settings_for(self.slack, self.model)
            | mail
            | {"simsar_port": 0, "simsar_fetch_allow": "127.0.0.1"}
            | settings
        )
        self.database = Database(url, self.clock)
        self.http = self.background.run(_session())
        self.bots, self.fuse, self._log = [], Fuse(), io.StringIO()
        self.syncing = []
        guessing.learning(discover()).result()  # So that the first test is offered the same tools as any other.
        telemetry.configure(self._log)

    def watch_syncs(self, service):
        """No row says that a linked sheet is being read."""
        do = service._do

        async def watched(job):
            self.syncing += [job] * (job.kind == "sync")
            try:
                await do(job)
            finally:
                if job.kind == "sync":
                    self.syncing.remove(job)

        service._do = watched

    @property
    def bot(self):
        """Started when it is first needed."""
        return self.bots[-1] if self.bots else self.add_replica()

    def add_replica(self):
        self.bots.append(Bot(self))
        if self.settings.get("slack_app_token"):
            eventually(lambda: len(self.slack.sockets) == len(self.bots))
        return self.bots[-1]

    def stop(self, **new_settings):
        """The next thing that needs the bot starts it again."""
        while self.bots:
            self.bots.pop().stop()
        eventually(lambda: not self.slack.sockets)
        self.settings |= new_settings

    def close(self):
        self.stop()
        self.background.run(self.http.close())
        self.mailbox.close()
        self.background.close()
        self.database.close()
        telemetry.configure()
        violations = self.slack.violations + self.model.violations
        assert not violations, violations

    def desk(self, person=HALA):
        return Desk(self.database, person, Settings(_env_file=None, **self.settings).policy)

    def rows(self, table):
        return self.desk().rows(table)

    def everything(self):
        """Every row of the database, as text."""
        with self.database.engine.connect() as connection:
            return str(
                [
                    connection.execute(table.select().order_by(*table.primary_key)).all()
                    for table in metadata().sorted_tables
                ]
            )

    def change_flags(self, person, *flags):
        """In Slack, which tells the bot nothing."""
        self.slack.people[person.id] = person._replace(flags=flags)

    @property
    def log(self):
        return [json.loads(line) for line in self._log.getvalue().splitlines()]

    def deliver(self, *payloads, retry=0):
        """All at once, shared among the replicas. Gives the acks."""
        bots = self.bots or [self.bot]

        async def together():
            sends = (
                slack_events.over_socket(self.slack, payload, retry)
                if self.settings.get("slack_app_token")
                else slack_events.over_http(self.http, bots[at % len(bots)].url, payload, retry)
                for at, payload in enumerate(payloads)
            )
            return await asyncio.gather(*sends)

        return self.background.run(together())

    def send(self, *payloads):
        """Deliver, see that each is acked, and wait for all that follows. Gives the messages that appeared."""
        seen = len(self.slack.messages)
        assert None not in self.deliver(*payloads)
        self.settle()
        return [each for each in self.slack.messages[seen:] if not each.is_deleted]

    def survive(self, *payloads):
        """Like `send`. If the bot dies meanwhile, another starts, and Slack repeats what was not acked."""
        acks = self.deliver(*payloads)
        with suppress(Dead):
            self.settle()
        if self.fuse.has_blown:
            self.stop()
            self.fuse.has_blown = False
            self.clock.move(minutes=1)
            self.age_heartbeats()
            self.send(*(payload for payload, ack in zip(payloads, acks, strict=True) if ack is None))

    def age_heartbeats(self):
        """They go by PostgreSQL's own clock."""
        if not self.database.file:
            with self.database.engine.begin() as connection:
                earlier = "created = created - interval '1 minute', heartbeat = heartbeat - interval '1 minute'"
                connection.exec_driver_sql(f"UPDATE pgqueuer SET {earlier}")

    def settle(self):
        """Only what the service has scheduled for itself does the work. It is just made to tick sooner."""

        def is_quiet():
            if self.has_work_for_a_tick():
                self.bot.hurry()
            for _ in range(10):
                if not self.is_busy():
                    return not self.has_work_for_a_tick() and not self.is_busy()
                time.sleep(self.pace)
            return self.bot.hurry()

        self.bot.hurry()
        eventually(is_quiet, timeout=self.patience)

    def is_busy(self):
        if self.fuse.has_blown:
            raise Dead
        if self.syncing:
            return True
        with self.database.across_orgs() as across:
            # Twice, as work may move from one table to another between two queries.
            return any(
                lead_sources.jobs(across, self.clock())
                or sweeps.unfinished_jobs(across, self.clock(), ("slack", "mail"))
                or across.connection().scalar(_MAILING)
                for _ in range(2)
            )

    def has_work_for_a_tick(self):
        with self.database.across_orgs() as across:
            due = (sweeps.reminder_jobs, sweeps.overdue_approvals)
            unread = sweeps.unread_directories(across, self.clock() - READ_EVERY)
            linked = sweeps.sync_jobs(across, self.clock())
            return bool(unread or linked) or any(find(across, self.clock(), "slack") for find in due)

    def wait(self, until=None, **span):
        """Move the clock. Gives the messages that this brought."""
        seen = len(self.slack.messages)
        self.clock.set(until) if until else self.clock.move(**span)
        self.settle()
        return self.slack.messages[seen:]

    def thread(self, person=MONA, channel="C1"):
        return Thread(self, person, channel)

    def dm(self, person=MONA, thread_ts=None):
        return Thread(self, person, person.dm, thread_ts)

    def pressing(self, person, message, label):
        return slack_events.press(person, message, message.buttons[message.labels.index(label)])

    def press(self, person, message, label):
        return self.send(self.pressing(person, message, label))

    def submit(self, person, **entered):
        """The form that was opened last. Gives its errors."""
        [ack] = self.deliver(slack_events.submission(person, self.slack.forms[-1], entered))
        self.settle()
        return ack.get("errors")

    def open_home(self, person):
        self.send(slack_events.event({"type": "app_home_opened", "user": person.id, "tab": "home"}, person.team))
        return self.slack.homes[person.id]

    def get(self, path, **options):
        async def fetch(url):
            async with self.http.get(url, allow_redirects=False, **options) as response:
                return response.status, await response.text(), response.headers

        return self.background.run(fetch(f"{self.bot.url}{path}"))

    def install(self, team):
        async def visit(url):
            async with aiohttp.ClientSession() as browser:
                return await slack_events.install(browser, url, team)

        return self.background.run(visit(self.bot.url))


class Thread:
    """In a channel it begins with a mention. In a DM with no thread, every message is at the top level."""

    def __init__(self, world, person, channel, ts=None):
        self.world, self.person, self.channel, self.ts = world, person, channel, ts

    def saying(self, text, *steps, by=None, mention=None, **others):
        """The event for a message, and the model's script for it."""
        world, is_dm = self.world, self.channel.startswith("D")
        world.model.on(text, *steps)
        world.clock.move(seconds=1)
        ts, thread_ts = world.slack.new_ts(), self.ts
        self.ts = thread_ts if is_dm else thread_ts or ts
        typed = f"<@{BOT}> {text}" if mention or (mention is None and not thread_ts and not is_dm) else text
        inner = slack_events.message(by or self.person, typed, self.channel, ts, thread_ts, **others)
        is_shared = self.channel in world.slack.shared_channels
        return slack_events.event(inner, self.person.team, is_ext_shared_channel=is_shared)

    def say(self, text, *steps, **options):
        """Gives the last message that it brought, if any."""
        brought = self.world.send(self.saying(text, *steps, **options))
        return brought[-1] if brought else None

    def upload(self, name, content, text="", content_type="text/csv"):
        file = self.world.slack.upload(name, content.encode() if isinstance(content, str) else content, content_type)
        return self.say(text, subtype="file_share", files=[file])

    def approve(self, text, *steps, **options):
        """Ask for a write and approve it. Gives its card."""
        card = self.say(text, *steps, **options)
        self.world.press(options.get("by", self.person), card, "Approve")
        assert "Approved by" in card.shown
        return card

    @property
    def messages(self):
        here = (each for each in self.world.slack.messages if each.channel == self.channel and not each.only_for)
        return [each for each in here if self.ts in (None, each.thread_ts) and not each.is_deleted]

    @property
    def answers(self):
        """The prose of each message that has some."""
        prose = ([block["text"] for block in each.blocks if block["type"] == "markdown"] for each in self.messages)
        return ["\n".join(parts) for parts in prose if parts]

    @property
    def statuses(self):
        return self.world.slack.statuses[self.channel, self.ts]


async def _session():
    return aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
