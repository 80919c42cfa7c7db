"""Store, then acknowledge: everything that happens to a conversation is first a row."""

from datetime import datetime, timedelta
from secrets import token_hex

from sqlalchemy import bindparam, func

from store.db import Db, Job, columns, rows
from store.tables import UNFINISHED, Conversation, Event, Feedback, Json

# Slack gives up on an event after a day, so an older time is not when it happened.
LATEST_DELIVERY = timedelta(days=2)

_OF_CONVERSATION = Event.conversation_id == bindparam("conversation")
_KNOWN = columns(Event, Event.id).where(Event.key == bindparam("key"))
# By the time of writing, since Slack may deliver out of order.
_NEXT = rows(Event).where(UNFINISHED, _OF_CONVERSATION).order_by(Event.started.desc(), Event.at, Event.id).limit(1)
_RECENT = columns(Event, func.count()).where(
    Event.author == bindparam("author"),
    Event.received_at > bindparam("since"),
    Event.kind == "message",
    Event.id <= bindparam("last"),
)
_LAST_SPEAKER = (
    columns(Event, Event.author)
    .where(_OF_CONVERSATION, Event.kind == "message", Event.outcome.is_distinct_from("turned_away"))
    .order_by(Event.id.desc())
    .limit(1)
)


def has(db: Db, key: str) -> bool:
    return db.execute(_KNOWN, key=key).first() is not None


def put(
    db: Db,
    conversation_id: int,
    kind: str,
    payload: Json,
    *,
    key: str | None = None,
    author: str | None = None,
    channel: str | None = None,
    thread_ts: str | None = None,
    at: datetime | None = None,
) -> None:
    """Store an event and wake its conversation. The table refuses a second event with the same key."""
    event = {
        "conversation_id": conversation_id,
        "key": key or token_hex(12),
        "kind": kind,
        "payload": payload,
        "author": author,
        "channel": channel,
        "thread_ts": thread_ts,
        "at": min(at or db.now, db.now),
        "received_at": db.now,
    }
    db.insert(Event, event)
    wake(db, conversation_id)


def wake(db: Db, conversation_id: int) -> None:
    db.jobs.add(Job("advance", db.org_id, str(conversation_id)))


def next_for(db: Db, conversation_id: int) -> Event | None:
    return db.first(_NEXT, conversation=conversation_id)


def note_failure(db: Db, event_id: int) -> None:
    db.update(Event, Event.id == event_id, failures=Event.failures + 1)


def messages_in_minute_up_to(db: Db, event: Event) -> int:
    since = event.received_at - timedelta(minutes=1)
    return int(db.execute(_RECENT, author=event.author, since=since, last=event.id).scalar_one())


def last_speaker(db: Db, conversation_id: int) -> str | None:
    return db.execute(_LAST_SPEAKER, conversation=conversation_id).scalar()


def stop(db: Db, conversation_id: int) -> None:
    """Stop all that has been asked so far. Raising the version means that the step under way cannot commit."""
    latest = db.execute(columns(Event, func.max(Event.id)).where(_OF_CONVERSATION), conversation=conversation_id)
    db.update(
        Conversation,
        Conversation.id == conversation_id,
        version=Conversation.version + 1,
        stopped_through=latest.scalar() or 0,
    )
    wake(db, conversation_id)


def rate(db: Db, event_id: int, user_id: str, *, good: bool) -> None:
    if db.get(Event, event_id):
        db.delete(Feedback, Feedback.event_id == event_id, Feedback.user_id == user_id)
        db.insert(Feedback, {"event_id": event_id, "user_id": user_id, "good": good})
