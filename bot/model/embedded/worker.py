"""The model's process, from the inside: get the weights, load them, and complete until the input closes."""

import json
import os
import queue
import signal
import sys
import tempfile
import threading
from pathlib import Path
from typing import TextIO

from bot.model.embedded import weights
from bot.model.embedded.llama import Llama, load_library
from bot.model.embedded.runtime import Progress, Unavailable


def main() -> None:
    # Libraries print, so our own lines get a copy of standard output that they do not know of.
    out = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    orders: queue.Queue[str] = queue.Queue()
    with tempfile.TemporaryDirectory(prefix="simsar-") as private:
        signal.signal(signal.SIGTERM, lambda *_: _leave(Path(private)))
        threading.Thread(target=_listen, args=(orders, Path(private)), daemon=True).start()
        try:
            _serve(orders, out, Path(private))
        except Unavailable as error:
            _tell(out, failed=str(error))
        _leave(Path(private))


def _serve(orders: queue.Queue[str], out: TextIO, private: Path) -> None:
    def report(progress: Progress) -> None:
        _tell(out, progress=progress)

    first = json.loads(orders.get())
    load_library()  # Before gigabytes are fetched for nothing.
    source = weights.Source(first["source"], Path(first["cache"]))
    with weights.prepared(source, report) as model:
        llama = Llama(model, source, private)
        llama.read_prefix(first["prefix"], report)
    _tell(out, done={})
    while True:
        order = json.loads(orders.get())
        _tell(out, done=llama.complete(order["text"], order["grammar"])._asdict())


def _listen(orders: queue.Queue[str], private: Path) -> None:
    """However Simsar ends, our input closes, and a download must not go on without it."""
    for line in sys.stdin:
        orders.put(line)
    _leave(private)


def _tell(out: TextIO, **news: object) -> None:
    print(json.dumps(news), file=out, flush=True)


def _leave(private: Path) -> None:
    """At once: llama.cpp's own shutdown would wait for whatever it is computing."""
    for file in private.iterdir():
        file.unlink()
    private.rmdir()
    os._exit(0)


if __name__ == "__main__":
    main()
