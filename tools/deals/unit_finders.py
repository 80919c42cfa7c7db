"""How the reader finds the unit and the project of a developer's sale."""

import re
from collections.abc import Iterator
from functools import cache

from store.brokerage import listings
from tools.customers.finders import stored_customers
from tools.deals.deal_talk import is_about_a_deal
from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language.money_talk import compiled, cue, name, words_of


@cache
def _unit_pattern() -> re.Pattern[str]:
    number, project = r"(?P<number>[A-Za-z]{0,3}-?\d[\w/-]*)", name("pays", "takes")
    return compiled(rf"(?P<unit>{cue('unit')}(?: {number})?)(?P<place> (?:in|at|في) (?:مشروع |كمبوند )?{project})?")


def units(reading: Reading) -> Iterator[Found]:
    for _words, match in reading.message.matches(_unit_pattern()) if is_about_a_deal(reading) else ():
        if match["number"] and not listings.find(reading.ctx.db, match["number"]):
            yield Found(match["number"], words_of(reading.message, match, "unit"))


def projects(reading: Reading) -> Iterator[Found]:
    """As in "unit B12 in Badya". Its name ends where a customer's begins."""
    message = reading.message
    clients = finders.words_taken(reading, stored_customers)
    for _words, match in message.matches(_unit_pattern()) if is_about_a_deal(reading) else ():
        if match["place"] and not (match["number"] and listings.find(reading.ctx.db, match["number"])):
            starts = [message.words[at].start for at in clients if message.words[at].start > match.start("name")]
            end = min([match.end("name"), *starts])
            words = [at for at in words_of(message, match, "place") if message.words[at].start < end]
            yield Found(message.text[match.start("name") : end].strip(), words)
