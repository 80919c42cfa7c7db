"""Opening the database, and running transactions on it from async code."""

import glob
import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session, sessionmaker

from store.engine import failures, files, postgres, writer
from store.engine.db import Db, Job
from store.engine.fairness import IS_FOR_AN_ACK, FairPool
from store.engine.migrations import InUse, Newer, NotUtf8, Unsafe, migrate, require_utf8_if_new
from store.engine.schema import metadata

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 4  # For turns, for acks and for surveys.
COMPILED_STATEMENTS = 2000  # That are kept. The tools alone use about the 500 that SQLAlchemy would.
OLDEST_SQLITE = (3, 34)  # That of RHEL 9 and Debian 11. It has no RETURNING.

READERS_SECONDS = 5  # How long a scrub waits for them. Nobody can write meanwhile.
BROKEN_FOR_SECONDS = 20  # After a write has failed. Whatever made it is tried again sooner than this.

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str)


def to_json(value: Any) -> str:
    """Half of a surrogate pair, which JSON can hold and UTF-8 cannot, becomes "?"."""
    return _ENCODER.encode(value).encode(errors="replace").decode()


class Unusable(Exception):
    """The database cannot be opened. The message says how to mend that."""


class Database:
    """Async code runs a transaction in one of three ways: `run`, `step` or `survey`. Each takes a plain function.

    Inside `for_an_ack`, each goes ahead of the rest. Code that is not async opens `transaction` or `across_orgs`.
    """

    def __init__(self, url: str, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.clock = clock
        self.wake: Callable[[set[Job]], None] = lambda _jobs: None  # Hears of a commit's jobs, in any thread.
        self.engine = connect(url)
        self._broken_until = 0.0
        metadata()  # So that every key finds the table that it names.
        bring_up_to_date(self.engine)
        begins_late = self.engine.execution_options(**{postgres.BEGINS_LATE: True})
        self._sessions = sessionmaker(begins_late, expire_on_commit=False, autoflush=False)
        # Neither an ack nor a tick waits behind a queue of turns.
        self._workers = FairPool(THREADS, THREADS // 2, "db", rests=True)
        self._surveys = FairPool(THREADS, THREADS, "db-survey")
        ack_threads = 1 if self.file else THREADS
        self._acks = FairPool(ack_threads, ack_threads, "db-ack")
        self._writer = writer.Writer(self.across_orgs) if self.file else None  # PostgreSQL groups commits itself.

    @property
    def file(self) -> Path | None:
        return file_of(self.engine)

    @property
    def is_broken(self) -> bool:
        """Whether it has lately failed in a way that needs a person, as with a full disk. Reads may still work."""
        return time.monotonic() < self._broken_until

    @contextmanager
    def transaction(self, org_id: int) -> Iterator[Db]:
        with self.across_orgs() as session:
            db = Db(session, org_id, self.clock())
            yield db
        self.wake(db.jobs)

    @contextmanager
    def across_orgs(self) -> Iterator[Session]:
        """An unbound transaction, for `store.firm.orgs` and `store.sweeps`. No tool can reach one."""
        with self._sessions() as session:
            try:
                yield session
                session.commit()
            except Exception as error:
                if failures.is_broken(error):
                    self._broken_until = time.monotonic() + BROKEN_FOR_SECONDS
                raise

    async def run(self, org_id: int, work: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` in a thread, in a transaction of its own."""

        def transact() -> T:
            with self.transaction(org_id) as db:
                return work(db, *args, **kwargs)

        return await (self._acks if IS_FOR_AN_ACK.get() else self._workers).run(org_id, transact)

    async def step(self, org_id: int, work: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Like `run`, for a write of a few rows, which may share its commit with others. It must not roll back.

        On SQLite, one that is for an ack soon gives up if an import has the lock.
        """
        if not self._writer:
            return await self.run(org_id, work, *args, **kwargs)

        def write(session: Session) -> tuple[T, set[Job]]:
            db = Db(session, org_id, self.clock())
            return work(db, *args, **kwargs), db.jobs

        result, jobs = await self._writer.run(org_id, write)
        self.wake(jobs)
        return result

    async def survey(self, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Like `run`, across orgs."""

        def transact() -> T:
            with self.across_orgs() as session:
                return work(session, *args, **kwargs)

        return await (self._acks if IS_FOR_AN_ACK.get() else self._surveys).run(None, transact)

    def scrub(self) -> bool:
        """Clear what was deleted from SQLite's free pages and its log. False if a reader keeps it there for now."""
        if self.file:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
        return self.empty_the_log(seconds=READERS_SECONDS)

    def empty_the_log(self, *, seconds: float) -> bool:
        """Move SQLite's log into its file. False if a reader, such as a backup, is still at work after that long."""
        if not self.file:
            return True
        with closing(sqlite3.connect(self.file, timeout=seconds)) as connection:
            is_busy, *_pages = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not is_busy

    def copies(self, home: Path) -> list[Path]:
        """Those that were kept before an upgrade or a restore."""
        stem = stem_of_copies(self.engine, home)
        return sorted(stem.parent.glob(f"{glob.escape(stem.name)}.before-*"))

    def close(self) -> None:
        self._workers.close()
        if self._writer:
            self._writer.close()
        self._surveys.close()
        self._acks.close()
        self.engine.dispose()


def file_of(engine: Engine) -> Path | None:
    """SQLite's file; None on PostgreSQL."""
    return Path(str(engine.url.database)) if engine.dialect.name == "sqlite" else None


def stem_of_copies(engine: Engine, home: Path) -> Path:
    """What the names of a database's older copies start with. SQLite's lie beside it, and PostgreSQL's in `home`."""
    return file_of(engine) or home / "postgresql"


def exists(address: str) -> bool:
    """Whether Simsar has a database there. It makes none."""
    engine = connect(address)
    if file := file_of(engine):
        return file.exists() and (not file.is_file() or file.stat().st_size > 0)
    try:
        with _explaining_failures(), engine.connect() as connection:
            require_utf8_if_new(connection)
            return inspect(connection).has_table("alembic_version")
    finally:
        engine.dispose()


def bring_up_to_date(engine: Engine) -> None:
    """Make the database or migrate it, and see that a SQLite one is its owner's alone."""
    with _explaining_failures():
        if file := file_of(engine):
            if not file.exists():  # SQLite gives its log the same permissions.
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                file.touch(files.OWNER_ONLY)
            files.make_private(files.with_its_companions(file.resolve()))
            files.remove_abandoned_folders(file.resolve().parent)
        migrate(engine)


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, OSError, sqlite3.Error) as error:
        cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
        raise Unusable(f"The database could not be opened ({cause}): check SIMSAR_DATABASE_URL.") from error
    except Unsafe as error:
        raise Unusable(f"The database was not upgraded, as {error}. It is as it was: keep the old Simsar.") from error
    except InUse as error:
        raise Unusable("An older simsar serve is using this database: stop every replica, then upgrade.") from error
    except Newer as error:
        raise Unusable("The database was written by a newer Simsar: upgrade this one.") from error
    except NotUtf8 as error:
        raise Unusable(
            f"The database's encoding is {error}, and Simsar needs UTF8: make one with"
            " createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0 NAME."
        ) from error


def connect(address: str) -> Engine:
    try:
        url: URL | None = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    sizes = {"pool_size": 3 * THREADS, "max_overflow": 6, "query_cache_size": COMPILED_STATEMENTS}
    create = partial(create_engine, json_serializer=to_json, hide_parameters=True, **sizes)
    if url and url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise Unusable(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Simsar needs 3.34 or later:"
                " use a newer Python, or set SIMSAR_DATABASE_URL to PostgreSQL."
            )
        engine = create(
            url.set(drivername="sqlite"), connect_args={"timeout": writer.PATIENCE, "isolation_level": "IMMEDIATE"}
        )
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if url and url.get_backend_name() in ("postgresql", "postgres"):
        try:
            # No statement is prepared until `postgres.prepare` has seen that no pooler is between.
            options = {"connect_timeout": 5, "prepare_threshold": None, "client_encoding": "utf8"}
            engine = create(url.set(drivername="postgresql+psycopg"), connect_args=options)
        except ImportError as error:
            raise Unusable('PostgreSQL needs an extra: run pip install ".[postgres]" in the checkout.') from error
        postgres.prepare(engine)
        return engine
    raise Unusable("Set SIMSAR_DATABASE_URL to sqlite:///path/to/file.db or postgresql://user:password@host/name.")


def _prepare_sqlite(connection: Any, _record: object) -> None:
    # FULL: what Slack was told we have must survive a power cut.
    connection.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA cache_size=-16000")
