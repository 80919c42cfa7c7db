"""Finding customers."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Text, UniqueConstraint, cast, func, or_, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Condition, Db, columns, rows
from store.engine.tables import Json, Owned, referable, within_org
from store.firm.members import Member


class Customer(Owned):
    __tablename__ = "customers"
    __table_args__ = referable(within_org("agent_id", "members", cascades=False), UniqueConstraint("org_id", "phone"))
    audited = True

    name: Mapped[str]
    sound: Mapped[str]  # The name's consonants, alike in both scripts.
    phone: Mapped[str | None]
    email: Mapped[str | None]
    notes: Mapped[str | None]
    needs: Mapped[Json] = mapped_column(default=dict)
    agent_id: Mapped[int | None]  # Empty for a customer of the whole firm.

    agent: Mapped[Member | None] = relationship(viewonly=True, lazy="joined")


_HAS_NEEDS = cast(Customer.needs, Text) != "{}"


def with_phone(db: Db, phone: str) -> Sequence[Customer]:
    return db.all(rows(Customer).where(Customer.phone == phone))


def with_email(db: Db, email: str) -> Sequence[Customer]:
    return db.all(rows(Customer).where(func.lower(Customer.email) == email.lower()))


def names_sounding_like(db: Db, sounds: Iterable[str], agent_id: int | None) -> Sequence[str]:
    alike = [(" " + Customer.sound + " ").contains(f" {sound} ") for sound in sounds]
    found = columns(Customer, Customer.name).where(*alike, _visible_to(agent_id)).group_by(Customer.name)
    return db.execute(found.order_by(func.min(Customer.id))).scalars().all()


def named(db: Db, names: Sequence[str], agent_id: int | None, limit: int) -> Sequence[Customer]:
    found = rows(Customer).where(Customer.name.in_(names), _visible_to(agent_id))
    return db.all(found.order_by(Customer.id).limit(limit)) if names else []


def needs_of(db: Db, agent_id: int) -> list[tuple[int, Json]]:
    found = columns(Customer, Customer.id, Customer.needs).where(Customer.agent_id == agent_id, _HAS_NEEDS)
    return [(customer_id, needs) for customer_id, needs in db.execute(found.order_by(Customer.id))]


def agents_with_needs(db: Db) -> Sequence[int]:
    agents = columns(Customer, Customer.agent_id).where(_HAS_NEEDS, Customer.agent_id.is_not(None))
    return db.execute(agents.distinct()).scalars().all()


def _visible_to(agent_id: int | None) -> Condition:
    """None stands for a manager."""
    return true() if agent_id is None else or_(Customer.agent_id == agent_id, Customer.agent_id.is_(None))
