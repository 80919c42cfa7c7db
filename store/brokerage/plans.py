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

    def beats(self, other: "PlanFigures") -> bool:
        """Whether it asks less than the other in any respect, or gives longer."""
        amounts = zip(self[:-1], other[:-1], strict=True)
        asks_less = any(own is not None and (others is None or own < others) for own, others in amounts)
        return asks_less or (self.years or 0) > (other.years or 0)


class _OfAListing:
    listing_id: Mapped[int]
    price_mills: Mapped[int | None]
    down_mills: Mapped[int | None]
    monthly_mills: Mapped[int | None]
    years: Mapped[float | None]


class ListingPlan(_OfAListing, Owned):
    """A listing with one plan, at its own price, has no row here: its own columns of these names say it all."""

    __tablename__ = "listing_plans"
    __table_args__ = (
        within_org("listing_id", "properties", cascades=True, is_a_use=false),
        Index(None, "org_id", "listing_id"),
    )


class FormerPlan(_OfAListing, Owned):
    """A plan that a listing had before it last became news. It is no news to a customer whom one of these suited."""

    __tablename__ = "former_plans"
    __table_args__ = (
        within_org("listing_id", "properties", cascades=True, is_a_use=false),
        Index(None, "org_id", "listing_id"),
    )


PlanTable = type[ListingPlan] | type[FormerPlan]


def replace(db: Db, by_listing: Mapping[int, Sequence[PlanFigures]], table: PlanTable = ListingPlan) -> None:
    for batch in in_batches(list(by_listing)):
        db.delete(table, table.listing_id.in_(batch))
        db.insert(table, *({"listing_id": each, **plan._asdict()} for each in batch for plan in by_listing[each]))
