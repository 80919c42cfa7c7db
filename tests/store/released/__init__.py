"""Databases as a release left them."""

import json
import lzma
from datetime import date, datetime
from pathlib import Path

from sqlalchemy import MetaData, text

from store.engine import migrations
from store.engine.database import connect

FIRST = json.loads((Path(__file__).parent / "0001.json").read_text(encoding="utf-8"))
SECOND = json.loads((Path(__file__).parent / "0007.json").read_text(encoding="utf-8"))
_READERS = {bytes: bytes.fromhex, date: date.fromisoformat, datetime: datetime.fromisoformat}


def fill(url):
    """With the first release's schema, and the rows that it wrote."""

    def rows_of(table):
        return [
            {name: _typed(table.c[name], each) for name, each in row.items()} for row in FIRST["tables"][table.name]
        ]

    _fill(url, "0001", rows_of)


def second_backup(folder):
    """The file that the second release's `simsar backup` wrote."""
    path = Path(folder, "0007.backup")
    path.write_bytes(lzma.decompress((Path(__file__).parent / "0007.backup.xz").read_bytes()))
    return path


def fill_as_the_second(url, folder):
    """With the second release's schema, and the rows of its backup."""
    stored = contents(f"sqlite:///{second_backup(folder)}")
    _fill(url, "0007", lambda table: stored[table.name])


def contents(url):
    engine = connect(url)
    with engine.connect() as connection:
        found = {
            each.name: connection.execute(each.select().order_by(*each.primary_key)).mappings().all()
            for each in tables_of(connection)
        }
    engine.dispose()
    return found


def _fill(url, revision, rows_of):
    engine = connect(url)
    migrations.migrate(engine, revision)
    with engine.begin() as connection:
        for table in tables_of(connection):
            connection.execute(table.insert(), rows_of(table))
            if engine.dialect.name == "postgresql" and "id" in table.c:
                connection.execute(
                    text(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")
                )
    engine.dispose()


def tables_of(connection):
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: migrations.is_ours(name) and name != "alembic_version")
    return schema.sorted_tables


def _typed(column, value):
    reader = _READERS.get(column.type.python_type) if isinstance(value, str) else None
    return reader(value) if reader else value
