"""The text of every row, read from the schema, so that an erasure finds a customer wherever they were written down."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import JSON, Text, cast, inspect, null

from store.chat.conversations import Conversation
from store.engine import references
from store.engine.db import Db, columns, rows
from store.engine.tables import Owned
from store.firm import members
from store.firm.audit import AuditEntry
from store.firm.members import Member


class Writing(NamedTuple):
    table: type[Owned]
    row_id: int
    conversation_id: int | None  # If the row is part of one.
    author: str | None  # The user who wrote it, where that is known.
    text: str


def writings(db: Db) -> Iterator[Writing]:
    user_ids = {member.id: member.user_id for member in members.every(db)}
    for table in references.tables():
        texts = [cast(getattr(table, name), Text) for name in _text_columns(table)]
        query = columns(table, table.id, _conversation_of(table), _author_of(table), *texts)
        for row_id, conversation_id, author, *written in db.execute(query) if texts else ():
            text = "\n".join(filter(None, written))
            yield Writing(table, row_id, conversation_id, user_ids.get(author, author), text)


def blot(db: Db, table: type[Owned], row_id: int, without_them: Callable[[str], str]) -> None:
    def blotted(value: Any) -> Any:
        if isinstance(value, dict):
            return {without_them(name): blotted(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(blotted, value))
        return without_them(value) if isinstance(value, str) else value

    names = _text_columns(table)
    for row in db.execute(columns(table, *(getattr(table, name) for name in names)).where(table.id == row_id)).all():
        changed = {name: blotted(value) for name, value in zip(names, row, strict=True) if blotted(value) != value}
        if changed:
            db.update(table, table.id == row_id, **changed)


def who_dealt_with(db: Db, customer_id: int) -> set[str]:
    return set(
        db.execute(columns(AuditEntry, AuditEntry.asked_by).where(AuditEntry.customer_id == customer_id)).scalars()
    )


def shows_no_use_of(db: Db, tools: Collection[str], customer_id: int, added_at: datetime | None) -> bool:
    """Whether the record goes back to a customer's adding, and has none of those tools since."""
    first = db.first(rows(AuditEntry).where(AuditEntry.customer_id == customer_id).order_by(AuditEntry.id).limit(1))
    if not (first and added_at) or first.at > added_at:
        return False
    return not db.first(rows(AuditEntry).where(AuditEntry.id > first.id, AuditEntry.tool.in_(tools)).limit(1))


def count_records(db: Db, customer_id: int) -> int:
    return len(db.execute(columns(AuditEntry, AuditEntry.id).where(AuditEntry.customer_id == customer_id)).all())


def empty_records(db: Db, customer_id: int) -> None:
    """Who did something, and when, stays on record. To whom does not."""
    db.update(AuditEntry, AuditEntry.customer_id == customer_id, facts={"Customer": "erased"}, changes=[])


def _text_columns(table: type[Owned]) -> list[str]:
    return [name for name, column in inspect(table).columns.items() if isinstance(column.type, Text | JSON)]


def _conversation_of(table: type[Owned]) -> Any:
    if table is Conversation:
        return Conversation.id
    return next((each.column for each in references.to(Conversation) if each.table is table), null())


def _author_of(table: type[Owned]) -> Any:
    """A column with a user's id, or with the member whose own row it is."""
    owners = [each.column for each in references.to(Member) if each.table is table and each.cascades]
    user_ids = [getattr(table, name) for name in ("author", "asked_by") if name in _text_columns(table)]
    return next(iter([*user_ids, *owners]), null())
