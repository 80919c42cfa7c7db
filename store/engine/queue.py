"""PgQueuer's queue, as one replica uses it. Importing this needs the `postgres` extra."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any, Protocol, Self, TypeVar

import psycopg
from pgqueuer import Job, PsycopgDriver, Queries, QueueManager
from pgqueuer.adapters.persistence.qb import QueryBuilderEnvironment, QueryQueueBuilder, QuerySchedulerBuilder
from pgqueuer.core.tm import TaskManager
from pgqueuer.domain.settings import DBSettings
from pgqueuer.models import TableChangedEvent
from pgqueuer.ports.driver import NotifyCallback
from sqlalchemy import Engine

from store.engine import failures, presence

T = TypeVar("T")

POLL = timedelta(seconds=2)  # For the jobs of a replica that has gone silent.
BATCH = 100
RETRY_SECONDS = 0.5
CLOSING_SECONDS = 1
DEAD_AFTER_SECONDS = 20  # Without a look for jobs, which is due at each poll.
LOG_SECONDS = 600  # How often the queue's log is cleared of entries that are older than this.

_log = logging.getLogger(__name__)
_ENTRYPOINT = "job"
# A new connection may mend these: a server that a failover has made read-only, and what some poolers call any fault.
_OF_THIS_CONNECTION = ("25006", "XX000")
_NAMES = DBSettings.model_construct()  # The migration's. They would be read from variables as common as CHANNEL.
_TRIM_THE_LOG = "DELETE FROM pgqueuer_log WHERE created < now() - $1::interval"


class Worker(Protocol):
    async def take(self, payload: bytes) -> None:
        """Do the job. Its key stays taken until this returns."""

    def queue_again(self, payload: bytes) -> None:
        """Offer the job anew. It is about to leave the queue undone."""


class Refused(Exception):
    """The database will not let the queue work. The message is its reason."""


class _WatchedQueries(Queries):
    """PgQueuer's statements, with the time of its last look for jobs.

    Only that shows its manager to be alive. The task of one that has died goes on waiting for the replica's own job.
    """

    looked_at = 0.0

    async def dequeue(self, *args: Any, **kwargs: Any) -> list[Job]:
        jobs = await super().dequeue(*args, **kwargs)
        self.looked_at = time.monotonic()
        return jobs


class Queue:
    """Jobs under keys. A key has at most one job, waiting or running, among all replicas."""

    def __init__(self, engine: Engine, replica: str, worker: Worker) -> None:
        self._driver, self._worker = Driver(engine), worker
        builders = (QueryBuilderEnvironment(_NAMES), QueryQueueBuilder(_NAMES), QuerySchedulerBuilder(_NAMES))
        self._queries = _WatchedQueries(self._driver, *builders)
        self._manager = QueueManager(self._queries, _NAMES.channel)
        self._manager.entrypoint(_ENTRYPOINT)(self._take)
        self._manager.entrypoint(replica)(self._be_present)
        self._is_present, self._is_closing = asyncio.Event(), asyncio.Event()

    @property
    def is_taking_jobs(self) -> bool:
        return time.monotonic() - self._queries.looked_at < DEAD_AFTER_SECONDS

    async def open(self) -> None:
        """Begin to take jobs. Raises `Refused`."""
        run = self._manager.run(
            dequeue_timeout=POLL,
            batch_size=BATCH,
            heartbeat_timeout=presence.HEARTBEAT_TIMEOUT,
            log_aggregation_interval=timedelta(0),
        )
        self._managing = asyncio.create_task(run)
        self._managing.add_done_callback(lambda _task: self._is_present.set())
        await self._is_present.wait()
        if self._managing.done() and (error := self._managing.exception()):
            raise Refused(str(error).partition("\n")[0]) from error

    async def put(self, payloads: Mapping[str, bytes]) -> set[str]:
        """Queue a job under each key, in one statement. Gives the keys that had none already."""
        keys = sorted(payloads)  # So that no two replicas wait for each other.
        ids = await self._queries.enqueue(
            [_ENTRYPOINT] * len(keys),
            [payloads[key] for key in keys],
            [0] * len(keys),
            dedupe_key=[sha256(key.encode()).hexdigest() for key in keys],  # An index would refuse some keys.
            on_conflict="skip",
        )
        if any(ids):
            await self._driver.notify(_NAMES.channel, _news_of_an_insert())
        return {key for key, job_id in zip(keys, ids, strict=True) if job_id}

    def take_no_more(self) -> None:
        self._manager.shutdown.set()

    async def close(self) -> None:
        """Record the jobs that have ended. If the database is down, the others will notice their silence."""
        self.take_no_more()
        self._is_closing.set()
        await asyncio.wait([self._managing], timeout=CLOSING_SECONDS)
        self._managing.cancel()
        await self._driver.close()

    async def _take(self, job: Job) -> None:
        """PgQueuer lets a job's former holder end it, as a frozen one would on waking. So an old job is replaced."""
        assert job.payload
        if job.updated - job.created > presence.HEARTBEAT_TIMEOUT:
            self._worker.queue_again(job.payload)
        else:
            await self._worker.take(job.payload)

    async def _be_present(self, _job: Job) -> None:
        """The replica's own job, which ends when the queue is closed."""
        self._is_present.set()
        trimming = asyncio.create_task(self._keep_the_log_short())
        await self._is_closing.wait()
        trimming.cancel()

    async def _keep_the_log_short(self) -> None:
        while True:
            await self._driver.execute(_TRIM_THE_LOG, timedelta(seconds=LOG_SECONDS))
            await asyncio.sleep(LOG_SECONDS)


