"""simsar doctor: try each part for real, and say how to mend what fails."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from bot import config, console, wiring
from bot.agent import items, thinking
from bot.agent.ports import ModelError, Request
from bot.commands import session
from bot.config import Settings, SetupError, reveal
from bot.model.responses.client import ResponsesModel
from bot.slack import app as bolt
from bot.slack import manifest
from bot.slack.api import web_client, who_is
from bot.work.delivery import Later, Undeliverable
from bot.work.mail import Mailer
from store import orgs
from store.conversations import Entry
from tools.kit.registry import discover

PROBE = "Find apartments in Alexandria under 3 million."


def doctor() -> None:
    settings = config.load()
    console.say("ok    Settings: all are valid.")
    checks = {"Database": _database, "Slack": _slack, "Model": _model, "Mail": _mail}
    with session.log_to_file(settings):
        passed = [asyncio.run(_run(name, check, settings)) for name, check in checks.items()]
    sys.exit(0 if all(passed) else 1)


async def _run(name: str, check: Callable[[Settings], Awaitable[str]], settings: Settings) -> bool:
    try:
        console.say(f"ok    {name}: {await check(settings)}")
    except SetupError as error:
        console.say(f"FAIL  {name}: {error}", "red")
        return False
    return True


async def _database(settings: Settings) -> str:
    with wiring.database(settings) as database:
        return f"{database.file or 'PostgreSQL'} is up to date, with {len(await database.survey(orgs.every))} org(s)."


async def _slack(settings: Settings) -> str:
    bolt.check(settings)
    async with aiohttp.ClientSession() as http:
        client = partial(web_client, settings.slack_api_url, http)
        if settings.slack_app_token:
            await bolt.check_app_token(settings, client(None))
        if not settings.slack_bot_token:
            return "workspaces install by OAuth, at /slack/install."
        answer = await who_is(client(reveal(settings.slack_bot_token)))
    granted = next((value for name, value in answer["headers"].items() if name.lower() == "x-oauth-scopes"), None)
    if granted is not None and (missing := set(manifest.scopes()) - {scope.strip() for scope in granted.split(",")}):
        raise SetupError(
            f"The token lacks {', '.join(sorted(missing))}: add that under OAuth & Permissions, and reinstall."
        )
    return f"connected to {answer.get('team', answer['team_id'])}{', with every scope' if granted else ''}."


async def _model(settings: Settings) -> str:
    if not settings.has_model:
        raise SetupError("Set OPENAI_API_KEY, or OPENAI_BASE_URL and SIMSAR_MODEL for a server of your own.")

    async def forget(*_: object) -> None:
        """The probe keeps no state."""

    model = ResponsesModel(settings.model_copy(update={"simsar_state": "local"}))
    window = [Entry.of(0, 0, items.said(PROBE))]
    request = Request(
        thinking.INSTRUCTIONS, discover().schemas, window, "", {}, forget, forget, lambda _: None, "doctor", "doctor"
    )
    try:
        answer = await model.respond(request)
    except ModelError as error:
        mend = {"wrong_key": "check OPENAI_API_KEY", "no_credit": "add credit to the account"}
        how = mend.get(error.trouble, "check SIMSAR_MODEL, OPENAI_BASE_URL and the network")
        raise SetupError(f"{model.name} did not answer ({f'{error.trouble} {error.detail}'.strip()}): {how}.") from None
    finally:
        await model.close()
    if not (called := [item["name"] for item in answer.items if item.get("type") == items.CALL]):
        raise SetupError(f"{model.name} answered without calling a tool: set SIMSAR_MODEL to one that can.")
    return f"{model.name} called {called[0]}."


async def _mail(settings: Settings) -> str:
    if not settings.simsar_smtp_url:
        return "not set up, so agents get text to paste. Set SIMSAR_SMTP_URL to send it."
    try:
        with Mailer(reveal(settings.simsar_smtp_url), settings.simsar_mail_from or "").connect():
            return "the server took our connection."
    except (Later, Undeliverable) as error:
        raise SetupError(f"{error}: check SIMSAR_SMTP_URL.") from None
