"""What refers to a row, read from the schema's foreign keys.

Merging, handing over, undoing and erasing all go through here, so a new table takes part in each by its keys alone.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import func

from store.engine.db import Condition, Db, columns, in_batches
from store.engine.schema import metadata
from store.engine.tables import AboutAnyRow, Base, Habits, Owned

Rows = Mapping[type[Owned], Collection[int]]  # Ids, by table.


class Reference(NamedTuple):
    table: type[Owned]
    name: str  # Of the attribute that holds the other row's id.
    cascades: bool
    habits: Habits

    @property
    def column(self) -> Any:
        return getattr(self.table, self.name)

    @property
    def survives_an_erasure(self) -> bool:
        return not self.cascades and bool(self.column.nullable)


@cache
def tables() -> list[type[Owned]]:
    """Every table that belongs to an org, each after those that it refers to."""
    in_order = metadata().sorted_tables
    classes = {mapper.local_table: mapper.class_ for mapper in Base.registry.mappers}
    return [classes[table] for table in in_order if issubclass(classes[table], Owned)]


@cache
def to(target: type[Owned]) -> list[Reference]:
    found = []
    for table in tables():
        keys = metadata().tables[table.__tablename__].foreign_key_constraints
        for key in sorted(keys, key=lambda each: each.column_keys[-1]):
            if key.referred_table is target.__table__:
                found.append(Reference(table, key.column_keys[-1], key.ondelete == "CASCADE", key.info["habits"]))
    return found


def repoint(db: Db, old: Owned, new: Owned) -> None:
    """Make all that refers to one row refer to another."""
    for reference in to(type(old)):
        db.update(reference.table, reference.column == old.id, **{reference.name: new.id})
    for table in _tables_about_any_row():
        db.update(table, table.table_name == old.__tablename__, table.row_id == old.id, row_id=new.id)


def in_use(db: Db, target: type[Owned]) -> set[int]:
    """The ids of the rows that something has been done with, and that an undo must therefore leave."""
    used: set[int] = set()
    for reference in to(target):
        uses = columns(reference.table, reference.column).where(reference.habits.is_a_use()).distinct()
        used.update(db.execute(uses).scalars())
    return used


def going_with(db: Db, rows: Rows) -> dict[type[Owned], set[int]]:
    """Those rows, and all that an erasure of them takes along."""
    going: dict[type[Owned], set[int]] = defaultdict(set, {table: set(ids) for table, ids in rows.items()})
    for target in tables():
        for reference in to(target):
            if going[target] and not reference.survives_an_erasure:
                going[reference.table].update(_ids(db, reference.table, reference.column, going[target]))
    for table in _tables_about_any_row():
        for target, ids in list(going.items()):
            going[table].update(_ids(db, table, table.row_id, ids, table.table_name == target.__tablename__))
    return {table: ids for table, ids in going.items() if ids}


def erase(db: Db, rows: Rows) -> None:
    """Delete rows with all that goes with them. What is kept no longer says whose it was."""
    going = going_with(db, rows)
    for table in reversed(tables()):
        for batch in in_batches(sorted(going.get(table, ()))):
            for reference in to(table):
                if reference.survives_an_erasure:
                    db.update(reference.table, reference.column.in_(batch), **{reference.name: None})
            db.delete(table, table.id.in_(batch))


def work_in_hand(
    db: Db, member: type[Owned], giver_id: int | None, taker_id: int | None, about: Owned | None = None
) -> dict[Reference, list[int]]:
    """The rows that go along when a member's work changes hands: all of it, or what is `about` one row.

    With no giver it is anybody else's work on that row.
    """
    found = {}
    for reference in to(member):
        if not (follows := reference.habits.follows):
            continue
        where = [follows(db.now), reference.column == giver_id if giver_id else reference.column != taker_id]
        if about:
            links = [each.column == about.id for each in to(type(about)) if each.table is reference.table]
            if not links:
                continue
            where.append(links[0])
        query = columns(reference.table, reference.table.id).where(*where).order_by(reference.table.id)
        found[reference] = list(db.execute(query).scalars())
    return found


def hand_over(db: Db, work: Mapping[Reference, list[int]], taker_id: int) -> None:
    for reference, ids in work.items():
        values: dict[str, Any] = {reference.name: taker_id}
        if credit := reference.habits.credit:
            values[credit] = func.coalesce(getattr(reference.table, credit), reference.column)
        for batch in in_batches(ids):
            db.update(reference.table, reference.table.id.in_(batch), **values)


def _ids(db: Db, table: type[Owned], column: Any, among: Collection[int], *where: Condition) -> Iterator[int]:
    for batch in in_batches(sorted(among)):
        yield from db.execute(columns(table, table.id).where(column.in_(batch), *where)).scalars()


def _tables_about_any_row() -> list[type[AboutAnyRow]]:
    return [table for table in tables() if issubclass(table, AboutAnyRow)]
