"""Times that are counted from now."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tools.language import moments
from tools.language.message import Message
from tools.language.quantities import quantities


@pytest.mark.parametrize(
    ("now", "said", "day", "times"),
    [
        ("2027-04-29T23:00", "in 2 hours", "2027-04-30", ["02:00"]),
        ("2027-10-28T22:30", "in 3 hours", "2027-10-29", ["00:30"]),
        ("2027-04-28T23:30", "in 2 days", "2027-04-30", []),
    ],
)
def test_hours_are_counted_as_they_pass_and_days_by_the_calendar_when_the_clocks_change(now, said, day, times):
    message = Message(said)
    given = message, quantities(message), datetime.fromisoformat(now).replace(tzinfo=ZoneInfo("Africa/Cairo"))
    assert [each.day for each in moments.days(*given)] == [day]
    assert [each.time for each in moments.times(*given) if each.is_sure] == times
