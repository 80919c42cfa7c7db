"""Conversations, and what flows in and out of them."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.tables.base import Base, Json, Owned, referable, within_org
from store.tables.firm import Member

# Written out, so that both databases see that a query may use the partial index.
UNFINISHED = text("outcome IS NULL")


def _unfinished(name: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=UNFINISHED, postgresql_where=UNFINISHED)


class Conversation(Owned):
    __tablename__ = "conversations"
    __table_args__ = referable(Index(None, "active_at"))

    surface: Mapped[str]
    title: Mapped[str] = mapped_column(default="")
    active_at: Mapped[datetime]
    version: Mapped[int] = mapped_column(default=0)  # Every step of the loop raises it, or does not commit.
    stopped_through: Mapped[int] = mapped_column(default=0)  # Stop was pressed on the events up to this id.
    window_start: Mapped[int] = mapped_column(default=0)
    shrunk_until: Mapped[int] = mapped_column(default=0)
    recap: Mapped[Json] = mapped_column(default=dict)  # What must outlive trimming.
    memory: Mapped[Json] = mapped_column(default=dict)  # The model client's own note of its remote state.


class Thread(Owned):
    """Where a conversation happens. A DM's channel is its user's id, and an empty `ts` is the DM's top level."""

    __tablename__ = "threads"
    __table_args__ = (
        UniqueConstraint("org_id", "channel", "ts"),
        within_org("conversation_id", "conversations"),
        Index(None, "org_id", "conversation_id"),
    )

    channel: Mapped[str]
    ts: Mapped[str]
    conversation_id: Mapped[int]


class Event(Owned):
    """The inbox: one thing that happened to a conversation."""

    __tablename__ = "inbox"
    __table_args__ = referable(
        UniqueConstraint("org_id", "key"),
        within_org("conversation_id", "conversations"),
        Index(None, "org_id", "conversation_id"),
        Index(None, "org_id", "author", "received_at"),
        _unfinished("ix_inbox_unfinished", "conversation_id"),
    )

    conversation_id: Mapped[int]
    key: Mapped[str]  # The same for every copy of one event.
    kind: Mapped[str]  # message, command, click, withdrawal or note.
    payload: Mapped[Json]
    author: Mapped[str | None]
    channel: Mapped[str | None]
    thread_ts: Mapped[str | None]
    at: Mapped[datetime]
    received_at: Mapped[datetime]
    started: Mapped[bool] = mapped_column(default=False)
    steps: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0)
    stream_ts: Mapped[str | None]
    outcome: Mapped[str | None]


class Item(Owned):
    """One Responses API item of a transcript."""

    __tablename__ = "items"
    __table_args__ = (
        UniqueConstraint("org_id", "conversation_id", "position"),
        within_org("conversation_id", "conversations"),
    )

    conversation_id: Mapped[int]
    position: Mapped[int]
    event_id: Mapped[int]
    body: Mapped[str]


class Approval(Owned):
    __tablename__ = "approvals"
    __table_args__ = referable(
        within_org("conversation_id", "conversations"),
        within_org("requester_id", "members"),
        Index(None, "org_id", "conversation_id", "status"),
        Index(None, "status", "expires_at"),
    )

    conversation_id: Mapped[int]
    origin_id: Mapped[int]  # The message or command that led to it.
    batch: Mapped[int]  # The event in which it was proposed: the model resumes when a whole batch is decided.
    position: Mapped[int]  # Of its call, in the transcript.
    call_id: Mapped[str]
    tool: Mapped[str]
    arguments: Mapped[str]
    title: Mapped[str]
    facts: Mapped[Json]
    subject: Mapped[str]
    requester_id: Mapped[int]
    expires_at: Mapped[datetime]
    status: Mapped[str] = mapped_column(default="pending")
    decided_by: Mapped[str | None]  # A name, for the card.
    decided_at: Mapped[datetime | None]
    detail: Mapped[str | None]
    card_channel: Mapped[str | None]
    card_ts: Mapped[str | None]

    requester: Mapped[Member] = relationship(viewonly=True, lazy="joined")


class Parcel(Owned):
    """The outbox: one post or mail. Those of one lane leave in order."""

    __tablename__ = "outbox"
    __table_args__ = referable(
        within_org("conversation_id", "conversations"),
        Index(None, "org_id", "conversation_id"),
        _unfinished("ix_outbox_unfinished", "org_id", "lane"),
    )

    lane: Mapped[str]
    via: Mapped[str]  # slack, terminal or mail.
    key: Mapped[str]  # Travels with the message, so that we can recognise it.
    conversation_id: Mapped[int | None]
    address: Mapped[Json]
    post: Mapped[Json]
    topic: Mapped[str | None]
    created_at: Mapped[datetime]
    due_at: Mapped[datetime]
    expires_at: Mapped[datetime]
    attempts: Mapped[int] = mapped_column(default=0)
    in_doubt: Mapped[bool] = mapped_column(default=False)  # A send was begun, and we do not know how it ended.
    parts_sent: Mapped[int] = mapped_column(default=0)  # A long post is several messages.
    outcome: Mapped[str | None]


class ModelCall(Owned):
    __tablename__ = "model_calls"
    __table_args__ = (Index(None, "org_id", "at"), Index(None, "org_id", "conversation_id"))

    conversation_id: Mapped[int]  # No foreign key: what was spent outlives the transcript.
    event_id: Mapped[int]
    at: Mapped[datetime]
    seconds: Mapped[float]
    input_tokens: Mapped[int]
    cached_tokens: Mapped[int]
    output_tokens: Mapped[int]


class Feedback(Owned):
    __tablename__ = "feedback"
    __table_args__ = (UniqueConstraint("org_id", "event_id", "user_id"), within_org("event_id", "inbox"))

    event_id: Mapped[int]
    user_id: Mapped[str]
    good: Mapped[bool]


class RemoteCopy(Base):
    """A conversation or response that the model's server keeps. It stays here until it has been erased there."""

    __tablename__ = "remote_copies"

    id: Mapped[int] = mapped_column(primary_key=True)
    conversation_id: Mapped[int]
    kind: Mapped[str]
    remote_id: Mapped[str]
