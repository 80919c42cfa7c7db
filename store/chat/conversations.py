"""Which conversation a message belongs to, and what a conversation holds."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Index, UniqueConstraint, bindparam, insert, update
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.database import to_json
from store.engine.db import ORG, Db, columns, rows
from store.engine.tables import Base, Json, Owned, referable, within_org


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
    unshown: Mapped[list[Any]] = mapped_column(default=list)  # The views of this turn's results, until its reply.
    memory: Mapped[Json] = mapped_column(default=dict)  # The model client's own note of its remote state.
    goes_on_in_a_dm: Mapped[bool] = mapped_column(server_default="0")  # It is a channel's, and some of it went there.
    tools_offered: Mapped[list[Any]] = mapped_column(server_default="[]")  # To its model, beyond the daily ones.


class Thread(Owned):
    """Where a conversation happens. A DM's channel is its user's id, and an empty `ts` is the DM's top level."""

    __tablename__ = "threads"
    __table_args__ = (
        UniqueConstraint("org_id", "channel", "ts"),
        within_org("conversation_id", "conversations", cascades=True),
        Index(None, "org_id", "conversation_id"),
    )

    channel: Mapped[str]
    ts: Mapped[str]
    conversation_id: Mapped[int]


class Item(Owned):
    """One Responses API item of a transcript."""

    __tablename__ = "items"
    __table_args__ = (
        UniqueConstraint("org_id", "conversation_id", "position"),
        within_org("conversation_id", "conversations", cascades=True),
    )

    conversation_id: Mapped[int]
    position: Mapped[int]
    event_id: Mapped[int]
    body: Mapped[str]
    private_to: Mapped[str | None]  # A circle: see `store.firm.access`.
    is_confidential: Mapped[bool] = mapped_column(server_default="0")  # A channel may not be told what it holds.


class RemoteCopy(Base):
    """A conversation or response that the model's server keeps. It stays here until it has been erased there."""

    __tablename__ = "remote_copies"

    id: Mapped[int] = mapped_column(primary_key=True)
    conversation_id: Mapped[int]
    kind: Mapped[str]
    remote_id: Mapped[str]


# After this much silence, a DM's next top-level message starts afresh.
DM_SILENCE = timedelta(hours=12)

AT_A_PLACE = columns(Thread, Thread.conversation_id).where(
    Thread.channel == bindparam("channel"), Thread.ts == bindparam("ts")
)
_IS_A_DM = (Thread.org_id == ORG, Thread.channel == bindparam("user"), Thread.ts == "")
_LOCK_A_DM = update(Thread).where(*_IS_A_DM).values(ts=Thread.ts)
_IN_A_DM = (
    columns(Conversation, Conversation.id, Conversation.active_at)
    .join(Thread, Thread.conversation_id == Conversation.id)
    .where(*_IS_A_DM)
)
_START = insert(Conversation)
_KEEP_A_COPY = insert(RemoteCopy).inline()
_ENTRIES = (
    columns(Item, Item.position, Item.event_id, Item.body, Item.private_to, Item.is_confidential)
    .where(Item.conversation_id == bindparam("conversation"), Item.position >= bindparam("start"))
    .order_by(Item.position)
)


class Entry(NamedTuple):
    position: int
    event_id: int
    item: Json
    size: int  # In bytes, as the model reads it.
    private_to: str | None = None
    is_confidential: bool = False

    @classmethod
    def of(cls, position: int, event_id: int, item: Json) -> "Entry":
        return cls(position, event_id, item, _size(to_json(item), item))


def _size(body: str, item: Json) -> int:
    """Encrypted reasoning is long, but it is not read as text."""
    sealed = item.get("encrypted_content")
    return len(body.encode()) - (len(sealed) if isinstance(sealed, str) else 0)


def start(db: Db, surface: str) -> int:
    key = db.execute(_START, org_id=db.org_id, surface=surface, active_at=db.now).inserted_primary_key
    assert key
    return int(key.id)


def find(db: Db, channel: str, ts: str) -> int | None:
    return db.execute(AT_A_PLACE, channel=channel, ts=ts).scalar()


def attach(db: Db, channel: str, ts: str, conversation_id: int) -> int:
    db.insert(Thread, {"channel": channel, "ts": ts, "conversation_id": conversation_id})
    return conversation_id


def in_thread(db: Db, surface: str, channel: str, ts: str) -> int:
    return find(db, channel, ts) or attach(db, channel, ts, start(db, surface))


def in_dm(db: Db, surface: str, user_id: str) -> int:
    """The conversation that a message at the top level of a DM carries on."""
    db.execute(_LOCK_A_DM, user=user_id)  # So that two messages at once agree.
    current = db.execute(_IN_A_DM, user=user_id).first()
    if not current:
        return attach(db, user_id, "", start(db, surface))
    if db.now - current.active_at <= DM_SILENCE:
        return int(current.id)
    fresh = start(db, surface)
    db.update(Thread, Thread.channel == user_id, Thread.ts == "", conversation_id=fresh)
    return fresh


def entries(db: Db, conversation_id: int, start: int = 0) -> list[Entry]:
    found = db.execute(_ENTRIES, conversation=conversation_id, start=start).all()
    items = _parsed([row[2] for row in found])
    return [
        Entry(position, event_id, item, _size(body, item), private_to, is_confidential)
        for (position, event_id, body, private_to, is_confidential), item in zip(found, items, strict=True)
    ]


def _parsed(bodies: list[str]) -> list[Json]:
    """One parse is much faster than many. A damaged item becomes an empty one, and spoils no other."""
    with suppress(ValueError, RecursionError):
        items = json.loads(f"[{','.join(bodies)}]")
        if len(items) == len(bodies) and all(isinstance(item, dict) for item in items):
            return list(items)
    if len(bodies) == 1:
        return [{}]
    return [item for body in bodies for item in _parsed([body])]


def append(db: Db, conversation_id: int, new: Sequence[Entry]) -> None:
    values = []
    for entry in new:
        place = {"conversation_id": conversation_id, "position": entry.position, "event_id": entry.event_id}
        readers = {"private_to": entry.private_to, "is_confidential": entry.is_confidential}
        values.append(place | readers | {"body": to_json(entry.item)})
    db.insert(Item, *values)


def next_version(db: Db, conversation_id: int, **values: Any) -> None:
    """The step that is under way cannot commit after this, and so is taken again from the rows."""
    db.update(Conversation, Conversation.id == conversation_id, version=Conversation.version + 1, **values)


def keep_remote_copy(db: Db, conversation_id: int, kind: str, remote_id: str) -> None:
    db.execute(_KEEP_A_COPY, conversation_id=conversation_id, kind=kind, remote_id=remote_id)


def latest(db: Db, limit: int) -> Sequence[Conversation]:
    spoken_in = rows(Conversation).where(Conversation.title != "")
    return db.all(spoken_in.order_by(Conversation.active_at.desc()).limit(limit))
