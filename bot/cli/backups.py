"""simsar backup and simsar restore"""

from datetime import UTC, datetime
from pathlib import Path

from bot.app import config, wiring
from bot.app.config import SetupError
from bot.surfaces.terminal import console
from store import catching_up
from store.engine import backup, copying
from store.engine.database import Unusable, connect, file_of

_COUNTED = {"orgs": "org(s)", "properties": "listings", "customers": "customers", "conversations": "conversations"}


def back_up(path: Path) -> None:
    with wiring.database(config.load()) as database, console.progress_bar("Backing up") as progress:
        if database.file and path.resolve() == database.file.resolve():
            raise SetupError(f"{path} is the database itself. Name another file.")
        try:
            backup.write(database.engine, path, database.clock(), progress)
        except OSError as error:
            raise SetupError(f"{path} cannot be written: {error.strerror}.") from None
    console.say(f"Backed up to {path} ({path.stat().st_size / 2**20:,.1f} MB).")


def restore(path: Path, *, yes: bool) -> None:
    settings = config.load()
    try:
        engine = connect(wiring.database_url(settings))
        with wiring.alone_on(file_of(engine), "stop it first"), backup.checked(path, wiring.home(settings)) as copy:
            with copy.connect() as connection:
                counts = copying.counts(connection)
            contents = ", ".join(f"{counts[name]:,} {noun}" for name, noun in _COUNTED.items())
            console.say(f"{path} is whole, and holds {contents}.")
            if not (yes or console.confirm(f"Replace everything in {file_of(engine) or 'PostgreSQL'} with it?")):
                raise SetupError("Nothing was restored.")
            skipped = catching_up.skip_what_was_waiting(copy, datetime.now(UTC))
            with console.progress_bar("Restoring") as progress:
                kept = backup.restore(copy, engine, progress)
        engine.dispose()
    except (backup.Unrestorable, Unusable) as error:
        raise SetupError(f"{error} Nothing was changed.") from None
    except OSError as error:
        raise SetupError(f"{error.filename or path}: {error.strerror}. Nothing was changed.") from None
    console.say(f"Restored. What was there before is in {kept}." if kept else "Restored.")
    if not_sent := [f"{count:,} {what}" for what, count in skipped.items() if count]:
        console.say(f"Skipped, as they were most likely dealt with after the backup: {', '.join(not_sent)}.")
