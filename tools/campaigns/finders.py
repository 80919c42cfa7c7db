"""How the reader finds what was spent. Each finder needs a word for spending, so that no client's budget is one."""

from collections.abc import Iterator
from dataclasses import replace

from tools.customers.campaigns import known_campaigns, named_campaigns
from tools.deals.finders import sums_of_money
from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language.money_talk import any_of, compiled
from tools.language.vocabulary import LEAD_SOURCES
from tools.reports.finders import whole_period_ends

_WORDS_FOR_SPENDING = ["spent", "spend", "spending", "cost us"]
_WORDS_FOR_SPENDING += ["صرفنا", "صرفت", "صرف", "مصروف", "مصاريف", "أنفقنا", "إنفاق", "كلفتنا"]
_SPENDING = compiled(any_of(_WORDS_FOR_SPENDING))
_PAYING = compiled(any_of(("we paid", "i paid", "دفعنا")))
_ITS_NUMBER = compiled(rf"{any_of(('spend', 'مصروف'))} (?:#|رقم )?(?P<id>\d{{1,2}})(?![\w.,]| ?(?:k|[أا]لف)\b)")


def campaigns_paid_for(reading: Reading) -> Iterator[Found]:
    """Not that of "the spend was 12k, not 10k", which corrects a sum and records no second one."""
    if not any(reading.message.is_negated(each.start) for each in reading.quantities):
        yield from reading.found(_campaigns)


def _campaigns(reading: Reading) -> Iterator[Found]:
    """A campaign, or a portal that is paid as a whole."""
    spending = reading.message.places_matching(_SPENDING)
    paying = reading.message.places_matching(_PAYING)
    if not spending and not paying:
        return
    found = reading.found(named_campaigns) or (reading.found(known_campaigns) if spending else [])
    for each in found or finders.in_lexicon(LEAD_SOURCES, reading):
        if each.value != "Advert":
            # In "the Sahel spend", the article would make a place of the name.
            is_the_spend = each.words[-1] + 1 in spending and reading.message.term(each.words[0] - 1) == "the"
            article = [each.words[0] - 1] if is_the_spend else []
            yield replace(each, words=sorted({*article, *each.words, *spending, *paying}))


def sums_spent(reading: Reading) -> Iterator[Found]:
    taken = finders.words_taken(reading, sums_on_record, days_of_spending)
    for each in reading.found(sums_of_money) if reading.found(sums_on_record) else ():
        if taken.isdisjoint(each.words):
            yield each


def sums_on_record(reading: Reading) -> Iterator[Found]:
    """By its number, or else by its campaign."""
    numbered = [Found(match["id"], words) for words, match in reading.message.matches(_ITS_NUMBER)]
    yield from numbered or reading.found(_campaigns)


def days_of_spending(reading: Reading) -> Iterator[Found]:
    """Not a month that is part of a campaign's name."""
    name = finders.words_taken(reading, _campaigns)
    yield from whole_period_ends(reading, apart_from=name)
