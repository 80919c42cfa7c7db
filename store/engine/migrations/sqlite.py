"""What SQLite needs so that a migration loses nothing.

It can alter little in place, so Alembic rebuilds a table: it copies the rows into a new one, and drops the old. With
foreign keys on, that drop would cascade. It also forgets the table's triggers, its indexes on expressions, its
AUTOINCREMENT and its last id.
"""

import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, event

_REBUILDING = "_alembic_tmp_"
_IS_ON_AN_EXPRESSION = "SELECT 1 FROM pragma_index_xinfo(?) WHERE cid = -2"

warnings.filterwarnings("ignore", "Skipped unsupported reflection of expression-based index")  # They are kept here.


@contextmanager
def migrating(connection: Connection, copy_as: str | None) -> Iterator[None]:
    """One transaction. `copy_as` is a suffix for a copy of the file, made first."""
    run = connection.exec_driver_sql
    if copy_as:
        _copy(connection, Path(f"{connection.engine.url.database}.{copy_as}"))
    run("PRAGMA journal_mode=WAL")
    run("PRAGMA foreign_keys=OFF")  # It cannot be changed inside a transaction.
    try:
        run("BEGIN IMMEDIATE")  # The driver begins none for DDL.
        with _keeping_what_a_rebuild_forgets(connection):
            yield
        connection.commit()
    finally:
        connection.rollback()
        run("PRAGMA foreign_keys=ON")


def tables_with_broken_keys(connection: Connection) -> list[str]:
    return sorted({row[0] for row in connection.exec_driver_sql("PRAGMA foreign_key_check")})


def _copy(connection: Connection, path: Path) -> None:
    source: Any = connection.connection.driver_connection
    path.unlink(missing_ok=True)
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as copy:
        source.backup(copy)


@contextmanager
def _keeping_what_a_rebuild_forgets(connection: Connection) -> Iterator[None]:
    run = connection.exec_driver_sql
    last_ids: dict[str, int] = {}
    forgotten: dict[str, str] = {}  # The SQL of each trigger and index, by its name.

    def before_create(new: Table, creating_on: Connection, **_: object) -> None:
        if creating_on is not connection or not new.name.startswith(_REBUILDING):
            return
        name = new.name.removeprefix(_REBUILDING)
        for kind, own_name, sql in run("SELECT type, name, sql FROM sqlite_master WHERE tbl_name = ?", (name,)).all():
            if kind == "trigger" or (kind == "index" and run(_IS_ON_AN_EXPRESSION, (own_name,)).first()):
                forgotten[own_name] = sql
            elif kind == "table" and "AUTOINCREMENT" in sql:
                new.dialect_options["sqlite"]["autoincrement"] = True
                last_id = run("SELECT seq FROM sqlite_sequence WHERE name = ?", (name,)).scalar() or 0
                last_ids[name] = max(last_id, last_ids.get(name, 0))

    event.listen(Table, "before_create", before_create)
    try:
        yield
    finally:
        event.remove(Table, "before_create", before_create)
    for name, last_id in last_ids.items():
        if not run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", (last_id, name)).rowcount:
            run("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", (name, last_id))
    for name, sql in forgotten.items():
        if not run("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).first():
            run(sql)
