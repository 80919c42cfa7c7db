"""The arithmetic of a term: its last day, its whole rent, and its cheques' dates and amounts."""

from calendar import monthrange
from datetime import date, timedelta
from fractions import Fraction

from store.engine.tables import MILLS

A_DAY = timedelta(1)
WHOLE_TERM = "term"  # The period of a rent that is for all of its term.
_MONTHS_IN = {"year": 12, "month": 1}
_DAYS_IN = {"week": 7, "day": 1}


def months_after(day: date, months: int) -> date:
    """The same day of the month, or the last day of a month that is too short for it."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def last_day(starts: date, months: int) -> date:
    """The day before the anniversary. A term from 31 August takes in the whole of February."""
    anniversary = months_after(starts, months)
    return anniversary if anniversary.day < starts.day else anniversary - A_DAY


def months_in(starts: date, ends: date) -> Fraction:
    """Whole months, and any days beyond them as a part of the next.

    Many contracts are written from a date to the same date, and that one day more is not charged for.
    """
    whole = (ends.year - starts.year) * 12 + ends.month - starts.month + 1
    while last_day(starts, whole) > ends + A_DAY * (ends == months_after(starts, whole) - A_DAY):
        whole -= 1
    extra = (ends - last_day(starts, whole)).days
    if whole and extra <= 1:
        return Fraction(whole)
    return whole + Fraction(extra, (last_day(starts, whole + 1) - last_day(starts, whole)).days)


def rent_by_year(starts: date, ends: date, rent: int, period: str, yearly_rise: float | None) -> list[int]:
    """What each year of a term comes to, in mills. The last may be a part of a year."""
    if period == WHOLE_TERM:
        return [rent]
    if period in _DAYS_IN:
        return [_rounded(Fraction(rent * ((ends - starts).days + 1), _DAYS_IN[period]), like=rent)]
    months, years = months_in(starts, ends), list[int]()
    while (left := months - 12 * len(years)) > 0:
        years.append(
            _rounded(risen(rent, yearly_rise, len(years)) * min(left, Fraction(12)) / _MONTHS_IN[period], rent)
        )
    return years


def risen(rent: int, yearly_rise: float | None, years: int) -> int:
    """The rise compounds."""
    return _rounded(rent * (1 + Fraction(str(yearly_rise or 0)) / 100) ** years, like=rent)


def cheque_dates(starts: date, ends: date, count: int) -> list[date]:
    """Evenly spaced from the first day: by months if those divide, and otherwise by days."""
    step = months_in(starts, ends) / count
    if step.denominator == 1:
        return [months_after(starts, int(step) * at) for at in range(count)]
    days = (ends - starts).days + 1
    return [starts + timedelta(days * at // count) for at in range(count)]


def cheque_amounts(years: list[int], months: Fraction, count: int) -> list[int]:
    """Equal, but for the last, which makes the sum exact. Where the rent rises, that holds within each year."""
    a_year = count * 12 / months
    if len(years) == 1 or a_year.denominator != 1:
        return _split(sum(years), count)
    counts = [min(int(a_year), count - int(a_year) * at) for at in range(len(years))]
    rises = len({round(Fraction(mills, its_count) / MILLS) for mills, its_count in zip(years, counts, strict=True)}) > 1
    if not rises:
        return _split(sum(years), count)
    return [each for mills, its_count in zip(years, counts, strict=True) for each in _split(mills, its_count)]


def in_proportion(total: int, weights: list[int]) -> list[int]:
    """Parts of a total that stand to one another as the weights do. The last makes the sum exact."""
    parts = [_rounded(Fraction(total * each, sum(weights)), like=0) for each in weights[:-1]]
    return [*parts, total - sum(parts)]


def _split(total: int, count: int) -> list[int]:
    each = _rounded(Fraction(total, count), like=0)
    if not 0 < each * (count - 1) < total:  # It is too little to be split in whole units.
        each = total // count
    return [each] * (count - 1) + [total - each * (count - 1)]


def _rounded(mills: Fraction, like: int) -> int:
    """To whole units of the currency, unless the amount that it comes from has a fraction of one."""
    unit = 1 if like % MILLS else MILLS
    return int(mills / unit + Fraction(1, 2)) * unit
