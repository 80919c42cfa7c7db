"""The people of an org."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import UniqueConstraint, bindparam
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.db import Db, rows
from store.engine.tables import Org, Owned, State, referable

PROFILE_TRUSTED = timedelta(seconds=60)
WORKSPACE_ADMIN = "admin"
STAFF = (WORKSPACE_ADMIN, "member")  # Account types.
EXPECTED = "expected"
TERMINAL = "terminal"  # The name of that surface, and the user id of whoever is at it.

AgentIds = tuple[int, ...] | None  # For a query: those whose rows are wanted. None is everyone's.


class Appointment(StrEnum):
    MANAGER = "manager"
    ADMIN = "admin"  # The office's, who need be no admin of the workspace.
    AGENT = "agent"


class Member(Owned):
    """A Slack user, whoever is at the terminal, or an agent whom a sheet names and Slack does not yet."""

    __tablename__ = "members"
    if_it_names_the_erased = "stay"
    __table_args__ = referable(UniqueConstraint("org_id", "user_id"))
    audited = True

    user_id: Mapped[str]
    name: Mapped[str]
    surface: Mapped[str]  # Where they are reached.
    # What the surface says of them: admin, member, guest or outsider. Or EXPECTED.
    account_type: Mapped[str] = mapped_column("standing", key="account_type")
    appointed_as: Mapped[Appointment] = mapped_column(State(Appointment), server_default="agent")
    timezone: Mapped[str | None]
    language: Mapped[str] = mapped_column(default="en")
    agenda: Mapped[bool] = mapped_column(default=False)
    weekly_report: Mapped[bool] = mapped_column(server_default="0")
    phone: Mapped[str | None]  # This and the next are for clients.
    email: Mapped[str | None]
    invitations: Mapped[bool] = mapped_column(server_default="0")  # To their own viewings.
    sealed_calendar: Mapped[str | None]  # Its secret address.
    checked_at: Mapped[datetime]

    @property
    def is_staff(self) -> bool:
        return self.account_type in STAFF

    @property
    def is_with_the_firm(self) -> bool:
        """Also true of an agent whom only a sheet names."""
        return self.is_staff or self.account_type == EXPECTED

    @property
    def is_manager(self) -> bool:
        return self.role == Appointment.MANAGER

    def is_current(self, now: datetime) -> bool:
        """Whether what their surface said of them is recent enough to go by."""
        return now - self.checked_at < PROFILE_TRUSTED

    @property
    def role(self) -> Appointment:
        if self.account_type == WORKSPACE_ADMIN:
            return Appointment.MANAGER
        return self.appointed_as if self.is_staff else Appointment.AGENT


_BY_USER_ID = rows(Member).where(Member.user_id == bindparam("user_id"))
_WITH_THE_ORG = _BY_USER_ID.add_columns(Org).join(Org, Org.id == Member.org_id)


class Profile(NamedTuple):
    name: str
    account_type: str
    surface: str
    timezone: str | None = None
    phone: str | None = None


def find(db: Db, user_id: str) -> Member | None:
    return db.first(_BY_USER_ID, user_id=user_id)


def find_with_the_org(db: Db, user_id: str) -> Member | None:
    """Like `find`, and `db.org` is read in the same statement."""
    if not (found := db.together(_WITH_THE_ORG, user_id=user_id)):
        return None
    member: Member = found[0]
    db.org = found[1]
    return member


def every(db: Db) -> Sequence[Member]:
    return db.all(rows(Member).order_by(Member.name))


def staff(db: Db) -> list[Member]:
    return [member for member in every(db) if member.is_staff]


def ensure(db: Db, user_id: str, profile: Profile, checked_at: datetime) -> Member:
    """Their first message and the reading of the directory may both be here at once."""
    if not (member := find(db, user_id)):
        db.insert_unless_there(Member, {"user_id": user_id, **profile._asdict(), "checked_at": checked_at})
        member = find(db, user_id)
    assert member
    return member


def expect(db: Db, name: str) -> Member:
    return ensure(db, f"{EXPECTED}:{name.casefold()}", Profile(name, EXPECTED, surface=""), db.now)
