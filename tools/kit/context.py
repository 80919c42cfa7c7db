"""What a tool is given, and the two things it can give back besides a result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from store.db import Db
from store.posts import Address
from store.tables import Json, Member, Org


class Refusal(Exception):
    """Why a call cannot be done, in words that a person or a model can act on."""

    def __init__(self, reason: str, **help: Any) -> None:
        super().__init__(reason)
        self.result: Json = {"error": reason, **{name: value for name, value in help.items() if value}}


@dataclass(frozen=True)
class Proposal:
    """A write, checked and described but not done."""

    title: str
    facts: dict[str, str]  # All that is being approved. On Approve, a new or different fact needs a new card.
    subject: str  # A later proposal on the same subject replaces this one.
    apply: Callable[[], Json]
    expires_at: datetime | None = None


@dataclass(frozen=True)
class Policy:
    """What the deployment decides, where an org has not."""

    timezone: str | None = None
    reminders: str = "24h,1h"
    can_mail: bool = False

    def zone(self, org: Org, member: Member | None = None) -> ZoneInfo:
        return ZoneInfo(org.timezone or self.timezone or (member and member.timezone) or "UTC")


@dataclass(frozen=True)
class ToolContext:
    db: Db
    user: Member  # Who wrote this message, which may not be who began the thread or who approves.
    sent_at: datetime  # "Tomorrow" is relative to this, not to the click.
    policy: Policy
    address: Address
    tool_call_id: str = ""
    tool_name: str = ""
    arguments: str = "{}"
    messages: Sequence[Json] = ()
    progress: Callable[[float], None] = lambda _fraction: None

    @property
    def org(self) -> Org:
        return self.db.org

    @property
    def role(self) -> str:
        return self.user.role

    @property
    def zone(self) -> ZoneInfo:
        return self.policy.zone(self.org, self.user)

    @property
    def today(self) -> date:
        return self.sent_at.astimezone(self.zone).date()

    def require_manager(self, doing: str) -> None:
        if not self.user.is_manager:
            raise Refusal(f"Only a manager can {doing}.")

    def may_see(self, agent_id: int | None) -> bool:
        """Whether the caller may see what belongs to an agent. What belongs to none is the whole firm's."""
        return self.user.is_manager or agent_id in (None, self.user.id)
