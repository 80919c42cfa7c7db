"""The record of each import, and what was learnt of the sheet that it came from."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint, func
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Db, columns, having, rows
from store.engine.tables import Json, Owned, referable, within_org
from store.firm.members import Member


class Source(Owned):
    """A sheet or feed that is imported again and again."""

    __tablename__ = "sources"
    __table_args__ = referable(UniqueConstraint("org_id", "kind", "name"))

    kind: Mapped[str]
    name: Mapped[str]
    headers: Mapped[list[Any]]
    corrections: Mapped[Json]  # The `set`, `map` and `sheet` that it was last imported with.


class Import(Owned):
    __tablename__ = "imports"
    __table_args__ = referable(within_org("member_id", "members", cascades=False))

    kind: Mapped[str]
    source: Mapped[str]
    file: Mapped[str]
    at: Mapped[datetime]
    member_id: Mapped[int]
    revision: Mapped[int]  # The org's, with which the rows that it wrote are marked.
    counts: Mapped[Json]
    before: Mapped[Json] = mapped_column(deferred=True)  # What it overwrote, by row id.
    undone_at: Mapped[datetime | None]

    member: Mapped[Member] = relationship(viewonly=True, lazy="joined")


def sources(db: Db, kind: str | None = None) -> Sequence[Source]:
    return db.all(rows(Source).where(*having(Source, {"kind": kind})).order_by(Source.id.desc()))


def latest(db: Db, limit: int, **values: Any) -> Sequence[Import]:
    return db.all(rows(Import).where(*having(Import, values)).order_by(Import.id.desc()).limit(limit))


def count(db: Db, **values: Any) -> int:
    return int(db.execute(columns(Import, func.count()).where(*having(Import, values))).scalar_one())


def forget_what_was_overwritten(db: Db, kind: str, row_id: int) -> None:
    for record in db.all(rows(Import).where(Import.kind == kind)):
        if str(row_id) in record.before:
            db.change(record, before={each: old for each, old in record.before.items() if each != str(row_id)})
