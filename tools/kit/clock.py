"""From "tomorrow" and "17:00" to a moment."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import wording
from tools.language.phrases import _
from tools.language.vocabulary import WEEKDAYS

_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_WEEKDAYS = WEEKDAYS.names[:7]
_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_DURATION = re.compile(r"\s*(\d{1,7})\s*([dhms])\s*", re.IGNORECASE)
_LONGEST_DURATION = timedelta(days=3650)
_LONG_AGO = date(2000, 1, 1)


def resolve_day(ctx: ToolContext, day: str, *, past: bool = False) -> date:
    """A weekday is the next such day, or the last with `past`; either may be today."""
    if day in _FROM_TODAY:
        return ctx.today + timedelta(_FROM_TODAY[day])
    if day not in _WEEKDAYS:
        return date.fromisoformat(day)
    return _next(day, ctx.today - timedelta(6) if past else ctx.today)


def span(ctx: ToolContext, day: str | None, until: str | None, *, past: bool = False) -> tuple[datetime, datetime]:
    """From the start of one day to the end of another. A weekday as the end is the first such day from the start."""
    if not day and until and past:
        first, last = _LONG_AGO, resolve_day(ctx, until, past=True)
    else:
        first = last = resolve_day(ctx, day or "today", past=past)
        if until:
            last = _next(until, first) if until in _WEEKDAYS else resolve_day(ctx, until)
    if last < first:
        raise Refusal(_("The range ends on {last}, before it starts on {first}.", last=last, first=first))
    return midnight(first, ctx.zone), midnight(last + timedelta(1), ctx.zone)


def as_arguments(ctx: ToolContext, day: str | None, until: str | None, *, past: bool = False) -> dict[str, str]:
    """A span as dates, for a button that may be pressed on another day."""
    since, before = (each.astimezone(ctx.zone).date() for each in span(ctx, day, until, past=past))
    return {"day": since.isoformat(), "until": (before - timedelta(1)).isoformat()}


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time.min, zone).astimezone(UTC)


def future_moment(ctx: ToolContext, day: str, at: time) -> datetime:
    local = datetime.combine(resolve_day(ctx, day), at, ctx.zone)
    if day in _WEEKDAYS and local <= ctx.sent_at:
        local += timedelta(weeks=1)
    _refuse_clock_change(local, ctx.zone)
    if local <= ctx.db.now:
        then, now = wording.moment(local, ctx.zone), wording.moment(ctx.db.now, ctx.zone)
        raise Refusal(_("{then} is in the past. It is now {now}.", then=then, now=now))
    return local.astimezone(UTC)


def durations(text: str) -> list[timedelta]:
    """Read "24h,1h", or "none". The longest comes first."""
    if text.strip().lower() in ("", "none"):
        return []
    return sorted({_duration(part) for part in text.split(",")}, reverse=True)


def notice_times(text: str) -> str:
    """Checked, and left as written."""
    durations(text)
    return text


def known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        for zone in available_timezones():
            if zone.lower() == name.lower():
                return zone
    raise ValueError(_("name a zone like Africa/Cairo"))


def _next(weekday: str, start: date) -> date:
    return start + timedelta((_WEEKDAYS.index(weekday) - start.weekday()) % 7)


def _duration(text: str) -> timedelta:
    if found := _DURATION.fullmatch(text):
        length = timedelta(seconds=int(found[1]) * _UNITS[found[2].lower()])
        if timedelta() < length <= _LONGEST_DURATION:
            return length
    raise ValueError(_("write times like 24h,1h or 30m or 90s"))


def _refuse_clock_change(local: datetime, zone: ZoneInfo) -> None:
    before, after = (local.replace(fold=fold).utcoffset() or timedelta() for fold in (0, 1))
    about = {"zone": wording.zone_name(zone), "time": f"{local:%H:%M}", "day": wording.day(local.date())}
    hint = "Ask for another time."
    if before < after:
        raise Refusal(_("The clocks change then in {zone}, so {time} on {day} does not exist.", **about), hint=hint)
    if before > after:
        raise Refusal(_("The clocks change then in {zone}, so {time} on {day} happens twice.", **about), hint=hint)
