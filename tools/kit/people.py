"""Whose work is asked about: one colleague's, a team's or everyone's."""

import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from store.firm import access, team
from store.firm.members import TERMINAL, AgentIds, Member
from tools.kit.arguments import Line
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.members import colleagues, find_member
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.language.text import fold

OUT_OF_REACH = _("Only a manager, an admin or their team's leader can see or change a colleague's work.")
WITHIN_THE_TEAM = _("A leader can hand over only within their team. Ask a manager.")
PAY_IS_PRIVATE = _("Only a manager can see that. An agent sees only their own pay, and an admin nobody's.")
_TEAMS = (
    re.compile(r"(?:the )?(?:team(?: of)?|فريق|تيم) (.+)", re.IGNORECASE),
    re.compile(r"(.+?)(?:['’]s?)? team", re.IGNORECASE),
)
_OWN_TEAM = ("team", "the team", "our team", "فريقي", "تيمي", "الفريق")
_TEAM_WORDS = ("team", "teams", "فريق", "تيم")
# Arabic joins "my" to its noun.
_MY_TEAM = frozenset(map(fold, ("فريقي", "لفريقي", "تيمي")))
_MY_WORK = frozenset(map(fold, ("عملائي", "عملايي", "زبايني", "زبائني", "صفقاتي", "عروضي", "عقودي")))


class People(NamedTuple):
    """With no values, it is everyone."""

    ids: AgentIds = None
    member: Member | None = None  # If it is one person.
    leader: Member | None = None  # If it is a team, which takes in its leader.

    @classmethod
    def only(cls, member: Member) -> "People":
        return cls((member.id,), member)

    @property
    def name(self) -> str | None:
        if self.leader:
            return _("{leader}'s team", leader=self.leader.name)
        return self.member.name if self.member else None

    @property
    def as_an_argument(self) -> str | None:
        if self.leader:
            return f"<@{self.leader.user_id}>'s team"
        return f"<@{self.member.user_id}>" if self.member else None

    def include(self, member_id: int | None) -> bool:
        return self.ids is None or member_id in self.ids


def whose(ctx: ToolContext, agent: str | None) -> People:
    """Those whom `agent` names. With none, all whose work the caller may see."""
    if not agent:
        return _within_reach(ctx)
    if not (leaders_name := _leader_in(agent)):
        return People.only(colleague_in_reach(ctx, agent))
    leader = find_member(ctx, leaders_name, past_or_present=True)
    if not (led := team.led_by(ctx.db, leader.id)):
        if leader.id == ctx.user.id:  # A manager's "my team" is the firm.
            return _within_reach(ctx)
        raise Refusal(_("{name} leads no team.", name=leader.name))
    ids = (leader.id, *led)
    if not all(map(ctx.access.sees_work_of, ids)):
        raise Refusal(OUT_OF_REACH)
    return People(ids, leader=leader)


def colleague_in_reach(ctx: ToolContext, text: str, *, past_or_present: bool = True) -> Member:
    found = find_member(ctx, text, past_or_present=past_or_present)
    if not ctx.access.sees_work_of(found.id):
        raise Refusal(OUT_OF_REACH)
    return found


def require_an_agent(member: Member) -> None:
    if not access.takes_leads(member):
        raise Refusal(_("{name} is an admin, and so is given no clients. Name an agent.", name=member.name))


def with_visible_pay(ctx: ToolContext, people: People) -> People:
    """Those of them whose pay the caller may see. Of a leader's team, that is the leader alone."""
    if ctx.access.is_manager:
        return people
    if people.include(ctx.user.id) and ctx.access.sees_pay_of(ctx.user.id):
        return People.only(ctx.user)
    raise Refusal(PAY_IS_PRIVATE)


def _within_reach(ctx: ToolContext) -> People:
    if ctx.access.runs_the_office:
        return People()
    return People(ctx.access.agent_ids, leader=ctx.user) if ctx.access.led else People.only(ctx.user)


def _leader_in(text: str) -> str | None:
    if text.lower() in _OWN_TEAM:
        return "me"
    return next((found[1] for each in _TEAMS if (found := each.fullmatch(text))), None)


def teams(reading: Reading) -> Iterator[Found]:
    """As in "my team", "Mona's team", "the team of Mona" and "فريق منى"."""
    message = reading.message
    longest_first = sorted(reading.found(colleagues), key=lambda each: -len(each.words))
    joined = _places_typed_as(reading, _MY_TEAM)
    yield from (Found("my team", [at]) for at in joined)
    for at in (each for each in message.places_of_words(*_TEAM_WORDS) if each not in joined):
        after = at + 1 + (message.term(at + 1) == "of")
        beside = [each for each in longest_first if each.words[-1] == at - 1 and message.key(at).isascii()]
        beside += [each for each in longest_first if each.words[0] == after]
        if mine := [each for each in (at - 1, at + 1) if message.term(each) == "my"]:
            yield Found("my team", sorted([at, mine[0]]))
        elif beside:
            words = [at, *beside[0].words]
            yield Found(f"{beside[0].value}'s team", range(min(words), max(words) + 1))


def _places_typed_as(reading: Reading, words: frozenset[str]) -> list[int]:
    return [at for at in range(len(reading.message.words)) if fold(reading.message.typed([at])) in words]


def colleagues_or_teams(reading: Reading) -> list[Found]:
    return reading.found(teams) or reading.found(colleagues)


def myself(reading: Reading) -> Iterator[Found]:
    """Whoever may see their colleagues' work would otherwise be shown that too."""
    if reading.ctx.access.sees_colleagues and not reading.found(teams):
        said = reading.message.places_of("my") or _places_typed_as(reading, _MY_WORK)
        yield from (Found("me", [at], "pointed") for at in said[:1])


def colleagues_or_me(reading: Reading) -> Iterator[Found]:
    """Whoever is at the terminal has no work of their own."""
    yield from reading.found(colleagues_or_teams)
    if reading.ctx.user.surface != TERMINAL:
        yield from reading.found(myself)


AgentFilter = Annotated[Line, Finder(colleagues_or_me, is_name=True)]
