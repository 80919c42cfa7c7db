"""A small file beside a SQLite database, for what must be stored now while the database's one writer is busy."""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from store.engine.database import to_json
from store.engine.tables import Json


class Spooled(NamedTuple):
    id: int
    org_id: int
    kind: str
    body: Json


def path_for(database_file: Path) -> Path:
    return Path(f"{database_file}.spool")


class Spool:
    """For one thread at a time."""

    def __init__(self, database_file: Path) -> None:
        path_for(database_file).touch(mode=0o600)
        self._file = sqlite3.connect(path_for(database_file), isolation_level=None, check_same_thread=False)
        self._file.executescript("""
            PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA journal_mode=TRUNCATE;
            CREATE TABLE IF NOT EXISTS spool (id INTEGER PRIMARY KEY, org_id, kind, body);
        """)
        self.is_empty = self.oldest() is None

    def add(self, org_id: int, kind: str, body: Json) -> None:
        self._file.execute("INSERT INTO spool VALUES (NULL, ?, ?, ?)", (org_id, kind, to_json(body)))
        self.is_empty = False

    def oldest(self) -> Spooled | None:
        for row_id, org_id, kind, body in self._file.execute("SELECT * FROM spool ORDER BY id LIMIT 1").fetchall():
            return Spooled(row_id, org_id, kind, json.loads(body))
        return None

    def remove(self, spooled: Spooled) -> None:
        self._file.execute("DELETE FROM spool WHERE id = ?", (spooled.id,))
        self.is_empty = self.oldest() is None

    def remove_those(self, org_id: int, is_wanted: Callable[[str], bool]) -> None:
        for row_id, body in self._file.execute("SELECT id, body FROM spool WHERE org_id = ?", (org_id,)).fetchall():
            if is_wanted(body):
                self._file.execute("DELETE FROM spool WHERE id = ?", (row_id,))

    def close(self) -> None:
        self._file.close()
