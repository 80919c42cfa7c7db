"""Whose rows a member may see, and what they may do. Every reader and writer asks here."""

from dataclasses import dataclass
from enum import IntEnum

from store.engine.db import Db
from store.firm import members, team
from store.firm.members import AgentIds, Appointment, Member

MANAGERS = "managers"  # The circle that all managers share.


class Rank(IntEnum):
    """Each may use the tools of those before it."""

    AGENT = 1
    LEADER = 2
    ADMIN = 3  # The office's. An admin of the Slack workspace is a manager.
    MANAGER = 4


@dataclass(frozen=True)
class Access:
    member_id: int
    user_id: str
    rank: Rank
    led: tuple[int, ...] = ()  # A leader's team. It does not take in the teams that those lead in turn.

    @property
    def is_manager(self) -> bool:
        return self.rank == Rank.MANAGER

    @property
    def runs_the_office(self) -> bool:
        """Whether they see everyone's work, import for the firm, and record the money that clients pay."""
        return self.rank >= Rank.ADMIN

    @property
    def sees_colleagues(self) -> bool:
        return self.rank >= Rank.LEADER

    @property
    def agent_ids(self) -> AgentIds:
        """The agents whose work they may see."""
        return None if self.runs_the_office else (self.member_id, *self.led)

    def sees_work_of(self, agent_id: int | None) -> bool:
        """Work is clients, their dealings, commissions and listings' owners. None stands for no agent's."""
        return self.agent_ids is None or agent_id in self.agent_ids

    def sees_pay_of(self, member_id: int | None) -> bool:
        """Pay is terms, shares and payouts. None stands for the firm's, or an outside agency's."""
        return self.is_manager or (member_id == self.member_id and self.rank != Rank.ADMIN)

    def may_reassign(self, giver_id: int | None, taker_id: int) -> bool:
        """Anyone may give away what is their own. A leader moves the rest only within the team."""
        return giver_id == self.member_id or (self.sees_work_of(giver_id) and self.sees_work_of(taker_id))

    def may_decide_for(self, asker: "Access") -> bool:
        """A card runs with its asker's rights, so a leader decides only for those who have no more than an agent's."""
        is_led = asker.member_id in self.led and asker.rank == Rank.AGENT
        return self.is_manager or is_led or asker.member_id == self.member_id

    @property
    def circle(self) -> str:
        """The label that is stored with what they are shown. It says by what right they saw it."""
        if self.is_manager:
            return MANAGERS
        rights = [Appointment.ADMIN] if self.rank == Rank.ADMIN else map(str, self.led)
        return " ".join([self.user_id, *rights])

    def may_read(self, circle: str | None) -> bool:
        """Whether they have, now, every right under which something was shown."""
        if circle is None or self.is_manager:
            return True
        if self.rank == Rank.ADMIN:
            return circle == self.circle  # As an agent they were shown their own pay.
        return set(circle.split()) <= set(self.circle.split())


NOBODY = Access(0, "nobody", Rank.AGENT)  # Someone whom we do not know.


def of(db: Db, member: Member | None, *, may_lead: bool = True) -> Access:
    """A caller who already knows that they lead nobody says so, which saves a query."""
    if not member:
        return NOBODY
    if member.role != Appointment.AGENT:
        return Access(member.id, member.user_id, Rank.MANAGER if member.is_manager else Rank.ADMIN)
    led = team.led_by(db, member.id) if member.is_staff and may_lead else ()
    return Access(member.id, member.user_id, Rank.LEADER if led else Rank.AGENT, led)


def managers(db: Db) -> list[Member]:
    return [each for each in members.staff(db) if each.is_manager]


def office(db: Db) -> list[Member]:
    """The managers and the admins, who look after the leads that have no agent."""
    return [each for each in members.staff(db) if each.role != Appointment.AGENT]


def takes_leads(member: Member) -> bool:
    """An admin gives leads out, and is given none."""
    return member.is_staff and member.role != Appointment.ADMIN
