"""Who is in whose team."""

from store.firm import members, team
from store.firm.members import Member
from tools.kit.context import ToolContext
from tools.kit.results import Result
from tools.kit.views import View
from tools.language.phrases import _, joined
from tools.ledger.results import Team


class TeamList(Result):
    total: int
    results: list[Team]

    def view(self) -> View:
        facts: dict[str, str] = {
            _("{leader}'s team", leader=each.leader): joined(", ", each.members) for each in self.results
        }
        return View(facts=facts) if facts else View(text=_("There is no such team."))


def listed(ctx: ToolContext, member: Member | None) -> TeamList:
    """The team that a member leads, or else the one that they are in. With no member, every team."""
    names = {each.id: each.name for each in members.every(ctx.db) if each.is_staff}
    teams: dict[int, list[int]] = {}
    for place in team.places(ctx.db):
        if place.leader_id in names and place.member_id in names:
            teams.setdefault(place.leader_id, []).append(place.member_id)
    leaders = list(teams)
    if member:
        leaders = [member.id] if member.id in teams else [each for each in teams if member.id in teams[each]]
    found = [Team(leader=names[leader], members=[names[each] for each in teams[leader]]) for leader in leaders]
    return TeamList(total=len(found), results=found)
