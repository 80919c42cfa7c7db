"""Getting a model's file: from the hub, from a folder of safetensors, or as it is."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock, Timeout

from bot.model.embedded.runtime import Progress, Unavailable

Report = Callable[[Progress], None]

CONVERTED_SHARE = 0.33  # Of the original's size.
WORKING_MEMORY = 600 * 10**6  # Beside the weights.
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Weights(NamedTuple):
    file: Path
    digest: str


@dataclass(frozen=True)
class Source:
    """What SIMSAR_EMBEDDED_MODEL names, and where what is made from it is kept."""

    name: str
    cache: Path

    @property
    def path(self) -> Path | None:
        """None for a name on the hub."""
        path = Path(self.name).expanduser()
        is_on_the_hub = _HUB_NAME.fullmatch(self.name) and not path.exists() and path.suffix.lower() != ".gguf"
        return None if is_on_the_hub else path.resolve()

    @property
    def folder(self) -> Path:
        if not self.path:
            return self.cache / self.name.replace("/", "--")
        return self.cache / f"{self.path.stem}-{hashlib.sha256(bytes(self.path)).hexdigest()[:8]}"

    @property
    def file(self) -> Path:
        return self.path if self.path and not self.path.is_dir() else self.folder / "model.gguf"

    @property
    def needs_fetching(self) -> bool:
        return not self.path and not self.file.exists()

    @property
    def way_out(self) -> str:
        if self.file == self.path:
            return "set SIMSAR_EMBEDDED_MODEL to another GGUF file, or unset it."
        return f"delete {self.folder}, and it will be made again."


@contextmanager
def prepared(source: Source, report: Report) -> Iterator[Weights]:
    """Until the block ends, another start waits, and then finds the work done."""
    if source.path and not source.path.exists():
        raise Unavailable(
            f"{source.name} does not exist: set SIMSAR_EMBEDDED_MODEL to a GGUF file, a model's folder or a hub name."
        )
    try:
        source.folder.mkdir(parents=True, exist_ok=True)
        with _alone_in(source.folder, report):
            if not source.file.exists():
                _make(source, report)
            shutil.rmtree(source.folder / "download", ignore_errors=True)
            require_memory(source.file.stat().st_size)
            yield _checked(source)
    except OSError as error:
        where = error.filename or source.folder
        raise Unavailable(
            f"The embedded model could not be set up ({where}: {error.strerror}):"
            " mend that, or set XDG_CACHE_HOME to a folder with room that you can write to."
        ) from None


def require_memory(file_size: float) -> None:
    free, needed = psutil.virtual_memory().available, file_size + WORKING_MEMORY
    if _CGROUP_LIMIT.exists() and (limit := _CGROUP_LIMIT.read_text().strip()).isdecimal():
        free = min(free, int(limit))  # In a container, the machine's memory is not all ours.
    if free < needed:
        raise Unavailable(
            f"The embedded model needs {gigabytes(needed)} of memory, and {gigabytes(free)} is free:"
            " close something, or set OPENAI_API_KEY to use a hosted model."
        )


def require_disk(folder: Path, needed: float) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise Unavailable(
            f"The embedded model needs {gigabytes(needed)} of disk in {folder}, and {gigabytes(free)} is free:"
            " make room, or set XDG_CACHE_HOME to a folder on a larger disk."
        )


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(psutil.cpu_count(logical=False) or 1, allowed or 1) if (allowed or 1) > 4 else allowed or 1


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"


def _make(source: Source, report: Report) -> None:
    from bot.model.embedded import convert, hub  # Slow to import, and needed once.

    original = source.path or hub.fetch(source, report)
    require_disk(source.folder, CONVERTED_SHARE * sum(each.stat().st_size for each in original.glob("*.safetensors")))
    unfinished = source.folder / "unfinished.gguf"
    convert.to_gguf(original, unfinished, report)
    (source.folder / "model.sha256").write_text(digest_of(unfinished))
    unfinished.replace(source.file)


def _checked(source: Source) -> Weights:
    """llama.cpp would load a file with damaged weights, and answer nonsense."""
    digest, noted = digest_of(source.file), source.folder / "model.sha256"
    if noted.exists() and noted.read_text() != digest:
        raise Unavailable(f"{source.file} is damaged: {source.way_out}")
    return Weights(source.file, digest)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _alone_in(folder: Path, report: Report) -> Iterator[None]:
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=1)
    except Timeout:
        report(Progress("Another Simsar is getting the model ready. Waiting for it."))
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
