"""How the reader finds a reservation in a message. Each finder needs a word such as "EOI", so that no price is one."""

from collections.abc import Iterator
from dataclasses import replace

from tools.customers.finders import known_customers, stored_customers
from tools.deals.finders import sums_of_money
from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language.money_talk import any_of, compiled, name, places_said, said
from tools.listings.finders import refs

_OUTCOMES = ("mistaken", "refunded", "passed_on")
_FOR_A_PROJECT = rf"{any_of(['for', 'in', 'at', 'on', 'في', 'على', 'مشروع', 'في مشروع'])} {name('reservation')}"


def _its_words(reading: Reading) -> list[int]:
    return places_said(reading.message, "reservation")


def amounts_held(reading: Reading) -> Iterator[Found]:
    if _its_words(reading) and not reading.found(outcomes):
        verbs = places_said(reading.message, "received")
        for amount in reading.found(sums_of_money):
            yield Found(amount.value, [*amount.words, *_its_words(reading), *verbs])


def amounts_released(reading: Reading) -> Iterator[Found]:
    yield from reading.found(sums_of_money) if reading.found(outcomes) else ()


def listings_or_projects(reading: Reading) -> Iterator[Found]:
    if not _its_words(reading):
        return
    yield from (named := [each for each in reading.found(refs) if each.evidence != "implied"])
    clients = finders.words_taken(reading, stored_customers)
    for words, match in reading.message.matches(compiled(_FOR_A_PROJECT)):
        if not named and clients.isdisjoint(words):
            yield Found(match["name"], words)


def held_reservations(reading: Reading) -> Iterator[Found]:
    """By its number, or else by its customer."""
    for words in said(reading.message, "reservation"):
        for figure in (each for each in reading.quantities if each.start == words.stop and each.value < 100):
            yield Found(int(figure.value), figure.words)
        for each in reading.found(known_customers):
            yield replace(each, words=[*each.words, *words], is_shared=True) if reading.found(outcomes) else each


def outcomes(reading: Reading) -> Iterator[Found]:
    for outcome in _OUTCOMES if _its_words(reading) else ():
        if cues := said(reading.message, outcome):
            yield Found(outcome, [*(at for words in cues for at in words), *_its_words(reading)], is_shared=True)
            return
