"""How the reader finds a plan's terms in a message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from tools.kit import finders, terms
from tools.kit.annotations import marker
from tools.kit.finding import Finder, Found, Reading
from tools.language import numbers, speech
from tools.language.message import Message
from tools.language.text import fold
from tools.listings.finders import refs
from tools.listings.plans import reading as plan_reading

_APART = ("lump_sum", "maintenance", "discount", "cash_discount", "aside")
_PLAN = r"(?:(?:payment )?plan|(?:ال)?(?:خطه|نظام)(?: (?:ال)?(?:سداد|دفع|تقسيط))?)"
_NAMED = re.compile(
    rf"\b{_PLAN} (?:number |no\.? |رقم |#)?(?P<number>[1-8])\b(?![ -]?(?:y|سن|m\b|[%٪.,/]\d?|مليون))"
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


def words_between(message: Message, start: int, end: int) -> list[int]:
    """Those in a span of the folded text, whose letters are not one for one with the message's."""
    places = [0, *accumulate(len(fold(letter)) for letter in message.text)]
    return [at for at, word in enumerate(message.words) if places[word.start] < end and start < places[word.end]]


def matches(reading: Reading, pattern: re.Pattern[str]) -> Iterator[tuple[list[int], re.Match[str]]]:
    for found in pattern.finditer(fold(reading.message.text)):
        yield words_between(reading.message, *found.span()), found


def _clauses(reading: Reading) -> Iterator[Found]:
    """Each has the words that say it as its value, and what it is about as its role."""
    text = fold(reading.message.text)
    if not any(letter.isdigit() for letter in text):
        return
    try:
        found = plan_reading.clauses(text)[0]
    except ValueError:  # The tool is given the whole of it, and names the fault.
        found = [plan_reading.Clause("lump_sum", None, *each.span()) for each in re.finditer(r"\d\d(/\d\d)+", text)]
    for each in {(each.start, each.end): each for each in found}.values():
        if words := words_between(reading.message, each.start, each.end):
            yield Found(each._replace(value=(each.value, text[each.start : each.end])), words, role=each.about)


def _said(reading: Reading, *about: str) -> list[tuple[Any, str, Found]]:
    """Each clause's value, its text and its words. Those that only name a plan are left out."""
    naming = {at for each in reading.found(named_plans) for at in each.words}
    clauses = (each for each in reading.found(_clauses) if each.role in about and naming.isdisjoint(each.words))
    return [(*each.value.value, each) for each in clauses]


def _apart(reading: Reading, argument: Any) -> Iterator[Found]:
    """What a type's usual finder finds, but not in the words of a lump sum, a discount or a plan's name."""
    finder = marker(argument, Finder)
    assert finder
    others = [*(found for _value, _text, found in _said(reading, *_APART)), *reading.found(named_plans)]
    taken = {at for each in others for at in each.words}
    numbers_taken = {at for at in taken if reading.message.term(at) not in ("plan", "deposit")}
    for found in reading.found(finder.find):
        if numbers_taken.isdisjoint(found.words):
            yield replace(found, words=[at for at in found.words if at not in taken])


def down_payments(reading: Reading) -> Iterator[Found]:
    return _apart(reading, terms.DownPayment)


def years(reading: Reading) -> Iterator[Found]:
    return _apart(reading, terms.Years)


def frequencies(reading: Reading) -> Iterator[Found]:
    return _apart(reading, terms.Frequency)


def prices(reading: Reading) -> Iterator[Found]:
    """With its currency. A frequency beside it is the instalments', and a ceiling is a budget."""
    others = [found for _value, _text, found in _said(reading, *_APART, "down_payment", "instalment")]
    taken = {at for each in (*others, *reading.found(premiums)) for at in each.words}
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
    return (Found(text, found.words) for _value, text, found in _said(reading, "lump_sum", "maintenance"))


def discounts(reading: Reading) -> Iterator[Found]:
    """Only where the talk is of cash or of a plan. Otherwise "5% off" is a new price."""
    message = reading.message
    in_cash = message.places_of("cash")
    is_of_a_plan = in_cash or not message.terms.isdisjoint(("plan", "instalment", "deposit", "years"))
    is_of_a_plan = is_of_a_plan or (reading.thread and "schedule" in reading.thread[0].result)
    for share, _text, found in _said(reading, "discount", "cash_discount") if is_of_a_plan else ():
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
        yield Found(f"{listings[0].value} plan {named[0].value}", sorted({*listings[0].words, *named[0].words}))
    else:
        yield from listings


def instalments_paid(reading: Reading) -> Iterator[Found]:
    return (Found(int(found[1] or found[2]), words) for words, found in matches(reading, _PAID))


def premiums(reading: Reading) -> Iterator[Found]:
    if reading.found(instalments_paid) or any("instalments_paid" in each.arguments for each in reading.thread[:1]):
        yield from (Found(found[1] or found[2], words) for words, found in matches(reading, _PREMIUM))
        yield from (Found(0, words) for words, _found in matches(reading, _NO_PREMIUM))
