"""Calling Slack's Web API for an org: its token, its rate limits, and what each failure means for a retry."""

from typing import Any, NamedTuple

import aiohttp
from cachetools import LRUCache, TTLCache
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, stop_after_attempt

from bot.app.config import Settings, SetupError, reveal
from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack.lookups import Lookups
from bot.surfaces.slack.refusals import Refused
from store.chat.posts import Address
from store.engine.database import Database
from store.engine.tables import Json, Org
from store.firm import orgs

SLACK = "slack"  # The name of this surface.
TIMEOUT = 20
FACTS_TRUSTED = 60
MOST_CACHED = 50_000
ATTEMPTS = 5
_PASSING = ("internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited", "rate_limited")
INERT: Json = {"unfurl_links": False, "unfurl_media": False, "parse": "none"}


class Place(NamedTuple):
    channel: str
    thread_ts: str | None
    is_private: bool = False


class Slack:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.database = database
        self.base_url = settings.slack_api_url
        self.session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT))
        self.allows = settings.allows
        self.own_team: str | None = None  # The workspace of SLACK_BOT_TOKEN.
        self._own_token = reveal(settings.slack_bot_token)
        self.vault = settings.policy.vault
        # Any replica may install or uninstall an org.
        self._orgs: TTLCache[int, Org] = TTLCache(MOST_CACHED, 1, self._now)
        self._is_shared: TTLCache[tuple[int, str], bool] = TTLCache(MOST_CACHED, FACTS_TRUSTED, self._now)
        self._read_org = Lookups(lambda org_id: database.run(org_id, lambda db: db.org))
        self._about_channel = Lookups(lambda org_id, channel: self.call(org_id, "conversations.info", channel=channel))
        self._clients: LRUCache[str | None, AsyncWebClient] = LRUCache(MOST_CACHED)
        self._dms: LRUCache[tuple[int, str], str] = LRUCache(MOST_CACHED)
        self._quiet_until: LRUCache[tuple[int, str, object], float] = LRUCache(MOST_CACHED)

    def _now(self) -> float:
        return self.database.clock().timestamp()

    def client(self, token: str | None) -> AsyncWebClient:
        if token not in self._clients:
            self._clients[token] = web_client(self.base_url, self.session, token)
        return self._clients[token]

    async def introduce(self) -> None:
        """Learn whose SLACK_BOT_TOKEN is, and give that workspace what was imported before."""
        answer = await who_is(self.client(self._own_token))
        self.own_team = answer["team_id"]
        await self.database.survey(orgs.adopt_local, answer["team_id"])
        installed = orgs.Installed(answer["team_id"], answer.get("team"), answer["user_id"])
        await self.database.survey(orgs.install, installed, self.database.clock())

    def token_of(self, org: Org) -> str | None:
        if not org.bot_user_id:
            return None
        if org.team_id == self.own_team:
            return self._own_token
        if not self.allows(org.team_id):
            return None
        token = org.sealed_token and self.vault.open(org.sealed_token)
        if org.sealed_token and self.vault.key and not token:
            raise Later("SIMSAR_SECRET_KEY is not the key that sealed this workspace's token", 60)
        return token

    def notice_org(self, org: Org) -> None:
        self._orgs[org.id] = org

    async def org(self, org_id: int) -> Org:
        if not (org := self._orgs.get(org_id)):
            org = self._orgs[org_id] = await self._read_org(org_id)
        return org

    async def token(self, org_id: int) -> str:
        if not (token := self.token_of(await self.org(org_id))):
            raise Undeliverable("not_installed")
        return token

    async def call(self, org_id: int, method: str, **arguments: Any) -> Json:
        """Raises `Later` or `Undeliverable`. After a 429 the method rests, for all who would call it."""
        limit = (org_id, method, arguments["channel"] if method == "chat.postMessage" else None)
        if (wait := self._quiet_until.get(limit, 0) - self._now()) > 0:
            raise Later("rate limit", wait)
        try:
            return await request(self.client(await self.token(org_id)), method, **arguments)
        except Later as later:
            if later.wait:
                self._quiet_until[limit] = self._now() + later.wait
            raise

    async def dm(self, org_id: int, user_id: str) -> str:
        if (org_id, user_id) not in self._dms:
            self._dms[org_id, user_id] = (await self.call(org_id, "conversations.open", users=user_id))["channel"]["id"]
        return self._dms[org_id, user_id]

    async def place(self, org_id: int, address: Address) -> Place:
        """Where a post really goes."""
        user = address.user
        if user and (address.channel == user or await self.outsiders_can_read(org_id, address.channel)):
            return Place(await self.dm(org_id, user), None, is_private=True)
        return Place(address.channel, address.thread_ts)

    async def outsiders_can_read(self, org_id: int, channel: str) -> bool:
        if channel.startswith("D"):
            return False
        is_shared = self._is_shared.get((org_id, channel))
        if is_shared is None:
            try:
                about = (await self._about_channel(org_id, channel)).get("channel") or {}
            except Undeliverable:
                about = {}  # Then we go by the event, which said that it was not shared.
            is_shared = self._is_shared[org_id, channel] = bool(about.get("is_ext_shared"))
        return is_shared


