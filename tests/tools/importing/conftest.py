import asyncio

import pytest

from bot.outbound.fetcher import Fetcher
from store.brokerage.links import SheetLink
from store.chat.outbox import OutboxEntry
from tests.fakes.slack_objects import Person
from tests.firm import NORA, Desk
from tools.imports import syncing
from tools.kit.context import Policy
from tools.kit.errands import ErrandNeeded
from tools.kit.invoke import Caller

POLICY = Policy(can_mail=True, own_hosts=("127.0.0.1",))


@pytest.fixture
def boss(database):
    """The manager of a firm that has two agents, and nothing else."""
    desk = Desk(database, NORA, POLICY)
    for name in ("Mona Fathy", "Karim Nabil"):
        Desk(database, Person(f"U3{name[0]}", name, "T3"))
    desk("update_settings", currency="EGP")
    return desk


@pytest.fixture
def linked(boss, site):
    """Links a sheet the first time, and after that edits it and has it read again. It gives what was then posted."""

    def put(content):
        url, posted = site.put("/linked.csv", content), len(boss.rows(OutboxEntry))
        if not (links := boss.rows(SheetLink)):
            return boss("link_sheet", url=url)
        caller = Caller(boss.person.id, POLICY)
        while True:
            try:
                with boss.database.transaction(boss.org_id) as db:
                    syncing.sync(db, caller, links[0].id)
                return boss.rows(OutboxEntry)[posted:]
            except ErrandNeeded as needed:
                asyncio.run(caller.errands.run(needed.errand, Fetcher(POLICY.own_hosts)))

    return put
