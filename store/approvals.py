"""Approvals, and the one table of how they may end."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import bindparam

from store.db import Db, Stale, rows
from store.tables import Approval, Member

Ending = Literal["applied", "rejected", "refused", "changed", "replaced", "expired", "withdrawn"]

# An approval is pending, and then ends once, in one of these ways. There is no "approved but not yet applied":
# the decision and the write are one transaction.
ENDINGS: dict[str, str] = {
    "applied": "Approved by {who}.",
    "rejected": "Rejected by {who}. Nothing was changed.",
    "refused": "{who} approved, but it could not be done. Nothing was changed.",
    "changed": "{who} approved, but the details had changed. Nothing was done: see the new card.",
    "replaced": "Replaced by a newer card. Nothing was changed.",
    "expired": "Expired. Nothing was changed.",
    "withdrawn": "Withdrawn. Nothing was changed.",
}

_IN_CONVERSATION = rows(Approval).where(Approval.conversation_id == bindparam("conversation")).order_by(Approval.id)
_PENDING = _IN_CONVERSATION.where(Approval.status == "pending")


def end(db: Db, approval: Approval, ending: Ending, by: Member | None = None, detail: str | None = None) -> None:
    if approval.status != "pending":
        raise Stale("The approval has already ended")
    decided_by = by.name if by else None
    db.change(approval, expecting="status", status=ending, decided_by=decided_by, decided_at=db.now, detail=detail)


def pending_in(db: Db, conversation_id: int) -> Sequence[Approval]:
    return db.all(_PENDING, conversation=conversation_id)


def all_in(db: Db, conversation_id: int) -> Sequence[Approval]:
    return db.all(_IN_CONVERSATION, conversation=conversation_id)


def pending_of(db: Db, member: Member) -> Sequence[Approval]:
    mine = rows(Approval).where(Approval.status == "pending", Approval.requester_id == member.id)
    return db.all(mine.order_by(Approval.id.desc()))
