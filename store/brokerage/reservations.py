"""Money that is held for a client: a reservation, or an expression of interest. It is theirs, and is no revenue."""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, func
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.customers import Customer, visible_to
from store.brokerage.listings import Listing
from store.engine.db import Condition, Db, columns, having, rows
from store.engine.tables import Owned, State, referable, within_org


class Reservation(Owned):
    __tablename__ = "reservations"
    __table_args__ = referable(
        within_org("customer_id", "customers", cascades=False),
        within_org("listing_id", "properties", cascades=False),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "listing_id"),
    )
    audited = True

    customer_id: Mapped[int | None]  # Empty once the customer is erased. The firm's accounts stay.
    listing_id: Mapped[int | None]  # An expression of interest has no unit yet.
    project: Mapped[str | None]
    day: Mapped[date]
    currency: Mapped[str]
    amount_mills: Mapped[int]
    held_mills: Mapped[int]  # The amount, less its releases.

    customer: Mapped[Customer | None] = relationship(viewonly=True, lazy="joined")
    listing: Mapped[Listing | None] = relationship(viewonly=True, lazy="joined")


class Outcome(StrEnum):
    REFUNDED = "refunded"
    PASSED_ON = "passed_on"  # To the developer or the seller.
    MISTAKEN = "mistaken"  # It never came.


class Release(Owned):
    """Some or all of a reservation's money has left the firm."""

    __tablename__ = "reservation_releases"
    __table_args__ = (
        within_org("reservation_id", "reservations", cascades=True),
        Index(None, "org_id", "reservation_id"),
    )
    audited = True

    reservation_id: Mapped[int]
    outcome: Mapped[Outcome] = mapped_column(State(Outcome))
    day: Mapped[date]
    amount_mills: Mapped[int]


def known_to(agent_ids: tuple[int, ...]) -> Condition:
    return Reservation.customer.has(visible_to(agent_ids))


def held(db: Db, *where: Condition, offset: int = 0, limit: int | None = None, **values: Any) -> Sequence[Reservation]:
    query = rows(Reservation).where(Reservation.held_mills > 0, *where, *having(Reservation, values))
    return db.all(query.order_by(Reservation.id).offset(offset).limit(limit))


def totals(db: Db, *where: Condition, **values: Any) -> Sequence[Any]:
    """(currency, how many, their sum) of what is held."""
    query = columns(Reservation, Reservation.currency, func.count(), func.sum(Reservation.held_mills))
    query = query.where(Reservation.held_mills > 0, *where, *having(Reservation, values))
    return db.execute(query.group_by(Reservation.currency).order_by(Reservation.currency)).all()


def is_held_for_another(db: Db, listing_id: int, customer_id: int) -> bool:
    return any(each.customer_id != customer_id for each in held(db, listing_id=listing_id))
