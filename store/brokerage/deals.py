"""Closed deals, the parts and shares of their commission, and the targets that it is measured against.

These rows say how a deal stands now. How it came to, day by day, is in `ledger.py`.
"""

from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, and_, func, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.engine.db import Condition, Db, columns, having, rows
from store.engine.tables import Json, Owned, State, referable, within_org
from store.firm.members import Member

# Written out, so that both databases see that a query may use the partial index.
IS_OWED = text("owed_mills > 0")
IS_UNSETTLED = text("released_mills <> paid_mills AND role <> 'firm'")
IS_TO_BE_REFUNDED = text("to_refund_mills > 0")


class DealState(StrEnum):
    DUE = "due"
    COLLECTED = "collected"
    FELL_THROUGH = "fell_through"


STANDING = (DealState.DUE, DealState.COLLECTED)


class DealKind(StrEnum):
    SALE = "sale"
    LETTING = "letting"
    RENEWAL = "renewal"  # Only a fee: it counts as no deal, and its price as no sale.


class Payer(StrEnum):
    BUYER = "buyer"  # Or the tenant.
    SELLER = "seller"  # Or the landlord.
    DEVELOPER = "developer"


class Role(StrEnum):
    PARTNER = "partner"  # An outside agency.
    AGENT = "agent"
    HOLDER = "holder"
    LEADER = "leader"
    FIRM = "firm"


class Part(Owned):
    """A part of what one payer owes on a deal. A deal's parts add up to its commission, and to its VAT."""

    __tablename__ = "deal_parts"
    __table_args__ = referable(
        within_org("deal_id", "deals", cascades=True),
        Index(None, "org_id", "deal_id"),
        Index(
            "ix_deal_parts_owed",
            *("org_id", "currency", "payer", "payer_name", "ages_from", "due_on", "owed_mills", "outstanding_mills"),
            "deal_id",
            sqlite_where=IS_OWED,
            postgresql_where=IS_OWED,
        ),
    )

    deal_id: Mapped[int]
    currency: Mapped[str]
    payer: Mapped[Payer] = mapped_column(State(Payer))
    payer_name: Mapped[str | None]  # Only a developer's. A buyer is the deal's customer, and a seller is private.
    commission_mills: Mapped[int]
    vat_mills: Mapped[int]
    due_on: Mapped[date | None]  # Only a part with an agreed date can be overdue.
    condition: Mapped[str | None]
    ages_from: Mapped[date | None]  # Its date, or else the day of closing. Empty while it waits for a condition.
    owed_mills: Mapped[int]  # What is still to come, with its VAT.
    outstanding_mills: Mapped[int]  # The same, before VAT.


class Share(Owned):
    """What one party has of a deal's commission, before VAT. A deal's shares add up to its commission."""

    __tablename__ = "deal_shares"
    __table_args__ = referable(
        within_org("deal_id", "deals", cascades=True),
        within_org("member_id", "members", cascades=False),
        Index(None, "org_id", "deal_id"),
        Index(None, "org_id", "member_id", "deal_id"),
        Index(
            "ix_deal_shares_unsettled",
            *("org_id", "member_id", "partner", "currency", "released_mills", "paid_mills", "role", "deal_id"),
            sqlite_where=IS_UNSETTLED,
            postgresql_where=IS_UNSETTLED,
        ),
    )

    deal_id: Mapped[int]
    currency: Mapped[str]
    role: Mapped[Role] = mapped_column(State(Role))
    member_id: Mapped[int | None]
    partner: Mapped[str | None]
    rate: Mapped[str]  # As on the day of closing: "40%", "5000 per million", or an amount.
    portion: Mapped[float]  # The percentage of the sale that the rate is on. Two colleagues have 50 each.
    amount_mills: Mapped[int]
    released_mills: Mapped[int]
    paid_mills: Mapped[int]  # What is beyond the released is owed back.

    member: Mapped[Member | None] = relationship(viewonly=True, lazy="joined")


