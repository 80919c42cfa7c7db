"""How the reader finds a plan's terms in a message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from tools.kit import finders, terms
from tools.kit.annotations import marker
from tools.kit.finding import Finder, Found, Reading
from tools.language import numbers, speech
from tools.language.message import Message
from tools.language.text import fold
from tools.listings.finders import refs, written_refs
from tools.listings.plans import reading as plan_reading

_APART = ("lump_sum", "maintenance", "discount", "cash_discount", "share_a_month", "aside")
_PLAN = r"(?:(?:payment )?plan|(?:ال)?(?:خطه|نظام)(?: (?:ال)?(?:سداد|دفع|تقسيط))?)"
_NAMED = re.compile(
    rf"\b{_PLAN} (?:number |no\.? |رقم |#)?(?P<number>[1-8])\b(?![ -]?(?:y|سن|m\b|[%٪/]|[.,]\d|مليون))"
    rf"|\b(?:the|its) (?P<terms>\d\d?[ -]?years?|\d\d/\d\d) {_PLAN}"
    rf"|{_PLAN} ال ?(?P<arabic>\d\d? (?:سنين|سنوات)|\d\d/\d\d)"
)
_PAID = re.compile(
    r"(?:after|paid|made|بعد|دفعت?|سددت?|مدفوع)(?: دفع| سداد)? (\d{1,3}) (?:payments|instal+ments?|اقساط|قسط|دفعات)"
    r"|(\d{1,3}) (?:payments|instal+ments?) (?:are |were )?(?:paid|made)"
)
_FIGURE = r"(\d[\d,.]*\d(?: ?(?:k|m|million|الف|مليون)\b)?|\d ?(?:m|million|مليون)\b|(?:نص )?مليون)"
_OVER = r"(?:premium|over ?price|over|(?:ال|ب)?اوفر(?: برايس)?)"
_PREMIUM = re.compile(rf"{_FIGURE} {_OVER}(?! ?\d)|{_OVER}(?: of| is)?:? {_FIGURE}(?! ?(?:y|سن|month|[\d,.]))")
_NO_PREMIUM = re.compile(rf"\b(?:no|without|zero|بدون|من غير) {_OVER}")


def _words_between(message: Message, start: int, end: int) -> list[int]:
    """Those in a span of the folded text, whose letters are not one for one with the message's."""
    places = [0, *accumulate(len(fold(letter)) for letter in message.text)]
    return [at for at, word in enumerate(message.words) if places[word.start] < end and start < places[word.end]]


def matches(reading: Reading, pattern: re.Pattern[str]) -> Iterator[tuple[list[int], re.Match[str]]]:
    for found in pattern.finditer(fold(reading.message.text[: plan_reading.LONGEST])):
        yield _words_between(reading.message, *found.span()), found


class _Said(NamedTuple):
    about: str
    value: Any
    text: str


def _clauses(reading: Reading) -> Iterator[Found]:
    text = fold(reading.message.text)
    if len(text) > plan_reading.LONGEST or not any(letter.isdigit() for letter in text):
        return
    try:
        found = plan_reading.clauses(text)[0]
    except ValueError:  # A 60/50 is given to the tool as it is, which names the fault.
        found = [plan_reading.Clause("lump_sum", None, *each.span()) for each in re.finditer(r"\d\d(/\d\d)+", text)]
    for each in {(each.start, each.end): each for each in found}.values():
        if words := _words_between(reading.message, each.start, each.end):
            yield Found(_Said(each.about, each.value, text[each.start : each.end]), words)


def _said(reading: Reading, *about: str) -> list[Found]:
    """The clauses about those things, less any that only name a plan."""
    naming = finders.words_taken(reading, named_plans)
    return [each for each in reading.found(_clauses) if each.value.about in about and naming.isdisjoint(each.words)]


def _apart(reading: Reading, argument: Any) -> Iterator[Found]:
    """What a type's usual finder finds, but not in the words of a lump sum, a discount or a plan's name."""
    finder = marker(argument, Finder)
    assert finder
    others = [*_said(reading, *_APART), *reading.found(named_plans)]
    taken = {at for each in others for at in each.words}
    numbers_taken = {at for at in taken if reading.message.term(at) not in ("plan", "deposit", "instalment")}
    for found in reading.found(finder.find):
        if numbers_taken.isdisjoint(found.words):
            yield replace(found, words=[at for at in found.words if at not in taken])


def down_payments(reading: Reading) -> Iterator[Found]:
    yield from _apart(reading, terms.DownPayment)
    for found in _said(reading, "down_payment"):
        if re.search("booking|reservation|الحجز", found.value.text):
            yield Found(found.value.value, found.words)


def years(reading: Reading) -> Iterator[Found]:
    return _apart(reading, terms.Years)


