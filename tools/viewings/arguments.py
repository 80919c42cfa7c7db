"""The types of arguments that name a viewing, and how one is told from its customer, its listing or its day."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Annotated

from store.brokerage import viewings as stored_viewings
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.tables import Json
from tools.kit import clock, finders
from tools.kit.arguments import ClockTime, Day, Id, Text, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Kept, Reading
from tools.language.phrases import _
from tools.viewings import particulars

# How long after a viewing its outcome is still spoken of without an id.
RECENT = timedelta(days=14)


def _to_cancel(reading: Reading) -> Iterator[Found]:
    return _among(reading, _booked(reading.ctx, ahead=True), reading.found(finders.days))


def _to_move(reading: Reading) -> Iterator[Found]:
    """A day says which viewing is meant only if a new day or time comes after it."""
    message, days = reading.message, reading.found(finders.days)
    later = [each.words[0] for each in days if each.role == "to"]
    later += [each.words[0] for each in reading.found(finders.times) if message.term(each.words[0] - 1) == "to"]
    old = [each for each in days if not each.role and (each is not days[-1] or max(later, default=0) > each.words[0])]
    return _among(reading, _booked(reading.ctx, ahead=True), old)


def _to_report_on(reading: Reading) -> Iterator[Found]:
    return _among(reading, _booked(reading.ctx, ahead=False), reading.found(finders.days), is_past=True)


def _booked(ctx: ToolContext, *, ahead: bool) -> Sequence[Viewing]:
    now = ctx.db.now
    since, until = (now - timedelta(minutes=ctx.org.viewing_minutes), None) if ahead else (now - RECENT, now)
    return stored_viewings.between(ctx.db, since, until, agent_id=ctx.only_agent_id, status=ViewingState.BOOKED)


def _among(
    reading: Reading, viewings: Sequence[Viewing], days: Sequence[Found], *, is_past: bool = False
) -> Iterator[Found]:
    ctx, words = reading.ctx, []
    for day in days[:1]:
        wanted = clock.resolve_day(ctx, day.value, past=is_past)
        if on_it := [each for each in viewings if each.starts_at.astimezone(ctx.zone).date() == wanted]:
            viewings, words = on_it, list(day.words)
    yield from finders.numbered(reading, "viewing")
    yield from particulars.one_of(reading, viewings, _viewing_in, words)


def _viewing_in(row: Json) -> int | None:
    found = str(row.get("id") if "starts_at" in row else row.get("viewing"))
    return int(found) if found.isdecimal() else None


def _present_day(ctx: ToolContext, arguments: Json) -> str | None:
    viewing = ctx.db.get(Viewing, int(arguments["viewing"]))
    return f"{viewing.starts_at.astimezone(ctx.zone):%Y-%m-%d}" if viewing else None


def _present_time(ctx: ToolContext, arguments: Json) -> str | None:
    viewing = ctx.db.get(Viewing, int(arguments["viewing"]))
    return f"{viewing.starts_at.astimezone(ctx.zone):%H:%M}" if viewing else None


_ViewingId = Annotated[Id, about("id, from list_viewings")]
_WHICH = _("Which viewing? Name its customer, its listing or its day.")

ViewingToCancel = Annotated[_ViewingId, Finder(_to_cancel, _WHICH)]
ViewingToMove = Annotated[_ViewingId, Finder(_to_move, _WHICH)]
PastViewing = Annotated[_ViewingId, Finder(_to_report_on, _WHICH)]
NewDay = Annotated[Day, Kept(_present_day)]
NewTime = Annotated[ClockTime, Kept(_present_time)]
Remarks = Annotated[Text, Finder(finders.text_after("note", "says", "but"), is_text=True)]
