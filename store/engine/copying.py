"""Copying every row from one database into another, each of either kind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, LargeBinary, Table, func, select, text

from store.engine.schema import metadata

BATCH = 2000
LastIds = dict[str, int]


@contextmanager
def snapshot(engine: Engine) -> Iterator[Connection]:
    """It sees the database as it was at one moment, and holds up no writer."""
    with engine.connect() as connection:
        if engine.dialect.name == "postgresql":
            connection = connection.execution_options(isolation_level="REPEATABLE READ")
            wait_for_ever(connection)
        else:
            connection.exec_driver_sql("BEGIN")
        yield connection


def wait_for_ever(connection: Connection) -> None:
    """PostgreSQL would end a transaction that is idle while the other database is at work."""
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def counts(connection: Connection) -> dict[str, int]:
    return {each.name: connection.scalar(select(func.count()).select_from(each)) or 0 for each in _tables()}


def replace_rows(source: Connection, target: Connection, progress: Callable[[float], None]) -> None:
    """No id that either database has given out will be given out again."""
    total, done = sum(counts(source).values()), 0
    used_before = last_ids(target)
    for table in reversed(_tables()):
        target.execute(table.delete())
    for table in _tables():
        holds_files = any(isinstance(each.type, LargeBinary) for each in table.c)
        batch = 1 if holds_files else BATCH
        rows = source.execute(table.select().order_by(*table.primary_key).execution_options(yield_per=batch))
        for some in rows.partitions():
            target.execute(table.insert(), [dict(zip(table.c.keys(), row, strict=True)) for row in some])
            done += len(some)
            progress(done / (total + 1))
    skip_ids(target, used_before)
    skip_ids(target, last_ids(source))
    progress(1)


def last_ids(connection: Connection) -> LastIds:
    if connection.dialect.name == "sqlite":
        return {row.name: row.seq for row in connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")}
    query = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id')::regclass)")
    return {each.name: connection.scalar(query, {"table": each.name}) or 0 for each in _tables() if "id" in each.c}


def skip_ids(connection: Connection, used: LastIds) -> None:
    present = last_ids(connection)
    for table in (each for each in _tables() if "id" in each.c):
        highest = connection.scalar(select(func.max(table.c.id))) or 0
        values = {"table": table.name, "last": max(highest, used.get(table.name, 0), present.get(table.name, 0))}
        if not values["last"]:
            continue
        if connection.dialect.name == "postgresql":
            connection.execute(text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :last)"), values)
        elif table.dialect_options["sqlite"]["autoincrement"]:
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)


def _tables() -> list[Table]:
    """Each after those that it points to."""
    return list(metadata().sorted_tables)
