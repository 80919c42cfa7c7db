"""The queue between replicas: one at a time for a key, no wake-up lost, and a silent replica's jobs taken over."""

import asyncio
import re
import signal
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
from pgqueuer import Queries

from bot.work.dispatch import on_behalf_of
from bot.work.replicas import ReplicaDispatcher
from store.chat.conversations import Item
from store.engine import presence, queue
from store.engine.db import Job
from store.engine.fairness import PERSON
from tests.fakes import slack_events
from tests.fakes.loopback import Background, Gate, eventually
from tests.fakes.model import call
from tests.process import Server
from tools.kit.vault import Vault

pytestmark = pytest.mark.only_on("postgresql")

TURN, POSTS, STATUS = (
    Job("advance", 1, "7"),
    Job("deliver", 1, "conversation:7"),
    Job("deliver", 1, "conversation:7:status"),
)
ANOTHER = Job("sync", 1, "7")


class Replicas:
    """Two dispatchers, with no sweep behind them. Their jobs wait at a gate."""

    def __init__(self, database):
        self.database, self.background, self.gate = database, Background(), Gate()
        self.begun, self.people = [], []
        self.first, self.second = (self.background.run(self._started(name)) for name in ("first", "second"))

    async def _started(self, name):
        async def run(job):
            self.begun.append((name, job))
            self.people.append(PERSON.get())
            await self.gate.pass_through()

        dispatcher = ReplicaDispatcher(run, self.database, Vault("one key for all replicas"))
        await dispatcher.start()
        return dispatcher

    @property
    def jobs(self):
        return [job for _name, job in self.begun]

    def take(self, job):
        """Gives the replica that has it, and the other."""
        self.first.wake({job})
        [(name, _job)] = eventually(lambda: self.begun)
        return (self.first, self.second) if name == "first" else (self.second, self.first)

    def close(self):
        self.gate.open()
        for dispatcher in (self.first, self.second):
            self.background.run(dispatcher.stop())
        self.background.close()


@pytest.fixture
def replicas(database):
    with closing(Replicas(database)) as both:
        yield both


def sql(database, statement):
    with database.engine.begin() as connection:
        result = connection.exec_driver_sql(statement)
        return result.scalars().all() if result.returns_rows else None


def queued(database):
    return sql(database, "SELECT id FROM pgqueuer WHERE entrypoint = 'job'")


def test_a_job_runs_on_one_replica_at_a_time_and_holds_up_no_other(replicas):
    _holder, other = replicas.take(TURN)
    replicas.background.run(other.sweep({TURN, POSTS}))
    other.wake({TURN, ANOTHER})
    eventually(lambda: ANOTHER in replicas.jobs)
    assert replicas.jobs == [TURN, ANOTHER]


@pytest.mark.parametrize("side", [0, 1], ids=["here", "elsewhere"])
def test_a_wake_up_that_comes_while_its_job_runs_is_not_lost(replicas, side):
    replicas.take(TURN)[side].wake({TURN, ANOTHER})
    eventually(lambda: ANOTHER in replicas.jobs)
    replicas.gate.open()
    eventually(lambda: replicas.jobs == [TURN, ANOTHER, TURN])


def test_a_wake_up_that_comes_before_its_jobs_end_is_recorded_is_not_lost(replicas):
    replicas.gate.open()
    for times in range(1, 6):
        replicas.first.wake({TURN})
        eventually(lambda times=times: len(replicas.jobs) == times)


def test_a_turn_and_its_posts_are_one_job_done_for_one_person(replicas, database):
    token = PERSON.set("U1")
    holder, _other = replicas.take(TURN)
    holder.wake({POSTS, STATUS})
    PERSON.reset(token)
    eventually(lambda: len(replicas.jobs) == 3)
    assert (len(queued(database)), replicas.people) == (1, ["U1"] * 3)


def test_conversations_that_the_sweep_finds_do_not_count_as_one_person(replicas):
    replicas.background.run(replicas.first.sweep({TURN, Job("deliver", 1, "conversation:8"), ANOTHER}))
    eventually(lambda: len(replicas.people) == 3)
    assert set(replicas.people) == {"conversation:7", "conversation:8", None}


def test_jobs_for_nobody_gather_until_one_is_for_a_person(replicas, monkeypatch):
    monkeypatch.setattr("bot.work.replicas.UNHURRIED", 3600)
    offers, put = [], queue.Queue.put
    monkeypatch.setattr(queue.Queue, "put", lambda self, payloads: offers.append(len(payloads)) or put(self, payloads))
    replicas.take(ANOTHER)
    for number in range(3):
        replicas.first.wake({Job("deliver", 1, f"slack:assignment:{number}")})
        replicas.background.run(asyncio.sleep(0.05))
    on_behalf_of("U1").run(replicas.first.wake, {TURN})
    eventually(lambda: len(replicas.jobs) == 5)
    assert offers == [1, 4]


