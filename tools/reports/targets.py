"""What the targets come to over some days."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from store.brokerage.deals import Target
from store.brokerage.figures import Days
from store.engine.tables import from_mills, to_mills
from tools.kit.people import People
from tools.language.shares import rounded
from tools.reports.scope import months_in


class Aim(NamedTuple):
    member_id: int | None  # None for the firm's, or a team's.
    currency: str
    measure: str


def concerns(target: Target, people: People) -> bool:
    """A team's target is only in that team's report."""
    if target.is_for_their_team:
        return bool(people.leader and people.leader.id == target.member_id)
    return people.include(target.member_id)


def _aim_of(target: Target) -> Aim:
    return Aim(None if target.is_for_their_team else target.member_id, target.currency, target.measure)


def over(targets: Sequence[Target], days: Days) -> dict[Aim, int]:
    """Each month counts the target that was in force in it, and part of a month counts by its days, with no coins."""
    summed: Counter[Aim] = Counter()
    for month in months_in(days):
        begun = (each for each in targets if each.month <= f"{month.first:%Y-%m}")
        in_force = {_aim_of(each): each.amount_mills for each in begun}
        counted = Days(max(month.first, days.first), min(month.last, days.last))
        for aim, mills in in_force.items():
            part = to_mills(rounded(from_mills(mills) * counted.length / month.length))
            summed[aim] += mills if counted == month else part
    return dict(+summed)
