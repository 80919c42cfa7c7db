"""The parts in which a commission falls due, as people write them: "60% on 2027-02-01", "the rest on delivery"."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from store.engine.tables import from_mills
from tools.deals.commission import Agreement, PartTerms
from tools.kit.arguments import Portion, portion
from tools.kit.results import Refusal
from tools.language import dates, numbers, wording
from tools.language.phrases import _, cause_of
from tools.language.text import fold, key, words
from tools.language.vocabulary import MONTHS
from tools.listings.plans.schedule import months_after

REST = ("rest", "balance", "remainder", "الباقي", "المتبقي", "باقي")
HALF = ("half", "نص", "النص", "نصف", "النصف")
_LONGEST_SIZE = 4  # In words, as "EGP 1.5 million" is.
_BEFORE_A_DATE = r"(?:(?:due|on|by|in|at|the|of|end|يوم|في|بتاريخ|شهر|اخر) )*"
_DAY_OF_A_MONTH = re.compile(
    _BEFORE_A_DATE + r"(?:(\d\d?) ?(?:st|nd|rd|th)? (?:of )?)?([^\W\d]+)(?: (\d\d?))?(?: (\d{4}))?"
)
_FROM_CLOSING = re.compile(r"(?:due )?(?:after|in|within|بعد|خلال) (?:(\d{1,3}) |a |one )?(\w+)")
_DAYS_IN = {"day": 1, "days": 1, "يوم": 1, "ايام": 1, "week": 7, "weeks": 7, "اسبوع": 7, "اسابيع": 7, "اسبوعين": 14}
_MONTHS_IN = {"month": 1, "months": 1, "شهر": 1, "شهور": 1, "اشهر": 1, "شهرين": 2, "year": 12, "years": 12, "سنه": 12}
_AT_ONCE = (
    "now",
    "today",
    "at once",
    "upfront",
    "up front",
    "on closing",
    "النهارده",
    "اليوم",
    "دلوقتي",
    "الان",
    "فورا",
)


def read(written: Sequence[str], agreement: Agreement, closed_on: date) -> list[PartTerms]:
    """Amounts may add up to the commission with its VAT or without. Dated parts are put in their order."""
    sizes, whens = zip(*map(_split, written), strict=True)
    for size in filter(None, sizes):
        size.require(agreement.currency)
    found = [_part(weight, when, closed_on) for weight, when in zip(_weights(sizes, agreement), whens, strict=True)]
    if early := [each.due_on for each in found if each.due_on and each.due_on < closed_on]:
        raise Refusal(_("A part cannot be due on {day}, before the deal closed.", day=wording.day(early[0])))
    return sorted(found, key=lambda each: each.due_on or closed_on) if all(each.due_on for each in found) else found


def _split(text: str) -> tuple[Portion | None, str]:
    """Its size, which is None for the rest, and when it is due."""
    said = text.split()
    said = said[1:] if said and fold(said[0]) in ("the", "and", "و") else said
    if said and key(said[0]) in (*REST, *HALF):
        return None if key(said[0]) in REST else portion("50%"), " ".join(said[1:])
    for length in range(_LONGEST_SIZE, 0, -1):
        size = " ".join(said[:length])
        if _is_a_size(size):
            return portion(size), " ".join(said[length:])
    raise Refusal(_("I cannot read the part {text!r}. Write it like 60% on 2027-02-01, or 40% on delivery.", text=text))


def _is_a_size(text: str) -> bool:
    try:
        portion(text)
    except ValueError:
        return False
    last = fold(text.split()[-1])
    ends_with_its_figure = not last.isalpha() or last not in ("in", "a", "the", "from", "of", "and", "في")
    return any(letter.isdigit() for letter in text) and ends_with_its_figure


def _weights(sizes: Sequence[Portion | None], agreement: Agreement) -> list[Decimal]:
    stated = list(filter(None, sizes))
    is_in_percent = all(each.endswith("%") for each in stated)
    whole = Decimal(100) if is_in_percent else from_mills(agreement.commission)
    weights = [whole * Decimal(each[:-1]) / 100 if each.endswith("%") else Decimal(each) for each in stated]
    total, may_have_vat = sum(weights, Decimal(0)), not any(each.endswith("%") for each in stated)
    if len(stated) == len(sizes) - 1 and total < whole:
        weights.insert(sizes.index(None), whole - total)
    elif len(stated) < len(sizes) or not (
        total == whole or (may_have_vat and total == whole + from_mills(agreement.vat))
    ):
        if is_in_percent:
            raise Refusal(_("The parts add up to {total}%, and not to 100%.", total=numbers.plain(total)))
        about = {"total": wording.money(total, agreement.currency), "whole": wording.money(whole, agreement.currency)}
        raise Refusal(_("The parts add up to {total}, and the commission is {whole}.", **about))
    if not all(weights):
        raise Refusal(_("A part must be above zero."))
    return weights


def _part(weight: Decimal, when: str, closed_on: date) -> PartTerms:
    try:
        due_on = _day(when, closed_on)
    except ValueError as error:
        raise Refusal(_("I cannot read the date in {text!r}: {cause}.", text=when, cause=cause_of(error))) from None
    return PartTerms(weight=weight, due_on=due_on, condition=None if due_on else when or None)


def _day(when: str, closed_on: date) -> date | None:
    """None if it is a condition, as "30 days after the down payment" is."""
    said = " ".join(words(when))
    if dates.IN_DIGITS.search(fold(when)):
        return dates.read(when, dates.order_of([when]) or "dmy")
    if said in _AT_ONCE:
        return closed_on
    if (found := _FROM_CLOSING.fullmatch(said)) and found[2] in _DAYS_IN | _MONTHS_IN:
        count = int(found[1] or 1)
        months, days = count * _MONTHS_IN.get(found[2], 0), count * _DAYS_IN.get(found[2], 0)
        return months_after(closed_on, months) + timedelta(days)
    if (found := _DAY_OF_A_MONTH.fullmatch(said)) and (month := int(MONTHS.exactly(found[2]) or 0)):
        return _next(month, int(found[1] or found[3] or 0), int(found[4] or 0), closed_on)
    return None


def _next(month: int, day: int, year: int, closed_on: date) -> date:
    """With no year it is the next such day, and with no day it is the month's last."""
    year = year or closed_on.year + ((month, day or 31) < (closed_on.month, closed_on.day))
    return dates.read(f"{year}-{month}-{day}") if day else date(year, month, monthrange(year, month)[1])
