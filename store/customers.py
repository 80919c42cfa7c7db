"""Finding customers."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Text, cast, func

from store.db import Db, columns, rows
from store.tables import Customer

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
