"""A firm, its people and its record."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from store.tables.base import Base, Json, Owned, referable

TERMINAL = "terminal"


class Org(Base):
    __tablename__ = "orgs"
    __table_args__ = {"sqlite_autoincrement": True}
    audited = True

    id: Mapped[int] = mapped_column(primary_key=True)
    team_id: Mapped[str] = mapped_column(unique=True)
    bot_user_id: Mapped[str | None]  # Set for as long as the app is installed.
    sealed_token: Mapped[str | None]
    installed_at: Mapped[datetime | None]
    timezone: Mapped[str | None]
    currency: Mapped[str | None]
    viewing_minutes: Mapped[int] = mapped_column(default=30)
    travel_minutes: Mapped[int] = mapped_column(default=30)
    reminders: Mapped[str | None]
    markets: Mapped[list[Any]] = mapped_column(default=list)  # Each (purpose, currency, period) in the stock.
    revision: Mapped[int] = mapped_column(default=0)  # Counts approved writes.


class Member(Owned):
    """Anyone who has spoken to the bot: a Slack user, or whoever is at the terminal."""

    __tablename__ = "members"
    __table_args__ = referable(UniqueConstraint("org_id", "user_id"))
    audited = True

    user_id: Mapped[str]
    name: Mapped[str]
    standing: Mapped[str]  # What Slack says: admin, member, guest or outsider.
    appointed: Mapped[bool] = mapped_column(default=False)
    timezone: Mapped[str | None]
    language: Mapped[str] = mapped_column(default="en")
    agenda: Mapped[bool] = mapped_column(default=False)
    checked_at: Mapped[datetime]

    @property
    def is_staff(self) -> bool:
        return self.standing in ("admin", "member")

    @property
    def is_manager(self) -> bool:
        return self.standing == "admin" or (self.is_staff and self.appointed)

    @property
    def role(self) -> str:
        return "manager" if self.is_manager else "agent"

    @property
    def surface(self) -> str:
        return TERMINAL if self.user_id == TERMINAL else "slack"


class AuditEntry(Owned):
    __tablename__ = "audit"
    __table_args__ = (Index(None, "org_id", "at"),)

    at: Mapped[datetime]
    tool: Mapped[str]
    asked_by: Mapped[str]  # Slack user ids: the record outlives any renaming.
    approved_by: Mapped[str]
    facts: Mapped[Json]
    changes: Mapped[list[Any]]
    customer_id: Mapped[int | None]
    property_id: Mapped[int | None]


class InstallState(Base):
    """A one-time value that ties an OAuth redirect to the install that began it."""

    __tablename__ = "install_states"

    value: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]
