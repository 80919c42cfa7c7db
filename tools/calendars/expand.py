"""A program: an iCalendar file on its input, and the busy times of a span on its output, as JSON.

It has a process to itself, since one rule can take minutes to expand, and `icalendar` lets one file's time zones
stand in for another's.
"""

import json
import sys
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar


def busy_times(ics: bytes, since: datetime, until: datetime, zone: ZoneInfo) -> Iterator[tuple[datetime, datetime]]:
    calendar = Calendar.from_ical(ics)
    if calendar.name != "VCALENDAR":
        raise ValueError("It is not a calendar")
    for event in recurring_ical_events.of(calendar).between(since.astimezone(zone), until.astimezone(zone)):
        if _takes_time(event):
            yield _moment(event["DTSTART"].dt, zone), _moment(event["DTEND"].dt, zone)


def _takes_time(event: Any) -> bool:
    """Our own invitations do not, or a viewing would clash with itself."""
    marks = {str(event.get(name, "")).upper() for name in ("TRANSP", "STATUS", "X-MICROSOFT-CDO-BUSYSTATUS")}
    return marks.isdisjoint({"TRANSPARENT", "CANCELLED", "FREE"}) and not str(event.get("UID")).endswith("@simsar")


def _moment(written: date | datetime, zone: ZoneInfo) -> datetime:
    moment = written if isinstance(written, datetime) else datetime.combine(written, time.min)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


if __name__ == "__main__":
    first, last = map(datetime.fromisoformat, sys.argv[1:3])
    found = busy_times(sys.stdin.buffer.read(), first, last, ZoneInfo(sys.argv[3]))
    json.dump([[start.isoformat(), end.isoformat()] for start, end in found], sys.stdout)
