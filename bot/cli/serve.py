"""simsar serve"""

import asyncio
import gc
import signal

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
    advice = "to run several, set SIMSAR_DATABASE_URL to PostgreSQL"
    with wiring.database(settings) as database, wiring.alone_on(database.file, advice):
        asyncio.run(_until_signalled(settings, database))


async def _until_signalled(settings: Settings, database: Database) -> None:
    signalled = asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(each, signalled.set)
    async with Service(settings, database).running():
        gc.freeze()  # What was imported is never garbage, and walking it would hold up acks.
        await signalled.wait()
        telemetry.log.info("stopping")
