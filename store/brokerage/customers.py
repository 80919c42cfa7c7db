"""Finding and counting customers."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, Text, UniqueConstraint, and_, cast, func, or_, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Condition, Db, columns, having, in_batches, rows
from store.engine.tables import Json, Owned, State, referable, within_org
from store.firm.members import Member


class Stage(StrEnum):
    NEW = "new"
    CONTACTED = "contacted"
    VIEWING = "viewing"
    NEGOTIATING = "negotiating"
    WON = "won"
    LOST = "lost"


OPEN = (Stage.NEW, Stage.CONTACTED, Stage.VIEWING, Stage.NEGOTIATING)


class Customer(Owned):
    __tablename__ = "customers"
    __table_args__ = referable(
        within_org("agent_id", "members", cascades=False),
        UniqueConstraint("org_id", "phone"),
        Index(None, "org_id", "other_phone"),
        # These are wide enough to find a name, and to count, without reading a row.
        Index("ix_customers_names", "org_id", "sound", "name", "agent_id", "offered_at"),
        Index("ix_customers_pipeline", "org_id", "stage", "agent_id", "touched_at", "offered_at", "is_hot"),
        Index("ix_customers_sources", "org_id", "source", "stage", "agent_id", "added_at"),
        Index(None, "org_id", "touched_at"),
    )
    audited = True

    name: Mapped[str]
    sound: Mapped[str]  # The name's consonants, alike in both scripts.
    phone: Mapped[str | None]
    other_phone: Mapped[str | None]
    email: Mapped[str | None]
    notes: Mapped[str | None]  # Those that have no date or author. The others are rows of their own.
    needs: Mapped[Json] = mapped_column(default=dict)
    agent_id: Mapped[int | None]  # Empty for a customer of the whole firm, and for a lead that is on offer.
    stage: Mapped[Stage] = mapped_column(State(Stage), server_default="new")
    is_hot: Mapped[bool] = mapped_column(server_default="0")
    source: Mapped[str | None]
    language: Mapped[str | None]
    added_at: Mapped[datetime | None]
    touched_at: Mapped[datetime | None]  # The last note, viewing, offer or mail; before any, when they were added.
    offered_at: Mapped[datetime | None]  # Set while they are a lead that anyone may claim.
    added_in: Mapped[int | None]  # The org's revision, as is the next: by these an import is undone.
    changed_in: Mapped[int | None]

    agent: Mapped[Member | None] = relationship(viewonly=True, lazy="joined")


_HAS_NEEDS = and_(cast(Customer.needs, Text) != "{}", Customer.stage.in_(OPEN))
IS_HOT = and_(Customer.stage.in_(OPEN), or_(Customer.is_hot, Customer.stage.in_((Stage.VIEWING, Stage.NEGOTIATING))))


def with_phone(db: Db, phone: str) -> Sequence[Customer]:
    return [
        *db.all(rows(Customer).where(Customer.phone == phone)),
        *db.all(rows(Customer).where(Customer.other_phone == phone)),
    ]


def with_email(db: Db, email: str) -> Sequence[Customer]:
    return db.all(rows(Customer).where(func.lower(Customer.email) == email.lower()))


def with_ids(db: Db, ids: Sequence[int]) -> list[Customer]:
    return [each for batch in in_batches(ids) for each in db.all(rows(Customer).where(Customer.id.in_(batch)))]


def names_sounding_like(db: Db, sounds: Iterable[str], agent_id: int | None) -> Sequence[str]:
    alike = [(" " + Customer.sound + " ").contains(f" {sound} ") for sound in sounds]
    found = columns(Customer, Customer.name).where(*alike, visible_to(agent_id)).group_by(Customer.sound, Customer.name)
    return db.execute(found.order_by(func.min(Customer.id))).scalars().all()


def named(db: Db, names: Sequence[str], sounds: Sequence[str], agent_id: int | None, limit: int) -> Sequence[Customer]:
    """`sounds` are those of the names, by which the index finds them."""
    found = rows(Customer).where(Customer.sound.in_(sounds), Customer.name.in_(names), visible_to(agent_id))
    return sorted(db.all(found.limit(limit)), key=lambda each: each.id) if names else []


def needs(db: Db, *where: Condition) -> list[tuple[int, Json]]:
    """Of those who are still looking."""
    found = columns(Customer, Customer.id, Customer.needs).where(_HAS_NEEDS, *where)
    return [(customer_id, wanted) for customer_id, wanted in db.execute(found.order_by(Customer.id))]


def agents_with_needs(db: Db) -> Sequence[int]:
    agents = columns(Customer, Customer.agent_id).where(_HAS_NEEDS, Customer.agent_id.is_not(None))
    return db.execute(agents.distinct()).scalars().all()


def page(db: Db, where: Sequence[Condition], offset: int, limit: int, *, coldest_first: bool) -> Sequence[Customer]:
    order = (Customer.touched_at, Customer.id) if coldest_first else (Customer.touched_at.desc(), Customer.id.desc())
    ids = db.execute(columns(Customer, Customer.id).where(*where).order_by(*order).offset(offset).limit(limit))
    place = {customer_id: at for at, customer_id in enumerate(ids.scalars())}
    return sorted(with_ids(db, list(place)), key=lambda each: place[each.id])


def count(db: Db, *where: Condition) -> int:
    return int(db.execute(columns(Customer, func.count()).where(*where)).scalar_one())


def counts(db: Db, by: Sequence[str], *where: Condition) -> Sequence[Any]:
    """(*the values of those columns, how many)."""
    groups = [getattr(Customer, name) for name in by]
    return db.execute(columns(Customer, *groups, func.count()).where(*where).group_by(*groups)).all()


def sources(db: Db) -> list[str]:
    return [source for source, _count in counts(db, ["source"]) if source]


def values(db: Db, names: Sequence[str], *where: Condition) -> Iterator[Json]:
    """As plain rows, for an import or an export."""
    query = columns(Customer, *(getattr(Customer, name) for name in names)).where(*where).order_by(Customer.id)
    return (dict(zip(names, row, strict=True)) for row in db.execute(query))


def those(**wanted: Any) -> list[Condition]:
    return having(Customer, wanted)


def untouched_since(moment: datetime) -> Condition:
    return Customer.touched_at < moment


def added_between(since: datetime, until: datetime) -> Condition:
    return and_(Customer.added_at >= since, Customer.added_at < until)


def without_an_agent() -> Condition:
    return Customer.agent_id.is_(None)


def visible_to(agent_id: int | None) -> Condition:
    """None stands for a manager."""
    is_the_firms = and_(Customer.agent_id.is_(None), Customer.offered_at.is_(None))
    return true() if agent_id is None else or_(Customer.agent_id == agent_id, is_the_firms)


def delete(db: Db, ids: Sequence[int]) -> None:
    for batch in in_batches(ids):
        db.delete(Customer, Customer.id.in_(batch))


def give(db: Db, ids: Sequence[int], agent_id: int) -> None:
    for batch in in_batches(ids):
        db.update(Customer, Customer.id.in_(batch), agent_id=agent_id, changed_in=db.org.revision)


def move_on(db: Db, ids: Sequence[int], stage: Stage) -> None:
    """Those that are still before it."""
    for batch in in_batches(ids):
        db.update(Customer, Customer.id.in_(batch), Customer.stage.in_(OPEN[: OPEN.index(stage)]), stage=stage)
