"""The terms of a letting beyond its rent and its commission, and how the reader finds them in a message."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Annotated, Any

from pydantic import Field, PlainValidator, WithJsonSchema

from tools.fees import finders as quoted
from tools.fees.arguments import Charge
from tools.fees.charges import MONTHS_OF_RENT
from tools.kit import clock, finders
from tools.kit.annotations import Input
from tools.kit.arguments import Day, Line, Percent, about
from tools.kit.finding import Find, Finder, Found, Reading
from tools.kit.spreading import Arguments
from tools.language import numbers
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.quantities import MOST_CHEQUES
from tools.language.text import fold
from tools.language.vocabulary import FREQUENCIES
from tools.listings.letting_finders import cheques as cheque_counts
from tools.listings.plans.finders import matches

MOST_MONTHS = 300
USUAL_MONTHS = 12
MONTHS_APART = {"month": 1, "quarter": 3, "half_year": 6, "year": 12}
_BETWEEN_CHEQUES = re.compile(r"[;؛،\n]|,(?!\d{3}(?![\d/-])| ?20\d\d\b(?![/-]))")
_REGISTRATION = re.compile(r"\d[\d/-]{3,}\d")
_LINKS = ("the", "is", "of", "on", "from", "to", "with", "at", "in", "number")
# Terms of the reader's, or keys of the last call and its rows.
OF_A_TENANCY = ("tenancy", "cheque", "renew", "vacate", "expiring", "registration", "index", "leaving", "ends")
_CONTRACT_WORDS = ("contract", "tenant", "عقد", "مستاجر")
_PAYING = ("paid", "payable", "pays", "paying", "cheques", "دفع", "يدفع", "شيكات")
_FEES = ("commission", "rule", "deposit")  # A month of one of those is no length of time.


def counted_or_listed(value: Any) -> int | list[str]:
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    if not isinstance(value, list) and (text := fold(str(value)).strip()).isdecimal():
        found: int | list[str] = int(text)
    else:
        parts = value if isinstance(value, list) else _BETWEEN_CHEQUES.split(str(value))
        found = [text for each in parts if (text := str(each).strip())]
    if (found if isinstance(found, int) else len(found)) > MOST_CHEQUES:
        raise ValueError(_("there can be at most {limit} cheques", limit=MOST_CHEQUES))
    return found


def only_in_talk_of(*terms: str) -> Callable[[Find], Find]:
    """Elsewhere a length of time, a day or a deposit is some other tool's, and must not count against that."""

    def guarded(find: Find) -> Find:
        def finding(reading: Reading) -> Iterable[Found]:
            message, last = reading.message, reading.thread[:1]
            follows = any(row.keys() & terms for each in last for row in (each.arguments, *each.rows))
            is_named = message.places_of(*terms) or message.places_of_words(*_CONTRACT_WORDS)
            return find(reading) if is_named or follows else ()

        return finding

    return guarded


in_talk_of_a_letting = only_in_talk_of(*OF_A_TENANCY, "sold", "close", "commission")


def labelled(message: Message, found: Found, *terms: str) -> Found | None:
    """A value with the word before it that says what it is, if that is one of those terms."""
    label = message.before(min(found.words), skipping=_LINKS)
    return replace(found, words=[label, *found.words], evidence="stated") if message.term(label) in terms else None


@in_talk_of_a_letting
def first_days(reading: Reading) -> Iterator[Found]:
    """As in "starting 1 March" and "from next month"."""
    message = reading.message
    for day in (each for each in reading.found(finders.days) if each.role != "max"):
        words = range(day.words[0], day.words[-1] + 1 + (day.role == "min"))
        lead = range(message.before(words.start, _LINKS), words.start)
        cues = [at for at in lead if message.term(at) in ("starting", "from") or message.key(at).startswith("start")]
        if cues:
            yield Found(day.value, range(cues[0], words.stop))


@in_talk_of_a_letting
def lengths_in_months(reading: Reading) -> Iterator[Found]:
    """As in "for 6 months", "two years" and "لمدة سنة". The "a year" of a rent is none."""
    message = reading.message
    counts = {each.end - (each.unit == "years"): each for each in reading.quantities if each.value <= MOST_MONTHS}
    for at in message.places_of("month", "years"):
        count = counts.get(at) or (counts.get(at - 1) if message.key(at - 1) in ("-", "more") else None)
        start = count.start if count else at - (message.key(at - 1) in ("a", "one", "another"))
        is_a_span = message.term(start - 1) in ("for", "renew") or message.key(start - 1) in ("مده", "لمده")
        is_a_span |= message.key(start) in ("one", "another") or message.term(at + 1) == "tenancy"
        is_a_fee = message.term(at + 1) in _FEES or message.term(message.before(start, _LINKS)) in _FEES
        is_a_fee &= message.term(at) == "month" and not (
            message.term(start - 1) == "for" or (count and count.value > 2)
        )
        months = (count.value if count else 1) * (12 if message.term(at) == "years" else 1)
        is_in_arabic_alone = not message.key(at).isascii() and (message.key(at + 1) in ("كمان", "تانيه", "ثانيه"))
        if (count or is_a_span or is_in_arabic_alone) and not is_a_fee and months % 1 == 0:
            start -= message.key(start - 1) in ("مده", "لمده")
            yield Found(int(months), range(start, at + 1 + is_in_arabic_alone))


def cheques_said(reading: Reading) -> list[Found]:
    return [*_listed_cheques(reading)] or [*cheque_counts(reading), *_spaced_cheques(reading)]


