"""What a tool is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from store.brokerage.customers import Customer
from store.chat.approvals import Approval
from store.chat.posts import Address
from store.engine.db import Db
from store.engine.tables import Org
from store.firm import access
from store.firm.access import Access, Rank
from store.firm.members import TERMINAL, Member
from tools.kit.errands import Errands
from tools.kit.vault import Vault
from tools.language import phones


@dataclass(frozen=True)
class Policy:
    """What the deployment decides, where an org has not."""

    timezone: str | None = None
    reminders: str = "24h,1h"
    can_mail: bool = False
    own_hosts: tuple[str, ...] = ()  # Those that may be fetched although they are private.
    public_url: str = "http://127.0.0.1:3000"  # Under which a webhook's address is shown.
    vault: Vault = field(default_factory=Vault)

    def zone(self, org: Org, member: Member | None = None) -> ZoneInfo:
        return ZoneInfo(org.timezone or self.timezone or (member and member.timezone) or "UTC")


@dataclass(frozen=True)
class ToolContext:
    db: Db
    user: Member  # Who wrote this message, which may not be who began the thread or who approves.
    sent_at: datetime  # "Tomorrow" is relative to this, not to the click.
    policy: Policy
    address: Address
    progress: Callable[[float], None]
    errands: Errands = field(default_factory=Errands)
    open_cards: Sequence[Approval] = ()  # The user's own in this thread, from earlier messages.
    rows_a_page: int | None = None  # For a workbook, which takes far more than a message.

    @property
    def org(self) -> Org:
        return self.db.org

    @property
    def zone(self) -> ZoneInfo:
        return self.policy.zone(self.org, self.user)

    @property
    def today(self) -> date:
        return self.sent_at.astimezone(self.zone).date()

    @property
    def countries(self) -> tuple[str | None, ...]:
        """Where a phone with no country code is tried: the firm's zone, then its currency, and then Egypt."""
        return phones.country_of(self.zone.key), (self.org.currency or "")[:2], "EG"

    @cached_property
    def access(self) -> Access:
        return access.of(self.db, self.user)

    @property
    def own_agent_id(self) -> int | None:
        """For what the caller adds. An admin is nobody's agent, nor is whoever is at the terminal."""
        return None if self.user.surface == TERMINAL or self.access.rank == Rank.ADMIN else self.user.id

    def page_size(self, usual: int) -> int:
        return self.rows_a_page or usual

    def may_see(self, agent_id: int | None) -> bool:
        """Whether the caller may see what belongs to an agent. What belongs to none is the whole firm's."""
        return agent_id is None or self.access.sees_work_of(agent_id)

    def may_know(self, customer: Customer) -> bool:
        """A lead that is on offer is nobody's to see until they have claimed it."""
        return self.may_see(customer.agent_id) and (self.access.runs_the_office or not customer.offered_at)

    def reveal(self, customer: Customer) -> bool:
        """Whether a customer may be named to the caller. If so, the conversation is from now on about them."""
        is_allowed = self.may_know(customer)
        if is_allowed:
            self.db.customers_shown.add(customer.id)
        return is_allowed
