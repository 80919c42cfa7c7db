"""The sums and counts behind the reports. Amounts are in mills, and each sum is of one currency."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import func

from store.brokerage.customers import Customer
from store.brokerage.deals import STANDING, Deal, DealKind, Share, closed_between
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.db import Db, columns, having

_IS_A_LETTING = Deal.kind == DealKind.LETTING


class Sums(NamedTuple):
    deals: int
    value: int  # Of the sales.
    commission: int
    collected: int


def deal_sums(db: Db, since: datetime, until: datetime, *by: str, **values: Any) -> dict[tuple[Any, ...], Sums]:
    """By currency, and then by any other columns."""
    groups = [getattr(Deal, name) for name in ("currency", *by)]
    sales = func.sum(Deal.price_mills).filter(Deal.kind == DealKind.SALE)
    sums = (sales, func.sum(Deal.commission_mills), func.sum(Deal.collected_mills))
    query = columns(Deal, *groups, func.count(), *sums).where(closed_between(since, until), Deal.status.in_(STANDING))
    found = db.execute(query.where(*having(Deal, values)).group_by(*groups).order_by(*groups))
    return {tuple(row[: len(groups)]): Sums(*(int(each or 0) for each in row[len(groups) :])) for row in found}


def rent_sums(db: Db, since: datetime, until: datetime, agent_id: int | None) -> Sequence[Any]:
    """(currency, agent's id, period, how many, their sum)."""
    groups = (Deal.currency, Deal.agent_id, Deal.period)
    query = columns(Deal, *groups, func.count(), func.sum(Deal.price_mills)).group_by(*groups).order_by(*groups)
    query = query.where(closed_between(since, until), Deal.status.in_(STANDING), _IS_A_LETTING)
    return db.execute(query.where(*having(Deal, {"agent_id": agent_id}))).all()


def own_shares(db: Db, since: datetime, until: datetime, member_id: int) -> dict[str, int]:
    query = columns(Deal, Deal.currency, func.sum(Share.amount_mills)).join(Deal.shares).group_by(Deal.currency)
    query = query.where(closed_between(since, until), Deal.status.in_(STANDING), Share.member_id == member_id)
    return {currency: int(total) for currency, total in db.execute(query) if total}


def activity(db: Db, since: datetime, until: datetime) -> dict[str, dict[int, int]]:
    """For each kind of work, how much of it each agent did."""
    kinds: dict[str, Sequence[Any]] = {
        "new_customers": (Customer, func.coalesce(Customer.first_agent_id, Customer.agent_id), Customer.added_at),
        "notes": (CustomerNote, CustomerNote.author_id, CustomerNote.at, CustomerNote.kind == "note"),
        "viewings": (Viewing, Viewing.agent_id, Viewing.starts_at, Viewing.status != ViewingState.CANCELLED),
        "offers": (Offer, func.coalesce(Offer.first_agent_id, Offer.agent_id), Offer.made_at),
        "deals": (Deal, Deal.agent_id, Deal.closed_at, Deal.status.in_(STANDING)),
    }
    counted = {}
    for kind, (table, agent, at, *where) in kinds.items():
        query = columns(table, agent, func.count()).where(at >= since, at < until, agent.is_not(None), *where)
        counted[kind] = dict(db.execute(query.group_by(agent)).all())
    return counted
