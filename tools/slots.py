"""Whether an agent and a property are both free."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from store import dealings
from store.tables import Json, Member, Property, Viewing
from tools.kit import clock
from tools.kit.context import Refusal, ToolContext

USUAL_HOURS = range(8, 21)
STEP = timedelta(minutes=15)
LOOK_AROUND = timedelta(days=2)


@dataclass(frozen=True)
class Slot:
    ctx: ToolContext
    listing: Property
    agent: Member
    starts_at: datetime
    moving: Viewing | None = None

    @property
    def length(self) -> timedelta:
        return timedelta(minutes=self.ctx.org.viewing_minutes)

    @property
    def span(self) -> Json:
        return {"starts_at": self.starts_at, "ends_at": self.starts_at + self.length}

    def check(self) -> None:
        ctx, wanted = self.ctx, self.starts_at
        around = dealings.booked_around(
            ctx.db, wanted - 2 * LOOK_AROUND, wanted + 2 * LOOK_AROUND, self.agent.id, self.listing.id
        )
        booked = [viewing for viewing in around if viewing is not self.moving]
        if not (clash := self._clash(wanted, booked)):
            return
        nearest_first = (wanted + sign * STEP * n for n in range(1, LOOK_AROUND // STEP) for sign in (1, -1))
        free = [each for each in nearest_first if self._is_sensible(each) and not self._clash(each, booked)]
        offered = [f"{each.astimezone(ctx.zone):%a %Y-%m-%d %H:%M}" for each in sorted(free[:3])]
        raise Refusal(f"{self._explain(clash)} Free times: {', '.join(offered) or 'none nearby'}.", free_times=offered)

    def facts(self) -> dict[str, str]:
        facts = {"When": clock.spoken(self.starts_at, self.ctx.zone), "Agent": self.agent.name}
        if self.starts_at.astimezone(self.ctx.zone).hour not in USUAL_HOURS:
            facts["Warning"] = "This is an unusual hour for a viewing."
        return facts

    def _clash(self, starts_at: datetime, booked: list[Viewing]) -> Viewing | None:
        for other in booked:
            travel = timedelta(minutes=0 if other.property_id == self.listing.id else self.ctx.org.travel_minutes)
            if starts_at < other.ends_at + travel and other.starts_at < starts_at + self.length + travel:
                return other
        return None

    def _is_sensible(self, moment: datetime) -> bool:
        return moment > self.ctx.db.now and moment.astimezone(self.ctx.zone).hour in USUAL_HOURS

    def _explain(self, clash: Viewing) -> str:
        """Without naming the other customer, who may be a colleague's."""
        starts, ends = (each.astimezone(self.ctx.zone) for each in (clash.starts_at, clash.ends_at))
        span = f"from {starts:%H:%M} to {ends:%H:%M}"
        if clash.property_id == self.listing.id:
            return f"That time is taken: {self.listing.ref} already has a viewing {span}."
        travel = f"and needs {self.ctx.org.travel_minutes} minutes to travel"
        return f"That time clashes: {self.agent.name} has a viewing at {clash.property.ref} {span}, {travel}."
