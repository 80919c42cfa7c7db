"""Commit, then send: everything outgoing is first a row."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from secrets import token_hex

from sqlalchemy import Index, bindparam, text
from sqlalchemy.orm import Mapped, mapped_column

from store.chat import post_tokens
from store.chat.posts import POSTS, Address, Announcement, Card, ClearDrafts, Home, Mail, Notice, Post, Reply, Status
from store.engine.db import Db, Job, rows
from store.engine.tables import UNFINISHED, Json, Owned, referable, unfinished_index, within_org

_ANNOUNCED = text("posted_as IS NOT NULL")


class OutboxEntry(Owned):
    """The outbox: one post or mail. Those of one lane leave in order."""

    __tablename__ = "outbox"
    if_it_names_the_erased = "go"
    __table_args__ = referable(
        within_org("conversation_id", "conversations", cascades=True),
        Index(None, "org_id", "conversation_id"),
        Index(None, "org_id", "lane", sqlite_where=_ANNOUNCED, postgresql_where=_ANNOUNCED),
        unfinished_index("ix_outbox_unfinished", "org_id", "lane"),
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
    lookup_cursor: Mapped[str | None]  # How far we have looked for a post that is in doubt.
    posted_as: Mapped[str | None]  # The surface's id of an announcement's message, or of a handout's file.
    outcome: Mapped[str | None]


KEEP_TRYING = timedelta(hours=24)
_NEXT = rows(OutboxEntry).where(UNFINISHED, OutboxEntry.lane == bindparam("lane")).order_by(OutboxEntry.id).limit(2)


def conversation_lane(conversation_id: int) -> str:
    return f"conversation:{conversation_id}"


def _lane(via: str, subject: str) -> str:
    return f"{via}:{subject}"


def put(
    db: Db,
    address: Address,
    post: Post,
    conversation_id: int | None = None,
    *,
    topic: str | None = None,
    expires_at: datetime | None = None,
    replaces: OutboxEntry | None = None,
) -> None:
    """An update that `replaces` an entry has that one's message id and a lane of its own, so the entry may go."""
    topic = f"replaces:{replaces.id}" if replaces else topic
    via = "mail" if isinstance(post, Mail) else address.surface
    lane = conversation_lane(conversation_id) if conversation_id else _lane(via, topic or address.channel)
    if isinstance(post, Status | Home | ClearDrafts):
        lane += f":{post.kind}"  # A rate limit on these must not hold up an answer.
    may_have_buttons = isinstance(post, Reply | Card | Notice | Announcement)
    entry = {
        "lane": lane,
        "via": via,
        "key": post_tokens.issue(db) if may_have_buttons else token_hex(12),
        "conversation_id": conversation_id,
        "address": address._asdict(),
        "post": post.model_dump(mode="json"),
        "topic": topic,
        "posted_as": replaces and replaces.posted_as,
        "created_at": db.now,
        "due_at": db.now,
        "expires_at": expires_at or db.now + KEEP_TRYING,
    }
    db.insert(OutboxEntry, entry)
    db.jobs.add(Job("deliver", db.org_id, lane))


def first_two_in(db: Db, lane: str) -> Sequence[OutboxEntry]:
    return db.all(_NEXT, lane=lane)


def unpack(entry: OutboxEntry) -> tuple[Address, Post]:
    return Address(**entry.address), POSTS.validate_python(
        entry.post, extra="ignore"
    )  # An older release may have stored it.


def drafts_answered(db: Db, conversation_id: int) -> set[str]:
    """The drafts that a reply has replaced, or is waiting to."""
    entries = db.all(rows(OutboxEntry).where(OutboxEntry.conversation_id == conversation_id))
    posts = (post for _address, post in map(unpack, entries))
    return {post.stream_ts for post in posts if isinstance(post, Reply) and post.stream_ts}


def withdraw(db: Db, topic: str) -> None:
    """Drop what has not yet been sent on a topic."""
    db.update(OutboxEntry, OutboxEntry.outcome.is_(None), OutboxEntry.topic == topic, outcome="withdrawn")


def announced_before(db: Db, entry: OutboxEntry) -> OutboxEntry | None:
    earlier = rows(OutboxEntry).where(OutboxEntry.lane == entry.lane, OutboxEntry.posted_as.is_not(None))
    return db.first(earlier.order_by(OutboxEntry.id.desc()).limit(1))


def posted_on(db: Db, address: Address, topic: str) -> Sequence[OutboxEntry]:
    """The messages on a topic that can be redrawn."""
    in_its_lane = OutboxEntry.lane == _lane(address.surface, topic)
    return db.all(rows(OutboxEntry).where(in_its_lane, OutboxEntry.posted_as.is_not(None)))


def about_a_customer(db: Db, customer_id: int, topics: Collection[str]) -> set[int]:
    """The ids of the posts outside conversations that are on one of those topics, or that hold their details."""
    entries = db.all(rows(OutboxEntry).where(OutboxEntry.conversation_id.is_(None)))
    return {each.id for each in entries if each.topic in topics or customer_id in each.post.get("customers", ())}


def posted_about(db: Db, customer_id: int, topic: str) -> list[OutboxEntry]:
    """The messages that can be redrawn, and that are on that topic or about that customer alone."""
    posted = db.all(rows(OutboxEntry).where(OutboxEntry.conversation_id.is_(None), OutboxEntry.posted_as.is_not(None)))
    return [each for each in posted if each.topic == topic or each.post.get("customers") == [customer_id]]
