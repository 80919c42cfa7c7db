"""Cards that wait for a decision, and how each may end."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from secrets import token_hex

from sqlalchemy import Index, bindparam
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Db, Stale, rows
from store.engine.tables import Json, Owned, State, referable, within_org
from store.firm.members import Member


class CardState(StrEnum):
    """A card is pending, and then ends once. There is no "approved but not applied": the two are one transaction."""

    PENDING = "pending"
    APPLIED = "applied"
    REJECTED = "rejected"
    REFUSED = "refused"  # Approved, but the tool no longer allowed it.
    CHANGED = "changed"  # Approved, but its facts had changed, so there is a new card.
    REPLACED = "replaced"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"


class Approval(Owned):
    __tablename__ = "approvals"
    __table_args__ = referable(
        within_org("conversation_id", "conversations", cascades=True),
        within_org("requester_id", "members", cascades=True),
        Index(None, "org_id", "conversation_id", "status"),
        Index(None, "status", "expires_at"),
    )

    conversation_id: Mapped[int]
    origin_id: Mapped[int]  # The message or command that led to it.
    batch: Mapped[int]  # The event in which it was proposed: the model resumes when a whole batch is decided.
    batch_size: Mapped[int] = mapped_column(server_default="1")
    position: Mapped[int]  # Of its call, in the transcript.
    call_id: Mapped[str]
    tool: Mapped[str]
    arguments: Mapped[str]
    title: Mapped[str]
    facts: Mapped[Json]  # In English, to be compared at the click and kept on record.
    view: Mapped[Json]  # The same, as the requester reads them.
    is_confidential: Mapped[bool] = mapped_column(server_default="0")  # Asked for in a channel, it goes to the DM.
    subject: Mapped[str]
    requester_id: Mapped[int]
    expires_at: Mapped[datetime]
    status: Mapped[CardState] = mapped_column(State(CardState), default=CardState.PENDING)
    decided_by: Mapped[str | None]  # A name, for the card.
    decided_at: Mapped[datetime | None]
    detail: Mapped[str | None]
    # Its buttons carry it, as an id comes round again when an older database is put back.
    token: Mapped[str] = mapped_column(default=lambda: token_hex(8))
    card_channel: Mapped[str | None]
    card_ts: Mapped[str | None]

    requester: Mapped[Member] = relationship(viewonly=True, lazy="joined")


_IN_CONVERSATION = rows(Approval).where(Approval.conversation_id == bindparam("conversation")).order_by(Approval.id)
_PENDING = _IN_CONVERSATION.where(Approval.status == CardState.PENDING)


def end(db: Db, approval: Approval, ending: CardState, by: Member | None = None, detail: str | None = None) -> None:
    if approval.status != CardState.PENDING:
        raise Stale("The approval has already ended")
    decided_by = by.name if by else None
    db.change(approval, expecting="status", status=ending, decided_by=decided_by, decided_at=db.now, detail=detail)


def pending_in(db: Db, conversation_id: int) -> Sequence[Approval]:
    return db.all(_PENDING, conversation=conversation_id)


def all_in(db: Db, conversation_id: int) -> Sequence[Approval]:
    return db.all(_IN_CONVERSATION, conversation=conversation_id)


def pending_of(db: Db, member: Member) -> Sequence[Approval]:
    mine = rows(Approval).where(Approval.status == CardState.PENDING, Approval.requester_id == member.id)
    return db.all(mine.order_by(Approval.id.desc()))
