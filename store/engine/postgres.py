"""PostgreSQL's connections, set up to be sent no statement that a transaction can do without.

A read sees what is committed, inside a transaction or not. So a `Database`'s transaction begins at its first write or
lock, as on SQLite, and one that only reads costs no BEGIN and no COMMIT.
"""

import re
import selectors
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Engine, event
from sqlalchemy.exc import DisconnectionError

# Execution options: of an engine, and of a write that commits by itself unless a transaction is open.
BEGINS_LATE = "begins_late"
ALONE = "alone"

PREPARED_AFTER = 2  # Runs of a statement on one connection. Most of ours take longer to plan than to run.

# A replica that freezes inside a transaction must not keep its locks.
_LIMIT_IDLENESS = "idle_in_transaction_session_timeout = '10s'"
_IS_POOLED = "is_pooled"
_MORE_THAN_A_READ = re.compile(r"\bFOR (?:NO KEY |KEY )?(?:UPDATE|SHARE)\b|\b(?:pg_|set_config)", re.IGNORECASE)


def prepare(engine: Engine) -> None:
    event.listen(engine, "connect", _on_connect)
    event.listen(engine, "checkout", _on_checkout)
    event.listen(engine, "begin", _on_begin)
    event.listen(engine, "before_cursor_execute", _before_statement)


def begin(connection: Connection) -> None:
    """Have the driver begin a transaction with its next statement, if none is open."""
    driver: Any = connection.connection.driver_connection
    if driver.autocommit:
        driver.autocommit = False
        if connection.info[_IS_POOLED]:
            connection.exec_driver_sql(f"SET LOCAL {_LIMIT_IDLENESS}")


def allow_slow_work(connection: Connection) -> None:
    """Lift the limit on idleness, and use no plan that was kept from when a table was small."""
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")
    connection.exec_driver_sql("SET LOCAL plan_cache_mode = force_custom_plan")


def _on_connect(driver: Any, record: Any) -> None:
    """A pooler may give each transaction another session, so nothing is kept in one. It makes up its process id."""
    [process_id] = driver.execute("SELECT pg_backend_pid()").fetchone()
    record.info[_IS_POOLED] = process_id != driver.info.backend_pid
    if not record.info[_IS_POOLED]:
        driver.execute(f"SET {_LIMIT_IDLENESS}")
        driver.prepare_threshold = PREPARED_AFTER
    driver.commit()


def _on_checkout(driver: Any, _record: object, _proxy: object) -> None:
    """An idle connection has something to read only if the server has hung up. Then the pool opens another."""
    with selectors.DefaultSelector() as selector:
        selector.register(driver.fileno(), selectors.EVENT_READ)
        if selector.select(0):
            raise DisconnectionError


def _on_begin(connection: Connection) -> None:
    driver: Any = connection.connection.driver_connection
    driver.autocommit = True
    if not connection.get_execution_options().get(BEGINS_LATE):
        begin(connection)


def _before_statement(connection: Connection, _cursor: object, statement: str, _values: object, *rest: Any) -> None:
    context, _is_many = rest
    if not (_only_reads(statement) or context.execution_options.get(ALONE)):
        begin(connection)


@lru_cache(2000)
def _only_reads(statement: str) -> bool:
    return statement.startswith("SELECT") and not _MORE_THAN_A_READ.search(statement)
