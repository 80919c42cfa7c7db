"""Databases as a release left them."""

import json
from datetime import date, datetime
from pathlib import Path

from sqlalchemy import MetaData, text

from store.engine import migrations
from store.engine.database import connect

FIRST = json.loads((Path(__file__).parent / "0001.json").read_text(encoding="utf-8"))
_READERS = {bytes: bytes.fromhex, date: date.fromisoformat, datetime: datetime.fromisoformat}


def fill(url):
    """With the first release's schema, and the rows that it wrote."""
    engine = connect(url)
    migrations.migrate(engine, "0001")
    with engine.begin() as connection:
        for table in tables_of(connection):
            rows = [
                {name: _typed(table.c[name], each) for name, each in row.items()} for row in FIRST["tables"][table.name]
            ]
            connection.execute(table.insert(), rows)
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
