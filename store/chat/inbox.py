"""Store, then acknowledge: everything that happens to a conversation is first a row."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Index, UniqueConstraint, bindparam, func, select
from sqlalchemy.orm import Mapped, mapped_column

from store.chat import conversations, early_replies
from store.chat.events import HAPPENINGS, Happening, Note
from store.engine.db import Db, Job, columns, rows
from store.engine.tables import UNFINISHED, Json, Owned, referable, unfinished_index, within_org


class Event(Owned):
    """The inbox: one thing that happened to a conversation."""

    __tablename__ = "inbox"
    __table_args__ = referable(
        UniqueConstraint("org_id", "key"),
        within_org("conversation_id", "conversations", cascades=True),
        Index(None, "org_id", "conversation_id"),
        Index(None, "org_id", "author", "received_at"),
        unfinished_index("ix_inbox_unfinished", "conversation_id"),
    )

    conversation_id: Mapped[int]
    key: Mapped[str]  # The same for every copy of one event.
    kind: Mapped[str]
    payload: Mapped[Json]
    author: Mapped[str | None]
    channel: Mapped[str | None]
    thread_ts: Mapped[str | None]
    is_direct: Mapped[bool] = mapped_column(server_default="0")  # Only its author can read its answer.
    at: Mapped[datetime]
    received_at: Mapped[datetime]
    started: Mapped[bool] = mapped_column(default=False)
    steps: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0)
    open_attempts: Mapped[int] = mapped_column(server_default="0")  # See `store.attempts`.
    not_before: Mapped[datetime | None]  # It waits for its surface to come back.
    stream_ts: Mapped[str | None]
    outcome: Mapped[str | None]

    @cached_property
    def what(self) -> Happening:
        return HAPPENINGS.validate_python(self.payload | {"kind": self.kind})


class Feedback(Owned):
    __tablename__ = "feedback"
    __table_args__ = (UniqueConstraint("org_id", "event_id", "user_id"), within_org("event_id", "inbox", cascades=True))

    event_id: Mapped[int]
    user_id: Mapped[str]
    good: Mapped[bool]


class Precedents(NamedTuple):
    """What was stored before a message came."""

    has_a_copy: bool
    conversation_id: int | None  # Its thread's.
    has_early_replies: bool  # Its author's, in that thread.


# Slack gives up on an event after a day, so an older time is not when it happened.
LATEST_DELIVERY = timedelta(days=2)

_OF_CONVERSATION = Event.conversation_id == bindparam("conversation")
_KNOWN = columns(Event, Event.id).where(Event.key == bindparam("key"))
_BY_KEY = rows(Event).where(Event.key == bindparam("key"))
_PRECEDENTS = select(
    _KNOWN.exists(),
    conversations.AT_A_PLACE.scalar_subquery(),
    early_replies.BY_AUTHOR.exists(),
)
_LAST_SPEAKER = (
    columns(Event, Event.author)
    .where(_OF_CONVERSATION, Event.kind == "message", Event.outcome.is_distinct_from("turned_away"))
    .order_by(Event.id.desc())
    .limit(1)
)


def has(db: Db, key: str) -> bool:
    return db.execute(_KNOWN, key=key).first() is not None


def precedents(db: Db, key: str, channel: str, thread_ts: str, author: str) -> Precedents:
    place = {"channel": channel, "ts": thread_ts, "thread": f"{channel}:{thread_ts}"}
    return Precedents(*db.execute(_PRECEDENTS, key=key, author=author, **place).one())


def find(db: Db, key: str) -> Event | None:
    return db.first(_BY_KEY, key=key)


def put(
    db: Db,
    conversation_id: int,
    what: Happening,
    *,
    key: str | None = None,
    author: str | None = None,
    channel: str | None = None,
    thread_ts: str | None = None,
    is_direct: bool = False,
    at: datetime | None = None,
) -> None:
    """Store an event and wake its conversation. The table refuses a second event with the same key.

    Nobody waits for a note, so it is left to the next event or the next sweep, on whichever replica that is.
    """
    event = {
        "conversation_id": conversation_id,
        "key": key or token_hex(12),
        "kind": what.kind,
        "payload": _payload(what),
        "author": author,
        "channel": channel,
        "thread_ts": thread_ts,
        "is_direct": is_direct or channel in (None, author),  # A user's id stands for their DM.
        "at": min(at or db.now, db.now),
        "received_at": db.now,
    }
    db.insert(Event, event)
    if not isinstance(what, Note):
        wake(db, conversation_id)


def revise(db: Db, event: Event, what: Happening) -> None:
    db.change(event, payload=_payload(what))
    event.what = what


def _payload(what: Happening) -> Json:
    return what.model_dump(mode="json", exclude={"kind"}, exclude_defaults=True)


def wake(db: Db, conversation_id: int) -> None:
    db.jobs.add(Job("advance", db.org_id, str(conversation_id)))


def note_failure(db: Db, event_id: int) -> None:
    db.update(Event, Event.id == event_id, failures=Event.failures + 1)


def keep_draft(db: Db, event: Event, ts: str) -> bool:
    """False if another worker has finished the event meanwhile, or has a draft of its own."""
    is_kept = db.update(Event, Event.id == event.id, Event.outcome.is_(None), Event.stream_ts.is_(None), stream_ts=ts)
    return bool(is_kept)


def drafts_in_use(db: Db, conversation_id: int) -> set[str]:
    unfinished = columns(Event, Event.stream_ts).where(UNFINISHED, _OF_CONVERSATION, Event.stream_ts.is_not(None))
    return set(db.execute(unfinished, conversation=conversation_id).scalars())


def last_speaker(db: Db, conversation_id: int) -> str | None:
    return db.execute(_LAST_SPEAKER, conversation=conversation_id).scalar()


def stop(db: Db, conversation_id: int) -> None:
    """Stop all that has been asked so far. Raising the version means that the step under way cannot commit."""
    latest = db.execute(columns(Event, func.max(Event.id)).where(_OF_CONVERSATION), conversation=conversation_id)
    conversations.next_version(db, conversation_id, stopped_through=latest.scalar() or 0)
    wake(db, conversation_id)


def rate(db: Db, event_id: int, user_id: str, *, good: bool) -> None:
    if db.get(Event, event_id):
        db.delete(Feedback, Feedback.event_id == event_id, Feedback.user_id == user_id)
        db.insert(Feedback, {"event_id": event_id, "user_id": user_id, "good": good})


def all_in(db: Db, conversation_id: int) -> Sequence[Event]:
    return db.all(rows(Event).where(Event.conversation_id == conversation_id).order_by(Event.at, Event.id))


def ratings(db: Db, event_id: int) -> list[bool]:
    return [rating.good for rating in db.all(rows(Feedback).where(Feedback.event_id == event_id))]
