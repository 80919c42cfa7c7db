"""What the firm has spent on each campaign, and over which days."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from store.brokerage.figures import Days
from store.engine.db import Db, rows
from store.engine.tables import Owned, referable


class Spend(Owned):
    __tablename__ = "spend"
    __table_args__ = referable(Index(None, "org_id", "last_day"))
    audited = True

    campaign: Mapped[str]  # Or a source, such as a portal with a subscription.
    amount_mills: Mapped[int]
    currency: Mapped[str]
    first_day: Mapped[date]
    last_day: Mapped[date]

    @property
    def days(self) -> Days:
        return Days(self.first_day, self.last_day)


def touching(db: Db, days: Days | None) -> Sequence[Spend]:
    """What was spent on any of those days, or at any time. The latest is first."""
    where = [Spend.last_day >= days.first, Spend.first_day <= days.last] if days else []
    return db.all(rows(Spend).where(*where).order_by(Spend.last_day.desc(), Spend.id.desc()))
