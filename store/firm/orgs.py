"""Finding and making orgs, which comes before any transaction can be bound to one."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Mapped, Session, mapped_column

from store.chat.inbox import LATEST_DELIVERY
from store.engine.tables import Base, Org


class InstallState(Base):
    """A one-time value that ties an OAuth redirect to the install that began it."""

    __tablename__ = "install_states"

    value: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]


class Installed(NamedTuple):
    team_id: str
    team_name: str | None
    bot_user_id: str
    sealed_token: str | None = None


# The team id of an org that was filled before Slack was connected.
LOCAL = "local"
CLOCK_SKEW = timedelta(seconds=5)
_BY_TEAM = select(Org).where(Org.team_id == bindparam("team_id"))


def find(session: Session, team_id: str) -> Org | None:
    return session.scalars(_BY_TEAM, {"team_id": team_id}).first()


def every(session: Session) -> Sequence[Org]:
    return session.scalars(select(Org).order_by(Org.id)).all()


def ensure(session: Session, team_id: str) -> Org:
    if org := find(session, team_id):
        return org
    insert = postgresql.insert if session.get_bind().dialect.name == "postgresql" else sqlite.insert
    session.execute(insert(Org).values(team_id=team_id).on_conflict_do_nothing())
    return session.scalars(_BY_TEAM, {"team_id": team_id}).one()


def adopt_local(session: Session, team_id: str) -> None:
    if not find(session, team_id):
        session.execute(update(Org).where(Org.team_id == LOCAL).values(team_id=team_id))


def install(session: Session, installed: Installed, now: datetime) -> None:
    org = ensure(session, installed.team_id)
    org.bot_user_id, org.sealed_token, org.installed_at = installed.bot_user_id, installed.sealed_token, now
    org.firm_name = org.firm_name or installed.team_name


def uninstall(session: Session, team_id: str, happened: datetime | None) -> None:
    """Unless this is a late copy of the news, from before a reinstall."""
    org = ensure(session, team_id)
    if not (happened and org.installed_at and CLOCK_SKEW < org.installed_at - happened < LATEST_DELIVERY):
        org.bot_user_id = org.sealed_token = None


def erase(session: Session, org_id: int) -> None:
    session.execute(delete(Org).where(Org.id == org_id))


def keep_install_state(session: Session, value: str, expires_at: datetime) -> None:
    session.add(InstallState(value=value, expires_at=expires_at))


def use_install_state(session: Session, value: str, now: datetime) -> bool:
    unused = delete(InstallState).where(InstallState.value == value, InstallState.expires_at > now)
    return bool(session.connection().execute(unused).rowcount)
