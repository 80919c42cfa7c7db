"""The one way in which a tool is run, whoever asks: the model, a button, a form or the command line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from store.brokerage import places
from store.chat.approvals import Approval
from store.chat.posts import Address
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import audit, members
from store.firm.members import Member
from tools.kit.context import Policy, ToolContext
from tools.kit.errands import Errands
from tools.kit.registry import Outcome, Tool
from tools.kit.results import Proposal, Refusal
from tools.language.phrases import _
from tools.language.wording import OWN_PLACES, SIZE_UNIT


@dataclass(frozen=True)
class Caller:
    user_id: str
    policy: Policy
    sent_at: datetime | None = None  # By default, now.
    address: Address | None = None  # By default, their DM.
    progress: Callable[[float], None] = lambda _fraction: None
    errands: Errands = field(default_factory=Errands)
    open_cards: Sequence[Approval] = ()

    def context(self, db: Db) -> ToolContext:
        user = members.find_with_the_org(db, self.user_id)
        if not user or not user.is_staff:
            raise Refusal(_("{user} is not a member of this workspace whom I know.", user=self.user_id))
        SIZE_UNIT.set(db.org.size_unit)
        address = self.address or Address.of(user)
        taught = places.taught(db) if address.language != "en" else ()
        OWN_PLACES.set({each.name: each.aliases for each in taught})
        sent_at = self.sent_at or db.now
        return ToolContext(db, user, sent_at, self.policy, address, self.progress, self.errands, self.open_cards)


@dataclass(frozen=True)
class Consent:
    """A person's approval of a write."""

    by: Member | None = None  # By default, the caller.
    shown: Mapping[str, str] | None = None  # The facts that they saw. None if they approve whatever it is.
    before_applying: Callable[[Proposal], None] = lambda _proposal: None

    def covers(self, proposal: Proposal) -> bool:
        return self.shown is None or proposal.facts.items() <= self.shown.items()


def invoke(db: Db, caller: Caller, tool: Tool, arguments: str | Json, consent: Consent | None = None) -> Outcome:
    """A read gives its result. A write gives a proposal, unless the consent covers it: then it is applied."""
    ctx = caller.context(db)
    if not consent or not tool.is_a_write:
        return tool.run(ctx, arguments)
    # The tool checks without a lock, as that can be slow. Only if the org was written to meanwhile does it check again.
    revision = ctx.org.revision
    proposal = tool.run(ctx, arguments)
    if not db.take_write_turn(revision):
        proposal = tool.run(ctx, arguments)
    assert isinstance(proposal, Proposal)
    if not consent.covers(proposal):
        return proposal
    consent.before_applying(proposal)
    db.forget_changes()
    result = proposal.apply()
    audit.record(db, tool.name, proposal.facts, ctx.user, consent.by or ctx.user)
    return result
