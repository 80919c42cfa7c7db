"""Slack, as the loop sees it: who someone is, their files, and a place to show progress."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp

from bot.agent.ports import Attachment, Live
from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack import intake
from bot.surfaces.slack.api import SLACK, Slack, retrying
from bot.surfaces.slack.live import Draft
from store.chat.events import File
from store.chat.inbox import Event
from store.chat.posts import Address
from store.engine.tables import Json
from store.firm.members import Profile
from tools.kit import clock, uploads
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.language.text import one_line, shorten, storable

FILE_HOSTS = (".slack.com", ".slack-gov.com")


class SlackSurface:
    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        self._lookups: dict[tuple[int, str], asyncio.Task[Json]] = {}

    async def identify(self, org_id: int, user_id: str, team_id: str | None) -> Profile:
        own_team = (await self._slack.org(org_id)).team_id
        if (key := (org_id, user_id)) not in self._lookups:
            self._lookups[key] = asyncio.create_task(retrying()(self._user, org_id, user_id))
            self._lookups[key].add_done_callback(lambda _task: self._lookups.pop(key))
        user = await asyncio.shield(self._lookups[key])
        # A Grid org's id says nothing about which of its workspaces someone is in.
        stated = {"team_id": team_id} if team_id and team_id != own_team and not team_id.startswith("E") else {}
        return _profile(user_id, user | stated, own_team)

    async def fetch(self, org_id: int, file: File) -> Attachment:
        name = file.name
        try:
            if not file.url:
                file = intake.file_of((await self._slack.call(org_id, "files.info", file=file.id))["file"])
                name = name or file.name
            uploads.check_size(name, file.size or 0)
            return Attachment(name, await self._download(org_id, name, file.url or ""))
        except Refusal as refusal:
            return Attachment(name, problem=refusal.reason)
        except (aiohttp.ClientError, TimeoutError, Later, Undeliverable):
            problem = _("{file} could not be read: Slack did not hand it over. Please send it again.", file=name)
            return Attachment(name, problem=problem)

    def watch(self, event: Event, address: Address, title: str, *, quiet: bool) -> Live:
        return Draft(self._slack, event, address, title, quiet=quiet)

    async def _user(self, org_id: int, user_id: str) -> Json:
        try:
            return dict((await self._slack.call(org_id, "users.info", user=user_id))["user"])
        except Undeliverable as refusal:
            if str(refusal) in ("user_not_found", "user_not_visible"):
                return {"is_stranger": True}
            raise

    async def _download(self, org_id: int, name: str, url: str) -> bytes:
        where, api = urlsplit(url), urlsplit(self._slack.base_url)
        # The token goes with the request, so the address must be Slack's own.
        if where[:2] != api[:2] and not (where.scheme == "https" and (where.hostname or "").endswith(FILE_HOSTS)):
            raise Refusal(_("{file} could not be read: it is not stored in Slack. Upload the file itself.", file=name))
        headers = {"Authorization": f"Bearer {await self._slack.token(org_id)}"}
        limit = aiohttp.ClientTimeout(300)
        async with self._slack.session.get(url, headers=headers, timeout=limit, allow_redirects=False) as response:
            response.raise_for_status()
            content = bytearray()
            async for chunk in response.content.iter_chunked(2**20):
                content += chunk
                uploads.check_size(name, len(content))
        if response.status != 200 or response.content_type == "text/html":
            raise Refusal(
                _(
                    "{file} could not be read: Slack gave a web page instead. The app may lack the files:read scope.",
                    file=name,
                )
            )
        return bytes(content)


def _profile(user_id: str, user: Json, own_team: str) -> Profile:
    teams = (user.get("team_id", own_team), *(user.get("enterprise_user") or {}).get("teams", ()))
    if own_team not in teams or any(user.get(flag) for flag in ("is_stranger", "is_bot", "deleted")):
        account_type = "outsider"
    elif user.get("is_restricted") or user.get("is_ultra_restricted"):
        account_type = "guest"
    else:
        account_type = (
            "admin" if any(user.get(flag) for flag in ("is_admin", "is_owner", "is_primary_owner")) else "member"
        )
    profile = user.get("profile") or {}
    name = (
        user.get("real_name") or profile.get("real_name") or profile.get("display_name") or user.get("name") or user_id
    )
    zone = None
    with suppress(ValueError):
        zone = clock.known_zone(user["tz"]) if user.get("tz") else None
    return Profile(shorten(one_line(storable(name)), 80), account_type, SLACK, zone)
