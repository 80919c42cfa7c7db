"""Each time that a customer was lost: when, why, whose they were and where they had come from."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, false, func, insert, literal
from sqlalchemy.orm import Mapped, mapped_column

from store.brokerage.customers import Customer, Stage
from store.engine.db import Condition, Db, columns, having, in_batches, rows
from store.engine.tables import Owned, State, within_org
from store.firm.members import AgentIds


class Reason(StrEnum):
    PRICE = "price"
    BOUGHT_ELSEWHERE = "bought_elsewhere"
    NO_ANSWER = "no_answer"
    NOT_SERIOUS = "not_serious"
    WRONG_NUMBER = "wrong_number"
    POSTPONED = "postponed"
    FINANCING = "financing"
    NOTHING_SUITABLE = "nothing_suitable"
    OTHER = "other"


class Loss(Owned):
    """It keeps the agent and the source of that day, so that nothing done later changes a past report."""

    __tablename__ = "losses"
    __table_args__ = (
        within_org("customer_id", "customers", cascades=False, is_a_use=false),
        within_org("agent_id", "members", cascades=False),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "at"),
    )

    customer_id: Mapped[int | None]  # Empty once the customer is erased.
    at: Mapped[datetime | None]  # Empty for one from before days were kept.
    reason: Mapped[Reason | None] = mapped_column(State(Reason))
    agent_id: Mapped[int | None]
    source: Mapped[str | None]
    revision: Mapped[int | None]  # Of the import that brought it.


_IS_LOST = Customer.stage == Stage.LOST
_THEIR_LATEST = columns(Loss, func.max(Loss.id)).where(Loss.customer_id == Customer.id).scalar_subquery()


def record(db: Db, ids: Collection[int], reason: str | None, *, at: Any = None, revision: int | None = None) -> None:
    """Those customers have been lost: now, or at the time that a column of theirs gives."""
    values = {
        "org_id": Customer.org_id,
        "customer_id": Customer.id,
        "at": literal(db.now, Loss.at.type) if at is None else at,
        "reason": literal(reason, Loss.reason.type),
        "agent_id": Customer.agent_id,
        "source": Customer.source,
        "revision": literal(revision, Loss.revision.type),
    }
    for batch in in_batches(sorted(ids)):
        theirs = columns(Customer, *values.values()).where(Customer.id.in_(batch))
        db.execute(insert(Loss).from_select(list(values), theirs))


def record_if_none(db: Db, ids: Collection[int]) -> None:
    """For those who have fallen back to being lost, after the undo of the import that said so."""
    for batch in in_batches(sorted(ids)):
        known = db.execute(columns(Loss, Loss.customer_id).where(Loss.customer_id.in_(batch))).scalars()
        record(db, set(batch).difference(known), None)


def has_any(db: Db, customer_id: int) -> bool:
    return db.execute(columns(Loss, Loss.id).where(Loss.customer_id == customer_id).limit(1)).first() is not None


def reasons(db: Db, *where: Condition) -> dict[int, Reason]:
    """By the id of each customer who is lost now, and whose reason was given."""
    query = columns(Loss, Loss.customer_id, Loss.reason).where(Loss.id.in_(_standing(*where)), Loss.reason.is_not(None))
    return dict(db.execute(query).all())


def reason_of(db: Db, customer: Customer) -> Reason | None:
    return reasons(db, Customer.id == customer.id).get(customer.id) if customer.stage == Stage.LOST else None


def give_reason(db: Db, customer_id: int, reason: str | None) -> None:
    """For a customer who is lost now. An earlier loss of theirs keeps its own."""
    if loss_id := db.execute(_standing(Customer.id == customer_id)).scalar():
        db.update(Loss, Loss.id == loss_id, reason=reason)


def standing_since(db: Db, customer_id: int, since: datetime) -> Loss | None:
    """The loss of a customer who is lost now, if it is no older than that."""
    return db.first(rows(Loss).where(Loss.id.in_(_standing(Customer.id == customer_id)), Loss.at >= since))


def forget(db: Db, revision: int) -> None:
    """Those of an undone import, but for any customer whom the undo has left lost."""
    still_lost = columns(Customer, Customer.id).where(_IS_LOST)
    db.delete(Loss, Loss.revision == revision, func.coalesce(Loss.customer_id, 0).not_in(still_lost))


def forget_all(db: Db, customer_ids: Collection[int]) -> None:
    """For customers who should never have been added. An erased one's losses stay, without the name."""
    for batch in in_batches(sorted(customer_ids)):
        db.delete(Loss, Loss.customer_id.in_(batch))


def counts(db: Db, between: tuple[datetime, datetime] | None, agent_ids: AgentIds) -> Sequence[Any]:
    """(reason, agent's id, source, how many)."""
    where = [Loss.at >= between[0], Loss.at < between[1]] if between else []
    where += having(Loss, {"agent_id": agent_ids})
    groups = (Loss.reason, Loss.agent_id, Loss.source)
    return db.execute(columns(Loss, *groups, func.count()).where(*where).group_by(*groups)).all()


def _standing(*where: Condition) -> Any:
    """The id of the latest loss of each customer who is lost now."""
    return columns(Customer, _THEIR_LATEST.correlate(Customer)).where(_IS_LOST, *where).correlate(None)
