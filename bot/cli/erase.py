"""simsar erase"""

import asyncio
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bot.app import wiring
from bot.app.config import SetupError
from bot.cli import session
from bot.cli.session import Session
from bot.surfaces.terminal import console, drawing
from bot.work import ticks
from store import sweeps
from store.brokerage.customers import Customer
from store.chat.conversations import Conversation
from store.engine.spool import Spool
from store.firm import orgs
from store.firm.members import TERMINAL
from tools.customers import rules as customers
from tools.customers.erasure import Erasure
from tools.kit.invoke import Caller


def erase(kind: str, which: str, team_id: str | None, *, yes: bool) -> None:
    with session.opened(which if kind == "org" else team_id, if_missing="refuse") as opened:
        eraser = {"customer": _customer, "conversation": _conversation, "org": _org}[kind]
        console.say(f"Erased {eraser(opened, which, yes)}.")
        opened.database.scrub()
        for copy in _copies(opened):
            copy.unlink()
        _erase_remote_copies(opened)


def _customer(opened: Session, which: str, yes: bool) -> str:
    with opened.database.transaction(opened.org_id) as db:
        ctx = Caller(TERMINAL, opened.policy).context(db)
        customer = customers.find_one(ctx, which)
        drawing.card(Erasure(ctx, customer).preview())
    _confirm(opened, customer.name, yes)
    with opened.database.transaction(opened.org_id) as db:
        erasure = Erasure(Caller(TERMINAL, opened.policy).context(db), db.one(Customer, customer.id))
        erasure.apply()
    _drop_from_the_spool(opened, lambda body: erasure.without_them(body) != body)
    return customer.name


def _conversation(opened: Session, which: str, yes: bool) -> str:
    with opened.database.transaction(opened.org_id) as db:
        if not (which.isdecimal() and len(which) < 19 and db.get(Conversation, int(which))):
            raise SetupError(f"There is no conversation {which}. simsar conversations lists them.")
    _confirm(opened, f"conversation {which}", yes)
    with opened.database.transaction(opened.org_id) as db:
        db.delete(Conversation, Conversation.id == int(which))
    return f"conversation {which}"


def _org(opened: Session, which: str, yes: bool) -> str:
    _confirm(opened, f"org {which}", yes)
    with opened.database.across_orgs() as across:
        orgs.erase(across, opened.org_id)
    _drop_from_the_spool(opened, lambda _body: True)
    return f"org {which}"


def _copies(opened: Session) -> list[Path]:
    return opened.database.copies(wiring.home(opened.settings))


def _drop_from_the_spool(opened: Session, is_theirs: Callable[[str], bool]) -> None:
    if opened.database.file:
        with closing(Spool(opened.database.file)) as spool:
            spool.remove_those(opened.org_id, is_theirs)


def _confirm(opened: Session, what: str, yes: bool) -> None:
    for copy in _copies(opened):
        console.say(f"{copy}, an older copy of the database, goes too.")
    if not (yes or console.confirm(f"Erase {what}, for good?")):
        raise SetupError("Nothing was erased.")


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
