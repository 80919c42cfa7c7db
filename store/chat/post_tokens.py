"""Whether a button was drawn from this database's rows.

A button names rows by id or ref, and after a restore those are given out again, to other rows. So each post has a
random token, which its buttons are stamped with. It is stored no earlier than the rows that the post shows: a database
that has the token has had those rows, however it was copied or put back.
"""

from datetime import datetime
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import UniqueConstraint, bindparam, func, select
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.db import Db, columns
from store.engine.tables import Base, Owned


class PostToken(Owned):
    """One post's token. It outlives the post's row, as a button stays in Slack for ever."""

    __tablename__ = "stamps"
    __table_args__ = (UniqueConstraint("org_id", "value"),)

    value: Mapped[str]


class Restore(Base):
    """One restore that this database has been through."""

    __tablename__ = "restores"

    id: Mapped[int] = mapped_column(primary_key=True)
    backed_up_at: Mapped[datetime]


class Origin(NamedTuple):
    """Where a button comes from. Those of the first two releases have no token, and on the Home tab no time either."""

    stamp: str | None = None  # Its post's token.
    posted_at: float | None = None  # In seconds since 1970.


_KNOWN = columns(PostToken, PostToken.id).where(PostToken.value == bindparam("stamp"))
_EARLIEST_BACKUP = select(func.min(Restore.backed_up_at))


def issue(db: Db) -> str:
    value = token_hex(12)
    db.insert(PostToken, {"value": value})
    return value


def is_on_record(db: Db, origin: Origin) -> bool:
    """A button with no token is trusted if it is older than every backup that was restored."""
    if origin.stamp:
        return db.execute(_KNOWN, stamp=origin.stamp).first() is not None
    backed_up_at: datetime | None = db.execute(_EARLIEST_BACKUP).scalar()
    return not backed_up_at or (origin.posted_at is not None and origin.posted_at <= backed_up_at.timestamp())
