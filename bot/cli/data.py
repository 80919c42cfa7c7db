"""simsar tool, import, export, documents and erase"""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from bot.app.config import SetupError
from bot.cli import session
from bot.cli.session import Session
from bot.surfaces.terminal import console
from bot.work import ticks
from store import sweeps
from store.brokerage import documents as stored_documents
from store.chat.conversations import Conversation
from store.engine.tables import Json
from store.firm import erasure, orgs
from store.firm.members import TERMINAL
from tools.customers import rules as customers
from tools.kit.invoke import Caller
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
    with session.opened(team_id, create=True) as opened, _progress_bar() as progress:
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


def erase(kind: str, which: str, team_id: str | None, *, yes: bool) -> None:
    with session.opened(which if kind == "org" else team_id) as opened:
        database, org_id = opened.database, opened.org_id
        with database.transaction(org_id) as db:
            ctx = Caller(TERMINAL, opened.policy).context(db)
            customer = customers.find_one(ctx, which) if kind == "customer" else None
            is_id = which.isdecimal() and len(which) < 19
            if kind == "conversation" and not (is_id and db.get(Conversation, int(which))):
                raise SetupError(f"There is no conversation {which}. simsar conversations lists them.")
        theirs = "their viewings and offers, and every conversation that names them"
        what = f"{customer.name}, {theirs}" if customer else f"{kind} {which}"
        if not (yes or console.confirm(f"Erase {what}, for good?")):
            raise SetupError("Nothing was erased.")
        if kind == "org":
            with database.across_orgs() as across:
                orgs.erase(across, org_id)
        else:
            with database.transaction(org_id) as db:
                if customer:
                    erasure.erase_customer(db, customer)
                else:
                    db.delete(Conversation, Conversation.id == int(which))
        console.say(f"Erased {what}.")
        _erase_remote_copies(opened)


def _erase_remote_copies(opened: Session) -> None:
    with opened.database.across_orgs() as across:
        if not sweeps.orphaned_remote_copies(across):
            return
    from bot.agent.ports import ModelError
    from bot.model.responses.client import ResponsesModel

    async def erase_them() -> None:
        model = ResponsesModel(opened.settings)
        try:
            await ticks.erase_remote_copies(opened.database, model)
        finally:
            await model.close()

    try:
        asyncio.run(erase_them())
    except ModelError as error:
        raise SetupError(
            f"The model's server still has a copy ({error.trouble}): simsar serve will go on trying to erase it."
        ) from None


def _succeeded(result: Json) -> Json:
    if "error" in result:
        raise SetupError(result["error"])
    return result


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None]]:
    """It shows only once a file has proved long, and makes way for the card."""
    bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task("Reading", total=1)

    def advance(fraction: float) -> None:
        bar.update(task, completed=fraction)
        (bar.start if fraction < 1 else bar.stop)()

    try:
        yield advance
    finally:
        bar.stop()
