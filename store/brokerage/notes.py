"""What was noted of a customer, by whom and when."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Db, columns, in_batches, rows
from store.engine.tables import UNAUDITED, Owned, within_org
from store.firm.members import Member


class CustomerNote(Owned):
    __tablename__ = "notes"
    __table_args__ = (
        within_org("customer_id", "customers", cascades=True, is_a_use=lambda: CustomerNote.revision.is_(None)),
        within_org("author_id", "members", cascades=False),
        # Without the time in this, SQLite would rather read all notes in order than sort a few.
        Index(None, "org_id", "customer_id", "at"),
        Index(None, "org_id", "at"),
    )
    audited = True

    customer_id: Mapped[int]
    author_id: Mapped[int]
    at: Mapped[datetime]
    kind: Mapped[str] = mapped_column(default="note")  # Or Simsar's own: stage, agent, mail, shared, merged or enquiry.
    text: Mapped[str]
    revision: Mapped[int | None] = mapped_column(info=UNAUDITED)  # Of the import that brought it.

    author: Mapped[Member] = relationship(viewonly=True, lazy="joined")


def of(db: Db, customer_id: int) -> Sequence[CustomerNote]:
    theirs = rows(CustomerNote).where(CustomerNote.customer_id == customer_id)
    return db.all(theirs.order_by(CustomerNote.at, CustomerNote.id))


def written(db: Db) -> Sequence[Any]:
    """(customer id, text) of all that people wrote."""
    query = columns(CustomerNote, CustomerNote.customer_id, CustomerNote.text).where(CustomerNote.kind == "note")
    return db.execute(query.order_by(CustomerNote.at, CustomerNote.id)).all()


def forget(db: Db, revision: int, customer_ids: Sequence[int]) -> None:
    for batch in in_batches(customer_ids):
        db.delete(CustomerNote, CustomerNote.revision == revision, CustomerNote.customer_id.in_(batch))
