"""How the reader finds a tenancy, a cheque and their figures in a message."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from store.brokerage import tenancies
from store.brokerage.tenancies import ChequeState
from store.engine.tables import Json
from tools.customers.finders import stored_customers
from tools.deals import letting
from tools.deals.letting import OF_A_TENANCY, labelled, only_in_talk_of
from tools.kit import finders, pointers, span_finders
from tools.kit.finding import Found, Reading
from tools.kit.results import Refusal
from tools.language import moments, moods, numbers, speech
from tools.listings.finders import written_refs
from tools.tenancies import rules, schedule
from tools.tenancies.contract import Contract

_FEE_WORDS = ("commission", "rule", "fee")
_SOON = 120  # Days.
_OVER = ("ended", "expired", "vacated", "moved out", "انتهت", "اخلت")
_ONE_CHEQUE = ("cheque", "check", "chq", "pdc", "شيك")
_BANK = re.compile(
    r"\b(?:(?i:emirates (?:nbd|islamic)|enbd|adcb|adib|fab|dib|cbd|mashreq|rakbank|hsbc|cib|nbe|qnb|banque misr)\b"
    r"(?i: bank)?|[A-Z]\w+(?: [A-Z]\w+)? Bank\b)"
)
_in_talk_of_a_tenancy = only_in_talk_of(*OF_A_TENANCY)


def named_tenancies(reading: Reading) -> Iterator[Found]:
    """By its id, its ref or its tenant. The tool finds which that is, and asks if there are several."""
    yield from pointers.numbered(reading, "tenancy")
    said = list(_refs_and_tenants(reading))
    yield from said
    if not said:
        yield from pointers.pointed_at(reading, _tenancy_in, pronouns=("it", "her"))


def named_cheques(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for found in list(pointers.numbered(reading, "cheque"))[:1]:
        if found.words[-1] not in finders.words_taken(reading, new_numbers):
            yield replace(found, value=message.key(found.words[-1]))  # With any zeros that it starts with.
    for found in _refs_and_tenants(reading):
        yield from _by_its_month(reading, found) or _by_its_place(reading, found) or [found]
    if not any(_refs_and_tenants(reading)):
        yield from pointers.pointed_at(reading, lambda row: row.get("id") if "due" in row else row.get("cheque"))


def new_numbers(reading: Reading) -> Iterator[Found]:
    """As in "replaced by cheque no. 000456" and "a replacement dated 5 May, number 000456"."""
    message = reading.message
    for replaced in reading.found(finders.choices(("replaced",)))[:1]:
        numbered = (each for each in reading.quantities if each.is_bare and message.term(each.start - 1) == "number")
        later = [*pointers.numbered(reading, "cheque"), *(Found(0, [each.start - 1, each.start]) for each in numbered)]
        is_of_the_new = message.key(replaced.words[0]) in ("replacement", "بديل")
        for found in later:
            if found.words[0] > replaced.words[-1] + (not is_of_the_new) and len(message.key(found.words[-1])) > 3:
                yield replace(found, value=message.key(found.words[-1]))


def banks(reading: Reading) -> Iterator[Found]:
    """The well known, and any that is called a bank."""
    for words, match in reading.message.matches(_BANK) if "cheque" in reading.message.terms else ():
        yield Found(match[0], words)


def states_asked_for(reading: Reading) -> Iterator[Found]:
    """In "Sara's cheque bounced" the state is news, and no filter."""
    message = reading.message
    is_news = message.places_of_words(*_ONE_CHEQUE) and not moods.questions(message) and "show" not in message.terms
    for found in reading.found(finders.choices(("due", "cleared", "bounced", "replaced"))):
        if found.value == "due" or not is_news or message.term(found.words[-1] + 1) == "cheque":
            yield found


def _by_its_place(reading: Reading, whose: Found) -> list[Found]:
    """As in "Sara's first cheque", which is of the term that is running."""
    message, today = reading.message, reading.ctx.today
    for words, place in message.phrases(speech.ORDINALS.exactly):
        is_of_a_cheque = "cheque" in (message.term(words.stop), message.term(words.start - 1))
        theirs = [each for each in rules.named(reading.ctx, whose.value) if not each.is_over] if is_of_a_cheque else []
        if len(theirs) == 1:
            term = sum(each.ends < today for each in Contract.of(theirs[0]).earlier_terms)
            cheques = [each for each in theirs[0].cheques if each.term == term and each.status != ChequeState.REPLACED]
            if 0 < int(place) <= len(cheques):
                return [Found(str(cheques[int(place) - 1].id), sorted({*whose.words, *words}))]
    return []


def _by_its_month(reading: Reading, whose: Found) -> list[Found]:
    """As in "Sara's March cheque"."""
    for words, year, month in moments.named_months(reading.message):
        theirs = (cheque for each in rules.named(reading.ctx, whose.value) for cheque in each.cheques)
        dated = [each for each in theirs if each.due.month == month and year in (0, each.due.year)]
        if len(found := rules.to_hand(reading.ctx, dated, None) or dated) == 1:
            return [Found(str(found[0].id), sorted({*whose.words, *words}))]
    return []


def _refs_and_tenants(reading: Reading) -> Iterator[Found]:
    """A ref and a name that mean the same tenancy are one value."""
    refs = [each for each in reading.found(written_refs) if each.evidence == "stated"][:1]
    people = sorted(reading.found(stored_customers), key=lambda each: -len(each.words))[:1]
    if reading.message.has_any("tenancy", "cheque", "renew", "vacate", "registration", "index"):
        of_each = [set(_named(reading, each.value)) for each in (*refs, *people)]
        if len(of_each) == 2 and of_each[0] & of_each[1]:
            yield Found(refs[0].value, sorted({*refs[0].words, *people[0].words}))
        else:
            yield from refs or people
    else:  # Nothing speaks of a tenancy, so it must have one.
        yield from (each for each in refs or people if _named(reading, each.value))


def _named(reading: Reading, text: str) -> list[int]:
    with suppress(Refusal):
        return [each.id for each in rules.named(reading.ctx, text)] if tenancies.count(reading.ctx.db) else []
    return []


def _tenancy_in(row: Json) -> str | None:
    found = row.get("id") if "ends" in row and "rent" in row else row.get("tenancy")
    return str(found) if found else None


def _cheque_numbers(reading: Reading) -> Iterator[Found]:
    return pointers.numbered(reading, "cheque")


def rents(reading: Reading) -> Iterator[Found]:
    """Any amount that is not labelled as something else."""
    others = (fees, indexes, _cheque_numbers, new_numbers, letting.deposits, letting.registrations, finders.days)
    taken = finders.words_taken(reading, *others)
    return (each for each in reading.found(finders.prices) if each.words[0] not in taken)


def rent_steps(reading: Reading) -> Iterator[Found]:
    taken = finders.words_taken(reading, fees, letting.yearly_rises)
    return (each for each in reading.found(finders.amount_steps) if taken.isdisjoint(each.words))


@_in_talk_of_a_tenancy
def fees(reading: Reading) -> list[Found]:
    return _amounts_called(reading, *_FEE_WORDS)


def indexes(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for label in message.places_of("index")[:1]:
        yield from (
            _amounts_called(reading, "index")
            or [
                replace(each, words=[label, *each.words])  # "The index for S1001 says 130k"
                for each in reading.found(finders.amounts)
                if each.words[0] > label and each.words[0] in message.clause(label)
            ][:1]
        )


def _amounts_called(reading: Reading, *terms: str) -> list[Found]:
    message, found = reading.message, []
    starts, currencies = {each.start for each in reading.quantities}, finders.words_taken(reading, finders.currencies)
    for said in reading.quantities:
        currency = [at for at in (said.start - 1, said.end) if at in currencies]
        amount = Found(numbers.plain(said.value) + ("%" if said.unit == "percent" else ""), [*said.words, *currency])
        after = max(amount.words) + 1
        after += message.term(after) == "renew"
        if before := labelled(message, amount, *terms):
            found.append(before)
        elif message.term(after) in terms and starts.isdisjoint((after + 1, after + 2)):
            found.append(replace(amount, words=[*amount.words, after]))
    return found


@_in_talk_of_a_tenancy
def days_ahead(reading: Reading) -> Iterator[Found]:
    """As in "in the next 90 days" and "within 3 months"."""
    message, today = reading.message, reading.ctx.today
    for said in reading.quantities:
        at = next((each for each in (said.end - 1, said.end) if _unit_at(reading, each)), None)
        if at is not None and said.value <= 1000:
            lead = [each for each in range(said.start - 2, said.start) if message.term(each) in ("next", "under")]
            days = int(said.value * _unit_at(reading, at))
            if message.term(at) == "month" and said.value <= letting.MOST_MONTHS:
                days = (schedule.months_after(today, int(said.value)) - today).days
            yield Found(days, sorted({*lead, *said.words, at}))
    for at in message.places_of_words("soon", "قريب", "قريبا", "قربت"):
        yield Found(_SOON, [at])


def _unit_at(reading: Reading, at: int) -> int:
    return 1 if reading.message.key(at) == "يوم" else span_finders.DAYS_IN.get(reading.message.term(at), 0)


@_in_talk_of_a_tenancy
def spans(reading: Reading) -> Iterator[Found]:
    is_past = bool(reading.message.places_of_words(*_OVER)) and "renew" not in reading.message.terms
    return _days_and_months(reading, looking_back=is_past)


def _days_and_months(reading: Reading, *, looking_back: bool) -> Iterator[Found]:
    """Days, and also the two ends of a month that is named."""
    message, lengths = reading.message, finders.words_taken(reading, days_ahead)
    days = [each for each in reading.found(finders.days) if lengths.isdisjoint(each.words)]
    yield from span_finders.days_or_their_span(days)
    for words, first, last in span_finders.runs_of_months(reading, looking_back=looking_back):
        is_a_limit = (
            message.term(message.before(words.start)) in ("to", "under") or message.key(words.start - 1) == "by"
        )
        start, end = span_finders.both_ends(first, last, words)
        yield from [end] if is_a_limit else [start, end]


@_in_talk_of_a_tenancy
def spans_of_cheques(reading: Reading) -> Iterator[Found]:
    today = reading.ctx.today
    is_past = any(each.value in ("cleared", "bounced") for each in reading.found(states_asked_for))
    yield from _days_and_months(reading, looking_back=is_past)
    for found in reading.found(days_ahead):
        days = 7 if len(found.words) == 1 else found.value
        yield Found((today + timedelta(days)).isoformat(), found.words, role="max")
    for at in reading.message.places_of_words("overdue", "late", "متاخره"):
        yield Found("yesterday", [at], role="max")


@_in_talk_of_a_tenancy
def last_days(reading: Reading) -> Iterator[Found]:
    """A day, or "the end of March"."""
    message = reading.message
    starts = finders.words_taken(reading, letting.first_days)
    ends = message.places_of_words("end", "نهايه", "اخر")
    said = [each for each in reading.found(spans) if starts.isdisjoint(each.words)]
    yield from (replace(each, role=None) for each in said if each.role in (None, "to"))
    for last in (each for each in said if each.role == "max"):
        if near := [at for at in ends if 0 < last.words[0] - at <= 3]:
            yield Found(last.value, range(near[-1], last.words[-1] + 1))


@_in_talk_of_a_tenancy
def leavers(reading: Reading) -> Iterator[Found]:
    """As in "who is moving out?"."""
    message = reading.message
    for at in message.places_of("vacate", "leaving")[:1] if not any(_refs_and_tenants(reading)) else ():
        has_left = message.key(at) in ("vacated", "moved out", "left", "terminated", "اخلي", "اخلت")
        yield Found("ended" if has_left else "ending", [at])


def stayers(reading: Reading) -> Iterator[Found]:
    for at in reading.message.places_of("staying"):
        yield Found(True, [at])


@_in_talk_of_a_tenancy
def cheques_days(reading: Reading) -> Iterator[Found]:
    """The day in "it bounced yesterday" is when that happened, and not the cheque's date."""
    is_news = bool(reading.found(finders.choices(("cleared", "bounced"))))
    if not is_news or reading.found(finders.choices(("replaced",))):
        yield from (replace(each, role=None) for each in reading.found(finders.days) if each.role in (None, "to"))


@_in_talk_of_a_tenancy
def cheque_states(reading: Reading) -> Iterator[Found]:
    """One that "bounced and was replaced" is replaced."""
    said = reading.found(finders.choices(("cleared", "bounced", "replaced")))
    if replaced := [each for each in said if each.value == "replaced"]:
        yield replace(replaced[0], words=[at for each in said if each.value != "cleared" for at in each.words])
    else:
        news = [each for each in reading.found(finders.days) if each.value in ("today", "yesterday")]
        yield from (replace(each, words=[*each.words, *(at for day in news for at in day.words)]) for each in said)
