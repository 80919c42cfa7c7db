"""The people of an org."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam

from store.db import Db, rows
from store.tables import TERMINAL, Member

_BY_USER_ID = rows(Member).where(Member.user_id == bindparam("user_id"))


class Profile(NamedTuple):
    name: str
    standing: str
    timezone: str | None = None


def find(db: Db, user_id: str) -> Member | None:
    return db.first(_BY_USER_ID, user_id=user_id)


def every(db: Db) -> Sequence[Member]:
    return db.all(rows(Member).order_by(Member.name))


def staff(db: Db) -> list[Member]:
    return [member for member in every(db) if member.is_staff]


def remember(db: Db, user_id: str, profile: Profile, default_zone: str | None = None) -> Member:
    """Store what is now known of someone. An org without a zone takes the default, or its first Slack user's."""
    if member := find(db, user_id):
        db.change(member, **profile._asdict(), checked_at=db.now)
    else:
        member = db.add(Member(user_id=user_id, **profile._asdict(), checked_at=db.now))
    zone = default_zone or (profile.timezone if member.is_staff and user_id != TERMINAL else None)
    if zone and not db.org.timezone:
        db.change(db.org, timezone=zone)
    return member
