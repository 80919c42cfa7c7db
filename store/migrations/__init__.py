"""Alembic migrations, run at every start. Revisions are numbered: 0001, 0002, …"""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import Connection, Engine, inspect, text

if TYPE_CHECKING:
    from alembic.config import Config

HERE = Path(__file__).parent
LATEST = max(path.name[:4] for path in (HERE / "versions").glob("[0-9]*.py"))
ADVISORY_LOCK = 0x51A5A2


def migrate(engine: Engine) -> None:
    """Bring the schema up to date, all or nothing. Of two processes that start at once, one waits for the other."""
    is_sqlite = engine.dialect.name == "sqlite"
    lock: AbstractContextManager[object] = FileLock(f"{engine.url.database}.migrating") if is_sqlite else nullcontext()
    with lock, engine.begin() as connection:
        if not is_sqlite:
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": ADVISORY_LOCK})
        current = _revision(connection)
        if current > LATEST:
            raise LookupError(current)
        if current < LATEST:
            from alembic import command  # Slow to import, and seldom needed.

            if is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver begins none for DDL.
            command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(HERE).replace("%", "%%"))
    return config


def is_ours(name: str | None, *_: object) -> bool:
    """False for what migrations make without a model: the full-text index and Procrastinate's tables."""
    return not (name or "").startswith(("passages_fts", "procrastinate_"))


def _revision(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(text("SELECT version_num FROM alembic_version")) or ""
