"""How the reader finds a fee, and what was agreed with a client, in a message."""

import re
from collections.abc import Iterator

from store.brokerage import fees, listings
from tools.fees import rules
from tools.fees.charges import MONTHS_OF_RENT
from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language import moods, numbers
from tools.language.message import Message
from tools.listings.finders import refs
from tools.listings.plans import finders as plan_finders
from tools.listings.plans.finders import matches

_CHARGE = rf"(?P<charge>\d+(?:\.\d+)? ?[%٪]|{MONTHS_OF_RENT.pattern}|(?<![a-z\d])\d[\d,]*\d{{2}}|\d+k\b)"
_LABELS = {"commission": r"(?:commission|(?:ال)?عموله)", "deposit": r"(?:(?:security )?deposit|(?:ال)?تامين)"}
_BEFORE = {role: re.compile(rf"{_CHARGE} (?:as )?{label}") for role, label in _LABELS.items()}
_AFTER = {role: re.compile(rf"{label}(?: of| is| at)?:? {_CHARGE}") for role, label in _LABELS.items()}
_ROLE = re.compile("|".join(_LABELS.values()))
_RESALES = re.compile(r"\bresales?\b|(?:ال|لل)?ريسيل|اعاده (?:ال)?بيع")
_LONGEST_NAME = 4


def fee_names(reading: Reading) -> Iterator[Found]:
    """As in "a transfer fee", "a fee called Ejari" and "رسوم التنازل", or a letting's deposit or commission."""
    message = reading.message
    labels = message.places_of("fee")
    if _is_for_lettings(reading) and not any(each.words for each in reading.found(refs)):
        for words, _found in matches(reading, _ROLE):
            if not moods.questions(message):
                yield Found(message.typed(words), words)
                return
    for at in labels[:1]:
        before, after = (_name_beside(reading, at, step) for step in (-1, 1))
        if message.key(at).isascii() and before:
            yield Found(message.typed([*before, at]), [*before, at])
        elif after:
            yield Found(message.typed(after if message.key(at).isascii() else [at, *after]), [at, *after])
    if not labels and message.has_any("change", "delete"):
        known = {rules.essence(each.name): each.name for each in fees.every(reading.ctx.db)}
        yield from (Found(name, words) for words, name in message.phrases(known.get) if not rules.role_of(name))


def _name_beside(reading: Reading, label: int, step: int) -> list[int]:
    message = reading.message
    taken = finders.words_taken(reading, purposes, finders.currencies, refs)
    taken |= {at for each in reading.quantities for at in each.words}
    at, found = label + step, list[int]()
    while step > 0 and (message.term(at) in ("name", "for") or message.key(at) == ":"):
        at += 1
    while 0 <= at < len(message.words) and at not in taken and _is_of_a_name(message, at, step):
        found.append(at)
        at += step
    return sorted(found) if len(found) <= _LONGEST_NAME else []


def _is_of_a_name(message: Message, at: int, step: int) -> bool:
    word = message.words[at]
    is_of_the_request = word.kind in ("small", "everyday") or word.term in ("delete", "what", "month", "new", "firm")
    is_its_verb = word.term == "add" and (at == 0 or word.key in ("new", "add", "جديد", "جديده") or step < 0)
    return word.key[0].isalpha() and not is_of_the_request and not is_its_verb


def charges_of_a_fee(reading: Reading) -> Iterator[Found]:
    if not reading.found(fee_names) and not any("charge" in each.arguments for each in reading.thread[:1]):
        return
    for words, found in matches(reading, MONTHS_OF_RENT):
        yield Found(found[0], words)
        return
    for said in reading.quantities:
        figure = numbers.unambiguous(said.value)
        if said.unit == "percent":
            yield Found(f"{figure}%", said.words)
        else:
            yield finders.with_its_currency(reading, figure, said.words)


def purposes(reading: Reading) -> Iterator[Found]:
    message = reading.message
    is_asked_for = any("name" in each.arguments and "error" in each.result for each in reading.thread[:1])
    if not ("fee" in message.terms or any(matches(reading, _ROLE)) or is_asked_for):
        return
    resales = [Found("resale", words) for words, _found in matches(reading, _RESALES)]
    in_a_charge = {at for words, _found in matches(reading, MONTHS_OF_RENT) for at in words}
    others = (each for each in reading.found(finders.choices(("sale", "rent"))) if in_a_charge.isdisjoint(each.words))
    tenants = (Found("rent", [at]) for at in message.places_of_words("tenant", "tenants", "مستاجر"))
    yield from resales or [*others, *tenants]


def _is_for_lettings(reading: Reading) -> bool:
    return any(each.value == "rent" for each in reading.found(purposes))


def _labelled(reading: Reading, role: str) -> Iterator[Found]:
    """Only of a listing that is named or in hand."""
    for pattern in (_AFTER[role], _BEFORE[role]) if reading.found(refs) else ():
        for words, found in matches(reading, pattern):
            yield Found(found["charge"], words)
            return


def commissions(reading: Reading) -> Iterator[Found]:
    return _labelled(reading, "commission")


def deposits(reading: Reading) -> Iterator[Found]:
    """On a sale, a deposit is the down payment."""
    named = (listings.find(reading.ctx.db, each.value) for each in reading.found(refs)[:1])
    return _labelled(reading, "deposit") if any(each and each.purpose == "rent" for each in named) else iter(())


def _apart_from_charges(reading: Reading, found: list[Found]) -> Iterator[Found]:
    figures = finders.words_taken(reading, commissions, deposits)
    return (each for each in found if figures.isdisjoint(each.words))


def prices(reading: Reading) -> Iterator[Found]:
    return _apart_from_charges(reading, reading.found(plan_finders.prices))


def down_payments(reading: Reading) -> Iterator[Found]:
    """To pay cash is to put all of it down. In "how much cash" the word says nothing."""
    message = reading.message
    yield from _apart_from_charges(reading, reading.found(plan_finders.down_payments))
    for at in message.places_of("cash"):
        before = message.before(at, skipping=("the", "it"))
        if (
            message.term(before) in ("pay", "sale")
            or message.key(before) in ("pays", "paid", "buys", "دفع", "اشتري")
            or (message.key(before) == "in" and message.term(before - 1) in ("pay", "it"))
        ):
            yield Found("100%", [before, at])
