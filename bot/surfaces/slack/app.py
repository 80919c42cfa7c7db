"""Bolt, over signed HTTP or Socket Mode, with installations in our own database."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from secrets import token_urlsafe
from typing import Any

from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp, AsyncBoltContext
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize
from slack_bolt.error import BoltError
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings
from slack_sdk.oauth.installation_store import Installation
from slack_sdk.oauth.installation_store.async_installation_store import AsyncInstallationStore
from slack_sdk.oauth.state_store.async_state_store import AsyncOAuthStateStore
from slack_sdk.web.async_client import AsyncWebClient

from bot.agent.ports import Rules
from bot.app import certificates
from bot.app.config import Settings, SetupError, reveal
from bot.app.telemetry import report
from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack import manifest
from bot.surfaces.slack.api import Slack, request
from bot.surfaces.slack.listeners import Listeners
from bot.surfaces.slack.lookups import Lookups
from bot.surfaces.slack.receiver import Receiver
from store.engine.fairness import for_an_ack
from store.firm import orgs

INSTALL_WITHIN = timedelta(minutes=10)
SHORTEST_KEY = 16
REDIAL_SECONDS = 5.0
DISCONNECTED_TOO_LONG = 15.0


def check(settings: Settings) -> None:
    is_oauth = settings.slack_client_id or settings.slack_client_secret
    if is_oauth and not (settings.slack_client_id and settings.slack_client_secret):
        raise SetupError("Set both SLACK_CLIENT_ID and SLACK_CLIENT_SECRET, from the app's Basic Information page.")
    if is_oauth and len(reveal(settings.simsar_secret_key)) < SHORTEST_KEY:
        raise SetupError(
            f"Set SIMSAR_SECRET_KEY to {SHORTEST_KEY} or more random characters: it encrypts workspaces' tokens."
        )
    if is_oauth and not settings.simsar_workspaces:
        raise SetupError(
            "Set SIMSAR_WORKSPACES to the team ids that may install Simsar, with commas, or to any to let every"
            " workspace spend your tokens. simsar doctor lists those that have installed it."
        )
    if not is_oauth and not settings.slack_bot_token:
        raise SetupError("Set SLACK_BOT_TOKEN to the xoxb- token on the app's OAuth & Permissions page.")
    if not settings.slack_app_token and not settings.slack_signing_secret:
        raise SetupError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.")


def build(settings: Settings, slack: Slack, receiver: Receiver, rules: Rules) -> AsyncApp:
    oauth = settings.slack_client_id and AsyncOAuthSettings(
        client_id=settings.slack_client_id,
        client_secret=reveal(settings.slack_client_secret),
        scopes=manifest.scopes(),
        installation_store=_Installations(slack),
        state_store=_InstallStates(slack),
        authorization_url=slack.base_url.removesuffix("api/") + "oauth/v2/authorize",
    )
    app = AsyncApp(
        name="simsar",
        client=slack.client(None),
        signing_secret=reveal(settings.slack_signing_secret) or token_urlsafe(),
        authorize=_Authorize(slack),  # type: ignore[arg-type]  # Bolt takes this class too.
        oauth_settings=oauth or None,
        process_before_response=True,  # Store, then acknowledge.
        attaching_conversation_kwargs_enabled=False,
    )
    app.error(_failed)
    Listeners(slack, receiver, rules).register(app)
    return app


def routes(settings: Settings, app: AsyncApp) -> list[web.RouteDef]:
    def route(method: str, path: str, handle: Any) -> web.RouteDef:
        async def handler(incoming: web.Request) -> web.Response:
            try:
                parsed = await to_bolt_request(incoming)
            except (ValueError, AttributeError, TypeError):
                return web.Response(status=400, text="That is not a request from Slack.")
            return await to_aiohttp_response(await handle(parsed))

        return web.route(method, path, handler)

    found = [] if settings.slack_app_token else [route("POST", "/slack/events", app.async_dispatch)]
    if flow := app.oauth_flow:
        found += [
            route("GET", flow.install_path, flow.handle_installation),
            route("GET", flow.redirect_uri_path, flow.handle_callback),
        ]
    return found


async def check_app_token(settings: Settings, client: AsyncWebClient) -> str | None:
    """Gives a socket's address. The SDK would try a wrong token for ever, and say nothing."""
    try:
        return str((await request(client, "apps.connections.open", app_token=reveal(settings.slack_app_token)))["url"])
    except Undeliverable as refusal:
        raise SetupError(
            f"Slack refused SLACK_APP_TOKEN ({refusal}): make an xapp- token with connections:write."
        ) from None
    except Later as later:
        if distrust := certificates.distrust_behind(later):
            raise SetupError(distrust) from None
        return None


