"""Alembic migrations, run at every start. Revisions are numbered: 0001, 0002, …"""

from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import Connection, Engine, func, inspect, select, table, text

from store.engine import presence
from store.engine.migrations import sqlite

if TYPE_CHECKING:
    from alembic.config import Config

HERE = Path(__file__).parent
LATEST = max(path.name[:4] for path in (HERE / "versions").glob("[0-9]*.py"))
ADVISORY_LOCK = 0x51A5A2


class Newer(Exception):
    """The database was written by a later release."""


class Unsafe(Exception):
    """A migration would have lost or broken something, and so was undone."""


class InUse(Exception):
    """A replica of an earlier release is still serving from the database."""


class NotUtf8(Exception):
    """PostgreSQL's database has another encoding, which the message names."""


def migrate(engine: Engine, to: str | None = None) -> None:
    """Bring the schema up to date, all or nothing. Of two processes that start at once, one waits for the other."""
    to = to or LATEST
    if engine.dialect.name == "sqlite":
        with FileLock(f"{engine.url.database}.migrating"), engine.connect() as connection:
            if (current := _revision(connection)) < to:
                with sqlite.migrating(connection, copy_as=f"before-{to}" if current else None):
                    _upgrade(connection, to)
        return
    with engine.begin() as connection:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": ADVISORY_LOCK})
        require_utf8_if_new(connection)
        if (current := _revision(connection)) < to:
            if current and presence.stays_in_use(connection):
                raise InUse
            _upgrade(connection, to)


def require_utf8_if_new(connection: Connection) -> None:
    """In any other encoding PostgreSQL cannot hold or search Arabic. A database that is in use still opens."""
    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding != "UTF8" and not _revision(connection):
        raise NotUtf8(encoding)


def _upgrade(connection: Connection, to: str) -> None:
    from alembic import command  # Slow to import, and seldom needed.

    before = _row_counts(connection)
    command.upgrade(alembic_config(connection), to)
    after = _row_counts(connection)
    if shrunk := [name for name, count in before.items() if after.get(name, 0) < count]:
        raise Unsafe(f"it would have lost rows of {', '.join(shrunk)}")
    if connection.dialect.name == "sqlite" and (broken := sqlite.tables_with_broken_keys(connection)):
        raise Unsafe(f"it would have left rows of {', '.join(broken)} pointing at nothing")


def _row_counts(connection: Connection) -> dict[str, int]:
    names = filter(is_ours, inspect(connection).get_table_names())
    return {name: connection.scalar(select(func.count()).select_from(table(name))) or 0 for name in names}


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "is_new": not _revision(connection)})
    config.set_main_option("script_location", str(HERE).replace("%", "%%"))
    return config


def is_ours(name: str | None, *_: object) -> bool:
    """False for what migrations make without a model: the indexes of text and of needs, and each release's queue."""
    return not (name or "").startswith(
        ("passages_fts", "ix_customers_needs", "ix_customers_email", "pgqueuer", "procrastinate_", "replicas", "leases")
    )


def _revision(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    revision: str = connection.scalar(text("SELECT version_num FROM alembic_version")) or ""
    if revision > LATEST:
        raise Newer(revision)
    return revision
