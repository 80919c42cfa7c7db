"""A customer's registrations with developers, by which the firm claims its commission if they buy."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from sqlalchemy import Index, and_, func
from sqlalchemy.orm import Mapped, relationship

from store.brokerage.customers import Customer
from store.engine.db import Condition, Db, columns, having, rows
from store.engine.tables import Owned, referable, within_org


class Registration(Owned):
    __tablename__ = "registrations"
    __table_args__ = referable(
        within_org("customer_id", "customers", cascades=True),
        Index(None, "org_id", "customer_id", "until"),
        Index(None, "org_id", "until"),
    )
    audited = True

    customer_id: Mapped[int]
    developer: Mapped[str]
    project: Mapped[str | None]
    reference: Mapped[str | None]  # The developer's.
    until: Mapped[date]  # Its last day.
    term_days: Mapped[int]  # The length of its latest term, which a renewal repeats.
    registered_at: Mapped[datetime]
    renewed_at: Mapped[datetime | None]
    ended_at: Mapped[datetime | None]

    customer: Mapped[Customer] = relationship(viewonly=True, lazy="joined")


def in_force(today: date, by: date | None = None) -> Condition:
    """With `by`, only those that lapse by then."""
    return and_(Registration.ended_at.is_(None), Registration.until.between(today, by or date.max))


def of_customers(*where: Condition) -> Condition:
    return Registration.customer_id.in_(columns(Customer, Customer.id).where(*where))


def matching(
    db: Db, *where: Condition, offset: int = 0, limit: int | None = None, **values: Any
) -> Sequence[Registration]:
    """The soonest to lapse is first."""
    query = rows(Registration).where(*where, *having(Registration, values))
    return db.all(query.order_by(Registration.until, Registration.id).offset(offset).limit(limit))


def count(db: Db, *where: Condition, **values: Any) -> int:
    query = columns(Registration, func.count()).where(*where, *having(Registration, values))
    return int(db.execute(query).scalar_one())


def developers(db: Db) -> Sequence[str]:
    return db.execute(columns(Registration, Registration.developer).distinct()).scalars().all()