def _listed_cheques(reading: Reading) -> Iterator[Found]:
    """As in "cheques 60000 on 1 March and 40000 on 1 September". A day with no year comes after the one before."""
    message = reading.message
    sums = {each.end: each for each in reading.quantities if each.value >= 100}
    for label in message.places_of("cheque")[:1]:
        listed, end, last = [], label + 1, date.min
        for day in sorted(reading.found(finders.days), key=lambda each: each.words[0]):
            amount = sums.get(day.words[0]) or sums.get(day.words[0] - 1)
            if amount and 0 <= amount.start - end <= 2:
                due = clock.resolve_day(reading.ctx, day.value)
                if due < last and str(due.year) not in message.typed(day.words):
                    due = due.replace(year=last.year + ((due.month, due.day) < (last.month, last.day)))
                listed.append(f"{numbers.plain(amount.value)} on {due}")
                end, last = day.words[-1] + 1, due
        counts = [each for each in cheque_counts(reading) if each.value == len(listed)]
        if len(listed) > 1:
            yield Found("; ".join(listed), range(min([label, *(each.words[0] for each in counts)]), end))


@in_talk_of_a_letting
def _spaced_cheques(reading: Reading) -> Iterator[Found]:
    """As in "paid quarterly". Only a new tenancy's length goes without saying."""
    message, is_new = reading.message, not reading.message.terms.isdisjoint(("sold", "close"))
    months = next((each.value for each in reading.found(lengths_in_months)), USUAL_MONTHS * is_new)
    for words, every in message.phrases(FREQUENCIES.exactly):
        verb = words.start - 1 - (message.key(words.start - 1) in ("every", "كل"))
        if months and message.key(verb) in _PAYING and months % MONTHS_APART[every] == 0:
            yield Found(months // MONTHS_APART[every], range(verb, words.stop))


def deposits(reading: Reading) -> Iterable[Found]:
    """One in months can only be a tenant's, whatever the talk is of."""
    in_months = (_deposit_in_months(reading, label) for label in reading.message.places_of("deposit")[:1])
    return list(filter(None, in_months)) or _deposits_in_figures(reading)


@in_talk_of_a_letting
def _deposits_in_figures(reading: Reading) -> Iterator[Found]:
    """As in "deposit 5000", "5% deposit" and "the deposit on Sara's tenancy is 5000"."""
    message = reading.message
    figures = [each for each in reading.quantities if message.term(each.end) not in ("month", "cheque")]
    for label in message.places_of("deposit")[:1]:
        around = (each for each in figures if label in each.words or (each.unit == "percent" and each.end == label))
        later = [each for each in figures if each.start > label and each.start in message.clause(label)]
        beside = (each for each in later if message.before(each.start, _LINKS) == label)
        said = next(chain(beside, around, later[-1:]), None)
        if said:
            yield Found(numbers.plain(said.value) + "%" * (said.unit == "percent"), sorted({label, *said.words}))


def _deposit_in_months(reading: Reading, label: int) -> Found | None:
    """Beside a listing it is read as for a quote."""
    if as_quoted := reading.found(quoted.deposits):
        return as_quoted[0] if MONTHS_OF_RENT.fullmatch(as_quoted[0].value) else None
    message = reading.message
    for words, match in matches(reading, MONTHS_OF_RENT):
        is_said_of_it = message.term(words[0] - 1) in ("is", "to", "of") and words[0] in message.clause(label)
        if label in (words[0] - 1, words[-1] + 1) or (is_said_of_it and words[0] > label):
            return Found(match[0], sorted({label, *words}))
    return None


def registrations(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for words, match in message.matches(_REGISTRATION):
        labels = [at for at in message.places_of("registration") if at < words.start]
        between = range(labels[-1], words.start) if labels else ()
        if between and (len(between) <= 3 or message.term(words.start - 1) in ("is", "to") or len(match[0]) > 7):
            yield Found(fold(match[0]), [labels[-1], *words])


def yearly_rises(reading: Reading) -> Iterator[Found]:
    """As in "10% yearly increase" and "زيادة سنوية ١٠٪"."""
    message = reading.message
    for said in (each for each in reading.quantities if each.unit == "percent"):
        for label in (message.before(said.start, _LINKS), said.end):
            if message.term(label) == "yearly rise":
                yield Found(float(said.value), sorted([label, *said.words]))


FirstDay = Annotated[Day, Finder(first_days)]
Months = Annotated[int, Field(ge=1, le=MOST_MONTHS), Input(_("Months")), Finder(lengths_in_months)]
Cheques = Annotated[
    int | list[str],
    PlainValidator(counted_or_listed),
    WithJsonSchema({"anyOf": [{"type": "integer"}, {"type": "array", "items": {"type": "string"}}]}),
    about('how many, or each: "50000 on 2027-03-01"'),
    Input(_("Number of cheques")),
    Finder(cheques_said),
]
Deposit = Annotated[Charge, Finder(deposits)]
Registration = Annotated[Line, about("such as Ejari's number"), Finder(registrations, is_name=True)]
YearlyRise = Annotated[Percent, about("%"), Finder(yearly_rises)]


class Letting(Arguments):
    starts: Annotated[FirstDay | None, about("a tenancy's first day")] = None
    months: Months | None = None
    cheques: Cheques | None = None
    deposit: Deposit | None = None
    registration: Registration | None = None
    yearly_rise: YearlyRise | None = None

    @property
    def is_empty(self) -> bool:
        return all(value is None for _name, value in self)
