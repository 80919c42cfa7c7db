"""The job that makes customers of an org's waiting leads. Each is a step, so one that fails blocks no other."""

from bot.app.telemetry import report
from store.brokerage import arrivals
from store.engine.database import Database
from store.engine.db import Stale
from store.engine.failures import is_outage
from tools.kit.context import Policy
from tools.lead_sources import intake

BATCH = 10  # Then it looks again, as a new lead goes before the old ones.


async def take_in_leads(database: Database, policy: Policy, org_id: int) -> None:
    while waiting := await database.run(org_id, arrivals.waiting, BATCH):
        for arrival_id in waiting:
            try:
                # As a step it waits its turn. SQLite would not share its lock fairly with an unbroken run of these.
                await database.step(org_id, intake.take_in, arrival_id, policy)
            except Exception as error:
                if isinstance(error, Stale) or is_outage(error):
                    raise
                report("a lead was set aside", error, org=org_id, arrival=arrival_id)
                await database.run(org_id, intake.set_aside, arrival_id)
