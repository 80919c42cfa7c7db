"""simsar erase"""

from pathlib import Path

from bot.app import wiring
from bot.app.config import SetupError
from bot.cli import session
from bot.cli.session import Session
from bot.surfaces.terminal import console, drawing
from store.brokerage.customers import Customer
from store.chat.conversations import Conversation
from store.engine.scrubbing import drop_from_the_spool
from store.firm import orgs
from store.firm.members import TERMINAL
from tools.customers import rules as customers
from tools.customers.erasure import Erasure
from tools.kit.invoke import Caller


def erase(kind: str, which: str, team_id: str | None, *, yes: bool) -> None:
    with session.opened(which if kind == "org" else team_id, if_missing="refuse") as opened:
        eraser = {"customer": _customer, "conversation": _conversation, "org": _org}[kind]
        console.say(f"Erased {eraser(opened, which, yes)}.")
        opened.scrub()


def _customer(opened: Session, which: str, yes: bool) -> str:
    with opened.database.transaction(opened.org_id) as db:
        ctx = Caller(TERMINAL, opened.policy).context(db)
        customer = customers.find_one(ctx, which)
        drawing.card(Erasure(ctx, customer).preview())
    _confirm(opened, customer.name, yes)
    with opened.database.transaction(opened.org_id) as db:
        erasure = Erasure(Caller(TERMINAL, opened.policy).context(db), db.one(Customer, customer.id))
        erasure.apply()
    drop_from_the_spool(opened.database, opened.org_id, erasure.is_in)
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
    drop_from_the_spool(opened.database, opened.org_id, lambda _body: True)
    return f"org {which}"


def _copies(opened: Session) -> list[Path]:
    return opened.database.copies(wiring.home(opened.settings))


def _confirm(opened: Session, what: str, yes: bool) -> None:
    for copy in _copies(opened):
        console.say(f"{copy}, an older copy of the database, goes too.")
    if not (yes or console.confirm(f"Erase {what}, for good?")):
        raise SetupError("Nothing was erased.")
