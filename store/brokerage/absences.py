"""Who is away, and what they have lent to a colleague meanwhile."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Index, UniqueConstraint, true
from sqlalchemy.orm import Mapped, relationship

from store.brokerage.customers import Customer
from store.engine.db import Db, columns, in_batches, rows
from store.engine.references import Rows
from store.engine.tables import AboutAnyRow, Owned, referable, within_org
from store.firm.members import Member


class Absence(Owned):
    """A member's present or next absence. The row goes when they are back."""

    __tablename__ = "absences"
    __table_args__ = referable(
        within_org("member_id", "members", cascades=True),
        within_org("cover_id", "members", cascades=False),
        UniqueConstraint("org_id", "member_id"),
    )
    audited = True

    member_id: Mapped[int]
    cover_id: Mapped[int | None]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    has_begun: Mapped[bool]  # Their work has been lent, and their waiting leads have moved on.

    member: Mapped[Member] = relationship(
        viewonly=True, lazy="joined", foreign_keys="[Absence.org_id, Absence.member_id]"
    )
    cover: Mapped[Member | None] = relationship(
        viewonly=True, lazy="joined", foreign_keys="[Absence.org_id, Absence.cover_id]"
    )


class Loan(AboutAnyRow):
    """A customer, or a piece of work, that goes back when an absence ends. Lent on, it has a second, later loan."""

    __tablename__ = "loans"
    __table_args__ = (
        within_org("absence_id", "absences", cascades=True),
        within_org("lender_id", "members", cascades=True, follows=lambda _now: true()),
        within_org("holder_id", "members", cascades=True),
        Index(None, "org_id", "absence_id"),
        Index(None, "org_id", "table_name", "row_id"),
    )

    absence_id: Mapped[int]
    lender_id: Mapped[int]  # To whom it goes back.
    holder_id: Mapped[int]  # Who has it on loan. If anyone else has it, it was given to them, and stays.


def every(db: Db) -> Sequence[Absence]:
    return db.all(rows(Absence).order_by(Absence.starts_at, Absence.id))


def of(db: Db, member_id: int) -> Absence | None:
    return db.first(rows(Absence).where(Absence.member_id == member_id))


def who_is_away(db: Db) -> set[int]:
    away = columns(Absence, Absence.member_id).where(Absence.starts_at <= db.now, Absence.ends_at > db.now)
    return set(db.execute(away).scalars())


def loans_in(db: Db, absence_id: int) -> Sequence[Loan]:
    return db.all(rows(Loan).where(Loan.absence_id == absence_id).order_by(Loan.id))


def loans_of(db: Db, lent: Rows) -> list[Loan]:
    found: list[Loan] = []
    for table, ids in lent.items():
        for batch in in_batches(sorted(ids)):
            found += db.all(rows(Loan).where(Loan.table_name == table.__tablename__, Loan.row_id.in_(batch)))
    return found


def customers_lent_by(db: Db, lender_ids: Collection[int]) -> Sequence[Any]:
    """(id, name, phone, who has them, when the absence ends) of each."""
    lent = columns(Loan, Customer.id, Customer.name, Customer.phone, Member.name, Absence.ends_at).select_from(Loan)
    lent = lent.join(Customer, Customer.id == Loan.row_id).join(Member, Member.id == Loan.holder_id)
    lent = lent.join(Absence, Absence.id == Loan.absence_id)
    return db.execute(lent.where(Loan.table_name == Customer.__tablename__, Loan.lender_id.in_(lender_ids))).all()


def lend(db: Db, absence: Absence, holder_id: int, lent: Rows) -> None:
    terms = {"absence_id": absence.id, "lender_id": absence.member_id, "holder_id": holder_id}
    for table, ids in lent.items():
        db.insert(Loan, *(terms | {"table_name": table.__tablename__, "row_id": each} for each in ids))


def move(db: Db, loan_ids: Sequence[int], holder_id: int) -> None:
    for batch in in_batches(loan_ids):
        db.update(Loan, Loan.id.in_(batch), holder_id=holder_id)


def forget(db: Db, loan_ids: Sequence[int]) -> None:
    for batch in in_batches(loan_ids):
        db.delete(Loan, Loan.id.in_(batch))
