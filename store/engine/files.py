"""Files that hold a firm's data: only their owner reads them, and none is left half-written or lying about."""

import glob
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from stat import S_IMODE, S_IRWXO, S_IRWXU
from typing import Literal, get_args

from filelock import FileLock, Timeout

Purpose = Literal["unfinished", "restoring"]
OWNER_ONLY = 0o600


def make_private(paths: Iterable[Path]) -> None:
    """Take those that anyone can read back to their owner. One that is shared with a group alone was meant to be."""
    for path in paths:
        with suppress(OSError):  # It has just gone, or is another user's.
            if (mode := S_IMODE(path.stat().st_mode)) & S_IRWXO:
                path.chmod(mode & S_IRWXU)


def with_its_companions(database_file: Path) -> list[Path]:
    """A SQLite file, and the log, spool, locks and copies that are named after it."""
    name, folder = glob.escape(database_file.name), database_file.parent
    endings = ("", "-wal", "-shm", "-journal", ".spool*", ".before-*", ".serving", ".migrating")
    return [path for ending in endings for path in folder.glob(name + ending)]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the path's place only once it is whole."""
    with scratch_folder(path.parent, "unfinished") as folder:
        draft = folder / f"draft{path.suffix}"
        yield draft
        put_in_place(draft, path)


def put_in_place(draft: Path, path: Path) -> None:
    draft.chmod(OWNER_ONLY)
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    draft.replace(path)


@contextmanager
def scratch_folder(parent: Path, purpose: Purpose) -> Iterator[Path]:
    """A private folder for work in progress. It is locked while in use, so that an abandoned one can be told apart."""
    parent.stat()  # The lock would make a parent that is missing, such as a disk that is not mounted.
    remove_abandoned_folders(parent)
    folder = parent / f".{purpose}-{token_hex(4)}"
    with _removed_afterwards(folder):
        folder.mkdir(mode=S_IRWXU)
        yield folder


def remove_abandoned_folders(parent: Path) -> None:
    """Remove the scratch folders of processes that were killed."""
    for purpose in get_args(Purpose):
        for folder in filter(Path.is_dir, parent.glob(f".{purpose}-????????")):
            with suppress(Timeout, OSError), _removed_afterwards(folder):
                pass


@contextmanager
def _removed_afterwards(folder: Path) -> Iterator[None]:
    lock_file = folder.with_name(f"{folder.name}.lock")
    lock = FileLock(lock_file).acquire(timeout=0)
    try:
        with lock:
            try:
                yield
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    finally:
        lock_file.unlink(missing_ok=True)
