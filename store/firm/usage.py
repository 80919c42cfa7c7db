"""What the model has cost."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Index, bindparam, func
from sqlalchemy.orm import Mapped

from store.engine.db import Db, columns, rows
from store.engine.tables import Owned


class ModelCall(Owned):
    __tablename__ = "model_calls"
    __table_args__ = (Index(None, "org_id", "at"), Index(None, "org_id", "conversation_id"))

    conversation_id: Mapped[int]  # No foreign key: what was spent outlives the transcript.
    event_id: Mapped[int]
    at: Mapped[datetime]
    seconds: Mapped[float]
    input_tokens: Mapped[int]
    cached_tokens: Mapped[int]
    output_tokens: Mapped[int]


_SINCE = ModelCall.at >= bindparam("since")
TOKENS_SINCE = columns(ModelCall, func.sum(ModelCall.input_tokens + ModelCall.output_tokens)).where(_SINCE)


class Day(NamedTuple):
    day: str
    calls: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int


def midnight(db: Db) -> datetime:
    """Days are UTC days, as on the provider's bill."""
    return db.now.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


def tokens_today(db: Db) -> int:
    return int(db.execute(TOKENS_SINCE, since=midnight(db)).scalar() or 0)


def by_day(db: Db, since: datetime) -> list[Day]:
    day = func.date(ModelCall.at)
    sums = map(func.sum, (ModelCall.input_tokens, ModelCall.cached_tokens, ModelCall.output_tokens))
    query = columns(ModelCall, day, func.count(), *sums).where(_SINCE).group_by(day).order_by(day)
    return [Day(str(date), *map(int, figures)) for date, *figures in db.execute(query, since=since)]


def calls_in(db: Db, conversation_id: int) -> Sequence[ModelCall]:
    return db.all(rows(ModelCall).where(ModelCall.conversation_id == conversation_id).order_by(ModelCall.id))
