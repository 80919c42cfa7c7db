"""What an erasure leaves outside the rows: in the spool, in SQLite's free pages and log, and in older copies."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from store.engine.database import Database
from store.engine.spool import Spool


def drop_from_the_spool(database: Database, org_id: int, is_erased: Callable[[str], bool]) -> None:
    if database.file:
        with closing(Spool(database.file)) as spool:
            spool.remove_those(org_id, is_erased)


def scrub_files(database: Database, home: Path) -> bool:
    """False if a reader keeps the erased text in the database's files, until housekeeping clears it."""
    is_scrubbed = database.scrub()
    for copy in database.copies(home):
        copy.unlink(missing_ok=True)
    return is_scrubbed