@asynccontextmanager
async def socket_mode(settings: Settings, slack: Slack, app: AsyncApp) -> AsyncIterator[Callable[[], bool]]:
    """Gives a way to ask whether it is connected, or has only just lost its connection."""
    handler = AsyncSocketModeHandler(app, reveal(settings.slack_app_token), ping_interval=REDIAL_SECONDS)
    connected_at = time.monotonic()

    async def watch() -> None:
        nonlocal connected_at
        while True:
            await asyncio.sleep(REDIAL_SECONDS / 5)
            if await handler.client.is_connected():
                connected_at = time.monotonic()
            else:
                handler.client.wss_uri = None  # An address works once, and the SDK would dial it for ever.

    tasks = []
    try:
        handler.client.wss_uri = await check_app_token(settings, slack.client(None))
        tasks = [asyncio.create_task(each) for each in (handler.connect_async(), watch())]  # type: ignore[no-untyped-call]
        yield lambda: time.monotonic() - connected_at < DISCONNECTED_TOO_LONG
    finally:
        for task in tasks:
            task.cancel()
        await handler.close_async()  # type: ignore[no-untyped-call]


async def _failed(error: Exception) -> BoltResponse:
    """No ack, so Slack sends it again."""
    return BoltResponse(status=500, body=report("listener failed", error))


class _Authorize(AsyncAuthorize):
    """From the database alone: Bolt's own calls auth.test, and drops the event when that fails."""

    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        self._org_of = Lookups(lambda team_id: slack.database.survey(orgs.find, team_id))

    async def __call__(
        self, *, context: AsyncBoltContext, team_id: str | None, **_others: Any
    ) -> AuthorizeResult | None:
        with for_an_ack():
            org = await self._org_of(team_id or "")
        if not org or not (token := self._slack.token_of(org)):
            return None
        self._slack.notice_org(org)
        context["org_id"] = org.id
        return AuthorizeResult(enterprise_id=None, team_id=team_id, bot_user_id=org.bot_user_id, bot_token=token)


class _Installations(AsyncInstallationStore):
    def __init__(self, slack: Slack) -> None:
        self._slack = slack

    async def async_save(self, installation: Installation) -> None:
        team_id, bot_user_id, token = installation.team_id, installation.bot_user_id, installation.bot_token
        if not (team_id and bot_user_id and token):
            raise BoltError("Install Simsar in one workspace, not in a whole organisation.")
        if not self._slack.allows(team_id):
            raise BoltError("This Simsar does not serve your workspace. Ask whoever runs it to add you.")
        database = self._slack.database
        installed = orgs.Installed(team_id, installation.team_name, bot_user_id, self._slack.vault.seal(token))
        await database.survey(orgs.install, installed, database.clock())


class _InstallStates(AsyncOAuthStateStore):
    def __init__(self, slack: Slack) -> None:
        self._database = slack.database

    async def async_issue(self, *_: Any, **__: Any) -> str:
        state = token_urlsafe()
        await self._database.survey(orgs.keep_install_state, state, self._database.clock() + INSTALL_WITHIN)
        return state

    async def async_consume(self, state: str) -> bool:
        return await self._database.survey(orgs.use_install_state, state, self._database.clock())
