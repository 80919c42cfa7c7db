"""How the reader finds a registration in a message. Each finder needs a word for registering."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from store.brokerage import listings
from tools.customers import rules as customers
from tools.customers.finders import known_customers, stored_customers
from tools.kit import clock, finders, span_finders
from tools.kit.finding import Found, Reading
from tools.language.money_talk import any_of, compiled, name, words_of
from tools.registrations import rules

SOON = 14  # Days.
_THE_NOUN = ["registration", "registrations", "registered"]
_THE_NOUN += ["تسجيل", "تسجيلات", "مسجل", "مسجلة", "مسجلين", "متسجل", "متسجلة"]
_A_REGISTRATION = compiled(any_of(_THE_NOUN))
_IN_ARABIC = ("جدد", "مدد", "انهي")  # Verbs that the glossary lacks, as they have other meanings.
_REGISTERING = compiled(any_of((*_THE_NOUN, "register", "سجل", "سجلت", "سجلنا", "سجلي")))
_WITH = compiled(rf"{any_of(('with', 'مع', 'عند', 'لدى'))} (?:{any_of(('developer', 'شركة', 'المطور'))} )?{name()}")
_IN = compiled(rf"{any_of(('for', 'in', 'at', 'project', 'في', 'على', 'مشروع', 'في مشروع'))} {name()}")
_REFERENCE = compiled(
    rf"{any_of(('reference', 'ref', 'code', 'رقم التسجيل', 'مرجع', 'كود'))}[ :#]+(?:is )?(?P<code>(?=[\w/-]*\d)[\w/-]+)"
)
_LAPSED = compiled(any_of(("expired", "lapsed", "ran out", "have run out", "انتهت", "انتهى", "منتهية", "خلصت")))
_ENDS_A_NAME = (
    *("until", "till", "ref", "reference", "code", "project", "expire", "expiring", "another", "next"),
    *("one", "two", "three", "six", "لحد", "حتى", "لغاية", "لمدة", "مشروع", "كود", "مرجع", "رقم", "كمان"),
    *("شهر", "شهرين", "أسبوع", "أسبوعين"),
)
_AFTER_A_NAME = compiled(any_of(_ENDS_A_NAME))


def _its_words(reading: Reading) -> list[int]:
    return reading.message.places_matching(_REGISTERING)


def _has_the_noun(reading: Reading) -> bool:
    return any(reading.message.matches(_A_REGISTRATION))


def registered_customers(reading: Reading) -> Iterator[Found]:
    """With no developer, "register Sara" adds a customer, and "renew Sara" is of a tenancy."""
    if _has_the_noun(reading) or reading.found(developers):
        verbs = reading.message.places_of_words(*_IN_ARABIC)
        yield from (replace(each, words=[*each.words, *verbs]) for each in reading.found(known_customers))


def _names_after(pattern: re.Pattern[str], reading: Reading) -> Iterator[Found]:
    message = reading.message
    clients = finders.words_taken(reading, stored_customers)
    for words, match in message.matches(pattern):
        written = _AFTER_A_NAME.split(match["name"])[0].strip()
        end = match.start("name") + len(written)
        places = [at for at in words if message.words[at].start < end]
        if written and clients.isdisjoint(words_of(message, match, "name")[:1]):
            yield Found(written, places)


def _in_the_stock(reading: Reading, column: str) -> Iterator[Found]:
    return _named(reading, listings.names_in(reading.ctx.db, column))


def _named(reading: Reading, among: Iterable[str]) -> Iterator[Found]:
    for known in among:
        yield from (Found(known, words) for words, _match in reading.message.matches(compiled(any_of([known]))))


def developers(reading: Reading) -> Iterator[Found]:
    is_of_a_client = reading.found(known_customers) or not reading.found(finders.phones)
    if (cues := _its_words(reading)) and is_of_a_client:
        found = next(_names_after(_WITH, reading), None) or next(_in_the_stock(reading, "developer"), None)
        if found:
            yield replace(found, words=sorted({*found.words, *cues}))


def developers_on_record(reading: Reading) -> Iterator[Found]:
    """Not after the order "register", which asks for a new one."""
    yield from (
        (reading.found(developers) or _of_their_registrations(reading, "developer")) if _has_the_noun(reading) else ()
    )


def _of_their_registrations(reading: Reading, column: str) -> list[Found]:
    """A name that the client is registered under needs no "with" or "for", as in "Sara's Badya registration"."""
    ctx = reading.ctx
    clients = (each for found in reading.found(known_customers) for each in customers.matching(ctx, found.value))
    known = {getattr(each, column) for client in clients for each in rules.not_ended(ctx, client)}
    return list(_named(reading, sorted(filter(None, known), key=len, reverse=True)))[:1]


def projects(reading: Reading) -> Iterator[Found]:
    taken = finders.words_taken(reading, developers, finders.days)
    named = [*_in_the_stock(reading, "compound"), *_names_after(_IN, reading)] if reading.found(developers) else []
    named += _of_their_registrations(reading, "project") if _has_the_noun(reading) else []
    yield from [each for each in named if taken.isdisjoint(each.words)][:1]


def references(reading: Reading) -> Iterator[Found]:
    for words, match in reading.message.matches(_REFERENCE) if _its_words(reading) else ():
        yield Found(match["code"], words)


def lengths(reading: Reading) -> Iterator[Found]:
    """In days, of "for 60 days" and "another month". A month is 30, as developers count it."""
    on_a_day = finders.words_taken(reading, finders.days)
    labels = reading.message.places_of_words("لمده", "مده", "another", "within")
    is_asked_for = _awaits_a_length(reading)
    if is_asked_for and len(reading.message.words) == 1:
        yield from (Found(int(each.value), each.words) for each in reading.quantities if each.value % 1 == 0)
    for length in reading.found(span_finders.lengths_in_days) if _its_words(reading) or is_asked_for else ():
        if length.words[-1] not in on_a_day:
            yield Found(length.value, sorted({*length.words, *labels}))


def _awaits_a_length(reading: Reading) -> bool:
    """Whether the last request was to register a client, and was refused or did not say for how long."""
    if not reading.thread or (latest := reading.thread[0]).tool != "register_customer":
        return False
    return "error" in latest.result or latest.arguments.keys().isdisjoint(("days", "until"))


def lapsed(reading: Reading) -> Iterator[Found]:
    for words, _match in reading.message.matches(_LAPSED) if _has_the_noun(reading) else ():
        yield Found(True, words)


def lapsing_within(reading: Reading) -> Iterator[Found]:
    message = reading.message
    cues = message.places_of("expiring") + message.places_of_words("lapse", "lapsing", "lapses")
    if not (cues and _its_words(reading)) or reading.found(lapsed):
        return
    last = max(reading.found(finders.days), key=lambda each: str(each.value), default=None)
    if lengths_said := reading.found(lengths):
        yield Found(lengths_said[0].value, sorted({*lengths_said[0].words, *cues}))
    elif last:
        words = finders.words_taken(reading, finders.days)
        days = (clock.resolve_day(reading.ctx, last.value) - reading.ctx.today).days
        yield Found(max(days, 0), sorted({*words, *cues}))
    else:
        yield Found(SOON, cues + message.places_of_words("soon"))
