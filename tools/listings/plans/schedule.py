"""A plan's payments, one by one, with their dates as far as those can be known."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from math import ceil
from typing import Literal, NamedTuple

from tools.language import wording
from tools.language.phrases import _
from tools.listings import values
from tools.listings.plans.arithmetic import Instalments, Parts, Plan
from tools.listings.plans.terms import MONTHS_BETWEEN, LumpSum
from tools.listings.plans.wording import months_in_words, when_due

Kind = Literal["cash", "down_payment", "sellers_cash", "instalment", "instalments", "lump_sum", "unscheduled"]
_LAST = (date.max, 1000)


class Payment(NamedTuple):
    kind: Kind
    amount: Decimal
    day: date | None  # None where it hangs on a delivery whose day is not known.
    when: str  # In words.
    order: tuple[date, int]  # About when it is, for sorting.


def payments(plan: Plan, parts: Parts, signed: date, delivery: str | None = None) -> list[Payment]:
    """In order. They add up to the plan's price."""
    found = []
    if down := plan.down_payment:
        kind: Kind = "sellers_cash" if plan.is_a_resale else "cash" if down == plan.price else "down_payment"
        found.append(_dated(kind, down, signed))
    if parts.instalments and plan.terms.every:
        steps = _steps(parts.months, plan.terms.every)
        pairs = zip(parts.instalments.amounts, steps, strict=True)
        found += [_dated("instalment", amount, months_after(signed, step)) for amount, step in pairs]
    elif parts.financed:
        over = _("over {time}", time=months_in_words(parts.months))
        found.append(Payment("instalments", parts.financed, None, over, (signed, 1)))
    for lump_sum, amount in parts.lump_sums:
        found += _of_a_lump_sum(lump_sum, amount, plan.terms.every, signed, delivery)
    if parts.unscheduled:
        found.append(Payment("unscheduled", parts.unscheduled, None, _("not recorded"), _LAST))
    return sorted(found, key=lambda each: each.order)


def months_after(start: date, months: int) -> date:
    """From the 31st, it is the last day of a shorter month."""
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))


def _dated(kind: Kind, amount: Decimal, day: date) -> Payment:
    return Payment(kind, amount, day, wording.day(day), (day, 0))


def _steps(months: int, every: str) -> list[int]:
    """The months after which each instalment falls due. The last is never past the plan's end."""
    gap = MONTHS_BETWEEN[every]
    return [min(gap * number, months) for number in range(1, ceil(months / gap) + 1)]


def _of_a_lump_sum(
    lump_sum: LumpSum, amount: Decimal, every: str | None, signed: date, delivery: str | None
) -> Iterator[Payment]:
    if lump_sum.timing in ("after_signing", "yearly", "on_day"):
        yield _dated("lump_sum", amount, max(signed, lump_sum.day or months_after(signed, lump_sum.months or 0)))
    elif lump_sum.timing == "spread" and every:
        steps = _steps(lump_sum.months or 1, every)
        for each, step in zip(Instalments.sharing(amount, len(steps)).amounts, steps, strict=True):
            yield _by_delivery("instalment", each, LumpSum("", "after_delivery", step), signed, delivery)
    else:
        yield _by_delivery("lump_sum", amount, lump_sum, signed, delivery)


def _by_delivery(kind: Kind, amount: Decimal, part: LumpSum, signed: date, delivery: str | None) -> Payment:
    has_a_day = part.timing == "on_delivery" or (part.timing == "after_delivery" and part.months)
    if delivery == "ready" and has_a_day:
        return _dated(kind, amount, months_after(signed, part.months or 0))
    if part.timing == "before_delivery":
        return Payment(kind, amount, None, when_due(part), (signed, 1))
    expected, later = _expected(delivery, signed), 0 if part.timing == "on_delivery" else part.months or 1
    if not expected:
        return Payment(kind, amount, None, when_due(part), (date.max, later))
    when = when_due(part) if later else _("on delivery ({when})", when=delivery)
    return Payment(kind, amount, None, when, (months_after(expected, later), 1))


def _expected(delivery: str | None, signed: date) -> date | None:
    """The end of the year, quarter or month that was given. It orders the payments, and is never shown."""
    if delivery and (months := values.months_until(delivery)):
        return months_after(signed, months)
    if not delivery or not (year := values.year_of(delivery)):
        return None
    month = 3 * int(delivery[1]) if delivery.startswith("Q") else int(delivery.partition("-")[2] or 12)
    month = month if 1 <= month <= 12 else 12  # "2027-28" was once stored as a month.
    return max(signed, date(year, month, monthrange(year, month)[1]))
