"""Closed deals, their commission, and the targets that it is measured against."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, and_, func, or_
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.engine.db import Condition, Db, columns, having, rows
from store.engine.tables import Owned, State, referable, within_org
from store.firm.members import Member


class DealState(StrEnum):
    DUE = "due"
    COLLECTED = "collected"
    FELL_THROUGH = "fell_through"


STANDING = (DealState.DUE, DealState.COLLECTED)


class Deal(Owned):
    __tablename__ = "deals"
    __table_args__ = referable(
        within_org("listing_id", "properties", cascades=False),
        within_org("customer_id", "customers", cascades=False),
        within_org("agent_id", "members", cascades=False),
        within_org("holder_id", "members", cascades=False),
        Index(None, "org_id", "closed_at"),
        Index(None, "org_id", "customer_id", "closed_at"),
        Index(None, "org_id", "listing_id", "closed_at"),
    )
    audited = True

    listing_id: Mapped[int]
    customer_id: Mapped[int | None]  # Empty once the customer is erased. The firm's accounts stay.
    agent_id: Mapped[int]
    holder_id: Mapped[int | None]
    status: Mapped[DealState] = mapped_column(State(DealState))
    closed_at: Mapped[datetime]
    collected_at: Mapped[datetime | None]
    currency: Mapped[str]
    period: Mapped[str]  # Of a rent.
    price_mills: Mapped[int]
    commission_mills: Mapped[int]  # Before VAT. The three shares add up to it.
    vat_mills: Mapped[int]
    agent_mills: Mapped[int]
    holder_mills: Mapped[int]
    firm_mills: Mapped[int]

    listing: Mapped[Listing] = relationship(viewonly=True, lazy="joined")
    customer: Mapped[Customer | None] = relationship(viewonly=True, lazy="joined")
    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined", foreign_keys="[Deal.org_id, Deal.agent_id]")
    holder: Mapped[Member | None] = relationship(
        viewonly=True, lazy="joined", foreign_keys="[Deal.org_id, Deal.holder_id]"
    )


class Target(Owned):
    """Commission a month, from a month on, until a later target takes its place."""

    __tablename__ = "targets"
    __table_args__ = (within_org("member_id", "members", cascades=True), Index(None, "org_id", "month"))
    audited = True

    member_id: Mapped[int | None]  # Empty for the whole firm's.
    month: Mapped[str]  # YYYY-MM
    amount_mills: Mapped[int]
    currency: Mapped[str]


def closed_between(since: datetime, until: datetime) -> Condition:
    return and_(Deal.closed_at >= since, Deal.closed_at < until)


def involving(member_id: int) -> Condition:
    return or_(Deal.agent_id == member_id, and_(Deal.holder_id == member_id, Deal.holder_mills > 0))


def matching(db: Db, *where: Condition, offset: int = 0, limit: int | None = None, **values: Any) -> Sequence[Deal]:
    query = rows(Deal).where(*where, *having(Deal, values))
    return db.all(query.order_by(Deal.closed_at.desc(), Deal.id.desc()).offset(offset).limit(limit))


def count(db: Db, *where: Condition, **values: Any) -> int:
    return int(db.execute(columns(Deal, func.count()).where(*where, *having(Deal, values))).scalar_one())


def targets(db: Db) -> Sequence[Target]:
    return db.all(rows(Target).order_by(Target.month, Target.id))
