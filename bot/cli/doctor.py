"""simsar doctor: try each part for real, and say how to mend what fails."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from bot.agent.ports import ModelError
from bot.app import certificates, config, wiring
from bot.app.config import Settings, SetupError, reveal
from bot.cli import probe, session
from bot.leads import checking
from bot.outbound.delivery import Later, Undeliverable
from bot.outbound.mail import Mailer
from bot.surfaces.slack import app as bolt
from bot.surfaces.slack import manifest
from bot.surfaces.slack.api import web_client, who_is
from bot.surfaces.slack.rehearsal import Rehearsal
from bot.surfaces.terminal import console
from store.brokerage import lead_sources
from store.engine.database import connect, file_of
from store.firm import orgs

PROBE = "Find apartments in Alexandria under 3 million."
_MENDS = {
    "wrong_key": "check OPENAI_API_KEY",
    "no_credit": "add credit to the account",
    "no_model": "check the spelling of SIMSAR_MODEL, that the key's project may use that model,"
    " and that the organisation is verified",
    "no_route": "the server has no Responses API at /responses, and chat completions will not do."
    " Check OPENAI_BASE_URL, which mostly ends in /v1, or upgrade the server",
}
_SLACKS_MENDS = {
    "not_in_channel": "invite Simsar to the channel",
    "channel_not_found": "give the ID at the foot of the channel's details, and invite Simsar to it",
    "missing_scope": "give the app what simsar manifest prints, and reinstall",
}


def doctor(live_channel: str | None, team_id: str | None) -> None:
    settings = config.load()
    console.say("ok    Settings: all are valid.")
    checks = {"Database": _database, "Slack": _slack, "Model": _model, "Mail": _mail}
    with session.log_to_file(settings):
        passed = [asyncio.run(_run(name, check, settings)) for name, check in checks.items()]
        if passed[0]:
            passed += [asyncio.run(_run(name, check, settings)) for name, check in _lead_sources(settings)]
        if live_channel is not None:
            rehearse = partial(_live, live_channel.strip(), team_id)
            passed.append(asyncio.run(_run("Live", rehearse, settings)))
    sys.exit(0 if all(passed) else 1)


async def _run(name: str, check: Callable[[Settings], Awaitable[str]], settings: Settings) -> bool:
    try:
        console.say(f"ok    {name}: {await check(settings)}")
    except SetupError as error:
        console.say(f"FAIL  {name}: {certificates.distrust_behind(error) or error}", "red")
        return False
    return True


async def _database(settings: Settings) -> str:
    if absent := wiring.absence(settings):
        _check_it_can_be_made(settings)
        return f"{absent} simsar serve, import or restore makes it."
    with wiring.database(settings) as database:
        team_ids = [org.team_id for org in await database.survey(orgs.every)]
    listed = f": {', '.join(team_ids)}" if team_ids else ""
    return f"{database.file or 'PostgreSQL'} is up to date, with {len(team_ids)} org(s){listed}."


def _lead_sources(settings: Settings) -> list[tuple[str, Callable[[Settings], Awaitable[str]]]]:
    if wiring.absence(settings):
        return []
    with wiring.database(settings) as database:
        with database.across_orgs() as across:
            org_ids = [org.id for org in orgs.every(across)]
        sources: list[lead_sources.LeadSource] = []
        for org_id in org_ids:
            with database.transaction(org_id) as db:
                sources += lead_sources.every(db)
    return [(f"Leads from {each.name}", partial(checking.check, each, database.clock())) for each in sources]


def _check_it_can_be_made(settings: Settings) -> None:
    if file := file_of(connect(wiring.database_url(settings))):
        folder = next(each for each in file.absolute().parents if each.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise SetupError(f"The database cannot be made in {folder}: check SIMSAR_DATABASE_URL.")


async def _slack(settings: Settings) -> str:
    bolt.check(settings)
    async with aiohttp.ClientSession() as http:
        client = partial(web_client, settings.slack_api_url, http)
        if settings.slack_app_token:
            await bolt.check_app_token(settings, client(None))
        if not settings.slack_bot_token:
            return f"workspaces install by OAuth. {config.OPEN_TO_ALL * settings.anyone_may_install}".strip()
        answer = await who_is(client(reveal(settings.slack_bot_token)))
    granted = next((value for name, value in answer["headers"].items() if name.lower() == "x-oauth-scopes"), None)
    connected = f"connected to {answer.get('team', answer['team_id'])}"
    if granted is None:
        return f"{connected}."
    missing = sorted(set(manifest.scopes()) - {scope.strip() for scope in granted.split(",")})
    if needed := [scope for scope in missing if scope not in manifest.OPTIONAL_SCOPES]:
        raise SetupError(f"The token lacks {', '.join(needed)}: add that under OAuth & Permissions, and reinstall.")
    if missing:
        lacking = " and ".join(f"{scope} for {manifest.OPTIONAL_SCOPES[scope]}" for scope in missing)
        return f"{connected}. It lacks {lacking}: give the app what simsar manifest prints, and reinstall."
    return f"{connected}, with every scope."


async def _live(channel: str, team_id: str | None, settings: Settings) -> str:
    refused = 0
    async with aiohttp.ClientSession() as http:
        client = web_client(settings.slack_api_url, http, await _token(settings, team_id))
        workspace = (await who_is(client))["team_id"]
        async for what, refusal in Rehearsal(client, http, workspace, channel).findings():
            if refusal:
                refused += 1
                mend = f": {_SLACKS_MENDS[refusal]}" if refusal in _SLACKS_MENDS else ""
                console.say(f"FAIL  Live: {what} was refused ({refusal}){mend}.", "red")
            else:
                console.say(f"ok    Live: {what}.")
    if refused:
        raise SetupError(f"Slack refused {refused} of these.")
    return f"Slack refused nothing. See how it looks in {channel}."


async def _token(settings: Settings, team_id: str | None) -> str:
    if settings.slack_bot_token and not team_id:
        return reveal(settings.slack_bot_token)
    with wiring.database(settings, if_missing="stand in") as database:
        installed = [each for each in await database.survey(orgs.every) if each.bot_user_id]
    match [each for each in installed if team_id in (None, each.team_id)]:
        case [org] if token := settings.policy.vault.open(org.sealed_token or "") or reveal(settings.slack_bot_token):
            return token
    raise SetupError("Set SLACK_BOT_TOKEN, or name with --org a workspace that has installed Simsar.")


async def _model(settings: Settings) -> str:
    if settings.model_kind == "none":
        raise SetupError(config.NO_MODEL)
    model = wiring.model(settings.model_copy(update={"simsar_state": "local"}))
    name = model.name
    try:
        called = await probe.calls_of(model, PROBE)
    except ModelError as error:
        said = (
            f" The server says: {error.servers_words}" if error.servers_words and error.trouble != "wrong_key" else ""
        )
        how = _MENDS.get(error.trouble, "check SIMSAR_MODEL, OPENAI_BASE_URL and the network")
        cause = f"{error.trouble} {error.detail}".strip()
        raise SetupError(f"{name} did not answer ({cause}): {how}.{said}") from None
    finally:
        await model.close()
    if not called:
        raise SetupError(f"{name} answered without calling a tool: set SIMSAR_MODEL to one that can.")
    refused = (
        f" Its server refuses {', '.join(sorted(model.left_out))}, so Simsar does without." if model.left_out else ""
    )
    return f"{name} called {called[0]}.{refused}"


async def _mail(settings: Settings) -> str:
    if not settings.simsar_smtp_url:
        return "not set up, so agents get text to paste. Set SIMSAR_SMTP_URL to send it."
    try:
        async with Mailer(reveal(settings.simsar_smtp_url), settings.simsar_mail_from or "").connect():
            return "the server took our connection."
    except (Later, Undeliverable) as error:
        raise SetupError(f"{error}: check SIMSAR_SMTP_URL.") from None
