"""The limits that a child process puts on itself before it reads a file. Every child imports it: keep it light."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import psutil

T = TypeVar("T")

SECONDS_BETWEEN_LOOKS = 0.02


class Limits(NamedTuple):
    megabytes: int
    seconds: int


def run_within(limits: Limits, work: Callable[[], T]) -> T:
    """Run the work in this process, which ends if it passes its memory limit or its parent is gone."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A handler in Python would wait for a library's C code to return.
    # What libraries print may quote the file, and does not belong in logs.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    threading.Thread(target=_watch, args=(limits.megabytes * 2**20,), daemon=True).start()
    _set_the_kernels_limits(limits)
    return work()


def _watch(most_bytes: int) -> None:
    parent, this = multiprocessing.parent_process(), psutil.Process()
    assert parent
    while parent.is_alive() and this.memory_info().rss < most_bytes:
        parent.join(SECONDS_BETWEEN_LOOKS)
    os._exit(1)


def _set_the_kernels_limits(limits: Limits) -> None:
    """These are wider than the watcher's, and are for when C code keeps its thread from running."""
    if sys.platform == "win32":
        return
    import resource

    signal.alarm(limits.seconds + 5)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # macOS does not enforce it.
        most_bytes = limits.megabytes * 2**20 * 3 // 2
        present, _ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if present == resource.RLIM_INFINITY or present > most_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
