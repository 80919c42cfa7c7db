"""Replies in threads that are not yet ours. Slack may deliver one before the mention that it follows."""

from datetime import datetime, timedelta

from sqlalchemy import Index, bindparam
from sqlalchemy.orm import Mapped

from store.engine.db import Db, rows
from store.engine.tables import Json, Owned

# Slack repeats a failed event after an hour at the latest. Most of these were never meant for us, so no longer.
KEPT = timedelta(minutes=70)


class EarlyReply(Owned):
    __tablename__ = "strays"
    if_it_names_the_erased = "go"
    __table_args__ = (Index(None, "org_id", "thread"),)

    thread: Mapped[str]
    author: Mapped[str]
    event: Mapped[Json]  # As its surface will need it.
    received_at: Mapped[datetime]


BY_AUTHOR = rows(EarlyReply).where(EarlyReply.thread == bindparam("thread"), EarlyReply.author == bindparam("author"))


def keep(db: Db, thread: str, author: str, event: Json) -> None:
    db.insert(EarlyReply, {"thread": thread, "author": author, "event": event, "received_at": db.now})


def take(db: Db, thread: str, author: str) -> list[Json]:
    found = db.all(BY_AUTHOR, thread=thread, author=author)
    for each in found:
        db.remove(each)
    return [each.event for each in found]
