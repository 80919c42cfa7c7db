"""Whatever database it is from, a backup is a SQLite file with Simsar's tables and a checksum of their rows."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from store import leases
from store.engine import copying, migrations, spool
from store.engine.database import connect

Progress = Callable[[float], None]
_SIGNATURE = b"SQLite format 3\0"
_SEAL = "backup_seal"


class Unrestorable(Exception):
    """The message gives the cause. Nothing has been replaced."""


def write(engine: Engine, path: Path, now: datetime, progress: Progress) -> None:
    """A file that is already there is replaced only by a whole one."""
    with TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        draft = Path(folder, "backup")
        with _opened(draft) as ours, copying.snapshot(engine) as source, ours.begin() as target:
            copying.replace_rows(source, target, progress)
        with closing(sqlite3.connect(draft)) as file:
            file.execute(
                f"CREATE TABLE {_SEAL} AS SELECT ? AS made_at, ? AS checksum", (now.isoformat(), _checksum(file))
            )
            file.execute("PRAGMA journal_mode=DELETE")
        _put_in_place(draft, path)


@contextmanager
def checked(path: Path, scratch: Path) -> Iterator[Engine]:
    """A copy of a backup, found whole and brought up to date. A copy that was kept before an upgrade will do too."""
    with TemporaryDirectory(dir=scratch, prefix=".restoring-") as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "backup")))
        _check(copy, path)
        try:
            with _opened(copy) as engine:
                yield engine
        except migrations.Newer:
            raise Unrestorable(f"{path} was written by a newer Simsar: upgrade this one first.") from None
        except migrations.Unsafe as error:
            raise Unrestorable(f"{path} cannot be brought up to date, as {error}.") from None


def restore(backup: Engine, engine: Engine, progress: Progress) -> Path | None:
    """All or nothing. Gives the file in which SQLite's old data is kept, if there was any."""
    if engine.dialect.name == "sqlite":
        return _swap_file(backup, engine, progress)
    try:
        migrations.migrate(engine)
    except migrations.Newer:
        raise Unrestorable("This database was written by a newer Simsar: restore into an empty one.") from None
    with copying.snapshot(backup) as source, engine.begin() as target:
        copying.allow_slow_work(target)
        if leases.is_any_replica_alive(target):
            raise Unrestorable("A simsar serve is using this database: stop every replica first.")
        copying.replace_rows(source, target, progress)
    return None


def _swap_file(backup: Engine, engine: Engine, progress: Progress) -> Path | None:
    """The old file may be damaged, so a new one is made beside it. Its log must never meet the new one."""
    file = Path(str(engine.url.database))
    kept = file.with_name(f"{file.name}.before-restore") if file.exists() else None
    with TemporaryDirectory(dir=file.parent, prefix=".restoring-") as folder:
        draft = Path(folder, "database")
        with _opened(draft) as new, copying.snapshot(backup) as source, new.begin() as target:
            copying.replace_rows(source, target, progress)
            copying.skip_ids(target, _last_ids_if_readable(engine) if kept else {})
        engine.dispose()
        if kept:
            _copy_with_its_log(file, kept)
        for stale in (Path(f"{file}-wal"), Path(f"{file}-shm"), spool.path_for(file)):
            stale.unlink(missing_ok=True)
        _put_in_place(draft, file)
    return kept


def _last_ids_if_readable(engine: Engine) -> copying.LastIds:
    with suppress(DBAPIError, sqlite3.Error), engine.connect() as old:
        old.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        return copying.last_ids(old)
    return {}


def _copy_with_its_log(file: Path, copy: Path) -> None:
    for suffix in ("", "-wal"):
        Path(f"{copy}{suffix}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copy(f"{file}{suffix}", f"{copy}{suffix}")


@contextmanager
def _opened(file: Path) -> Iterator[Engine]:
    engine = connect(f"sqlite:///{file}")
    try:
        migrations.migrate(engine)
        yield engine
    finally:
        engine.dispose()


def _check(copy: Path, path: Path) -> None:
    with copy.open("rb") as raw:
        header = raw.read(100)
    if not header or not _SIGNATURE.startswith(header[:16]):
        raise Unrestorable(f"{path} is {'not a backup of Simsar' if header else 'empty'}.")
    page_size, pages = int.from_bytes(header[16:18]), int.from_bytes(header[28:32])
    if len(header) < 100 or copy.stat().st_size < page_size * pages:
        raise Unrestorable(f"{path} is cut off: its end is missing. Copy it again, or use another backup.")
    try:
        with closing(sqlite3.connect(copy)) as file:
            tables = {name for (name,) in file.execute("SELECT name FROM sqlite_master")}
            if not tables >= {"alembic_version", "orgs"}:
                raise Unrestorable(f"{path} is not a backup of Simsar.")
            version = file.execute("SELECT version_num FROM alembic_version").fetchone()
            if version and version[0] > migrations.LATEST:
                return  # It is refused for that, which is the more useful thing to say.
            is_whole = file.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            if is_whole and _SEAL in tables:
                is_whole = file.execute(f"SELECT checksum FROM {_SEAL}").fetchone() == (_checksum(file),)
    except sqlite3.DatabaseError:
        is_whole = False
    if not is_whole:
        raise Unrestorable(f"{path} is damaged. Copy it again, or use another backup.")


def _checksum(file: sqlite3.Connection) -> str:
    digest = sha256()
    for (name,) in file.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name").fetchall():
        if name != _SEAL and migrations.is_ours(name):
            for row in file.execute(f'SELECT * FROM "{name}" ORDER BY rowid'):
                digest.update(repr(row).encode())
    return digest.hexdigest()


def _put_in_place(draft: Path, path: Path) -> None:
    draft.chmod(0o600)  # It holds every customer.
    with draft.open("rb") as written:
        os.fsync(written.fileno())
    draft.replace(path)
