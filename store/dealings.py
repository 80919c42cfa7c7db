"""Finding viewings and offers."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import func, or_

from store.db import Condition, Db, columns, rows
from store.tables import Member, Offer, Viewing

LONGEST_VIEWING = timedelta(hours=8)


def _having(table: type[Viewing | Offer], values: dict[str, Any]) -> list[Condition]:
    given = ((getattr(table, name), value) for name, value in values.items() if value is not None)
    return [column.in_(value) if isinstance(value, tuple) else column == value for column, value in given]


def _between(since: datetime | None, until: datetime | None) -> list[Condition]:
    return [*([Viewing.starts_at >= since] if since else []), *([Viewing.starts_at < until] if until else [])]


def viewings(
    db: Db, since: datetime | None, until: datetime | None = None, *, limit: int | None = None, **values: Any
) -> Sequence[Viewing]:
    """Those that start in a span and have these column values; None means any."""
    query = rows(Viewing).where(*_between(since, until), *_having(Viewing, values))
    return db.all(query.order_by(Viewing.starts_at, Viewing.id).limit(limit))


def viewings_per_agent(db: Db, since: datetime | None, until: datetime | None, **values: Any) -> list[tuple[str, int]]:
    query = columns(Viewing, Member.name, func.count()).join(Member, Member.id == Viewing.agent_id)
    query = query.where(*_between(since, until), *_having(Viewing, values))
    return [(row[0], row[1]) for row in db.execute(query.group_by(Member.id, Member.name).order_by(Member.name))]


def booked_around(db: Db, since: datetime, until: datetime, agent_id: int, property_id: int) -> Sequence[Viewing]:
    """Every viewing of the agent or of the property that could touch the span."""
    theirs = or_(Viewing.agent_id == agent_id, Viewing.property_id == property_id)
    return db.all(rows(Viewing).where(Viewing.status == "booked", theirs, *_between(since - LONGEST_VIEWING, until)))


def offers(db: Db, **values: Any) -> Sequence[Offer]:
    return db.all(rows(Offer).where(*_having(Offer, values)).order_by(Offer.id.desc()))
