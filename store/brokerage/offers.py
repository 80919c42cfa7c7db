"""Offers: what a customer would pay for a listing."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.engine.db import Condition, Db, having, in_batches, rows
from store.engine.tables import Owned, State, referable, within_org
from store.firm.members import Member


class OfferState(StrEnum):
    OPEN = "open"
    ACCEPTED = "accepted"
    CANCELLED = "cancelled"
    CLOSED = "closed"  # It became a deal.
    LOST = "lost"  # Its listing has left the market.


LIVE = (OfferState.OPEN, OfferState.ACCEPTED)


class Offer(Owned):
    __tablename__ = "offers"
    __table_args__ = referable(
        within_org("listing_id", "properties", cascades=False),
        within_org("customer_id", "customers", cascades=True),
        within_org("agent_id", "members", cascades=False, follows=lambda _now: is_live(), credit="first_agent_id"),
        within_org("first_agent_id", "members", cascades=False),
        Index(None, "org_id", "listing_id"),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "made_at"),
    )
    audited = True

    listing_id: Mapped[int] = mapped_column("property_id", key="listing_id")
    customer_id: Mapped[int]
    agent_id: Mapped[int]
    first_agent_id: Mapped[int | None]  # Who took the offer, once it has been handed over.
    status: Mapped[OfferState] = mapped_column(State(OfferState))
    notes: Mapped[str | None]
    amount_mills: Mapped[int]
    currency: Mapped[str]
    made_at: Mapped[datetime]
    # Every bid and counter, as {"by": "seller" or "buyer", "mills", "at"}. `amount_mills` is the buyer's latest.
    rounds: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")

    listing: Mapped[Listing] = relationship(viewonly=True, lazy="joined")
    customer: Mapped[Customer] = relationship(viewonly=True, lazy="joined")
    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined", foreign_keys="[Offer.org_id, Offer.agent_id]")

    @property
    def counter_mills(self) -> int | None:
        """What the seller has asked for, if the buyer has yet to answer it."""
        last = self.rounds[-1]
        return int(last["mills"]) if last["by"] == "seller" and last["mills"] != self.amount_mills else None


def is_live() -> Condition:
    return Offer.status.in_(LIVE)


def live(db: Db, column: str, ids: Collection[int]) -> list[Offer]:
    """Those on some listings, or of some customers."""
    found = (
        db.all(rows(Offer).where(is_live(), getattr(Offer, column).in_(batch))) for batch in in_batches(sorted(ids))
    )
    return sorted((offer for batch in found for offer in batch), key=lambda offer: offer.id)


def matching(db: Db, **values: Any) -> Sequence[Offer]:
    return db.all(rows(Offer).where(*having(Offer, values)).order_by(Offer.id.desc()))
