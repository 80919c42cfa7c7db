"""Commit, then send: everything outgoing is first a row."""

from datetime import datetime, timedelta
from secrets import token_hex

from sqlalchemy import bindparam

from store.db import Db, Job, rows
from store.posts import POSTS, Address, Home, Mail, Post, Status
from store.tables import UNFINISHED, Parcel

KEEP_TRYING = timedelta(hours=24)
_NEXT = rows(Parcel).where(UNFINISHED, Parcel.lane == bindparam("lane")).order_by(Parcel.id).limit(1)


def conversation_lane(conversation_id: int) -> str:
    return f"conversation:{conversation_id}"


def put(
    db: Db,
    address: Address,
    post: Post,
    conversation_id: int | None = None,
    *,
    topic: str | None = None,
    expires_at: datetime | None = None,
) -> None:
    via = "mail" if isinstance(post, Mail) else address.surface
    lane = conversation_lane(conversation_id) if conversation_id else f"{via}:{topic or address.channel}"
    if isinstance(post, Status | Home):
        lane += f":{post.kind}"  # A rate limit on these must not hold up an answer.
    parcel = {
        "lane": lane,
        "via": via,
        "key": token_hex(12),
        "conversation_id": conversation_id,
        "address": address._asdict(),
        "post": post.model_dump(mode="json"),
        "topic": topic,
        "created_at": db.now,
        "due_at": db.now,
        "expires_at": expires_at or db.now + KEEP_TRYING,
    }
    db.insert(Parcel, parcel)
    db.jobs.add(Job("deliver", db.org_id, lane))


def next_in(db: Db, lane: str) -> Parcel | None:
    return db.first(_NEXT, lane=lane)


def unpack(parcel: Parcel) -> tuple[Address, Post]:
    return Address(**parcel.address), POSTS.validate_python(parcel.post)


def withdraw(db: Db, topic: str) -> None:
    """Drop what has not yet been sent on a topic."""
    db.update(Parcel, Parcel.outcome.is_(None), Parcel.topic == topic, outcome="withdrawn")
