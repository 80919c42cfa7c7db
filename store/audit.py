"""The record of every write."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import func

from store.db import Condition, Db, columns, rows
from store.tables import AuditEntry, Json, Member, Offer, Viewing

Span = tuple[datetime, datetime] | None

_DEALINGS: dict[str, type[Viewing | Offer]] = {"viewings": Viewing, "offers": Offer}
_SUBJECTS = {"customers": "customer_id", "properties": "property_id"}


def record(db: Db, tool: str, facts: Json, asked_by: Member, approved_by: Member) -> None:
    """Write down what this transaction has changed, and for which customer and property."""
    about: dict[str, int] = {}
    for change in reversed(db.journal):
        if change["table"] in _DEALINGS:
            dealing = db.one(_DEALINGS[change["table"]], change["id"])
            about |= {"customer_id": dealing.customer_id, "property_id": dealing.property_id}
        elif change["table"] in _SUBJECTS and "id" in change:
            about[_SUBJECTS[change["table"]]] = change["id"]
    people = {"asked_by": asked_by.user_id, "approved_by": approved_by.user_id}
    db.insert(AuditEntry, {"at": db.now, "tool": tool, "facts": facts, "changes": db.journal, **people, **about})


def latest(db: Db, limit: int, span: Span, **values: object) -> Sequence[AuditEntry]:
    return db.all(rows(AuditEntry).where(*_matching(span, values)).order_by(AuditEntry.id.desc()).limit(limit))


def counts(db: Db, span: Span, **values: object) -> Sequence[Any]:
    """(who asked, tool, how often)."""
    query = columns(AuditEntry, AuditEntry.asked_by, AuditEntry.tool, func.count()).where(*_matching(span, values))
    return db.execute(query.group_by(AuditEntry.asked_by, AuditEntry.tool).order_by(AuditEntry.tool)).all()


def _matching(span: Span, values: dict[str, object]) -> list[Condition]:
    where = [getattr(AuditEntry, name) == value for name, value in values.items() if value is not None]
    return [*where, AuditEntry.at >= span[0], AuditEntry.at < span[1]] if span else where
