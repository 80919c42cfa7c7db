"""How the reader finds the period of an owner's update in a message."""

from collections.abc import Iterator
from datetime import timedelta

from tools.kit.finding import Found, Reading
from tools.reports.finders import period_ends

_DAYS_IN: dict[str | None, int] = {"days": 1, "week": 7}


def periods(reading: Reading) -> Iterator[Found]:
    """A report's, or one such as "the last 2 weeks"."""
    message = reading.message
    for each in reading.quantities:
        days = int(each.value) * _DAYS_IN.get(message.term(each.end - 1), 0)
        if 0 < days < 1000 and (message.term(each.start - 1) == "last" or message.key(each.start - 1) == "past"):
            first = reading.ctx.today - timedelta(days - 1)
            for role, day in (("min", first), ("max", reading.ctx.today)):
                yield Found(day.isoformat(), range(each.start - 1, each.end), role=role, is_shared=True)
            return
    yield from reading.found(period_ends)
