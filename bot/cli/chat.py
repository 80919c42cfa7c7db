"""simsar chat"""

import asyncio
from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.app import wiring
from bot.app.config import NO_MODEL
from bot.cli import sample, sample_history, session
from bot.cli.session import Session
from bot.surfaces.terminal import console
from bot.surfaces.terminal.chat import Terminal
from store.brokerage import documents
from store.engine.database import Database
from store.engine.tables import Json
from store.firm import team
from store.firm.members import TERMINAL
from tools.kit.context import Policy
from tools.kit.invoke import Caller, Consent, invoke
from tools.kit.registry import discover

EXAMPLES = """\
  /search_properties city=Alexandria type=apartment max_price=3000000 bedrooms=3
  /create_viewing property={ref} customer=Sara day=tomorrow time=17:00
  /list_viewings"""


def chat(team_id: str | None, *, is_sample: bool) -> None:
    with session.opened(team_id, sample=is_sample) as opened:
        if is_sample:
            fill_with_sample(opened.database, opened.org_id, TERMINAL)
            console.say(
                "An invented brokerage in Alexandria and Cairo, with a few months of history. /help lists the tools."
            )
        if opened.settings.model_kind == "embedded":
            console.say("Ask in English or Arabic, as in: apartments in Alexandria under 3 million")
        elif opened.settings.model_kind == "none":
            console.say(f"{NO_MODEL}\nTools work without one:\n{EXAMPLES.format(ref='S1001' if is_sample else 'REF')}")
        asyncio.run(_chat(opened))


def fill_with_sample(database: Database, org_id: int, manager_id: str) -> None:
    """Through the same tools as a firm's own data, all or nothing, and only once."""
    with database.transaction(org_id) as db:
        if db.org.markets:
            return
        for user_id, name in sample.COLLEAGUES.items():
            team.remember(db, user_id, console.operator()._replace(name=name, account_type="member"))
        today = db.now.astimezone(ZoneInfo("Africa/Cairo")).date()
        writes: list[tuple[str, Json]] = [
            (
                "update_settings",
                {"firm_name": sample.NAME, "timezone": "Africa/Cairo", "currency": "EGP", **sample_history.RATES},
            ),
            *(("import_listings", {"file": documents.keep_upload(db, *sheet)}) for sheet in sample.sheets().items()),
            *(("add_document", {"file": documents.keep_upload(db, *each)}) for each in sample.documents().items()),
            ("import_listings", {"file": documents.keep_upload(db, "Lantern Bay.csv", sample.SEVERAL_PLANS.encode())}),
            ("import_listings", {"file": documents.keep_upload(db, "towers.csv", sample.lettings(today))}),
            *(("set_fee", fee) for fee in sample.FEES),
            *(("create_customer", customer) for customer in sample.CUSTOMERS),
            *(
                ("import_listings", {"file": documents.keep_upload(db, *sheet)})
                for sheet in (sample.work_in_hand(today) | sample_history.sheets(today)).items()
            ),
            *sample_history.writes(today),
        ]
        for name, arguments in writes:
            invoke(db, Caller(manager_id, Policy()), discover().find(name), arguments, Consent())


async def _chat(opened: Session) -> None:
    settings = opened.settings
    model = wiring.model(settings)
    rules = replace(wiring.rules(settings), policy=opened.policy)
    mail = wiring.mail_couriers(settings) if opened.policy.can_mail else {}
    try:
        await model.start()
        await Terminal(
            opened.database,
            opened.org_id,
            model,
            rules,
            mail,
            home=wiring.home(settings),
            has_model=settings.model_kind != "none",
        ).chat()
    finally:
        await model.close()
