"""Tenancies and their cheques. Only `tools/tenancies/changes.py` writes them."""

from collections.abc import Collection, Sequence
from datetime import date
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, and_, false, func, or_
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.by_hand import SetByHand
from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.engine.db import Condition, Db, columns, having, in_batches, rows
from store.engine.tables import Owned, State, referable, within_org
from store.firm.members import Member


class ChequeState(StrEnum):
    DUE = "due"
    CLEARED = "cleared"
    BOUNCED = "bounced"
    REPLACED = "replaced"
    CANCELLED = "cancelled"  # It is dated after the tenant's last day.


UNPAID = (ChequeState.DUE, ChequeState.BOUNCED)
SETTLED = (ChequeState.CLEARED, ChequeState.BOUNCED)  # The bank has had them, so their amounts are facts.


class Cheque(Owned):
    __tablename__ = "cheques"
    __table_args__ = referable(
        within_org("tenancy_id", "tenancies", cascades=True, is_a_use=false),
        Index(None, "org_id", "tenancy_id"),
        Index(None, "org_id", "due"),
    )
    audited = True

    tenancy_id: Mapped[int]
    term: Mapped[int]  # How many terms came before the one that it pays for.
    due: Mapped[date]
    amount_mills: Mapped[int]
    status: Mapped[ChequeState] = mapped_column(State(ChequeState))
    number: Mapped[str | None]
    bank: Mapped[str | None]

    tenancy: Mapped["Tenancy"] = relationship(viewonly=True)


class Tenancy(SetByHand, Owned):
    """One tenant's stay in one home. Its own columns are of its latest term."""

    __tablename__ = "tenancies"
    if_it_names_the_erased = "stay"  # The only name in it is a landlord's.
    __table_args__ = referable(
        within_org("listing_id", "properties", cascades=False),
        within_org("customer_id", "customers", cascades=False),
        within_org("agent_id", "members", cascades=False, follows=lambda _now: holds_its_home()),
        within_org("deal_id", "deals", cascades=True),
        Index(None, "org_id", "listing_id"),
        Index(None, "org_id", "customer_id"),
    )
    audited = True

    listing_id: Mapped[int]
    customer_id: Mapped[int | None]  # Empty once the tenant is erased. The home is still let.
    agent_id: Mapped[int | None]  # Empty for one of the whole firm's.
    deal_id: Mapped[int | None]  # The letting that it came from.
    starts: Mapped[date]
    ends: Mapped[date]  # The term's last day.
    rent_mills: Mapped[int]
    period: Mapped[str]  # As a listing's, or "term" for a rent that is of the whole term.
    registration: Mapped[str | None]  # Such as Dubai's Ejari number.
    earlier_terms: Mapped[list[Any]]  # Each has the five columns above.
    currency: Mapped[str]
    deposit_mills: Mapped[int | None]
    yearly_rise: Mapped[float | None]  # A percentage.
    landlord: Mapped[str | None]  # As a sheet has it. Otherwise it is the listing's owner.
    landlord_phone: Mapped[str | None]
    last_day: Mapped[date | None]  # Only a person or a sheet sets it, and never a date that passes.
    is_over: Mapped[bool]  # Its last day has come.

    listing: Mapped[Listing] = relationship(viewonly=True, lazy="joined")
    customer: Mapped[Customer | None] = relationship(viewonly=True, lazy="joined")
    agent: Mapped[Member | None] = relationship(viewonly=True, lazy="joined")
    cheques: Mapped[list[Cheque]] = relationship(viewonly=True, lazy="selectin", order_by=(Cheque.due, Cheque.id))


UNTIL = func.coalesce(Tenancy.last_day, Tenancy.ends)


def holds_its_home() -> Condition:
    return ~Tenancy.is_over


def of_agents(ids: tuple[int, ...], *, or_the_firms: bool) -> Condition:
    """Their own, and their clients'."""
    theirs = or_(Tenancy.agent_id.in_(ids), Tenancy.customer.has(Customer.agent_id.in_(ids)))
    return or_(theirs, Tenancy.agent_id.is_(None)) if or_the_firms else theirs


def between(column: Any, first: date | None, last: date | None) -> Condition:
    return and_(column >= (first or date.min), column <= (last or date.max))


def matching(db: Db, *where: Condition, offset: int = 0, limit: int | None = None, **values: Any) -> Sequence[Tenancy]:
    """Those that end soonest come first, and those that are over last."""
    query = rows(Tenancy).where(*where, *having(Tenancy, values))
    return db.all(query.order_by(Tenancy.is_over, UNTIL, Tenancy.id).offset(offset).limit(limit))


def among(db: Db, column: str, ids: Collection[int], *where: Condition) -> list[Tenancy]:
    batches = in_batches(sorted(ids))
    return [each for batch in batches for each in matching(db, getattr(Tenancy, column).in_(batch), *where)]


def count(db: Db, *where: Condition) -> int:
    return int(db.execute(columns(Tenancy, func.count()).where(*where)).scalar_one())


def cheques(db: Db, *where: Condition, offset: int = 0, limit: int | None = None) -> Sequence[Cheque]:
    """The conditions may be of their tenancies too."""
    query = rows(Cheque).join(Cheque.tenancy).where(*where)
    return db.all(query.order_by(Cheque.due, Cheque.id).offset(offset).limit(limit))


def cheque_sums(db: Db, *where: Condition) -> Sequence[Any]:
    """(currency, how many, the mills of those that are unpaid)."""
    unpaid = func.coalesce(func.sum(Cheque.amount_mills).filter(Cheque.status.in_(UNPAID)), 0)
    query = columns(Cheque, Tenancy.currency, func.count(), unpaid).join(Cheque.tenancy).where(*where)
    return db.execute(query.group_by(Tenancy.currency).order_by(Tenancy.currency)).all()
