"""The embedded model's first start, a later one, and its memory. It fetches the weights afresh."""

import asyncio
import tempfile
import time
from pathlib import Path

import psutil

from bot.app import config
from bot.model.embedded import prompt
from bot.model.embedded.runtime import Runtime
from tests.benchmarks.report import row, table
from tests.benchmarks.stage import peak_megabytes
from tools.kit.registry import discover


class Stopwatch:
    """It starts again whenever a download is reported, and so ends up timing what comes after it."""

    def __init__(self):
        self.began = time.monotonic()

    def __call__(self, progress):
        if progress.what == "Fetching":
            self.began = time.monotonic()

    def close(self):
        self.seconds = time.monotonic() - self.began


async def start(cache):
    watch = Stopwatch()
    runtime = Runtime(config.load().simsar_embedded_model, cache, prompt.prefix(discover()), 60, watch)
    await runtime.complete("flats in Maadi =>", prompt.grammar(["search_properties", "none"]))
    [worker] = (each for each in psutil.Process().children() if "embedded.worker" in " ".join(each.cmdline()))
    memory = peak_megabytes(worker.pid)
    await runtime.close()
    return f"{watch.seconds:.0f} s", f"{memory / 1000:.1f} GB"


def main():
    table("The embedded model", "Ready in", "Its process's peak memory")
    with tempfile.TemporaryDirectory() as cache:
        row("First start, after the download", *asyncio.run(start(Path(cache))))
        row("A later start", *asyncio.run(start(Path(cache))))