def frequencies(reading: Reading) -> Iterator[Found]:
    return _apart(reading, terms.Frequency)


def prices(reading: Reading) -> Iterator[Found]:
    """With its currency. A frequency beside it is the instalments', and a ceiling is a budget."""
    others = _said(reading, *_APART, "down_payment", "instalment")
    taken = {at for each in others for at in each.words} | finders.words_taken(reading, premiums)
    currency = reading.found(finders.currencies)[:1]
    for found in reading.found(finders.amounts):
        if taken.isdisjoint(found.words) and not found.role:
            value = " ".join(str(each.value) for each in (found, *currency)) if currency else found.value
            yield Found(value, [at for each in (found, *currency) for at in each.words], found.evidence)
    for said in reading.quantities:  # As in "8 million, 10% down, quarterly", where it is no instalment.
        is_priced = said.unit == "instalment" and reading.message.term(said.start - 1) in ("at", "for", "price")
        if is_priced and taken.isdisjoint(said.words):
            yield Found(numbers.plain(said.value), said.words)


def lump_sums(reading: Reading) -> Iterator[Found]:
    """One more, as in "and 10% on delivery", joins those of the last sum that fall due at other times."""
    said = _said(reading, "lump_sum", "maintenance", "share_a_month")
    yield from (Found(each.value.text, each.words) for each in said)
    last = reading.thread[0] if reading.thread and "schedule" in reading.thread[0].result else None
    earlier = last.arguments.get("lump_sums") if last and reading.message.term(0) in ("and", "add") else None
    times = {_time_of(each.value.text) for each in said}
    if said and isinstance(earlier, list):
        yield from (Found(text, []) for text in earlier if _time_of(text) not in times)


def _time_of(text: str) -> object:
    try:
        last = plan_reading.clauses(fold(text))[0][-1]
    except (ValueError, IndexError):
        return None
    return last.value._replace(share="") if last.about == "lump_sum" else last.about


def discounts(reading: Reading) -> Iterator[Found]:
    """Only where the talk is of cash or of a plan. Otherwise "5% off" is a new price."""
    message = reading.message
    in_cash = message.places_of("cash")
    is_of_a_plan = message.has_any("cash", "plan", "instalment", "deposit", "years")
    is_after_a_sum = any("schedule" in each.result for each in reading.thread[:1]) and not reading.found(written_refs)
    for found in _said(reading, "discount", "cash_discount") if is_of_a_plan or is_after_a_sum else ():
        share = found.value.value
        yield Found(f"{share} cash" if in_cash else share, sorted({*found.words, *in_cash}))


def named_plans(reading: Reading) -> Iterator[Found]:
    """As in "plan 2", "the second plan" and "the 8 year plan"."""
    message = reading.message
    for words, found in matches(reading, _NAMED):
        yield Found(next(filter(None, found.groups())), words)
    for at in message.places_of("plan"):
        beside = at - 1 if message.key(at).isascii() else at + 1 + (message.term(at + 1) == "the")
        if rank := speech.ORDINALS.exactly(message.key(beside)):
            yield Found(rank, sorted([at, beside]))


def refs_with_their_plans(reading: Reading) -> Iterator[Found]:
    """As in "plan 2 of LB101", or "and the second plan?"."""
    named, listings = reading.found(named_plans), reading.found(refs)
    if named and listings:
        words = sorted({*listings[0].words, *named[0].words})
        yield Found(f"{listings[0].value} plan {named[0].value}", words, starts_afresh=True)
        return
    latest = (next((each for each in reading.thread if kind in each.result), None) for kind in ("schedule", "costs"))
    sums = [each for each in latest if each]
    is_leaning = "instead" in reading.message.terms or reading.message.term(0) == "and"  # "What about JP102?"
    is_in_hand = any(each is reading.thread[0] for each in sums) or reading.found(prices)
    for found in listings:
        # The terms of a sum about one listing do not belong to the next.
        is_another = any(each.result.get("property") != found.value for each in sums) and not found.is_one_of_several
        is_meant = not is_leaning if found.evidence == "stated" else not is_in_hand
        yield replace(found, evidence="stated", starts_afresh=True) if is_another and is_meant else found


def instalments_paid(reading: Reading) -> Iterator[Found]:
    return (Found(int(found[1] or found[2]), words) for words, found in matches(reading, _PAID))


def premiums(reading: Reading) -> Iterator[Found]:
    if reading.found(instalments_paid) or any("instalments_paid" in each.arguments for each in reading.thread[:1]):
        yield from (Found(found[1] or found[2], words) for words, found in matches(reading, _PREMIUM))
        yield from (Found(0, words) for words, _found in matches(reading, _NO_PREMIUM))
