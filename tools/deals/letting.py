"""The terms of a letting beyond its rent and its commission, and how the reader finds them in a message."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any

from pydantic import Field, PlainValidator, WithJsonSchema

from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import Day, Line, Percent, Share, about
from tools.kit.finding import Find, Finder, Found, Reading
from tools.kit.spreading import Arguments
from tools.language import numbers
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.text import fold
from tools.listings.letting_finders import cheques as cheque_counts

MOST_CHEQUES = 120
MOST_MONTHS = 300
_BETWEEN_CHEQUES = re.compile(r"[;؛،\n]|,(?!\d{3}(?![\d/-])| ?20\d\d\b(?![/-]))")
_REGISTRATION = re.compile(r"\d[\d/-]{3,}\d")
_LINKS = ("the", "is", "of", "on", "from", "to", "with", "at", "in", "number")
# Terms of the reader's, or keys of the last call and its rows.
OF_A_TENANCY = ("tenancy", "cheque", "renew", "vacate", "expiring", "registration", "index", "leaving", "ends")
_CONTRACT_WORDS = ("contract", "tenant", "عقد", "مستاجر")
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


@in_talk_of_a_letting
def deposits(reading: Reading) -> Iterator[Found]:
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
    Finder(cheque_counts),
]
Deposit = Annotated[Share, Finder(deposits)]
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
