"""How the reader finds the period of an owner's update in a message."""

from collections.abc import Iterator
from datetime import timedelta

from tools.kit import span_finders
from tools.kit.finding import Found, Reading
from tools.reports.finders import period_ends


def periods(reading: Reading) -> Iterator[Found]:
    """A report's, or one such as "the last 2 weeks"."""
    message, today = reading.message, reading.ctx.today
    for length in reading.found(span_finders.lengths_in_days):
        before, is_counted = length.words[0] - 1, len(length.words) > 1
        if is_counted and 0 < length.value < 1000 and message.term(before) == "last":
            yield from span_finders.both_ends(today - timedelta(length.value - 1), today, [before, *length.words])
            return
    yield from reading.found(period_ends)
