"""Sheets and feeds that are read again on a schedule."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Db, rows
from store.engine.tables import Json, Owned, referable, within_org
from store.firm.members import Member


class SheetLink(Owned):
    __tablename__ = "links"
    __table_args__ = referable(
        UniqueConstraint("org_id", "source"), within_org("member_id", "members", cascades=False), Index(None, "due_at")
    )

    source: Mapped[str]
    url: Mapped[str]
    options: Mapped[Json]  # As its import was asked for.
    seconds: Mapped[int]
    member_id: Mapped[int]  # Whose approval covers its routine changes.
    columns: Mapped[list[Any]]  # The layout that they saw.
    fingerprint: Mapped[str]  # Of its rows, when they were last taken in.
    validators: Mapped[Json]  # Of that same copy.
    trouble: Mapped[str | None]  # Why nothing is being applied, as the managers were told.
    due_at: Mapped[datetime]
    open_attempts: Mapped[int] = mapped_column(server_default="0")  # See `store.attempts`.

    member: Mapped[Member] = relationship(viewonly=True, lazy="joined")

    @property
    def every(self) -> timedelta:
        return timedelta(seconds=self.seconds)


def every(db: Db) -> Sequence[SheetLink]:
    return db.all(rows(SheetLink).order_by(SheetLink.source))


def take_turn(db: Db, link_id: int) -> SheetLink | None:
    """None if it is not due. Raises `Stale` if another replica has just taken this turn."""
    link = db.get(SheetLink, link_id)
    if not link or link.due_at > db.now:
        return None
    db.change(link, expecting="due_at", due_at=db.now + link.every)
    return link
