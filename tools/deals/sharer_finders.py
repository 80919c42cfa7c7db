"""How the reader finds who shares a sale, and their shares."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tools.customers.finders import stored_customers
from tools.deals import rules
from tools.deals.deal_talk import is_about_a_deal, without_an_and
from tools.deals.payers import PAYERS
from tools.kit.finding import Found, Reading
from tools.language import numbers
from tools.language.money_talk import PERCENT, compiled, cue, name, words_of


class Sharer(NamedTuple):
    """Someone who has a part of the sale: a colleague, or else an outside agency."""

    name: Found
    share: Found | None
    is_a_colleague: bool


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


def _sharers(reading: Reading) -> list[Sharer]:
    message, found, taken = reading.message, [], set[int]()
    clients = {at for each in reading.found(stored_customers) for at in each.words}
    for pattern in _sharing_patterns() if is_about_a_deal(reading) else ():
        for words, match in message.matches(pattern):
            written, its_name = without_an_and(match), words_of(message, match, "name")
            colleagues = rules.colleagues_called(reading.ctx, written)
            if (
                not taken.isdisjoint(words)
                or PAYERS.exactly(written)
                or (clients.issuperset(its_name) and not colleagues)
            ):
                continue
            taken.update(words)
            share = words_of(message, match, "share") if match["share"] else []
            percent = numbers.percentage(match["share"] or "")
            size = Found("50%" if percent is None else f"{numbers.plain(percent)}%", share) if share else None
            who = Found(colleagues[0] if len(colleagues) == 1 else written, [at for at in words if at not in share])
            found.append(Sharer(who, size, bool(colleagues)))
    return found


def shared(reading: Reading) -> Iterator[Found]:
    for each in _sharers(reading):
        whose = "colleague" if each.is_a_colleague else "partner"
        yield Found(each.name.value, each.name.words, role=whose)
        if each.share:
            yield Found(each.share.value, each.share.words, role=f"{whose}'s share")


def _in_the_role(reading: Reading, role: str) -> Iterator[Found]:
    return (Found(each.value, each.words) for each in reading.found(shared) if each.role == role)


def partners(reading: Reading) -> Iterator[Found]:
    return _in_the_role(reading, "partner")


def partners_shares(reading: Reading) -> Iterator[Found]:
    return _in_the_role(reading, "partner's share")


def second_agents(reading: Reading) -> Iterator[Found]:
    return _in_the_role(reading, "colleague")


def second_agents_shares(reading: Reading) -> Iterator[Found]:
    return _in_the_role(reading, "colleague's share")
