"""The busy times in an iCalendar file.

It runs in a child process, since one rule can take minutes to expand, and `icalendar` lets one file's time zones
stand in for another's.
"""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar

from tools.calendars import zones

SHORTEST_GAP = timedelta(minutes=5)  # Events with less between them are one busy time.
_WIDEST_ZONE_GAP = timedelta(days=2)
_FOLD = re.compile(r"\r?\n[ \t]")
_EVENT = re.compile(r"^BEGIN:VEVENT\r?\n.*?^END:VEVENT\r?\n", re.MULTILINE | re.DOTALL)
_RECURS = re.compile(r"^(RRULE|RDATE|RECURRENCE-ID)", re.MULTILINE | re.IGNORECASE)
_FIRST_DAY, _LAST_DAY = (re.compile(rf"^{name}\b.*:(\d{{8}})", re.MULTILINE) for name in ("DTSTART", "DTEND"))

Times = tuple[datetime, datetime]


class Expansion(NamedTuple):
    busy: list[Times]  # In UTC, and in order.
    has_an_unknown_zone: bool


def busy_times(ics: bytes, since: datetime, until: datetime, zone: ZoneInfo, owner: Collection[str]) -> Expansion:
    """`owner` is the names and email addresses by which an invitation may know whose calendar this is."""
    text = _without_distant_events(_FOLD.sub("", ics.decode("utf-8-sig", errors="replace")), since, until)
    text, has_an_unknown_zone = zones.made_known(text, zone, since.year)
    calendar = Calendar.from_ical(text.encode())
    if calendar.name != "VCALENDAR":
        raise ValueError("It is not a calendar")
    # Google names a person's own calendar by their address.
    known_as = {each.casefold() for each in (*owner, str(calendar.get("X-WR-CALNAME", ""))) if each}
    events = recurring_ical_events.of(calendar).between(since.astimezone(zone), until.astimezone(zone))
    taken = (each for each in events if _takes_time(each) and not _is_declined(each, known_as))
    busy = _joined((_moment(each["DTSTART"].dt, zone), _moment(each["DTEND"].dt, zone)) for each in taken)
    return Expansion(busy, has_an_unknown_zone)


def _without_distant_events(ics: str, since: datetime, until: datetime) -> str:
    """Most of a calendar is single events of long ago, and parsing them would take nearly all of the time."""
    earliest, latest = f"{since - _WIDEST_ZONE_GAP:%Y%m%d}", f"{until + _WIDEST_ZONE_GAP:%Y%m%d}"

    def unless_distant(found: re.Match[str]) -> str:
        event = found[0]
        first, last = _FIRST_DAY.search(event), _LAST_DAY.search(event)
        is_distant = (first and first[1] > latest) or (last and last[1] < earliest)
        return "" if is_distant and not _RECURS.search(event) else event

    return _EVENT.sub(unless_distant, ics)


def _takes_time(event: Any) -> bool:
    """Our own invitations do not, or a viewing would clash with itself."""
    marks = {str(event.get(name, "")).upper() for name in ("TRANSP", "STATUS", "X-MICROSOFT-CDO-BUSYSTATUS")}
    return marks.isdisjoint({"TRANSPARENT", "CANCELLED", "FREE"}) and not str(event.get("UID")).endswith("@simsar")


def _is_declined(event: Any, known_as: set[str]) -> bool:
    """Whether the calendar's owner has declined it. Another guest's answer frees nobody."""
    invited = event.get("ATTENDEE", [])
    answers = set()
    for guest in invited if isinstance(invited, list) else [invited]:
        names = {guest.casefold().removeprefix("mailto:"), str(guest.params.get("CN", "")).casefold()}
        if names & known_as:
            answers.add(str(guest.params.get("PARTSTAT", "")).upper())
    return answers == {"DECLINED"}


def _moment(written: date | datetime, zone: ZoneInfo) -> datetime:
    moment = written if isinstance(written, datetime) else datetime.combine(written, time.min)
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def _joined(times: Iterable[Times]) -> list[Times]:
    """However often a rule repeats, the server then gets a short list."""
    joined: list[Times] = []
    for start, end in sorted(times):
        if joined and start - joined[-1][1] < SHORTEST_GAP:
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        else:
            joined.append((start, end))
    return joined
