"""simsar tool, import, export and documents"""

import sys
from pathlib import Path

from bot.app.config import SetupError
from bot.app.wiring import IfMissing
from bot.cli import session
from bot.surfaces.terminal import console
from store.brokerage import documents as stored_documents
from store.engine import backup, files
from store.engine.tables import Json
from tools.exports import lists
from tools.imports import exports
from tools.imports.finders import ONCE
from tools.imports.importer import KINDS
from tools.kit.context import ToolContext
from tools.kit.invoke import Caller
from tools.kit.registry import discover
from tools.listings.sheet import export as exporting
from tools.sheets import writing


def tool(name: str, pairs: list[str], team_id: str | None, user_id: str | None, *, yes: bool) -> None:
    arguments = console.arguments(pairs)
    called = discover().get(name)
    if_missing: IfMissing = "make" if called and called.is_a_write else "stand in"
    with session.opened(team_id, user_id=user_id, if_missing=if_missing) as opened:
        if isinstance(path := arguments.get("file"), str):
            result = opened.call_with_file(name, Path(path), arguments, yes=yes)
        else:
            result = opened.call(name, arguments, yes=yes)
    console.as_json(result)
    if "error" in result:
        sys.exit(1)


def import_sheet(where: str, options: Json, every: str | None, team_id: str | None, *, yes: bool) -> None:
    is_an_address = "://" in where
    if every and not is_an_address:
        raise SetupError("--every needs a sheet's link or a feed's address, not a file.")
    with session.opened(team_id, create=True) as opened, console.progress_bar("Reading") as progress:
        if is_an_address:
            linked = {"url": where, "every": every or ONCE}
            done = _succeeded(opened.call("link_sheet", options | linked, yes=yes, progress=progress))
        else:
            done = _succeeded(
                opened.call_with_file("import_listings", Path(where), options, yes=yes, progress=progress)
            )
    kind = next(name for name in KINDS if name in done)
    things = _counted(done[kind], kind)
    console.say(f"Imported {things}: {done['new']:,} new, {done['changed']:,} changed. {done.get('note', '')}".strip())


def export(path: Path, kind: str, team_id: str | None, *, with_secrets: bool) -> None:
    with session.opened(team_id, if_missing="refuse") as opened, opened.database.transaction(opened.org_id) as db:
        if path.exists() and not backup.firms_with_data(opened.database.engine):
            where = opened.database.file or "The database"
            raise SetupError(
                f"{where} is empty, so {path} was left as it is. Check SIMSAR_HOME and SIMSAR_DATABASE_URL."
            )
        try:
            with files.replacing(path) as draft:
                if kind == "listings":
                    count = exporting.write(db, draft, with_secrets=with_secrets)
                else:
                    count = _write_list(Caller(opened.user_id, opened.policy).context(db), kind, draft)
        except OSError as error:
            raise SetupError(f"{path} cannot be written: {error.strerror}.") from None
    console.say(f"Wrote {_counted(count, kind)} to {path}.")


def documents(paths: list[Path], remove: str | None, team_id: str | None, *, for_managers: bool, yes: bool) -> None:
    with session.opened(team_id, if_missing="make" if paths else "stand in") as opened:
        if remove:
            _succeeded(opened.call("remove_document", {"name": remove}, yes=yes))
        for path in paths:
            _succeeded(opened.call_with_file("add_document", path, {"for_managers": for_managers or None}, yes=yes))
        with opened.database.transaction(opened.org_id) as db:
            stored = stored_documents.every(db)
            rows = [(each.name, f"{each.added_at:%Y-%m-%d}", "managers" * each.for_managers) for each in stored]
            console.table(("Document", "Added", "Only for"), rows)


def _write_list(ctx: ToolContext, kind: str, path: Path) -> int:
    if kind in exports.SHEETS:
        return exports.write(ctx, kind, path)
    rows = lists.table(ctx, kind, {}, most=None)
    writing.write(path, kind.title(), rows)
    return len(rows) - 1


def _counted(count: int, kind: str) -> str:
    return f"{count:,} {kind.removesuffix('s') if count == 1 else kind}"


def _succeeded(result: Json) -> Json:
    if "error" in result:
        raise SetupError(result["error"])
    return result
