"""The record of each import: what its sheet said of each row, what that changed, and what was learnt of the sheet."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index, Text, UniqueConstraint, and_, cast, func
from sqlalchemy.orm import Mapped, aliased, mapped_column, relationship

from store.engine.database import to_json
from store.engine.db import Db, columns, having, in_batches, rows
from store.engine.tables import AboutAnyRow, Json, Owned, UtcTime, referable, within_org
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
    undone_at: Mapped[datetime | None]

    member: Mapped[Member] = relationship(viewonly=True, lazy="joined")


class ImportedRow(AboutAnyRow):
    """What one import heard of one row, and did to it. There is none for a row of which it had no news."""

    __tablename__ = "imported_rows"
    __table_args__ = (
        within_org("import_id", "imports", cascades=True),
        Index(None, "org_id", "import_id"),
        Index(None, "org_id", "table_name", "row_id"),
    )

    import_id: Mapped[int]
    key: Mapped[str]  # By which the sheet knows the row.
    said: Mapped[Json]  # The cells that differ from what the source had said under that key.
    is_added: Mapped[bool] = mapped_column(server_default="0")
    # The cells that it changed. They are null if it changed nothing, or has been undone.
    before: Mapped[Json | None] = mapped_column(JSON(none_as_null=True))
    after: Mapped[Json | None] = mapped_column(JSON(none_as_null=True))
    held: Mapped[Json | None] = mapped_column(JSON(none_as_null=True))  # The sheet's values that wait for a click.


def sources(db: Db, kind: str | None = None) -> Sequence[Source]:
    return db.all(rows(Source).where(*having(Source, {"kind": kind})).order_by(Source.id.desc()))


def latest(db: Db, limit: int) -> Sequence[Import]:
    return db.all(rows(Import).order_by(Import.id.desc()).limit(limit))


def count(db: Db) -> int:
    return int(db.execute(columns(Import, func.count())).scalar_one())


def note_additions(db: Db, record: Import, table: type[Owned], added: Iterable[tuple[int, str, Json]]) -> None:
    """Each is (row id, key, what was said). They go through the driver, as there may be half a million."""
    names = ("org_id", "import_id", "table_name", "is_added", "row_id", "key", "said")
    marks = ["%s" if db.is_postgres else "?"] * len(names)
    about = (db.org_id, record.id, table.__tablename__, True)
    db.driver.cursor().executemany(
        f"INSERT INTO imported_rows ({', '.join(names)}) VALUES ({', '.join(marks)})",
        ((*about, row_id, key, to_json(said)) for row_id, key, said in added),
    )


def said_of(db: Db, table: type[Owned], row_id: int | None = None) -> Iterator[tuple[int, str, str, str]]:
    """(row id, source, key, the cells as JSON), oldest first. As text they take a fraction of the memory."""
    wanted = (ImportedRow.row_id, Import.source, ImportedRow.key, cast(ImportedRow.said, Text))
    query = _log(table, *wanted).where(*having(ImportedRow, {"row_id": row_id}))
    return ((row_id, source, key, said) for row_id, source, key, said in db.execute(query))


def additions(db: Db, table: type[Owned]) -> Sequence[Any]:
    """Each has `row_id`, and its import's `import_id`, `source` and `undone_at`."""
    wanted = (ImportedRow.row_id, ImportedRow.import_id, Import.source, Import.undone_at)
    return db.execute(_log(table, *wanted).where(ImportedRow.is_added)).all()


def changes(db: Db, table: type[Owned]) -> Sequence[Any]:
    """Those that have not been undone, oldest first. Each has `id`, `row_id`, `import_id`, `before` and `after`."""
    wanted = (ImportedRow.id, ImportedRow.row_id, ImportedRow.import_id, ImportedRow.before, ImportedRow.after)
    return db.execute(_log(table, *wanted).where(ImportedRow.after.is_not(None))).all()


def differences(db: Db, **values: Any) -> Sequence[ImportedRow]:
    query = rows(ImportedRow).where(ImportedRow.held.is_not(None), *having(ImportedRow, values))
    return db.all(query.order_by(ImportedRow.id))


def forget(db: Db, record: Import, *, but_not_what_was_said: bool) -> None:
    """The entry of a row that it added stays for as long as the row does."""
    its_own = ImportedRow.import_id == record.id
    if not but_not_what_was_said:
        db.delete(ImportedRow, its_own, ~ImportedRow.is_added)
    db.update(ImportedRow, its_own, ~ImportedRow.is_added, before=None, after=None, held=None)


def forget_echoes(db: Db, record: Import, linked_sources: Collection[str]) -> None:
    """What later imports only repeated of its changes is news again, once those are undone.

    A linked sheet is left as it is, or it would bring them back by itself.
    """
    own = aliased(ImportedRow)
    is_the_same_row = and_(own.table_name == ImportedRow.table_name, own.row_id == ImportedRow.row_id)
    echoes = columns(ImportedRow, ImportedRow.id, ImportedRow.said, own.said).join(own, is_the_same_row)
    echoes = echoes.join(Import, Import.id == ImportedRow.import_id).where(Import.source.not_in(linked_sources))
    is_a_later_one = and_(ImportedRow.import_id > record.id, ImportedRow.after.is_(None), ImportedRow.held.is_(None))
    is_a_change = and_(own.org_id == ImportedRow.org_id, own.import_id == record.id, own.after.is_not(None))
    for entry_id, said, undone in db.execute(echoes.where(is_a_later_one, is_a_change)).all():
        left = {name: value for name, value in said.items() if value != undone.get(name)}
        db.update(ImportedRow, ImportedRow.id == entry_id, said=left)


def cells(db: Db, table: type[Owned], names: Sequence[str], ids: Collection[int] | None = None) -> Iterator[Json]:
    """Those columns of those rows, or of all, as JSON can hold them."""
    query = columns(table, *(getattr(table, name) for name in names)).order_by(table.id)
    queries = [query] if ids is None else [query.where(table.id.in_(batch)) for batch in in_batches(sorted(ids))]
    for row in (row for each in queries for row in db.execute(each).all()):
        plain = (value.isoformat() if isinstance(value, datetime) else value for value in row)
        yield dict(zip(names, plain, strict=True))


def as_columns(table: type[Owned], values: Json) -> Json:
    """Cells as their table holds them, without those that it has no column for."""
    kinds = {name: table.__table__.c[name].type for name in values if name in table.__table__.c}
    return {
        name: datetime.fromisoformat(values[name]) if isinstance(kind, UtcTime) and values[name] else values[name]
        for name, kind in kinds.items()
    }


def _log(table: type[Owned], *wanted: Any) -> Any:
    query = columns(ImportedRow, *wanted).join(Import, Import.id == ImportedRow.import_id)
    return query.where(ImportedRow.table_name == table.__tablename__).order_by(ImportedRow.id)
