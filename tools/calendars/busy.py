"""When an agent's own calendar says that they are busy. It is read each time, and none of it is stored."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

from store.firm.members import Member
from tools.kit import children
from tools.kit.context import ToolContext
from tools.kit.errands import Errand, Web
from tools.kit.results import Refusal
from tools.language.phrases import _, joined

MOST_BYTES = 20 * 2**20
SECONDS_TO_FETCH = 15


class Span(NamedTuple):
    start: datetime
    end: datetime

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Diary(NamedTuple):
    busy: list[Span]
    warning: str = ""  # Why they may be busy at other times too.

    def clash_with(self, wanted: Span) -> Span | None:
        return next(filter(wanted.overlaps, self.busy), None)


@dataclass(frozen=True)
class BusyTimes(Errand[Diary]):
    address: str = field(repr=False)
    within: Span
    zone: str
    name: str
    email: str | None = field(repr=False)

    async def run(self, web: Web) -> Diary:
        from tools.calendars.expand import busy_times  # Slow to import, and seldom needed.

        address = re.sub("^webcals?://", "https://", self.address, flags=re.IGNORECASE)
        # Outlook sends anything but a browser to an error page.
        page = await web.get(address, most_bytes=MOST_BYTES, seconds=SECONDS_TO_FETCH, as_a_browser=True)
        if b"BEGIN:VCALENDAR" not in page.content[:1000].upper():
            raise Refusal(_("That address gives no calendar. It should be the secret one, in iCal format."))
        expand = partial(busy_times, page.content, *self.within, ZoneInfo(self.zone), self._owner())
        try:
            expansion = await children.run(_("The calendar"), expand)
        except Refusal:
            raise
        except Exception:  # Parsers of damaged files raise all sorts.
            raise Refusal(_("The calendar is cut off, or has an event that is not valid.")) from None
        doubt = _("{agent}'s own calendar uses a time zone that I do not know, so I may misplace it.", agent=self.name)
        return Diary([Span(*each) for each in expansion.busy], doubt if expansion.has_an_unknown_zone else "")

    def _owner(self) -> list[str]:
        """Google's and many other servers' addresses hold their owner's email."""
        in_the_address = [part for part in unquote(urlsplit(self.address).path).split("/") if "@" in part]
        return [self.name, self.email or "", *in_the_address]


def diary_of(ctx: ToolContext, agent: Member, *wanted: Span) -> Diary:
    """Read the agent's calendar once, for all the spans. If it cannot be read, the diary's warning says so."""
    if not agent.sealed_calendar or not wanted:
        return Diary([])
    try:
        return read(ctx, agent, agent.sealed_calendar, _covering(wanted))
    except Refusal as refusal:
        unknown = _("{agent}'s own calendar could not be read, so they may be busy.", agent=agent.name)
        return Diary([], joined(" ", [unknown, refusal.reason]))


def read(ctx: ToolContext, agent: Member, sealed_address: str, within: Span) -> Diary:
    zone = agent.timezone or ctx.zone.key
    return ctx.errands.result(BusyTimes(opened(ctx, sealed_address), within, zone, agent.name, agent.email))


def opened(ctx: ToolContext, sealed_address: str) -> str:
    if not (address := ctx.policy.vault.open(sealed_address)):
        raise Refusal(_("Its address was sealed with another SIMSAR_SECRET_KEY. Connect the calendar again."))
    return address


def _covering(spans: Collection[Span]) -> Span:
    return Span(min(each.start for each in spans), max(each.end for each in spans))
