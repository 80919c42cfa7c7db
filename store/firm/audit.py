"""The record of every write."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Index, Text, and_, cast, false, func, or_
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.database import to_json
from store.engine.db import Condition, Db, columns, having, rows
from store.engine.tables import Json, Owned, within_org
from store.firm.members import Member


class AuditEntry(Owned):
    __tablename__ = "audit"
    __table_args__ = (
        within_org("customer_id", "customers", cascades=False, is_a_use=false),
        within_org("listing_id", "properties", cascades=False, is_a_use=false),
        Index(None, "org_id", "at"),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "listing_id"),
    )

    at: Mapped[datetime]
    tool: Mapped[str]
    asked_by: Mapped[str]  # Slack user ids, as the record outlives any renaming. Or a surface, for its own change.
    approved_by: Mapped[str]
    facts: Mapped[Json]
    changes: Mapped[list[Any]]
    customer_id: Mapped[int | None]
    listing_id: Mapped[int | None] = mapped_column("property_id", key="listing_id")


def record(db: Db, tool: str, facts: Json, asked_by: Member, approved_by: Member) -> None:
    """Write down what this transaction has changed, and for which customer and listing."""
    entry = {"at": db.now, "tool": tool, "facts": facts, "changes": db.journal}
    entry |= {"asked_by": asked_by.user_id, "approved_by": approved_by.user_id}
    for row in reversed(db.touched):  # So the first row that was touched decides.
        for table, column in (("customers", "customer_id"), ("properties", "listing_id")):
            its_id = row.id if row.__tablename__ == table else getattr(row, column, None)
            if its_id:
                entry[column] = its_id
    db.insert(AuditEntry, entry)


def record_a_demotion(db: Db, member: Member) -> None:
    """Write down that their surface has taken a manager's rights from someone. No tool of ours was asked to."""
    by = {"asked_by": member.surface, "approved_by": member.surface}
    facts = {"Colleague": member.name, "Role": f"manager → {member.role}"}
    db.insert(AuditEntry, {"at": db.now, "tool": "set_role", "facts": facts, "changes": [], **by})


def during(since: datetime, until: datetime) -> Condition:
    return and_(AuditEntry.at >= since, AuditEntry.at < until)


def about_listing(db: Db, listing_id: int, ref: str) -> Condition:
    """An import is about many listings, and names them by their refs."""
    written = cast(AuditEntry.changes, Text)
    likely = rows(AuditEntry).where(AuditEntry.listing_id.is_(None), written.contains(to_json(ref), autoescape=True))
    imports = [entry.id for entry in db.all(likely) if any(ref in refs_in(change) for change in entry.changes)]
    return or_(AuditEntry.listing_id == listing_id, AuditEntry.id.in_(imports))


def refs_in(change: Json) -> list[str]:
    return [change["ref"]] if "ref" in change else change.get("refs", [])


def latest(db: Db, offset: int, limit: int, *where: Condition, **values: object) -> Sequence[AuditEntry]:
    query = rows(AuditEntry).where(*where, *having(AuditEntry, values))
    return db.all(query.order_by(AuditEntry.id.desc()).offset(offset).limit(limit))


def counts(db: Db, *where: Condition, **values: object) -> Sequence[Any]:
    """(who asked, tool, how often)."""
    query = columns(AuditEntry, AuditEntry.asked_by, AuditEntry.tool, func.count())
    query = query.where(*where, *having(AuditEntry, values))
    return db.execute(query.group_by(AuditEntry.asked_by, AuditEntry.tool).order_by(AuditEntry.tool)).all()
