"""Each change of a listing's price."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Index, false
from sqlalchemy.orm import Mapped

from store.engine.db import Db, in_batches, rows
from store.engine.tables import Owned, within_org


class PriceChange(Owned):
    __tablename__ = "price_changes"
    __table_args__ = (
        within_org("listing_id", "properties", cascades=True, is_a_use=false),
        Index(None, "org_id", "listing_id"),
    )

    listing_id: Mapped[int]
    at: Mapped[datetime]
    before_mills: Mapped[int | None]
    after_mills: Mapped[int | None]
    revision: Mapped[int | None]


def latest(db: Db, listing_id: int, limit: int) -> Sequence[PriceChange]:
    changes = rows(PriceChange).where(PriceChange.listing_id == listing_id)
    return db.all(changes.order_by(PriceChange.id.desc()).limit(limit))


def forget(db: Db, revision: int, listing_ids: Sequence[int]) -> None:
    for batch in in_batches(listing_ids):
        db.delete(PriceChange, PriceChange.revision == revision, PriceChange.listing_id.in_(batch))
