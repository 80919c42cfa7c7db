"""One transaction, bound to one org.

On both databases a read takes no lock and sees what is committed; the first write locks. So nothing here trusts
an earlier read: safety comes from unique keys and from updates that state what they expect to find.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from sqlalchemy import (
    ColumnElement,
    CursorResult,
    Executable,
    Integer,
    Select,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from store.engine import postgres
from store.engine.tables import Json, Org, Owned, is_audited

Row = TypeVar("Row", bound=Owned)
Condition = ColumnElement[bool]

# Every statement that runs through a `Db` gets this parameter from it.
ORG = bindparam("bound_org", type_=Org.id.type)
_BATCH = 5000  # Both databases limit a statement's parameters.
_FEW = 100  # Rows. More are inserted faster with a statement each, as the driver sends those without waiting.


class Job(NamedTuple):
    """Work for the dispatcher. Equal jobs never run at once."""

    kind: Literal["advance", "deliver", "remind", "sync", "poll", "take_in"]
    org_id: int
    key: str


class Stale(Exception):
    """Someone else has changed a row since this worker read it."""


def rows(table: type[Row]) -> Select[Row]:
    """The bound org's rows of a table. Every query starts here or from `columns`."""
    return select(table).where(table.org_id == ORG)


def columns(table: type[Owned], *wanted: Any) -> Select[*tuple[Any, ...]]:
    return select(*wanted).select_from(table).where(table.org_id == ORG)


def having(table: type[Owned], values: Mapping[str, Any]) -> list[Condition]:
    """For each column, its value, or one of a tuple of values. None means any."""
    conditions = []
    for name, value in values.items():
        if value is not None:
            column = getattr(table, name)
            conditions.append(column.in_(value) if isinstance(value, tuple) else column == value)
    return conditions


