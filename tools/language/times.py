"""Times of day. The reader reports what was written, and its caller decides what a bare "5" may mean."""

import re
from datetime import time
from typing import NamedTuple

from tools.language.phrases import _
from tools.language.prose import ENDS, VOCABULARY, any_of
from tools.language.text import fold
from tools.language.vocabulary import Lexicon

EARLIEST_HOUR = 8  # Nobody views a flat before it.
DAY_PARTS = Lexicon(VOCABULARY["day_parts"])
DAY_PART = any_of(each for spellings in VOCABULARY["day_parts"].values() for each in spellings) + ENDS
# The first of the twelve hours that each part of the day could mean: "2 at night" is after midnight.
_FIRST_HOURS = {"morning": 0, "noon": 8, "evening": 12, "night": 17}
_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:[:. ](?P<minute>\d\d)(?::\d\d)?)? ?(?P<part>[^\W\d]\D*)?")


class Clock(NamedTuple):
    at: time
    is_open: bool  # Nothing says which half of the day it is in. Then `at` is as it was written.
    has_minutes: bool

    @property
    def either(self) -> set[time]:
        """Each time that it could be."""
        return {self.at, self.at.replace(hour=self.at.hour + 12 * self.is_open)}

    @property
    def in_working_hours(self) -> time:
        return max(self.either) if self.at.hour < EARLIEST_HOUR else self.at


def clock(hour: str, minute: str | None = None, part: str | None = None) -> Clock:
    """A time from its digits and a name in `DAY_PARTS`. An hour with a zero in front is on the 24-hour clock."""
    hours = int(hour)
    if part and hours <= 12:
        first = _FIRST_HOURS[part]
        hours = (first + (hours - first) % 12) % 24
    if hours > 23 or int(minute or 0) > 59 or (part == "morning" and hours > 12):
        raise ValueError(_("it is not a time"))
    is_open = not part and hours < 12 and not hour.startswith("0")
    return Clock(time(hours, int(minute or 0)), is_open, bool(minute))


def read(text: str) -> Clock:
    """A text that is one time and nothing else, such as "17:30", "5.30 p.m." or "٥ مساءً"."""
    found = _CLOCK.fullmatch(fold(text).strip())
    part = DAY_PARTS.exactly(found["part"] or "") if found else None
    if not found or (found["part"] and not part):
        raise ValueError(_("it is not a time"))
    return clock(found["hour"], found["minute"], part)