class Deal(Owned):
    __tablename__ = "deals"
    __table_args__ = referable(
        within_org("listing_id", "properties", cascades=False),
        within_org("customer_id", "customers", cascades=False),
        within_org("agent_id", "members", cascades=False),
        Index(None, "org_id", "closed_at"),
        Index(None, "org_id", "customer_id", "closed_at"),
        Index(None, "org_id", "listing_id", "closed_at"),
        Index("ix_deals_to_refund", "org_id", sqlite_where=IS_TO_BE_REFUNDED, postgresql_where=IS_TO_BE_REFUNDED),
    )
    audited = True

    kind: Mapped[DealKind] = mapped_column(State(DealKind), server_default="sale")
    listing_id: Mapped[int]
    unit: Mapped[str | None]  # Which of a developer's units of that type.
    leaves_it_listed: Mapped[bool] = mapped_column(server_default="0")  # Then the listing's status ignores this deal.
    customer_id: Mapped[int | None]  # Empty once the customer is erased. The firm's accounts stay.
    agent_id: Mapped[int]  # A colleague who shared the sale is among the shares.
    status: Mapped[DealState] = mapped_column(State(DealState))
    keeps_its_fee: Mapped[bool] = mapped_column(server_default="0")  # Although it fell through.
    closed_at: Mapped[datetime]
    currency: Mapped[str]
    period: Mapped[str]  # Of a rent.
    price_mills: Mapped[int]
    terms: Mapped[Json] = mapped_column(server_default="{}")  # The rates that were agreed, for a correction to use.
    commission_mills: Mapped[int]  # Before VAT.
    vat_mills: Mapped[int]
    collected_mills: Mapped[int] = mapped_column(server_default="0")  # Before VAT. Tax that was withheld counts.
    to_refund_mills: Mapped[int] = mapped_column(server_default="0")  # With its VAT.

    listing: Mapped[Listing] = relationship(viewonly=True, lazy="joined")
    customer: Mapped[Customer | None] = relationship(viewonly=True, lazy="joined")
    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined")
    parts: Mapped[list[Part]] = relationship(viewonly=True, order_by=Part.id)
    shares: Mapped[list[Share]] = relationship(viewonly=True, lazy="selectin", order_by=Share.id)

    @property
    def earns(self) -> bool:
        return self.status in STANDING or self.keeps_its_fee

    @property
    def sellers(self) -> list[Share]:
        return [each for each in self.shares if each.role == Role.AGENT and each.portion]

    @property
    def holder(self) -> Member | None:
        return next((each.member for each in self.shares if each.role == Role.HOLDER), None)

    @property
    def agent_mills(self) -> int:
        return self.shares_of(Role.AGENT)

    @property
    def holder_mills(self) -> int:
        return self.shares_of(Role.HOLDER)

    @property
    def firm_mills(self) -> int:
        return self.shares_of(Role.FIRM)

    def shares_of(self, role: Role) -> int:
        return sum(each.amount_mills for each in self.shares if each.role == role)


class Target(Owned):
    """Commission or sales a month, from a month on, until a later target takes its place."""

    __tablename__ = "targets"
    __table_args__ = (within_org("member_id", "members", cascades=True), Index(None, "org_id", "month"))
    audited = True

    member_id: Mapped[int | None]  # Empty for the whole firm's.
    is_for_their_team: Mapped[bool] = mapped_column(server_default="0")
    month: Mapped[str]  # YYYY-MM
    amount_mills: Mapped[int]
    currency: Mapped[str]
    measure: Mapped[str] = mapped_column(server_default="commission")  # Or "sales".


_IS_A_SELLERS_SHARE = and_(Share.role == Role.AGENT, Share.portion > 0)


def closed_between(since: datetime, until: datetime) -> Condition:
    return and_(Deal.closed_at >= since, Deal.closed_at < until)


def takes_its_listing() -> Condition:
    return and_(Deal.status.in_(STANDING), ~Deal.leaves_it_listed)


def sold_by(*member_ids: int) -> Condition:
    """By any of them, alone or with a colleague."""
    return _has_a_share(member_ids, _IS_A_SELLERS_SHARE)


def involving(member_id: int) -> Condition:
    return _has_a_share([member_id], _IS_A_SELLERS_SHARE | (Share.amount_mills > 0) | (Share.paid_mills != 0))


def in_compound(name: str) -> Condition:
    return Deal.listing.has(func.lower(Listing.compound) == func.lower(name))


def paid_by(developers: Sequence[str]) -> Condition:
    return Deal.id.in_(columns(Part, Part.deal_id).where(Part.payer_name.in_(developers)))


def _has_a_share(member_ids: Sequence[int], counts: Condition) -> Condition:
    return Deal.id.in_(columns(Share, Share.deal_id).where(Share.member_id.in_(member_ids), counts))


def matching(db: Db, *where: Condition, offset: int = 0, limit: int | None = None, **values: Any) -> Sequence[Deal]:
    query = rows(Deal).where(*where, *having(Deal, values))
    return db.all(query.order_by(Deal.closed_at.desc(), Deal.id.desc()).offset(offset).limit(limit))


def count(db: Db, *where: Condition, **values: Any) -> int:
    return int(db.execute(columns(Deal, func.count()).where(*where, *having(Deal, values))).scalar_one())


def developers(db: Db) -> Sequence[str]:
    """Each one that pays, or has paid, on some deal."""
    return db.execute(columns(Part, Part.payer_name).where(Part.payer_name.is_not(None)).distinct()).scalars().all()


def unsettled_shares(db: Db, **values: Any) -> Sequence[Share]:
    """Those that are to be paid or are owed back, the oldest first."""
    return db.all(rows(Share).where(IS_UNSETTLED, *having(Share, values)).order_by(Share.id))


def partners(db: Db) -> Sequence[str]:
    """Each outside agency that has had a share."""
    named = columns(Share, Share.partner).where(Share.member_id.is_(None), Share.partner.is_not(None))
    return db.execute(named.distinct()).scalars().all()


def targets(db: Db) -> Sequence[Target]:
    return db.all(rows(Target).order_by(Target.month, Target.id))
