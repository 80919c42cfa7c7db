"""Opening the database, and running transactions on it from async code."""

import asyncio
import contextvars
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session, sessionmaker

from store.engine.db import Db, Job
from store.engine.migrations import Newer, Unsafe, migrate
from store.engine.schema import metadata

P = ParamSpec("P")
T = TypeVar("T")

WORK_THREADS = 4
RACES = 3
GIVE_WAY_SECONDS = 0.5

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


class Unusable(Exception):
    """The database cannot be opened. The message says how to mend that."""


class Waker(Protocol):
    """Hears of a transaction's jobs. One engine queues them inside it; the other starts them after it."""

    def before_commit(self, db: Db) -> None: ...
    def after_commit(self, jobs: set[Job]) -> None: ...


def is_outage(error: BaseException) -> bool:
    """Whether the database is down or busy, as opposed to having refused what we asked."""
    lost = isinstance(error, DBAPIError) and error.connection_invalidated
    return lost or isinstance(error, OperationalError | InterfaceError | PoolTimeout)


class Database:
    def __init__(self, url: str, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.clock = clock
        self.waker: Waker | None = None
        self.engine = connect(url)
        metadata()  # So that every key finds the table that it names.
        try:
            migrate(self.engine)
        except (DBAPIError, OSError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise Unusable(f"The database could not be opened ({cause}): check SIMSAR_DATABASE_URL.") from error
        except Unsafe as error:
            raise Unusable(
                f"The database was not upgraded, as {error}. It is as it was: keep the old Simsar."
            ) from error
        except Newer as error:
            raise Unusable("The database was written by a newer Simsar: upgrade this one.") from error
        self._sessions = sessionmaker(self.engine, expire_on_commit=False, autoflush=False)
        self._workers = ThreadPoolExecutor(WORK_THREADS, "db")
        # Slack's ack waits for this thread alone, never behind a queue of turns.
        self._doorman = ThreadPoolExecutor(1 if self.file else WORK_THREADS, "db-ack")
        self._at_door, self._door_is_clear = 0, threading.Event()
        self._door_is_clear.set()

    @property
    def file(self) -> Path | None:
        """SQLite's file; None on PostgreSQL."""
        return Path(str(self.engine.url.database)) if self.engine.dialect.name == "sqlite" else None

    @property
    def postgres_url(self) -> str:
        return self.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)

    @contextmanager
    def transaction(self, org_id: int) -> Iterator[Db]:
        with self.across_orgs() as session:
            db = Db(session, org_id, self.clock())
            yield db
            if self.waker and db.jobs:
                self.waker.before_commit(db)
        if self.waker and db.jobs:
            self.waker.after_commit(db.jobs)

    @contextmanager
    def across_orgs(self) -> Iterator[Session]:
        """An unbound transaction, for `store.orgs` and `store.sweeps`. No tool can reach one."""
        with self._sessions() as session:
            yield session
            session.commit()

    async def run(self, org_id: int, work: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` in a thread, in a transaction of its own."""

        def transact() -> T:
            self._door_is_clear.wait(GIVE_WAY_SECONDS)  # An ack has a deadline; a turn has none.
            with self.transaction(org_id) as db:
                return work(db, *args, **kwargs)

        return await _in_thread(self._workers, transact)

    async def receive(self, org_id: int, work: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Like `run`, for what an ack waits on. The loser of a race to insert runs again, and finds the row."""

        def transact(tries: int = RACES) -> T:
            try:
                with self.transaction(org_id) as db:
                    return work(db, *args, **kwargs)
            except IntegrityError:
                if tries == 1:
                    raise
                return transact(tries - 1)

        self._at_door += 1
        self._door_is_clear.clear()
        try:
            return await _in_thread(self._doorman, transact)
        finally:
            self._at_door -= 1
            if not self._at_door:
                self._door_is_clear.set()

    async def survey(self, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Like `run`, across orgs."""

        def transact() -> T:
            with self.across_orgs() as session:
                return work(session, *args, **kwargs)

        return await _in_thread(self._doorman, transact)

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)
        self._doorman.shutdown(cancel_futures=True)
        self.engine.dispose()


async def _in_thread(pool: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(pool, contextvars.copy_context().run, work)


def connect(address: str) -> Engine:
    try:
        url: URL | None = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    create = partial(create_engine, json_serializer=to_json, hide_parameters=True, pool_size=2 * WORK_THREADS)
    if url and url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        engine = create(url.set(drivername="sqlite"), connect_args={"timeout": 60, "isolation_level": "IMMEDIATE"})
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if url and url.get_backend_name() in ("postgresql", "postgres"):
        # A replica that freezes inside a transaction must not keep its locks.
        options = f"{url.query.get('options', '')} -c idle_in_transaction_session_timeout=10s"
        try:
            return create(
                url.set(drivername="postgresql+psycopg"),
                connect_args={"options": options, "connect_timeout": 5},
                pool_pre_ping=True,
            )
        except ImportError as error:
            raise Unusable('PostgreSQL needs an extra: run pip install ".[postgres]" in the checkout.') from error
    raise Unusable("Set SIMSAR_DATABASE_URL to sqlite:///path/to/file.db or postgresql://user:password@host/name.")


def _prepare_sqlite(connection: Any, _record: object) -> None:
    # FULL: what Slack was told we have must survive a power cut.
    connection.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA cache_size=-16000")
