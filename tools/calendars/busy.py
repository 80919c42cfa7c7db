"""When an agent's own calendar says that they are busy. It is read each time, and none of it is stored."""

import asyncio
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from store.firm.members import Member
from tools.kit.context import ToolContext
from tools.kit.errands import Errand, Web
from tools.kit.results import Refusal
from tools.language.phrases import _, joined

MOST_BYTES = 20 * 2**20
SECONDS_TO_FETCH = 15
SECONDS_TO_EXPAND = 15
_EXPANDERS = ThreadPoolExecutor(2, "calendar")


class Span(NamedTuple):
    start: datetime
    end: datetime

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Diary(NamedTuple):
    busy: list[Span]
    warning: str = ""  # It could not be read, so it is not known that they are free.


@dataclass(frozen=True)
class BusyTimes(Errand[list[Span]]):
    address: str = field(repr=False)
    within: Span
    zone: str

    async def run(self, web: Web) -> list[Span]:
        address = re.sub("^webcals?://", "https://", self.address, flags=re.IGNORECASE)
        page = await web.get(address, most_bytes=MOST_BYTES, seconds=SECONDS_TO_FETCH)
        if b"BEGIN:VCALENDAR" not in page.content[:1000].upper():
            raise Refusal(_("That address gives no calendar. It should be the secret one, in iCal format."))
        return await asyncio.wrap_future(_EXPANDERS.submit(self._expand, page.content))

    def _expand(self, ics: bytes) -> list[Span]:
        program = [sys.executable, "-P", str(Path(__file__).with_name("expand.py"))]
        arguments = [self.within.start.isoformat(), self.within.end.isoformat(), self.zone]
        try:
            done = subprocess.run(
                [*program, *arguments], input=ics, capture_output=True, timeout=SECONDS_TO_EXPAND, check=True
            )
        except subprocess.TimeoutExpired:
            raise Refusal(_("The calendar took over {seconds} seconds to read.", seconds=SECONDS_TO_EXPAND)) from None
        except subprocess.CalledProcessError:
            raise Refusal(_("The calendar is cut off, or has an event that is not valid.")) from None
        return sorted(Span(_moment(start), _moment(end)) for start, end in json.loads(done.stdout))


def diary_of(ctx: ToolContext, agent: Member, within: Span) -> Diary:
    if not agent.sealed_calendar:
        return Diary([])
    try:
        return Diary(read(ctx, agent, agent.sealed_calendar, within))
    except Refusal as refusal:
        unknown = _("{agent}'s own calendar could not be read, so they may be busy.", agent=agent.name)
        return Diary([], joined(" ", [unknown, refusal.reason]))


def read(ctx: ToolContext, agent: Member, sealed_address: str, within: Span) -> list[Span]:
    return ctx.errands.result(BusyTimes(opened(ctx, sealed_address), within, agent.timezone or ctx.zone.key))


def opened(ctx: ToolContext, sealed_address: str) -> str:
    if not (address := ctx.policy.vault.open(sealed_address)):
        raise Refusal(_("Its address was sealed with another SIMSAR_SECRET_KEY. Connect the calendar again."))
    return address


def _moment(written: str) -> datetime:
    return datetime.fromisoformat(written).astimezone(UTC)