class Driver:
    """PgQueuer's way to the database: one connection that keeps nothing in its session, so a pooler may stand between.

    Notifications stay in this process, as LISTEN needs a session. After trouble that may pass, a statement is
    repeated on a new connection, as PgQueuer's manager would otherwise stop. At worst that runs a job once too often.
    """

    def __init__(self, engine: Engine) -> None:
        self.shutdown, self.tm = asyncio.Event(), TaskManager()
        _, address = engine.dialect.create_connect_args(engine.url)
        self._options: dict[str, Any] = {**address, "context": None, "connect_timeout": 5, "client_encoding": "utf8"}
        self._connection: psycopg.AsyncConnection | None = None
        self._one_at_a_time = asyncio.Lock()
        self._listeners: list[NotifyCallback] = []

    async def fetch(self, query: str, *args: object) -> list[dict[str, object]]:
        return await self._insist(lambda driver: driver.fetch(query, *args))

    async def execute(self, query: str, *args: object) -> str:
        return await self._insist(lambda driver: driver.execute(query, *args))

    async def add_listener(self, channel: str, callback: NotifyCallback) -> None:
        self._listeners.append(callback)

    async def notify(self, channel: str, payload: str) -> None:
        for listener in self._listeners:
            listener(payload)

    async def close(self) -> None:
        self.shutdown.set()
        await self._disconnect()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """The connection outlasts the manager, which still records its last jobs."""

    async def _insist(self, send: Callable[[PsycopgDriver], Awaitable[T]]) -> T:
        async with self._one_at_a_time:
            while not self.shutdown.is_set():
                try:
                    return await send(PsycopgDriver(await self._connect()))
                except Exception as error:
                    state = getattr(error, "sqlstate", None)
                    if not _may_pass(error):
                        _log.error("the database refused the queue (SQLSTATE %s)", state, exc_info=True)
                        raise
                    _log.warning("a statement failed (SQLSTATE %s)", state, exc_info=True)
                    await self._disconnect()
                    await asyncio.sleep(RETRY_SECONDS)
        raise psycopg.InterfaceError("The queue is closed")

    async def _connect(self) -> psycopg.AsyncConnection:
        if not self._connection:
            connecting = psycopg.AsyncConnection.connect(autocommit=True, prepare_threshold=None, **self._options)
            self._connection = await connecting
        return self._connection

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()


def _may_pass(error: Exception) -> bool:
    if state := getattr(error, "sqlstate", None):
        return failures.is_busy(error) or state in _OF_THIS_CONNECTION
    return isinstance(error, psycopg.OperationalError | psycopg.InterfaceError | OSError)


def _news_of_an_insert() -> str:
    event = TableChangedEvent(
        type="table_changed_event",
        operation="insert",
        table=_NAMES.queue_table,
        channel=_NAMES.channel,
        sent_at=datetime.now(UTC),
    )
    return event.model_dump_json()
