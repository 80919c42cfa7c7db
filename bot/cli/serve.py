"""simsar serve"""

import asyncio
import gc
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from bot.app import config, telemetry, wiring
from bot.app.config import Settings, SetupError
from bot.app.service import Service
from bot.surfaces.slack import app as bolt
from store.engine.database import Database


def serve() -> None:
    settings = config.load()
    bolt.check(settings)
    if settings.model_kind == "none":
        raise SetupError(config.NO_MODEL)
    telemetry.configure()
    with wiring.database(settings) as database, _alone_on(database):
        asyncio.run(_until_signalled(settings, database))


@contextmanager
def _alone_on(database: Database) -> Iterator[None]:
    if not database.file:
        yield
        return
    try:
        # A little patience, for a restart whose predecessor is just leaving.
        lock = FileLock(f"{database.file.resolve()}.serving").acquire(timeout=2)
    except Timeout:
        raise SetupError(
            "Another simsar serve is using this SQLite database: to run several, set SIMSAR_DATABASE_URL to PostgreSQL."
        ) from None
    with lock:
        yield


async def _until_signalled(settings: Settings, database: Database) -> None:
    signalled = asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(each, signalled.set)
    async with Service(settings, database).running():
        gc.freeze()  # What was imported is never garbage, and walking it would hold up acks.
        await signalled.wait()
        telemetry.log.info("stopping")