def test_the_queue_goes_on_after_every_connection_is_cut(replicas, database):
    replicas.take(TURN)
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    sql(database, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
    replicas.gate.open()
    replicas.first.wake({TURN})
    eventually(lambda: replicas.jobs == [TURN, TURN] and not queued(database))


def test_a_replica_that_was_taken_for_dead_cannot_free_its_successors_key(replicas, database):
    holder, other = replicas.take(TURN)
    holder._queue.take_no_more()
    [old], its_gate, replicas.gate = queued(database), replicas.gate, Gate()
    sql(database, "UPDATE pgqueuer SET created = now() - interval '1 minute', heartbeat = now() - interval '1 minute'")
    other.wake({ANOTHER})
    eventually(lambda: replicas.jobs.count(TURN) == 2 and ANOTHER in replicas.jobs)
    its_gate.open()
    replicas.background.run(holder.stop())
    assert (len(queued(database)), old in queued(database)) == (2, False)


def test_a_replica_drops_its_jobs_after_a_freeze(replicas, database, monkeypatch):
    replicas.take(TURN)
    monkeypatch.setattr(presence, "HEARTBEAT_TIMEOUT", timedelta(0))  # So that any pause is too long.
    eventually(lambda: not queued(database))
    assert not replicas.gate.is_open


def test_a_key_that_no_index_could_hold_stops_nothing(replicas):
    odd = Job("sync", 1, "\0" + " ".join(str(hash(str(number))) for number in range(500)))
    replicas.take(odd)
    assert replicas.jobs == [odd]


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_silent_replicas_turn_is_taken_over(world, tmp_path, blow):
    thread, gate = world.thread(), world.model.hold()
    world.clock.now = datetime.now(UTC) + timedelta(minutes=5)
    world.settings["simsar_secret_key"] = "one key for all replicas"
    with closing(Server(tmp_path, **world.settings, simsar_database_url=world.url)) as server:
        asked = thread.saying("hello", "Hi.")
        assert world.background.run(slack_events.over_http(world.http, server.ready().url, asked)) == {}
        eventually(lambda: gate.arrived)
        server.process.send_signal(blow)
        world.age_heartbeats()
        world.settle()
        assert thread.answers == ["Hi."]
        if blow == signal.SIGSTOP:
            transcript = [item.body for item in world.rows(Item)]
            gate.open()
            server.process.send_signal(signal.SIGCONT)
            eventually(lambda: re.search("overtaken|frozen", server.log.read_text()))
            assert [item.body for item in world.rows(Item)] == transcript
            world.stop()
            again = thread.saying("again", "Hi again.")
            assert world.background.run(slack_events.over_http(world.http, server.url, again)) == {}
            eventually(lambda: "Hi again." in str([each.body for each in world.rows(Item)]))
    gate.open()


def test_a_search_costs_the_queue_at_most_ten_statements_and_leaves_nothing_in_it(world, monkeypatch):
    statements, real = [], queue.Driver._insist

    async def counted(driver, send):
        statements.append(send)
        return await real(driver, send)

    # Without what the clock brings.
    monkeypatch.setattr(queue, "POLL", timedelta(hours=1))
    monkeypatch.setattr(presence, "HEARTBEAT_TIMEOUT", timedelta(hours=1))
    world.settle()
    world.bot.service.scheduler.pause()
    thread = world.thread()
    eventually(lambda: not queued(world.database))
    monkeypatch.setattr(queue.Driver, "_insist", counted)
    world.deliver(thread.saying("flats for Sara", call("search_properties", district="Smouha"), "These."))
    eventually(lambda: thread.answers and not world.is_busy() and not queued(world.database))
    assert 0 < len(statements) <= 10


def test_the_queues_log_is_kept_short_and_a_replica_that_stops_leaves_nothing(database):
    entries = "(now() - interval '1 day', -1, 'queued', 0, 'job'), (now(), -2, 'queued', 0, 'job')"
    sql(database, f"INSERT INTO pgqueuer_log (created, job_id, status, priority, entrypoint) VALUES {entries}")
    with closing(Replicas(database)):
        eventually(lambda: sql(database, "SELECT job_id FROM pgqueuer_log WHERE job_id < 0") == [-2])
    assert sql(database, "SELECT id FROM pgqueuer") == []


def test_the_migrated_tables_are_those_that_the_installed_pgqueuer_wants(url):
    async def missing():
        async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
            return (await Queries.from_psycopg_connection(connection).plan_upgrade()).statements

    assert [each for each in asyncio.run(missing()) if "pgqueuer_changed" not in each] == []
