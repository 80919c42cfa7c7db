"""simsar tool, import, export and documents"""

import sys
from pathlib import Path

from bot.app.config import SetupError
from bot.cli import session
from bot.surfaces.terminal import console
from store.brokerage import documents as stored_documents
from store.engine.tables import Json
from tools.language.phrases import plural
from tools.listings.results import Imported
from tools.listings.sheet import export as exporting


def tool(name: str, pairs: list[str], team_id: str | None, user_id: str | None, *, yes: bool) -> None:
    arguments = console.arguments(pairs)
    with session.opened(team_id, user_id=user_id) as opened:
        if isinstance(path := arguments.get("file"), str):
            result = opened.call_with_file(name, Path(path), arguments, yes=yes)
        else:
            result = opened.call(name, arguments, yes=yes)
    console.as_json(result)
    if "error" in result:
        sys.exit(1)


def import_file(path: Path, options: Json, team_id: str | None, *, yes: bool) -> None:
    with session.opened(team_id, create=True) as opened, console.progress_bar("Reading") as progress:
        done = _succeeded(opened.call_with_file("import_listings", path, options, yes=yes, progress=progress))
    console.say(Imported(**done).view().text)


def export(path: Path, team_id: str | None) -> None:
    unfinished = path.with_name(f".unfinished-{path.name}")  # A failure must not spoil an earlier export.
    with session.opened(team_id) as opened, opened.database.transaction(opened.org_id) as db:
        try:
            count = exporting.write(db, unfinished)
            unfinished.replace(path)
        except OSError as error:
            raise SetupError(f"{path} cannot be written: {error.strerror}.") from None
        finally:
            unfinished.unlink(missing_ok=True)
    console.say(f"Wrote {plural('{n} listing', '{n} listings', count)} to {path}.")


def documents(paths: list[Path], remove: str | None, team_id: str | None, *, yes: bool) -> None:
    with session.opened(team_id) as opened:
        if remove:
            _succeeded(opened.call("remove_document", {"name": remove}, yes=yes))
        for path in paths:
            _succeeded(opened.call_with_file("add_document", path, {}, yes=yes))
        with opened.database.transaction(opened.org_id) as db:
            console.table(
                ("Document", "Added"), [(each.name, f"{each.added_at:%Y-%m-%d}") for each in stored_documents.every(db)]
            )


def _succeeded(result: Json) -> Json:
    if "error" in result:
        raise SetupError(result["error"])
    return result
