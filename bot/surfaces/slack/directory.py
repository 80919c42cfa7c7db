"""Reading each workspace's list of members: when it is installed, when someone joins, and once a day."""

from datetime import timedelta

from bot.app.telemetry import log
from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack import profiles
from bot.surfaces.slack.api import Slack, next_cursor
from store import sweeps
from store.engine.db import Db
from store.firm.members import Profile
from tools.team import directory

READ_EVERY = timedelta(days=1)
TRY_AGAIN_AFTER = timedelta(minutes=2)


class Directory:
    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        # By org: the members so far and the next page, as a large list outlasts the method's rate limit.
        self._begun: dict[int, tuple[dict[str, Profile], str | None]] = {}

    async def read_those_due(self) -> None:
        database = self._slack.database
        for org_id in await database.survey(sweeps.unread_directories, database.clock() - READ_EVERY):
            try:
                await database.run(org_id, directory.take_in, await self._listed(org_id))
            except (Later, Undeliverable) as failure:
                log.info("the directory was not read", org=org_id, cause=str(failure))
                await database.run(org_id, _put_off, TRY_AGAIN_AFTER if isinstance(failure, Later) else READ_EVERY)

    async def _listed(self, org_id: int) -> dict[str, Profile]:
        team_id = (await self._slack.org(org_id)).team_id
        listed, cursor = self._begun.pop(org_id, ({}, None))
        while True:
            try:
                page = await self._slack.call(org_id, "users.list", limit=200, cursor=cursor, team_id=team_id)
            except Later:
                self._begun[org_id] = (listed, cursor)
                raise
            people = (each for each in page.get("members", ()) if not each.get("is_invited_user"))
            listed |= {
                each["id"]: profiles.of(each["id"], each, team_id) for each in people if each["id"] != profiles.SLACKBOT
            }
            if not (cursor := next_cursor(page)):
                return listed


def _put_off(db: Db, wait: timedelta) -> None:
    db.change(db.org, directory_read_at=db.now - READ_EVERY + wait)
