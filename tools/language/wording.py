"""Amounts, dates and changes, as each language writes them."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from tools.language.phrases import LEFT_TO_RIGHT, Phrase, _, joined

SQUARE_FOOT = 0.09290304  # In square metres.
# That of the firm whose tool is running. Sizes are worded in so many places that it is not handed down to each.
SIZE_UNIT = ContextVar("size_unit", default="sqm")
OWN_PLACES: ContextVar[Mapping[str, Sequence[str]]] = ContextVar("own_places")  # Likewise: each one's other names.


def number(value: Decimal | float) -> int | float:
    """Without a needless ".0"."""
    return int(value) if value == int(value) else float(value)


def money(amount: Decimal | float | None, currency: str | None = None, period: str | None = None) -> Phrase:
    if amount is None:
        return _("no price")
    whole, point, fraction = f"{number(amount):,}".partition(".")
    figure = f"{whole}.{fraction:0<2}" if point else whole

    def render(language: str) -> str:
        if not currency:
            return figure
        return f"{currency} {figure}" if language == "en" else f"{figure} {_currency_sign(currency, language)}"

    return joined(" ", [Phrase(render), PERIODS.get(period or "")])


def currency_name(code: str) -> Phrase:
    return Phrase(lambda language: code if language == "en" else _currency_sign(code, language))


def area(square_metres: float) -> Phrase:
    if SIZE_UNIT.get() == "sqft":
        return _("{size:,} sq ft", size=round(square_metres / SQUARE_FOOT))
    return _("{size:,} m²", size=number(round(square_metres, 1)))


def moment(at: datetime, zone: ZoneInfo) -> Phrase:
    """In full, so that nobody need wonder which day or whose clock."""
    local = at.astimezone(zone)

    def render(language: str) -> str:
        if language == "en":
            return f"{local:%A} {local.day} {local:%B %Y, %H:%M} ({zone})"
        return f"{_date_in(language, local, 'EEEE d MMMM y')}، {local:%H:%M} ({zone_name(zone).render(language)})"

    return Phrase(render)


def short_moment(local: datetime) -> Phrase:
    def render(language: str) -> str:
        if language == "en":
            return f"{local:%a %Y-%m-%d %H:%M}"
        return f"{_date_in(language, local, 'EEEE d MMMM')} {local:%H:%M}"

    return Phrase(render)


def day(on: date) -> Phrase:
    return Phrase(lambda language: f"{on.day} {on:%B %Y}" if language == "en" else _date_in(language, on, "d MMMM y"))


def day_with_weekday(on: date) -> Phrase:
    return Phrase(
        lambda language: f"{on:%A} {day(on)}" if language == "en" else _date_in(language, on, "EEEE d MMMM y")
    )


def month(of: date) -> Phrase:
    return Phrase(lambda language: f"{of:%B %Y}" if language == "en" else _date_in(language, of, "MMMM y"))


def duration(length: timedelta) -> Phrase:
    """In the largest unit that gives it exactly."""
    from babel.units import format_unit

    units = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
    unit = next(name for name, seconds in units.items() if length.total_seconds() % seconds == 0)
    count = int(length.total_seconds()) // units[unit]
    return Phrase(lambda language: format_unit(count, f"duration-{unit}", locale=language))


def zone_name(zone: ZoneInfo) -> Phrase:
    def render(language: str) -> str:
        if language == "en" or "/" not in zone.key or zone.key.startswith("Etc/"):
            return zone.key
        from babel.dates import get_timezone_location

        return get_timezone_location(zone, locale=language)

    return Phrase(render)


def phone(international: str | None) -> str | None:
    """In right-to-left text its "+" would jump to the other end."""
    return left_to_right(international) if international else None


def left_to_right(signed: str) -> Phrase:
    return Phrase(lambda language: signed if language == "en" else LEFT_TO_RIGHT + signed)


def change(before: object, after: object) -> Phrase:
    return _("{before} → {after}", before=before, after=after)


def some(names: Sequence[str], most: int = 10, *, out_of: int = 0) -> Phrase:
    """The first few names, in a sentence. `out_of` is how many there are, if not all are given."""
    listed, more = joined(", ", names[:most]), max(out_of, len(names)) - len(names[:most])
    return _("{some} and {more:,} more", some=listed, more=more) if more else listed


def and_more(left_out: int) -> str:
    """The last line of a list that is cut short. It is empty if nothing is left out."""
    return _("and {more:,} more", more=left_out) if left_out > 0 else ""


def _date_in(language: str, on: date, pattern: str) -> str:
    from babel.dates import format_date

    return format_date(on, pattern, locale=language)


def _currency_sign(code: str, language: str) -> str:
    from babel.numbers import get_currency_symbol

    sign = get_currency_symbol(code, locale=language).rstrip(".\u200f")  # Or a sentence would end in two stops.
    return code if sign[0].isascii() else sign  # In a line that runs from the right, "US$" is drawn as "$US".


PERIODS = {"month": _("a month"), "year": _("a year"), "week": _("a week"), "day": _("a day")}
