"""From "tomorrow" and "17:00" to a moment, and back to words."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from tools.kit.context import Refusal, ToolContext
from tools.language.vocabulary import WEEKDAYS

_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_DURATION = re.compile(r"\s*(\d{1,7})\s*([dhms])\s*", re.IGNORECASE)


def resolve_day(ctx: ToolContext, day: str, *, past: bool = False) -> date:
    """A weekday is the next such day, or the last with `past`; either may be today."""
    if day in _FROM_TODAY:
        return ctx.today + timedelta(_FROM_TODAY[day])
    if day in WEEKDAYS.names:
        ahead = (WEEKDAYS.names.index(day) - ctx.today.weekday()) % 7
        return ctx.today + timedelta(ahead - 7 if past and ahead else ahead)
    return date.fromisoformat(day)


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time.min, zone).astimezone(UTC)


def future_moment(ctx: ToolContext, day: str, at: time) -> datetime:
    local = datetime.combine(resolve_day(ctx, day), at, ctx.zone)
    if day not in _FROM_TODAY and day in WEEKDAYS.names and local <= ctx.sent_at:
        local += timedelta(weeks=1)
    if change := clock_change(local):
        raise Refusal(
            f"The clocks change then in {ctx.zone}, so {local:%H:%M on %d %B} {change}. Ask for another time."
        )
    if local <= ctx.db.now:
        raise Refusal(f"{spoken(local, ctx.zone)} is in the past. It is now {spoken(ctx.db.now, ctx.zone)}.")
    return local.astimezone(UTC)


def clock_change(local: datetime) -> str | None:
    earlier, later = (local.replace(fold=fold).utcoffset() or timedelta() for fold in (0, 1))
    return None if earlier == later else "does not exist" if earlier < later else "happens twice"


def spoken(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M} ({zone})"


def durations(text: str) -> list[timedelta]:
    """Read "24h,1h", or "none"."""
    if text.strip().lower() in ("", "none"):
        return []
    found = [_DURATION.fullmatch(part) for part in text.split(",")]
    spans = {timedelta(seconds=int(each[1]) * _UNITS[each[2].lower()]) if each else timedelta() for each in found}
    if not all(timedelta() < span <= timedelta(days=3650) for span in spans):
        raise ValueError("write times like 24h,1h or 30m or 90s")
    return sorted(spans, reverse=True)


def notice_times(text: str) -> str:
    """Checked, and left as written."""
    durations(text)
    return text


def known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        if found := next((zone for zone in available_timezones() if zone.lower() == name.lower()), None):
            return found
    raise ValueError("name a zone like Africa/Cairo")


def span(ctx: ToolContext, day: str | None, until: str | None, *, past: bool = False) -> tuple[datetime, datetime]:
    """From the start of one day to the end of another. Either alone means that day, or from today to it."""
    first = resolve_day(ctx, day or "today", past=past)
    last = resolve_day(ctx, until) if until else first
    if last < first:
        raise Refusal(f"The range ends on {last}, before it starts on {first}.")
    return midnight(first, ctx.zone), midnight(last + timedelta(1), ctx.zone)
