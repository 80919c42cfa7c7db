"""The gaps in an agent's day."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from pydantic import Field

from store.brokerage import viewings
from store.brokerage.viewings import LONGEST_VIEWING, ViewingState
from store.engine.tables import Json
from store.firm.members import Member
from tools.calendars import busy
from tools.calendars.busy import Span
from tools.calendars.tools import switch
from tools.kit.context import ToolContext
from tools.kit.results import Record, Result, for_the_view
from tools.kit.views import Action, View, Words
from tools.language import wording
from tools.language.phrases import _, joined
from tools.viewings.slots import USUAL_HOURS


class Gap(Record):
    start: str = Field(serialization_alias="from")
    until: str


class FreeTimes(Result):
    agent: str
    day: date
    weekday: str
    free: list[Gap]
    note: Words
    warning: Words = ""
    actions: list[Action] = for_the_view([])

    def view(self) -> View:
        gaps = [_("{start} to {end}", start=each.start, end=each.until) for each in self.free]
        return View(
            _("When {agent} is free on {day}", agent=self.agent, day=wording.day(self.day)),
            text=joined("\n", gaps) or _("There is no gap long enough for a viewing."),
            warning=self.warning,
            notes=[self.note],
            actions=self.actions,
        )


def on(ctx: ToolContext, agent: Member, day: date) -> FreeTimes:
    opens, closes = (datetime.combine(day, time(hour), ctx.zone) for hour in (USUAL_HOURS.start, USUAL_HOURS.stop))
    diary = busy.diary_of(ctx, agent, Span(opens, closes))
    travel = timedelta(minutes=ctx.org.travel_minutes)
    theirs: Json = {"agent_id": agent.id, "status": ViewingState.BOOKED}
    booked = viewings.between(ctx.db, opens - LONGEST_VIEWING - travel, closes + travel, **theirs)
    taken = [*diary.busy, *(Span(each.starts_at - travel, each.ends_at + travel) for each in booked)]

    free = []
    for gap in _gaps(Span(max(opens, ctx.db.now), closes), taken):
        if gap.end - gap.start >= timedelta(minutes=ctx.org.viewing_minutes):
            start, until = (f"{each.astimezone(ctx.zone):%H:%M}" for each in gap)
            free.append(Gap(start=start, until=until))
    if agent.sealed_calendar:
        note = _("Viewings, the time to travel to them, and their own calendar are counted.")
    else:
        note = _("Viewings and the time to travel to them are counted. No calendar is connected.")
    about = {"agent": agent.name, "day": day, "weekday": f"{day:%A}", "note": note, "warning": diary.warning}
    return FreeTimes(**about, free=free, actions=[switch(ctx)] if agent is ctx.user else [])


def _gaps(within: Span, taken: list[Span]) -> Iterator[Span]:
    free_from = within.start
    for each in sorted(filter(within.overlaps, taken)):
        yield Span(free_from, each.start)
        free_from = max(free_from, each.end)
    yield Span(free_from, within.end)
