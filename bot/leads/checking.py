"""Trying a source for `simsar doctor`. It stores nothing."""

from datetime import datetime

from bot.app.config import Settings, SetupError
from bot.leads.polling import service_of
from bot.leads.services import Trouble
from store.brokerage.lead_sources import WEBHOOK, LeadSource
from tools.lead_sources import addresses


async def check(source: LeadSource, now: datetime, settings: Settings) -> str:
    paused = " It is paused." if source.is_paused else ""
    if source.kind == WEBHOOK:
        return _webhook(source, settings) + paused
    try:
        service = service_of(source, settings)
        lists = await service.lists()
        for each in lists:
            if isinstance(each, Trouble):
                raise each
            await service.page(each, now, {}, now)
    except Trouble as trouble:
        raise SetupError(trouble.cause) from None
    forms = f", from {len(lists)} form(s)" if source.kind == "meta" else ""
    return f"{service.name} gives its leads{forms}.{paused}"


def _webhook(source: LeadSource, settings: Settings) -> str:
    policy = settings.policy
    where = f"it takes leads at {policy.public_url}{addresses.PATH}SECRET."
    if not addresses.of(source, policy):
        return f"{where} That was sealed with another SIMSAR_SECRET_KEY, so it cannot be shown."
    return where if settings.simsar_public_url else f"{where} Set SIMSAR_PUBLIC_URL to the address that senders reach."
