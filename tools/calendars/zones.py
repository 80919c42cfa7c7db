"""Time zones that a calendar names without defining them, such as Outlook's "(UTC+04:00) Abu Dhabi, Muscat".

`icalendar` would silently take their times for local ones.
"""

import re
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone import tzp

_DEFINED = re.compile(r"^TZID:(.*?)\r?$", re.MULTILINE)
_USED = re.compile(r';TZID=("[^"\n]*"|.+?)(?=;[A-Z-]+=|:\d{8})')
_OFFSET = re.compile(r"(?:UTC|GMT)\s*(?:([+-])\s*(\d\d?)[:.]?(\d\d)?)?")


class Meaning(NamedTuple):
    zone: str
    is_a_guess: bool


def made_known(ics: str, own_zone: ZoneInfo, year: int) -> tuple[str, bool]:
    """Give the calendar with a known zone in place of each unknown one, and whether any of them is a guess."""
    defined = {name.replace("\\", "") for name in _DEFINED.findall(ics)}
    used = {name.strip('"') for name in _USED.findall(ics)}
    meanings = {name: _meaning(name, own_zone, year) for name in used - defined if not tzp.timezone(name)}

    def known(found: re.Match[str]) -> str:
        meaning = meanings.get(found[1].strip('"'))
        return f";TZID={meaning.zone}" if meaning else found[0]

    return _USED.sub(known, ics), any(each.is_a_guess for each in meanings.values())


def _meaning(label: str, own_zone: ZoneInfo, year: int) -> Meaning:
    """A label's offset is that of standard time, so only a city in it can say whether there is summer time."""
    if not (written := _OFFSET.search(label)):
        return Meaning(own_zone.key, is_a_guess=True)
    sign, hours, minutes = written.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    offsets = {key: _offsets(key, year) for key in sorted(available_timezones())}
    alike = [key for key in offsets if min(offsets[key]) == offset]
    place = label[: written.start()] + label[written.end() :]
    if named := [key for key in alike if _city(key) in re.split(r"\s*[,()/]\s*", place.strip())]:
        return Meaning(named[0], is_a_guess=False)
    if steady := [key for key in alike if len(offsets[key]) == 1]:
        return Meaning(steady[0], is_a_guess=any(letter.isalpha() for letter in place))
    return Meaning(own_zone.key, is_a_guess=True)


def _offsets(key: str, year: int) -> set[timedelta]:
    return {datetime(year, month, 1, tzinfo=ZoneInfo(key)).utcoffset() or timedelta() for month in (1, 7)}


def _city(key: str) -> str | None:
    """Names such as US/Pacific and Etc/UTC have none."""
    region, _slash, city = key.rpartition("/")
    return city.replace("_", " ") if region not in ("", "Etc", "US") else None