def web_client(base_url: str, session: aiohttp.ClientSession, token: str | None) -> AsyncWebClient:
    # The SDK's own retry would post twice after a dropped connection.
    return AsyncWebClient(token, base_url=base_url, session=session, timeout=TIMEOUT, retry_handlers=[])


def retrying() -> AsyncRetrying:
    """A few quick tries, for a call that somebody is waiting on."""

    def pause(state: RetryCallState) -> float:
        later = state.outcome and state.outcome.exception()
        return getattr(later, "wait", 0) or state.attempt_number / 4

    retry = retry_if_exception_type(Later)
    return AsyncRetrying(retry=retry, stop=stop_after_attempt(ATTEMPTS), wait=pause, reraise=True)


async def who_is(client: AsyncWebClient) -> Json:
    try:
        return await retrying()(request, client, "auth.test")
    except Undeliverable as refusal:
        raise SetupError(
            f"Slack refused SLACK_BOT_TOKEN ({refusal}): copy the xoxb- token from OAuth & Permissions."
        ) from None
    except Later as later:
        raise SetupError(f"Slack could not be reached ({later}): check the network and SLACK_API_URL.") from None


async def request(client: AsyncWebClient, method: str, **arguments: Any) -> Json:
    try:
        response = await getattr(client, method.replace(".", "_"))(**arguments)
    except SlackApiError as error:
        raise _meaning(error.response) from None
    except (aiohttp.ClientError, TimeoutError) as error:
        raise Later(type(error).__name__, in_doubt=not isinstance(error, aiohttp.ClientConnectorError)) from None
    except (ValueError, AttributeError, TypeError):  # The SDK, on a body that is not a JSON object.
        raise Later("not Slack's answer", in_doubt=True) from None
    return {**response.data, "headers": response.headers}


def next_cursor(page: Json) -> str | None:
    """None on a list's last page."""
    return (page.get("response_metadata") or {}).get("next_cursor") or None


def _meaning(response: Any) -> Exception:
    status = getattr(response, "status_code", None) or response.status
    if status == 429:
        wait = str(response.headers.get("Retry-After", ""))
        return Later("rate limit", max(float(wait), 0.1) if wait.isdecimal() else 5)
    data = getattr(response, "data", None)
    if not isinstance(data, dict) or data.get("ok") is not False:
        return Later(f"not Slack's answer ({status})", in_doubt=True)  # A proxy's page says nothing of what Slack did.
    code = str(data.get("error", status))
    return Later(code, in_doubt=True) if status >= 500 or code in _PASSING else Refused(code, data)
