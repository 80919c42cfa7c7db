"""How the reader finds who shares a sale, and their shares."""

import re
from collections.abc import Iterator
from functools import cache

from tools.customers.finders import stored_customers
from tools.deals import rules
from tools.deals.deal_talk import is_about_a_deal, without_an_and
from tools.deals.payers import PAYERS
from tools.kit import finders
from tools.kit.finding import Find, Found, Reading
from tools.language import numbers
from tools.language.money_talk import PERCENT, compiled, cue, name, words_of


@cache
def _sharing_patterns() -> list[re.Pattern[str]]:
    who, share = name("takes", "partner", "shared_with", "pays"), rf"(?P<share>{PERCENT}|{cue('half')})"
    link = rf"[,،:]? ?\(?(?:(?:who|they|and|for|at|with|their share is|share|{cue('takes', 'share')}) )*ب?ـ? ?"
    of_it = r"\)?(?: of (?:it|the commission)| من العمول[هة])?"
    return [
        compiled(
            rf"(?:with |an? |the |our )*{cue('partner', 'shared_with')}(?: is)?[,:]? {who}(?:{link}{share}{of_it})?"
        ),
        compiled(rf"(?:an? |the |our )?(?P<name>{cue('partner')}){link}{share}{of_it}"),
        compiled(rf"{who} {cue('takes')} {share}{of_it}"),
        compiled(rf"{share}{of_it} (?:goes |go )?(?:to|for|لصالح) (?:{cue('partner')} )?{who}"),
    ]


def shared(reading: Reading) -> Iterator[Found]:
    """Each colleague or outside agency that has a part of the sale, and their share. The role says which it is."""
    message, taken = reading.message, set[int]()
    clients = finders.words_taken(reading, stored_customers)
    for pattern in _sharing_patterns() if is_about_a_deal(reading) else ():
        for words, match in message.matches(pattern):
            written, its_name = without_an_and(match), words_of(message, match, "name")
            colleagues = rules.colleagues_called(reading.ctx, written)
            is_a_client = clients.issuperset(its_name) and not colleagues
            if is_a_client or PAYERS.exactly(written) or not taken.isdisjoint(words):
                continue
            taken.update(words)
            share = words_of(message, match, "share") if match["share"] else []
            who = colleagues[0] if len(colleagues) == 1 else written
            role = "colleague" if colleagues else "partner"
            yield Found(who, [at for at in words if at not in share], role=role)
            if share:
                percent = numbers.percentage(match["share"])
                yield Found("50%" if percent is None else f"{numbers.plain(percent)}%", share, role=f"{role}'s share")


def _in_the_role(role: str) -> Find:
    return lambda reading: (Found(each.value, each.words) for each in reading.found(shared) if each.role == role)


partners = _in_the_role("partner")
partners_shares = _in_the_role("partner's share")
second_agents = _in_the_role("colleague")
second_agents_shares = _in_the_role("colleague's share")