def in_batches(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (values[start : start + _BATCH] for start in range(0, len(values), _BATCH))


class Db:
    def __init__(self, session: Session, org_id: int, now: datetime) -> None:
        self._session = session
        self.org_id = org_id
        self.now = now
        self.jobs: set[Job] = set()
        self.journal: list[Json] = []  # What has been changed, for the record.
        self.touched: list[Owned | Org] = []
        self.customers_shown: set[int] = set()  # The ids of those whose details a tool has put into its answer.
        self.has_shown_secrets = False  # Such as an owner's phone, or a document for managers.

    @cached_property
    def org(self) -> Org:
        return self._session.scalars(_THE_ORG, {ORG.key: self.org_id}).one()

    @cached_property
    def is_postgres(self) -> bool:
        return self._session.get_bind().dialect.name == "postgresql"

    @property
    def driver(self) -> Any:
        """The driver's own connection, inside this transaction."""
        if self.is_postgres:
            postgres.begin(self._session.connection())
        return self._session.connection().connection.driver_connection

    @property
    def may_have_written(self) -> bool:
        """On PostgreSQL it is taken to have, as nothing is gained there by putting a write off."""
        return self.is_postgres or bool(self.driver.in_transaction)

    def execute(self, statement: Executable, **values: Any) -> CursorResult[*tuple[Any, ...]]:
        return self._session.connection().execute(statement, {ORG.key: self.org_id, **values})

    def all(self, query: Select[Row], **values: Any) -> Sequence[Row]:
        return self._session.scalars(query, {ORG.key: self.org_id, **values}).all()

    def first(self, query: Select[Row], **values: Any) -> Row | None:
        return self._session.scalars(query, {ORG.key: self.org_id, **values}).first()

    def together(self, query: Select[*tuple[Any, ...]], **values: Any) -> Sequence[Any] | None:
        """Like `first`, for a query of several tables' rows."""
        return self._session.execute(query, {ORG.key: self.org_id, **values}).first()

    def get(self, table: type[Row], row_id: int) -> Row | None:
        return self.first(_by_id(table), row_id=row_id)

    def one(self, table: type[Row], row_id: int) -> Row:
        if row := self.get(table, row_id):
            return row
        raise Stale(f"A row of {table.__tablename__} is gone")

    def add(self, row: Row) -> Row:
        row.org_id = self.org_id
        self._session.add(row)
        self._session.flush()
        self._note(row, None, lambda: _values(row))
        return row

    def insert(self, table: type[Owned], *values: Mapping[str, Any]) -> None:
        """Like `add`, for rows that nobody reads back."""
        if values:
            statement = _insert(table, as_one=self.is_postgres and 1 < len(values) <= _FEW)
            self._session.connection().execute(statement, [{**row, "org_id": self.org_id} for row in values])

    def insert_unless_there(self, table: type[Owned], values: Mapping[str, Any]) -> None:
        dialect = postgresql if self.is_postgres else sqlite
        self._session.connection().execute(
            dialect.insert(table).on_conflict_do_nothing(), {**values, "org_id": self.org_id}
        )

    def change(self, row: Owned | Org, /, *, expecting: str | None = None, **values: Any) -> None:
        """Update a row. `expecting` names a column that must still be as it was read, or this raises `Stale`."""
        self._change(row, expecting, values, alone=False)

    def change_alone(self, row: Owned, /, *, expecting: str | None = None, **values: Any) -> None:
        """Like `change`, for one that no later write depends on. It may commit at once, unless one came before it."""
        self._change(row, expecting, values, alone=True)

    def _change(self, row: Owned | Org, expecting: str | None, values: Json, *, alone: bool) -> None:
        statement = _update(type(row), expecting, alone=alone)
        expected = {"expected": getattr(row, expecting)} if expecting else {}
        if not self.execute(statement, row_id=row.id, **expected, **values).rowcount:
            raise Stale(f"A row of {row.__tablename__} has changed")
        before = {name: getattr(row, name) for name in values}
        for name, value in values.items():
            set_committed_value(row, name, value)
        self._note(row, before, lambda: values)

    def remove(self, row: Owned) -> None:
        if not self.delete(type(row), type(row).id == row.id):
            raise Stale(f"A row of {row.__tablename__} is gone")
        self._note(row, _values(row), lambda: None)
        self.touched = [each for each in self.touched if each is not row]  # The record cannot refer to it.

    def update(self, table: type[Owned], *where: Condition, **values: Any) -> int:
        return self.execute(update(table).where(table.org_id == ORG, *where).values(values)).rowcount

    def delete(self, table: type[Owned], *where: Condition) -> int:
        return self.execute(delete(table).where(table.org_id == ORG, *where)).rowcount

    def take_write_turn(self, seen: int) -> bool:
        """Wait to be the org's only writer. False if another has written since revision `seen`: then check again."""
        self.execute(_RAISE_REVISION)
        revision = self.execute(_REVISION).scalar_one()
        set_committed_value(self.org, "revision", revision)
        if revision != seen + 1:
            self._session.expire_all()
        return bool(revision == seen + 1)

    def read_afresh(self) -> None:
        """After a write through the driver, which the rows that are in hand know nothing of."""
        self._session.expire_all()

    def lock(self, name: str) -> None:
        """Keep other replicas out until the commit. SQLite has only one."""
        if self.is_postgres:
            self.execute(_LOCK, org=self.org_id % 2**31, name=name)

    def allow_slow_work(self) -> None:
        """For a job that computes between statements, or that writes many rows."""
        if self.is_postgres:
            postgres.allow_slow_work(self._session.connection())

    def rollback(self) -> None:
        self._session.rollback()
        self.jobs.clear()
        self.forget_changes()

    def forget_changes(self) -> None:
        self.journal.clear()
        self.touched.clear()

    def _note(self, row: Owned | Org, before: Json | None, after: Callable[[], Json | None]) -> None:
        if not row.audited:
            return
        change = {"before": _audited(row, before), "after": _audited(row, after())}
        if any(change.values()):
            self.touched.append(row)
            self.journal.append({"table": row.__tablename__, "id": row.id, **change})


_LOCK = select(func.pg_advisory_xact_lock(bindparam("org", type_=Integer), func.hashtext(bindparam("name"))))
_THE_ORG = select(Org).where(Org.id == ORG)
_RAISE_REVISION = update(Org).where(Org.id == ORG).values(revision=Org.revision + 1)
_REVISION = select(Org.revision).where(Org.id == ORG)


def _values(row: Owned) -> Json:
    return {name: value for name, value in vars(row).items() if name in row.__table__.c and value is not None}


def _audited(row: Owned | Org, values: Json | None) -> Json | None:
    table = row.__table__.c
    return {name: value for name, value in (values or {}).items() if is_audited(table[name])} or None


# Building a statement costs more than running it, so the common ones are built once.
@cache
def _by_id(table: type[Row]) -> Select[Row]:
    return rows(table).where(table.id == bindparam("row_id"))


@cache
def _insert(table: type[Owned], *, as_one: bool) -> Executable:
    """SQLAlchemy puts several rows into one statement only if that returns something."""
    return insert(table).return_defaults(table.id) if as_one else insert(table).inline()


@cache
def _update(table: type[Owned | Org], expecting: str | None, *, alone: bool) -> Executable:
    owner = table.org_id if issubclass(table, Owned) else Org.id
    statement = update(table).where(owner == ORG, table.id == bindparam("row_id"))
    statement = statement.execution_options(**{postgres.ALONE: alone})
    return statement.where(getattr(table, expecting) == bindparam("expected")) if expecting else statement
