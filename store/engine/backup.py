"""Whatever database it is from, a backup is a SQLite file with Simsar's tables and a checksum of their rows."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from store.engine import copying, files, migrations, presence, spool
from store.engine.database import Unusable, bring_up_to_date, connect, file_of, stem_of_copies
from store.firm.orgs import LOCAL

Progress = Callable[[float], None]
_SIGNATURE = b"SQLite format 3\0"
_SEAL = "backup_seal"
_FIRMS_WITH_DATA = "SELECT team_id FROM orgs WHERE " + " OR ".join(
    f"EXISTS (SELECT 1 FROM {table} WHERE org_id = orgs.id)"
    for table in ("properties", "customers", "documents", "conversations")
)


class Unrestorable(Exception):
    """The message gives the cause. Nothing has been replaced."""


class Checked(NamedTuple):
    """A scratch copy of a backup, found whole and brought up to date."""

    engine: Engine
    made_at: datetime | None  # None for a plain copy of a database, as is kept before an upgrade.


def write(engine: Engine, path: Path, now: datetime, progress: Progress) -> None:
    """A file that is already there is replaced only by a whole one."""
    with files.replacing(path) as draft:
        with _opened(draft) as ours, copying.snapshot(engine) as source, ours.begin() as target:
            copying.replace_rows(source, target, progress)
        with closing(sqlite3.connect(draft)) as file:
            file.execute(
                f"CREATE TABLE {_SEAL} AS SELECT ? AS made_at, ? AS checksum", (now.isoformat(), _checksum(file))
            )
            file.execute("PRAGMA journal_mode=DELETE")


def firms_with_data(engine: Engine) -> set[str]:
    with engine.connect() as connection:
        return set(connection.exec_driver_sql(_FIRMS_WITH_DATA).scalars())


def firms_lost_by_replacing(path: Path, engine: Engine) -> list[str]:
    """The team ids in an earlier backup, if this database has the data of none of them, and so is the wrong one."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1&mode=ro", uri=True)) as file:
            earlier = {team_id for (team_id,) in file.execute(_FIRMS_WITH_DATA)}
    except sqlite3.Error:
        return []  # No backup is there.
    present = firms_with_data(engine)
    has_joined_slack_since = earlier == {LOCAL} and bool(present)
    return [] if earlier & present or has_joined_slack_since else sorted(earlier)


@contextmanager
def checked(path: Path, scratch: Path) -> Iterator[Checked]:
    with files.scratch_folder(scratch, "restoring") as folder:
        copy = Path(shutil.copyfile(path, folder / "backup"))
        _check(copy, path)
        try:
            with _opened(copy) as engine:
                yield Checked(engine, _made_at(copy))
        except migrations.Newer:
            raise Unrestorable(f"{path} was written by a newer Simsar: upgrade this one first.") from None
        except migrations.Unsafe as error:
            raise Unrestorable(f"{path} cannot be brought up to date, as {error}.") from None


def restore(backup: Engine, engine: Engine, home: Path, progress: Progress) -> Path | None:
    """All or nothing. Gives the file in which the old data is kept, if there was any."""
    unused = _unused_name(stem_of_copies(engine, home))
    if file := file_of(engine):
        kept = unused if file.exists() else None
        _swap_file(backup, engine, file.resolve(), kept, progress)
        return kept
    try:
        bring_up_to_date(engine)
    except Unusable as error:
        if isinstance(error.__cause__, migrations.Newer):
            raise Unrestorable("This database was written by a newer Simsar: restore into an empty one.") from None
        raise
    with copying.snapshot(backup) as source, engine.begin() as target:
        copying.wait_for_ever(target)
        if presence.is_any_replica_alive(target):
            raise Unrestorable("A simsar serve is using this database: stop every replica first.")
        kept = unused if firms_with_data(engine) else None
        if kept:
            write(engine, kept, datetime.now(UTC), lambda _fraction: None)
        copying.replace_rows(source, target, progress)
    return kept


def _swap_file(backup: Engine, engine: Engine, file: Path, kept: Path | None, progress: Progress) -> None:
    """The old file may be damaged, so a new one is made beside it. Its log must never meet the new one."""
    files.make_private(files.with_its_companions(file))
    with files.scratch_folder(file.parent, "restoring") as folder:
        draft = folder / "database"
        with _opened(draft) as new, copying.snapshot(backup) as source, new.begin() as target:
            copying.replace_rows(source, target, progress)
            copying.skip_ids(target, _last_ids_if_readable(engine) if kept else {})
        engine.dispose()
        if kept:
            _keep_a_copy(file, kept)
        for stale in (Path(f"{file}-wal"), Path(f"{file}-shm"), spool.path_for(file)):
            stale.unlink(missing_ok=True)
        files.put_in_place(draft, file)


def _unused_name(file: Path) -> Path:
    """For the copy of what a restore replaces. No restore overwrites that of an earlier one."""
    endings = (f"-{number}" if number > 1 else "" for number in count(1))
    return next(path for ending in endings if not (path := Path(f"{file}.before-restore{ending}")).exists())


def _last_ids_if_readable(engine: Engine) -> copying.LastIds:
    with suppress(DBAPIError, sqlite3.Error), engine.connect() as old:
        old.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        return copying.last_ids(old)
    return {}


def _keep_a_copy(file: Path, copy: Path) -> None:
    for suffix in ("-wal", ""):
        if Path(f"{file}{suffix}").exists():
            with files.replacing(Path(f"{copy}{suffix}")) as draft:
                shutil.copyfile(f"{file}{suffix}", draft)


def _made_at(copy: Path) -> datetime | None:
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(copy)) as file:
        return datetime.fromisoformat(file.execute(f"SELECT made_at FROM {_SEAL}").fetchone()[0])
    return None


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
