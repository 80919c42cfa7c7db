"""What the services that are polled have in common: lists of leads, read a page at a time."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from yarl import URL

from bot.outbound.fetcher import Fetcher, Reply
from store.engine.tables import Json
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.lead_sources.leads import Lead

MOST_BYTES = 8 * 2**20
SECONDS_TO_ANSWER = 30
PAUSES = (1, 3)  # Seconds before each further try of a call that failed in passing.
LONGEST_WAIT = timedelta(hours=1)


@dataclass
class Trouble(Exception):
    """Why a call failed, in our own words: a service's may quote the key."""

    kind: Literal["dead_key", "rate_limit", "refused", "passing"]
    cause: str
    wait: timedelta | None = None  # If the service has said how long.


class Keys(NamedTuple):
    token: str
    secret: str


class LeadPage(NamedTuple):
    leads: list[Lead]
    next: Json | None  # What asks for the page after it. It is stored, so it holds no key.


class LeadService(ABC):
    name: str
    history: timedelta  # How far back a new source is read.

    def __init__(self, base_url: str, fetcher: Fetcher, keys: Keys) -> None:
        self._base, self._fetcher, self._keys = URL(base_url), fetcher, keys

    @abstractmethod
    async def lists(self) -> list[str | Trouble]:
        """The ids of its lists of leads as they now are, and the trouble with any that cannot be had."""

    @abstractmethod
    async def page(self, list_id: str, since: datetime, position: Json, now: datetime) -> LeadPage:
        """The position of the first page is empty."""

    def least_pause(self, lists: int, recent_leads: int) -> timedelta:
        """Between polls, to stay within the service's allowance."""
        return timedelta()

    @abstractmethod
    def _trouble_with(self, status: int, body: Json) -> Trouble | None:
        """What a JSON answer says is wrong, in the service's own way."""

    async def _call(self, url: URL, headers: Mapping[str, str] = {}, body: Json | None = None) -> Json:
        for pause in PAUSES:
            try:
                return await self._call_once(url, headers, body)
            except Trouble as trouble:
                is_brief = trouble.wait is not None and trouble.wait.total_seconds() <= pause
                if trouble.kind != "passing" and not is_brief:
                    raise
            await asyncio.sleep(pause)
        return await self._call_once(url, headers, body)

    async def _call_once(self, url: URL, headers: Mapping[str, str], body: Json | None) -> Json:
        try:
            reply = await self._fetcher.call(url, headers, body, most_bytes=MOST_BYTES, seconds=SECONDS_TO_ANSWER)
        except Refusal as refusal:
            raise Trouble("passing", refusal.reason) from None
        if reply.status == 429:
            raise self._rate_limit(_wait_asked_for(reply))
        if (answer := _json_in(reply)) is None:  # Such as the page of a CDN, which says nothing of the key.
            about = {"service": self.name, "status": reply.status}
            raise Trouble("passing", _("{service} answered with a web page, not data (HTTP {status}).", **about))
        if trouble := self._trouble_with(reply.status, answer):
            raise trouble
        if reply.status not in (200, 201):
            cause = _("{host} answered with an error (HTTP {status}).", host=url.host, status=reply.status)
            raise Trouble("refused" if 400 <= reply.status < 500 else "passing", cause)
        return answer

    def _rate_limit(self, wait: timedelta | None = None) -> Trouble:
        return Trouble("rate_limit", _("{service} says that it is being asked too often.", service=self.name), wait)

    def _rows_of(self, answer: Json) -> list[Any]:
        """An answer without its list is a fault, and must not pass for an empty one."""
        if not isinstance(answer.get("data"), list):
            raise self._unexpected()
        return list(answer["data"])

    def _unexpected(self) -> Trouble:
        return Trouble("refused", _("{service} answered in a way that I do not know.", service=self.name))


def part(node: Any, *path: str) -> Any:
    """What lies at a path in an answer, or None, whatever its shape."""
    for name in path:
        node = node.get(name) if isinstance(node, dict) else None
    return node


def identified(lead: Lead, row: Any, time_field: str) -> Lead:
    """With its own id and time. One that lacks an id is known by a digest, and one that lacks a time is new."""
    own_id = str(part(row, "id") or "")
    is_usable = 0 < len(own_id) <= 200 and own_id.isprintable()
    lead.key = own_id if is_usable else sha256(json.dumps(row, sort_keys=True).encode()).hexdigest()
    with suppress(TypeError, ValueError, OverflowError):
        at = datetime.fromisoformat(part(row, time_field))
        lead.at = at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)
    return lead


def _json_in(reply: Reply) -> Json | None:
    with suppress(ValueError, RecursionError):
        if isinstance(answer := json.loads(reply.content), dict):
            return answer
    return None


def _wait_asked_for(reply: Reply) -> timedelta | None:
    seconds = reply.retry_after
    return min(timedelta(seconds=int(seconds)), LONGEST_WAIT) if seconds.isdecimal() and len(seconds) < 9 else None
