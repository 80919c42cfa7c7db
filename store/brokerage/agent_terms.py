"""What each agent is paid, from a day on."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from store.engine.db import Db, rows
from store.engine.tables import Owned, within_org


class TermsChange(Owned):
    """A change to a member's terms. What it leaves empty stays as it was."""

    __tablename__ = "agent_terms"
    __table_args__ = (within_org("member_id", "members", cascades=True), Index(None, "org_id", "member_id"))
    audited = True

    member_id: Mapped[int]
    day: Mapped[date]
    share: Mapped[float | None]
    per_million_mills: Mapped[int | None]
    currency: Mapped[str | None]
    override: Mapped[float | None]


class AgentTerms(NamedTuple):
    share: float  # A percentage of the commission, after any outside agency's.
    per_million_mills: int = 0  # On a sale in `currency`, this takes the place of the share.
    currency: str = ""
    override: float = 0  # A percentage, as the share is, on each deal of the team that they lead.

    def after(self, change: TermsChange) -> "AgentTerms":
        values = {name: getattr(change, name) for name in self._fields}
        return self._replace(**{name: value for name, value in values.items() if value is not None})


def changes(db: Db, member_id: int) -> Sequence[TermsChange]:
    theirs = rows(TermsChange).where(TermsChange.member_id == member_id)
    return db.all(theirs.order_by(TermsChange.day, TermsChange.id))


def in_force(db: Db, member_id: int, day: date, *, with_change: TermsChange | None = None) -> AgentTerms:
    terms = AgentTerms(db.org.agent_share)
    proposed = [with_change] if with_change else []
    for change in sorted([*changes(db, member_id), *proposed], key=lambda each: each.day):
        if change.day <= day:
            terms = terms.after(change)
    return terms
