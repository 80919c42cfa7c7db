"""Customers, and the queries that find and count them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    Executable,
    Index,
    UniqueConstraint,
    and_,
    bindparam,
    case,
    false,
    func,
    literal,
    or_,
    true,
    union_all,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.by_hand import SetByHand
from store.engine.db import Condition, Db, columns, having, in_batches, rows
from store.engine.tables import UNAUDITED, Json, Owned, State, referable, within_org
from store.firm.members import AgentIds, Member


class Stage(StrEnum):
    NEW = "new"
    CONTACTED = "contacted"
    VIEWING = "viewing"
    NEGOTIATING = "negotiating"
    WON = "won"
    LOST = "lost"


OPEN = (Stage.NEW, Stage.CONTACTED, Stage.VIEWING, Stage.NEGOTIATING)


class Stated:
    """The columns that a sheet or a person can state."""

    name: Mapped[str]
    phone: Mapped[str | None]
    other_phone: Mapped[str | None]
    email: Mapped[str | None]
    notes: Mapped[str | None]  # Those that have no date or author. The others are rows of their own.
    needs: Mapped[Json] = mapped_column(default=dict)
    stage: Mapped[Stage] = mapped_column(State(Stage), server_default="new")  # Only `stages.derive` sets it.
    is_hot: Mapped[bool] = mapped_column(server_default="0")
    source: Mapped[str | None]
    language: Mapped[str | None]


class Customer(Stated, SetByHand, Owned):
    __tablename__ = "customers"
    __table_args__ = referable(
        within_org("agent_id", "members", cascades=False),
        within_org("first_agent_id", "members", cascades=False),
        within_org("last_agent_id", "members", cascades=False),
        UniqueConstraint("org_id", "phone"),
        Index(None, "org_id", "other_phone"),
        # These are wide enough to find a name, and to count, without reading a row.
        Index("ix_customers_names", "org_id", "sound", "name", "agent_id", "offered_at"),
        Index("ix_customers_pipeline", "org_id", "stage", "agent_id", "touched_at", "offered_at", "is_hot"),
        Index("ix_customers_sources", "org_id", "source", "stage", "agent_id", "added_at"),
        Index(None, "org_id", "touched_at"),
        Index(None, "org_id", "added_at"),
    )
    audited = True

    sound: Mapped[str] = mapped_column(info=UNAUDITED)  # The name's consonants, alike in both scripts.
    agent_id: Mapped[int | None]  # Empty for a customer of the whole firm, and for a lead that is on offer.
    # A hand-over fills these, so that the past stays with those who did it.
    first_agent_id: Mapped[int | None]  # To whom they first came.
    last_agent_id: Mapped[int | None]  # Who had them when they were won or lost.
    stated_stage: Mapped[Stage | None] = mapped_column(State(Stage))  # The latest word of a person, or of a sheet.
    stated_at: Mapped[datetime | None]  # A viewing after this outweighs it. With none, any viewing does.
    added_at: Mapped[datetime | None]
    # The last note, viewing, offer or mail; before any, when they were added.
    touched_at: Mapped[datetime | None] = mapped_column(info=UNAUDITED)
    offered_at: Mapped[datetime | None]  # Set while they are a lead that anyone may claim.
    added_in: Mapped[int | None] = mapped_column(info=UNAUDITED)  # The org's revision.

    agent: Mapped[Member | None] = relationship(
        viewonly=True, lazy="joined", foreign_keys="[Customer.org_id, Customer.agent_id]"
    )


class Alias(Owned):
    """A phone, an email or a name that a customer has had, or that came with a record that was merged into theirs."""

    __tablename__ = "aliases"
    __table_args__ = (
        within_org("customer_id", "customers", cascades=True, is_a_use=false),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "value"),
    )

    customer_id: Mapped[int]
    kind: Mapped[str]  # phone, email, name, or the id of a merged record.
    value: Mapped[str]  # An email is in lower case.
    is_current: Mapped[bool]  # Then it still finds them. One that was corrected only tells a sheet's old row.
    revision: Mapped[int | None]  # Of the import that replaced it.


IS_HOT = and_(Customer.stage.in_(OPEN), or_(Customer.is_hot, Customer.stage.in_((Stage.VIEWING, Stage.NEGOTIATING))))


def _ids_by(*ways: Condition) -> Executable:
    """A query for each, so that each can use its index. They go as one, as every new lead asks them all."""
    each = [columns(Customer, Customer.id, literal(rank).label("way")).where(way) for rank, way in enumerate(ways)]
    return union_all(*each).order_by("way", "id")


_WITH_IDS = rows(Customer).where(Customer.id.in_(bindparam("ids", expanding=True)))
_VALUE = bindparam("value", type_=Customer.phone.type)
_HAS_THE_ALIAS = Customer.id.in_(columns(Alias, Alias.customer_id).where(Alias.value == _VALUE, Alias.is_current))
_BY_PHONE = _ids_by(Customer.phone == _VALUE, Customer.other_phone == _VALUE, _HAS_THE_ALIAS)
_BY_EMAIL = _ids_by(func.lower(Customer.email) == _VALUE, _HAS_THE_ALIAS)


def with_phone(db: Db, phone: str) -> Sequence[Customer]:
    return _with_any(db, _BY_PHONE, phone)


def with_email(db: Db, email: str) -> Sequence[Customer]:
    return _with_any(db, _BY_EMAIL, email.lower())


def keep_former_id(db: Db, customer_id: int, former_id: int) -> None:
    db.insert(Alias, {"customer_id": customer_id, "kind": "id", "value": f"#{former_id}", "is_current": True})


def with_former_id(db: Db, former_id: int) -> Sequence[Customer]:
    """The one into whom the record with that id was merged."""
    return with_ids(db, [each.customer_id for each in aliases(db, kind="id", value=f"#{former_id}")])


def _with_any(db: Db, ids: Executable, value: str) -> Sequence[Customer]:
    return with_ids(db, db.execute(ids, value=value).scalars().all())


def aliases(db: Db, **values: Any) -> Sequence[Alias]:
    return db.all(rows(Alias).where(*having(Alias, values)).order_by(Alias.id))


def forget_aliases(db: Db, revision: int) -> None:
    db.delete(Alias, Alias.revision == revision)


def with_ids(db: Db, ids: Sequence[int]) -> list[Customer]:
    """In the order of those ids, and each once."""
    batches = (db.all(_WITH_IDS, ids=list(batch)) for batch in in_batches(ids))
    found = {each.id: each for batch in batches for each in batch}
    return [found[each] for each in dict.fromkeys(ids) if each in found]


def names_sounding_like(db: Db, sounds: Iterable[str], agent_ids: AgentIds) -> Sequence[str]:
    alike = [(" " + Customer.sound + " ").contains(f" {sound} ") for sound in sounds]
    found = (
        columns(Customer, Customer.name).where(*alike, visible_to(agent_ids)).group_by(Customer.sound, Customer.name)
    )
    return db.execute(found.order_by(func.min(Customer.id))).scalars().all()


def named(db: Db, names: Sequence[str], sounds: Sequence[str], agent_ids: AgentIds, limit: int) -> Sequence[Customer]:
    """`sounds` are those of the names, by which the index finds them."""
    found = rows(Customer).where(Customer.sound.in_(sounds), Customer.name.in_(names), visible_to(agent_ids))
    return sorted(db.all(found.limit(limit)), key=lambda each: each.id) if names else []


def page(db: Db, where: Sequence[Condition], offset: int, limit: int, *, coldest_first: bool) -> list[Customer]:
    order = (Customer.touched_at, Customer.id) if coldest_first else (Customer.touched_at.desc(), Customer.id.desc())
    ids = db.execute(columns(Customer, Customer.id).where(*where).order_by(*order).offset(offset).limit(limit))
    return with_ids(db, ids.scalars().all())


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


def without_an_agent() -> Condition:
    return Customer.agent_id.is_(None)


def visible_to(agent_ids: AgentIds) -> Condition:
    """Those agents' customers, and the whole firm's."""
    is_the_firms = and_(Customer.agent_id.is_(None), Customer.offered_at.is_(None))
    return true() if agent_ids is None else or_(Customer.agent_id.in_(agent_ids), is_the_firms)


def credited_to(agent_ids: AgentIds, *, as_they_came: bool) -> list[Condition]:
    """For a report on some agents. A hand-over moves only the clients who are still open, and only from now on."""
    if agent_ids is None:
        return []
    return [credited_agent(as_they_came=as_they_came).in_(agent_ids)]


def credited_agent(*, as_they_came: bool) -> Any:
    while_open = func.coalesce(Customer.first_agent_id, Customer.agent_id) if as_they_came else Customer.agent_id
    at_the_end = func.coalesce(Customer.last_agent_id, Customer.agent_id)
    return case((Customer.stage.in_(OPEN), while_open), else_=at_the_end)


def give(db: Db, ids: Sequence[int], agent_id: int) -> None:
    credit = {
        "first_agent_id": func.coalesce(Customer.first_agent_id, Customer.agent_id),
        "last_agent_id": case((Customer.stage.not_in(OPEN), func.coalesce(Customer.last_agent_id, Customer.agent_id))),
    }
    for batch in in_batches(ids):
        db.update(Customer, Customer.id.in_(batch), **credit, agent_id=agent_id)
