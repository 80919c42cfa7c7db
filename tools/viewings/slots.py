"""Whether an agent and a listing are both free."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from store.brokerage import viewings
from store.brokerage.listings import Listing
from store.brokerage.viewings import Viewing
from store.engine.tables import Json
from store.firm.members import Member
from tools.calendars import busy
from tools.calendars.busy import Diary, Span
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined

USUAL_HOURS = range(8, 21)
STEP = timedelta(minutes=15)
LOOK_AROUND = timedelta(days=2)
MOST_OFFERED = 3


@dataclass(frozen=True)
class Slot:
    ctx: ToolContext
    listing: Listing
    agent: Member
    starts_at: datetime
    moving: Viewing | None = None

    @property
    def length(self) -> timedelta:
        return timedelta(minutes=self.ctx.org.viewing_minutes)

    @property
    def span(self) -> Json:
        return {"starts_at": self.starts_at, "ends_at": self.starts_at + self.length}

    def clash(self) -> Viewing | None:
        return self._clash(self.starts_at, self._booked())

    def check(self) -> None:
        booked = self._booked()
        if obstacle := self._obstacle(self.starts_at, booked):
            free = [wording.short_moment(each.astimezone(self.ctx.zone)) for each in self._nearest_free(booked)]
            offered = _("Free times: {times}.", times=joined(", ", free) or _("none nearby"))
            raise Refusal(joined(" ", [self._explain(obstacle), offered]), free_times=free)

    def facts(self) -> dict[str, str]:
        is_unusual = self.starts_at.astimezone(self.ctx.zone).hour not in USUAL_HOURS
        warnings = [_("This is an unusual hour for a viewing.") if is_unusual else "", self._diary.warning]
        facts: dict[str, str] = {_("When"): wording.moment(self.starts_at, self.ctx.zone), _("Agent"): self.agent.name}
        return facts | filled({WARNING: joined("\n", warnings)})

    @cached_property
    def _diary(self) -> Diary:
        around = Span(self.starts_at - LOOK_AROUND, self.starts_at + LOOK_AROUND + self.length)
        return busy.diary_of(self.ctx, self.agent, around)

    def _obstacle(self, starts_at: datetime, booked: list[Viewing]) -> Viewing | Span | None:
        return self._clash(starts_at, booked) or self._diary.clash_with(Span(starts_at, starts_at + self.length))

    def _booked(self) -> list[Viewing]:
        since, until = self.starts_at - 2 * LOOK_AROUND, self.starts_at + 2 * LOOK_AROUND
        around = viewings.booked_around(self.ctx.db, since, until, self.agent.id, self.listing.id)
        return [viewing for viewing in around if viewing is not self.moving]

    def _clash(self, starts_at: datetime, booked: list[Viewing]) -> Viewing | None:
        for other in booked:
            travel = timedelta(minutes=0 if other.listing_id == self.listing.id else self.ctx.org.travel_minutes)
            if starts_at < other.ends_at + travel and other.starts_at < starts_at + self.length + travel:
                return other
        return None

    def _nearest_free(self, booked: list[Viewing]) -> list[datetime]:
        free = []
        for steps in range(1, LOOK_AROUND // STEP):
            for moment in (self.starts_at + steps * STEP, self.starts_at - steps * STEP):
                is_sensible = moment > self.ctx.db.now and moment.astimezone(self.ctx.zone).hour in USUAL_HOURS
                if is_sensible and not self._obstacle(moment, booked):
                    free.append(moment)
        return sorted(free[:MOST_OFFERED])

    def _explain(self, clash: Viewing | Span) -> str:
        """Without naming the other customer, who may be a colleague's."""
        if isinstance(clash, Span):
            since, until = (wording.short_moment(each.astimezone(self.ctx.zone)) for each in clash)
            times = {"agent": self.agent.name, "start": since, "end": until}
            return _("That time clashes: {agent}'s own calendar is busy from {start} to {end}.", **times)
        start, end = (f"{each.astimezone(self.ctx.zone):%H:%M}" for each in (clash.starts_at, clash.ends_at))
        about = {"ref": clash.listing.ref, "start": start, "end": end}
        if clash.listing_id == self.listing.id:
            return _("That time is taken: {ref} already has a viewing from {start} to {end}.", **about)
        return _(
            "That time clashes: {agent} has a viewing at {ref} from {start} to {end},"
            " and needs {minutes} minutes to travel.",
            **about,
            agent=self.agent.name,
            minutes=self.ctx.org.travel_minutes,
        )


def clash_of(ctx: ToolContext, viewing: Viewing, agent: Member, *, is_busy: bool) -> str | None:
    """Say why the agent cannot be at a viewing, if so. `is_busy` is what their own calendar says of its time."""
    about = {"id": viewing.id, "when": wording.moment(viewing.starts_at, ctx.zone), "agent": agent.name}
    other = Slot(ctx, viewing.listing, agent, viewing.starts_at, moving=viewing).clash()
    if other and other.agent_id == agent.id:
        return _("Viewing {id}, on {when}, clashes with {agent}'s at {ref}. Move one.", **about, ref=other.listing.ref)
    if is_busy:
        return _("Viewing {id}, on {when}, clashes with {agent}'s own calendar. Move one.", **about)
    return None
