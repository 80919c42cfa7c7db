"""The firm's working days and hours, and time counted in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import cache
from itertools import count
from zoneinfo import ZoneInfo

from tools.kit.context import ToolContext
from tools.language import phones

USUAL_HOURS = "09:00-18:00"
EVERY_DAY = frozenset(range(7))


@dataclass(frozen=True)
class WorkingHours:
    """A shift that closes no later than it opens runs past midnight, and belongs to the day on which it opens."""

    zone: ZoneInfo
    days: frozenset[int] = EVERY_DAY  # Monday is 0.
    opens: time = time.min
    closes: time = time.min

    @classmethod
    def of_the_firm(cls, ctx: ToolContext) -> "WorkingHours":
        stated = ctx.org.work_days
        days = frozenset(map(int, stated.split(","))) if stated else _usual_days(ctx.zone.key)
        opens, closes = map(time.fromisoformat, (ctx.org.work_hours or USUAL_HOURS).split("-"))
        return cls(ctx.zone, days, opens, closes)

    def as_settings(self) -> dict[str, str]:
        days = ",".join(map(str, sorted(self.days)))
        return {"work_days": days, "work_hours": f"{self.opens:%H:%M}-{self.closes:%H:%M}"}

    def after(self, start: datetime, length: timedelta) -> datetime:
        """The moment at which so much working time has passed."""
        shifts = self._shifts(start)
        while True:
            begins, ends = next(shifts)
            if begins + length < ends:
                return begins + length
            length -= ends - begins

    def between(self, start: datetime, end: datetime) -> timedelta:
        worked = timedelta()
        for begins, ends in self._shifts(start):
            if begins >= end:
                break
            worked += min(ends, end) - begins
        return worked

    def _shifts(self, since: datetime) -> Iterator[tuple[datetime, datetime]]:
        """What is left of each from then on. They are in UTC, so a change of the clocks is counted as it is lived."""
        today = since.astimezone(self.zone).date()
        for day in (today + timedelta(ahead) for ahead in count(-1)):
            closing_day = day if self.opens < self.closes else day + timedelta(1)
            begins = datetime.combine(day, self.opens, self.zone).astimezone(UTC)
            ends = datetime.combine(closing_day, self.closes, self.zone).astimezone(UTC)
            if day.weekday() in self.days and ends > max(begins, since):
                yield max(begins, since), ends


@cache
def _usual_days(zone: str) -> frozenset[int]:
    """All but the weekend of the zone's country."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(f"und_{phones.country_of(zone) or 'EG'}")
    except UnknownLocaleError:
        locale = Locale("en")
    return EVERY_DAY - {locale.weekend_start, locale.weekend_end}
