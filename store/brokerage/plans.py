"""The figures of listings' payment plans, worked out from their terms, for searching."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Index, false
from sqlalchemy.orm import Mapped

from store.engine.db import Db, in_batches
from store.engine.tables import Owned, within_org


class PlanFigures(NamedTuple):
    price_mills: int | None
    down_mills: int | None
    monthly_mills: int | None
    years: float | None


class ListingPlan(Owned):
    """A listing with one plan, at its own price, has no row here: its own columns of these names say it all."""

    __tablename__ = "listing_plans"
    __table_args__ = (
        within_org("listing_id", "properties", cascades=True, is_a_use=false),
        Index(None, "org_id", "listing_id"),
    )

    listing_id: Mapped[int]
    price_mills: Mapped[int | None]
    down_mills: Mapped[int | None]
    monthly_mills: Mapped[int | None]
    years: Mapped[float | None]


def replace(db: Db, by_listing: Mapping[int, Sequence[PlanFigures]]) -> None:
    for batch in in_batches(list(by_listing)):
        db.delete(ListingPlan, ListingPlan.listing_id.in_(batch))
        db.insert(ListingPlan, *({"listing_id": each, **plan._asdict()} for each in batch for plan in by_listing[each]))
