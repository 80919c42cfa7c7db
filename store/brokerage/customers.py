"""Finding customers."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Text, UniqueConstraint, cast, func
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Db, columns, rows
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


def sounding_like(db: Db, sounds: Iterable[str]) -> Sequence[Customer]:
    alike = (Customer.sound.contains(sound, autoescape=True) for sound in sounds)
    return db.all(rows(Customer).where(*alike).order_by(Customer.id))


def with_needs(db: Db, agent_id: int) -> Sequence[Customer]:
    return db.all(rows(Customer).where(Customer.agent_id == agent_id, _HAS_NEEDS).order_by(Customer.id))


def agents_with_needs(db: Db) -> Sequence[int]:
    agents = columns(Customer, Customer.agent_id).where(_HAS_NEEDS, Customer.agent_id.is_not(None))
    return db.execute(agents.distinct()).scalars().all()
