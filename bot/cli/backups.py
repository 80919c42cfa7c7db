"""simsar backup and simsar restore"""

import asyncio
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from bot.app import config, resuming, wiring
from bot.app.config import Settings, SetupError
from bot.app.resuming import Fate
from bot.cli import session
from bot.surfaces.slack.receiver import Receiver
from bot.surfaces.terminal import console
from store.engine import backup, copying, files, spool
from store.engine.database import Database, Unusable, connect, file_of

_COUNTED = {"orgs": "org(s)", "properties": "listings", "customers": "customers", "conversations": "conversations"}


def back_up(path: Path) -> None:
    settings = config.load()
    with _tidy_if_terminated(), wiring.database(settings, if_missing="refuse") as database:
        own_files = files.with_its_companions(database.file.resolve()) if database.file else []
        if path.resolve() in (*own_files, (wiring.home(settings) / "secret.key").resolve()):
            raise SetupError(f"{path} is the database itself, or a file that it needs. Name another.")
        if lost := backup.firms_lost_by_replacing(path, database.engine):
            raise SetupError(
                f"{path} holds the data of {', '.join(lost)}, and {database.file or 'this database'} does not,"
                " so it was left as it is. Check SIMSAR_HOME and SIMSAR_DATABASE_URL, or name another file."
            )
        _empty_the_spool(settings, database)
        try:
            with console.progress_bar("Backing up") as progress:
                backup.write(database.engine, path, database.clock(), progress)
        except OSError as error:
            raise SetupError(f"{path} cannot be written: {error.strerror}.") from None
    console.say(f"Backed up to {path} ({path.stat().st_size / 2**20:,.1f} MB).")


def restore(path: Path, *, yes: bool) -> None:
    try:
        with _tidy_if_terminated():
            kept, fates = _restore(config.load(), path, yes=yes)
    except (backup.Unrestorable, Unusable) as error:
        raise SetupError(f"{error} Nothing was changed.") from None
    except OSError as error:
        raise SetupError(f"{error.filename or path}: {error.strerror}. Nothing was changed.") from None
    console.say(f"Restored. What was there before is in {kept}." if kept else "Restored.")
    for fate in filter(fates.get, Fate):
        console.say(f"Of the messages, reminders and mail that were waiting, {fates[fate]:,} {fate}.")


def _restore(settings: Settings, path: Path, *, yes: bool) -> tuple[Path | None, Counter[Fate]]:
    engine, home = connect(wiring.database_url(settings)), wiring.home(settings)
    wiring.tidy_home(settings)
    with ExitStack() as stack:
        stack.callback(engine.dispose)
        stack.enter_context(wiring.alone_on(file_of(engine), "stop it first"))
        copy = stack.enter_context(backup.checked(path, home))
        with copy.engine.connect() as connection:
            counts = copying.counts(connection)
        contents = ", ".join(f"{counts[name]:,} {noun}" for name, noun in _COUNTED.items())
        console.say(f"{path} is whole, and holds {contents}.")
        if not (yes or console.confirm(f"Replace everything in {file_of(engine) or 'PostgreSQL'} with it?")):
            raise SetupError("Nothing was restored.")
        with session.log_to_file(settings), closing(Database(f"sqlite:///{file_of(copy.engine)}")) as restored:
            fates = asyncio.run(resuming.resume(settings, restored, copy.made_at))
        with console.progress_bar("Restoring") as progress:
            return backup.restore(copy.engine, engine, home, progress), fates


def _empty_the_spool(settings: Settings, database: Database) -> None:
    """A server that was stopped may have left acknowledged events there. One that is running empties it itself."""
    if not (database.file and spool.path_for(database.file).exists()):
        return
    alone = wiring.alone_on(database.file, "leave the spool to it", patience=0)
    with suppress(SetupError), alone, session.log_to_file(settings), closing(Receiver(database)) as receiver:
        asyncio.run(receiver.drain())


@contextmanager
def _tidy_if_terminated() -> Iterator[None]:
    """SIGTERM would otherwise end Python on the spot, with a copy of the data still in its scratch folder."""
    before = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
