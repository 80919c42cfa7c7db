"""Polling a source. A page's new leads and the cursor past them are one commit, so a crash loses nothing."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from cachetools import LRUCache
from pydantic import BaseModel
from yarl import URL

from bot.app.config import Settings
from bot.app.telemetry import log, report
from bot.leads.meta import Meta
from bot.leads.property_finder import PropertyFinder
from bot.leads.services import Keys, LeadService, Trouble
from bot.outbound.fetcher import Fetcher
from store.brokerage import arrivals, lead_sources
from store.brokerage.arrivals import ArrivalState
from store.brokerage.lead_sources import Ailment, LeadSource
from store.engine.database import Database
from store.engine.db import Db, Stale
from store.engine.failures import is_outage
from store.engine.tables import Json
from tools.kit.notices import tell_each
from tools.language.phrases import _
from tools.lead_sources import notices
from tools.lead_sources.leads import Lead

EVERY = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(minutes=15)
# A service may list a lead late. Each poll looks back a little, and the first of each hour looks back far.
OVERLAP = timedelta(hours=1)
HOURLY_OVERLAP = timedelta(days=2)
TOLD_AFTER = timedelta(minutes=30)  # Of trouble that may pass by itself.
MOST_PAGES = 1000  # Of one list in one poll. The next carries on from there.


class Window(BaseModel):
    """A pass over a list that has not come to its end."""

    since: datetime
    began_at: datetime
    position: Json = {}


class Bookmark(BaseModel):
    """How far one list has been read."""

    read_to: datetime | None = None
    window: Window | None = None


def service_of(source: LeadSource, settings: Settings) -> LeadService:
    policy = settings.policy
    token, secret = (sealed and policy.vault.open(sealed) for sealed in (source.sealed_token, source.sealed_secret))
    if not token:
        raise Trouble("dead_key", _("Its key was sealed with another SIMSAR_SECRET_KEY. Give the key again."))
    kind, setting = (
        (Meta, "simsar_meta_url") if source.kind == "meta" else (PropertyFinder, "simsar_property_finder_url")
    )
    base = URL(getattr(settings, setting))
    # An address that the operator has set may be private, as one in SIMSAR_FETCH_ALLOW may.
    chosen = [f"{base.host}:{base.port}"] if setting in settings.model_fields_set else []
    return kind(str(base), Fetcher([*policy.own_hosts, *chosen]), Keys(token, secret or ""))


class Poller:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._services: LRUCache[str, LeadService] = LRUCache(1000)  # By sealed key, as one may hold a live token.

    async def poll(self, org_id: int, source_id: int) -> None:
        source = await self._database.run(org_id, Db.get, LeadSource, source_id)
        if not (source and source.due_at and source.due_at <= self._database.clock()):
            return
        with suppress(Stale):  # A manager has changed it, or another replica has polled it.
            poll = _Poll(self._database, source, self._database.clock())
            try:
                await poll.read(self._service(source))
            except Trouble as trouble:
                poll.troubles.append(trouble)
            except Exception as error:
                if isinstance(error, Stale) or is_outage(error):
                    raise
                report("a poll failed", error, org=org_id, source=source_id)
                poll.troubles.append(Trouble("passing", _("Something went wrong on my side.")))
            await self._database.run(org_id, poll.finish)

    def _service(self, source: LeadSource) -> LeadService:
        sealed = source.sealed_token or ""
        if sealed not in self._services:
            self._services[sealed] = service_of(source, self._settings)
        return self._services[sealed]


@dataclass
class _Poll:
    database: Database
    source: LeadSource
    began_at: datetime
    troubles: list[Trouble] = field(default_factory=list)
    pause: timedelta = EVERY
    has_news: bool = False
    is_whole: bool = False  # It came to the end of every list that the key may read.

    def __post_init__(self) -> None:
        self.bookmarks = {list_id: Bookmark(**stored) for list_id, stored in self.source.cursor.items()}

    async def read(self, service: LeadService) -> None:
        """The list that has waited longest goes first, so that a rate limit starves none."""
        found = await service.lists()
        self.troubles += [each for each in found if isinstance(each, Trouble)]
        lists = {each: self.bookmarks.setdefault(each, Bookmark()) for each in found if isinstance(each, str)}
        for list_id in sorted(lists, key=lambda each: lists[each].read_to or self.source.connected_at):
            try:
                await self._read_list(service, list_id, lists[list_id])
            except Trouble as trouble:
                if trouble.kind == "rate_limit":
                    raise
                if trouble.kind == "refused":  # Its position may be what is refused.
                    lists[list_id].window = None
                self.troubles.append(trouble)
        is_cut_short = any(each.window for each in lists.values()) or any(
            each.kind == "passing" for each in self.troubles
        )
        self.is_whole = any(each.read_to for each in lists.values()) and not is_cut_short
        since = self.began_at - service.history
        recent = await self.database.run(self.source.org_id, arrivals.count, source=self.source.name, since=since)
        self.pause = _within_bounds(service.least_pause(len(lists), recent))

    async def _read_list(self, service: LeadService, list_id: str, bookmark: Bookmark) -> None:
        window = bookmark.window or Window(since=self._since(service, bookmark), began_at=self.database.clock())
        for _page in range(MOST_PAGES):
            leads, position = await service.page(list_id, window.since, window.position, self.database.clock())
            window = window.model_copy(update={"position": position})
            past_them = (
                Bookmark(read_to=bookmark.read_to, window=window) if position else Bookmark(read_to=window.began_at)
            )
            if leads:
                cursor = _cursor(self.bookmarks | {list_id: past_them})
                await self.database.run(self.source.org_id, self._store_what_is_new, leads, cursor)
            bookmark.read_to, bookmark.window = past_them.read_to, past_them.window
            if not position:
                return

    def _since(self, service: LeadService, bookmark: Bookmark) -> datetime:
        if not bookmark.read_to:
            return self.source.connected_at - service.history
        is_the_same_hour = bookmark.read_to >= self.began_at.replace(minute=0, second=0, microsecond=0)
        return bookmark.read_to - (OVERLAP if is_the_same_hour else HOURLY_OVERLAP)

    def _store_what_is_new(self, db: Db, leads: list[Lead], cursor: Json) -> None:
        source = self.source
        known = arrivals.known_keys(db, source.name, [each.key for each in leads])
        if not (new := [each for each in leads if each.key not in known]):
            return
        for lead in new:
            at = min(lead.at or db.now, db.now)
            about = {"source": source.name, "key": lead.key, "at": at, "is_old": at < source.connected_at}
            arrivals.put(db, **about, state=ArrivalState.WAITING, lead=lead.stored())
        lead_sources.change(db, source, cursor=cursor)
        self.has_news = True

    def finish(self, db: Db) -> None:
        """One write, unless the managers are to hear something."""
        source, was_told = self.source, self.source.ailment
        trouble = max(
            self.troubles, key=lambda each: (each.kind == "dead_key", each.kind == "rate_limit"), default=None
        )
        is_a_new_key = not source.failing_since
        failing_since = (source.failing_since or db.now) if trouble else None
        failing_for = db.now - (failing_since or db.now)
        lead_sources.change(
            db,
            source,
            cursor=_cursor(self.bookmarks),
            due_at=self._next_due(db.now, trouble, failing_for),
            read_at=db.now if self.is_whole else source.read_at,
            failing_since=failing_since,
            ailment=self._ailment(db, trouble, failing_for),
        )
        if trouble:
            log.warning("a source of leads is in trouble", org=db.org_id, source=source.id, trouble=trouble.kind)
            if source.ailment != was_told or (trouble.kind == "dead_key" and is_a_new_key):
                tell_each(db, notices.readers(db), notices.ailing(source, trouble.cause))
        elif was_told:
            tell_each(db, notices.readers(db), notices.recovered(source))
        notices.announce_old_leads(db, source)

    def _ailment(self, db: Db, trouble: Trouble | None, failing_for: timedelta) -> Ailment | None:
        """It waits for a manager who can be told, as Slack's people may not have been read yet."""
        if not trouble:
            return None
        if not notices.readers(db):
            return self.source.ailment
        if trouble.kind == "dead_key":
            return Ailment.DEAD_KEY
        return self.source.ailment or (Ailment.OUTAGE if failing_for >= TOLD_AFTER else None)

    def _next_due(self, now: datetime, trouble: Trouble | None, failing_for: timedelta) -> datetime:
        """Under a rate limit it waits as long again as that has lasted, unless it is getting somewhere."""
        if not trouble or trouble.kind != "rate_limit":
            return self.began_at + self.pause
        return now + max(trouble.wait or EVERY, EVERY if self.has_news else _within_bounds(failing_for))


def _cursor(bookmarks: dict[str, Bookmark]) -> Json:
    return {list_id: each.model_dump(mode="json", exclude_defaults=True) for list_id, each in bookmarks.items()}


def _within_bounds(pause: timedelta) -> timedelta:
    return min(max(pause, EVERY), LONGEST_PAUSE)
