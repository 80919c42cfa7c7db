"""Real `simsar serve` processes, between the fakes, on the real clock."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import aiohttp
import psutil

from bot.app.config import Settings
from store.engine.database import Database
from tests import postgres
from tests.benchmarks.checkouts import THIS
from tests.fakes import slack_events
from tests.fakes.lead_services import FakeMeta, FakePropertyFinder
from tests.fakes.loopback import Background, eventually
from tests.fakes.model import FakeModel
from tests.fakes.slack import BOT, FakeSlack
from tests.fakes.slack_objects import Person
from tests.firm import HALA, PEOPLE, Desk
from tests.process import Server
from tests.world import settings_for

AGENTS = [Person(f"U{number}", f"Agent {number}") for number in range(1000)]
_PGBOUNCER = """
[databases]
postgres = host=127.0.0.1 port={server}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {users}
pool_mode = transaction
"""


class Stage(ExitStack):
    """One process on SQLite, or several on PostgreSQL, with PgBouncer between if they are `pooled`."""

    def __init__(self, replicas=1, *, checkout=THIS, on_postgres=False, pooled=False, **settings):
        super().__init__()
        folder = self.enter_context(tempfile.TemporaryDirectory())
        self.cluster = self.enter_context(postgres.cluster()) if on_postgres or replicas > 1 else None
        url = self.cluster.url if self.cluster else f"sqlite:///{folder}/simsar.db"
        if pooled:
            url = self.enter_context(pgbouncer(self.cluster, folder))
        checkout.furnish(url)
        self.database = self.enter_context(closing(Database(url))) if checkout is THIS else None
        self.background = self.enter_context(closing(Background()))
        self.slack, self.model = FakeSlack(self.background, [*PEOPLE, *AGENTS]), FakeModel(self.background)
        self.model.keeps_requests = False
        self.meta, self.finder = FakeMeta(self.background), FakePropertyFinder(self.background)
        settings |= {"simsar_meta_url": self.meta.url, "simsar_property_finder_url": self.finder.url}
        self.settings = Settings(_env_file=None, simsar_home=folder, **settings)
        settings |= settings_for(self.slack, self.model) | {"simsar_database_url": url, "simsar_daily_tokens": 10**12}
        if "slack_client_id" in settings:
            del settings["slack_bot_token"]
        settings["command"] = checkout.programs / "simsar"
        self.servers = [self.enter_context(closing(Server(folder, **settings))).ready() for _ in range(replicas)]
        self._threads, self._seen = defaultdict(list), 0

    def run(self, play):
        async def with_http():
            connector, timeout = aiohttp.TCPConnector(limit=0), aiohttp.ClientTimeout(60)
            async with aiohttp.ClientSession(connector=connector, timeout=timeout) as self.http:
                return await play

        return self.background.run(with_http(), timeout=3600)

    def manager(self):
        """Her desk, which seals keys as the servers do."""
        return Desk(self.database, HALA, self.settings.policy)

    def mention(self, person, text, **others):
        message = slack_events.message(person, f"<@{BOT}> {text}", "C1", self.slack.new_ts(), **others)
        return slack_events.event(message, person.team)

    async def send(self, payload, replica=0):
        """Gives the seconds until its ack, or None."""
        began = time.monotonic()
        ack = await slack_events.over_http(self.http, self.servers[replica % len(self.servers)].url, payload)
        return None if ack is None else time.monotonic() - began

    def posts(self, mention, words=""):
        """The finished messages in its thread that hold the words."""
        for message in self.slack.messages[self._seen :]:
            self._threads[message.thread_ts].append(message)
        self._seen = len(self.slack.messages)
        thread = self._threads[mention["event"].get("thread_ts") or mention["event"]["ts"]]
        return [each for each in thread if each.blocks and words in each.text and not each.is_deleted]

    async def post(self, mention, words, within=300, pause=0.1):
        async with asyncio.timeout(within):
            while not (found := self.posts(mention, words)):  # noqa: ASYNC110
                await asyncio.sleep(pause)
        return found[0]

    def wait_until_idle(self):
        """A server that has just started is still training its classifier."""
        before = 0
        while (now := self.cpu_seconds()) - before > 0.1:
            before = now
            time.sleep(1)

    def cpu_seconds(self):
        return sum(sum(psutil.Process(server.process.pid).cpu_times()[:2]) for server in self.servers)

    def database_cpu_seconds(self):
        """PostgreSQL's, with that of its processes that have ended."""
        if not self.cluster:
            return 0
        server = psutil.Process(self.cluster.process_id)
        return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children()))

    def peak_megabytes(self):
        return max(peak_megabytes(server.process.pid) for server in self.servers)


@contextmanager
def pgbouncer(cluster, folder):
    """In transaction mode. Gives its URL."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        sys.exit("This needs PgBouncer: install the pgbouncer package.")
    port, settings, users = postgres.free_port(), Path(folder, "pgbouncer.ini"), Path(folder, "pgbouncer.users")
    users.write_text('"postgres" ""\n')
    settings.write_text(_PGBOUNCER.format(server=cluster.port, port=port, users=users))
    as_nobody = ["--user", "nobody"] if os.geteuid() == 0 else []  # It will not run as root.
    with subprocess.Popen([program, "--quiet", *as_nobody, settings]) as process:
        try:
            eventually(lambda: _is_listening(port), pause=0.1)
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def peak_megabytes(pid):
    """It needs Linux."""
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
