"""Whom a report counts, and over which days."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from store.brokerage.figures import Days
from store.brokerage.traces import Between
from store.engine.tables import Json
from store.firm.members import AgentIds
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.people import People
from tools.listings.plans import schedule

MOST_ROWS = 40


class Scope(NamedTuple):
    ctx: ToolContext
    people: People
    days: Days | None = None

    @classmethod
    def asked(cls, ctx: ToolContext, people: People, day: str | None, until: str | None) -> "Scope":
        if not day and not until:
            return cls(ctx, people)
        return cls(ctx, people, Days(*map(date.fromisoformat, clock.as_arguments(ctx, day, until, past=True).values())))

    @property
    def agent_ids(self) -> AgentIds:
        return self.people.ids

    @property
    def most_rows(self) -> int:
        return self.ctx.page_size(MOST_ROWS)

    @property
    def between(self) -> Between:
        return self.days and self.moments(self.days)

    def moments(self, days: Days) -> tuple[datetime, datetime]:
        return clock.midnight(days.first, self.ctx.zone), clock.midnight(days.last + timedelta(1), self.ctx.zone)

    def described(self, days: Days | None) -> Json:
        asked: Json = {"agent": self.people.as_an_argument}
        span = dict(zip(("day", "until"), days or (), strict=False))
        asked |= {name: day.isoformat() for name, day in span.items()}
        return span | {"agent": self.people.name, "arguments": asked}


def months_after(day: date, months: int) -> date:
    """The first day of that month."""
    return schedule.months_after(day.replace(day=1), months)


def months_from(day: date, months: int = 1) -> Days:
    return Days(day.replace(day=1), months_after(day, months) - timedelta(1))


def quarter_of(day: date) -> Days:
    return months_from(months_after(day, -((day.month - 1) % 3)), 3)


def week_ending(day: date) -> Days:
    return Days(day - timedelta(6), day)


def months_in(days: Days) -> Iterator[Days]:
    """The whole of each month that those days touch."""
    month = months_from(days.first)
    while month.first <= days.last:
        yield month
        month = months_from(month.last + timedelta(1))
