"""Keeping up with who is in the firm, and who leads whom."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Index, bindparam
from sqlalchemy.orm import Mapped

from store.brokerage import reminders
from store.engine.db import Db, columns, rows
from store.engine.tables import Owned, within_org
from store.firm import audit, members
from store.firm.members import STAFF, TERMINAL, Member, Profile


class TeamPlace(Owned):
    """A member's place in a leader's team. Nobody has two."""

    __tablename__ = "team_places"
    __table_args__ = (
        within_org("member_id", "members", cascades=True),
        within_org("leader_id", "members", cascades=True),
        Index(None, "org_id", "member_id"),
    )
    audited = True

    member_id: Mapped[int]
    leader_id: Mapped[int]


class TeamMove(Owned):
    """From a day on, a member is in a leader's team, or in none."""

    __tablename__ = "team_moves"
    __table_args__ = (
        within_org("member_id", "members", cascades=True),
        within_org("leader_id", "members", cascades=True),
        Index(None, "org_id", "member_id"),
    )

    member_id: Mapped[int]
    day: Mapped[date]
    leader_id: Mapped[int | None]


_LED_BY = (
    columns(TeamPlace, TeamPlace.member_id).where(TeamPlace.leader_id == bindparam("leader")).order_by(TeamPlace.id)
)


def led_by(db: Db, leader_id: int) -> tuple[int, ...]:
    return tuple(db.execute(_LED_BY, leader=leader_id).scalars())


def places(db: Db) -> Sequence[TeamPlace]:
    return db.all(rows(TeamPlace).order_by(TeamPlace.id))


def leader_of(db: Db, member_id: int) -> Member | None:
    theirs = columns(TeamPlace, TeamPlace.leader_id).where(TeamPlace.member_id == member_id)
    return db.first(rows(Member).where(Member.id.in_(theirs)))


def leader_on(db: Db, member_id: int, day: date) -> Member | None:
    """A leader's first team is taken to have been theirs before Simsar was told of it."""
    moves = db.all(rows(TeamMove).where(TeamMove.member_id == member_id).order_by(TeamMove.id))
    leaders = {each.day: each.leader_id for each in moves}  # A day's last word stands.
    if not leaders:
        return None
    since = max((each for each in leaders if each <= day), default=min(leaders))
    if not (leader_id := leaders[since]):
        return None
    earlier = rows(TeamMove).where(TeamMove.leader_id == leader_id, TeamMove.day < since)
    joined_later = since > day and db.first(earlier.limit(1)) is not None
    return None if joined_later else db.one(Member, leader_id)


def note_moves(db: Db, member_ids: Iterable[int], leader_id: int | None, day: date) -> None:
    db.insert(TeamMove, *({"member_id": each, "day": day, "leader_id": leader_id} for each in member_ids))


def remember(db: Db, user_id: str, profile: Profile, default_zone: str | None = None) -> Member:
    """Store what is now known of someone. An org without a zone takes the default, or its first Slack user's."""
    member = members.ensure(db, user_id, profile, db.now)
    update(db, member, profile)
    db.change(member, checked_at=db.now)
    zone = default_zone or (profile.timezone if member.is_staff and user_id != TERMINAL else None)
    if zone and not db.org.timezone:
        db.change(db.org, timezone=zone)
    return member


def update(db: Db, member: Member, profile: Profile) -> None:
    """When someone leaves, the managers and their leader are asked who should have their work."""
    if member.is_staff and profile.account_type not in STAFF and _is_the_first_to_hear(db, member, profile):
        reminders.add_for_managers(db, "left", db.now, text=member.user_id)
        if (leader := leader_of(db, member.id)) and not leader.is_manager:
            reminders.add(db, "left", leader, db.now, text=member.user_id)
    if changed := news_in(profile, member):
        was_a_manager = member.is_manager
        db.change(member, **changed)
        if was_a_manager and not member.is_manager:  # An erasure must know that they once saw every client.
            audit.record_a_demotion(db, member)


def news_in(profile: Profile, member: Member) -> dict[str, Any]:
    profile = profile._replace(phone=member.phone or profile.phone)  # They may have given us another.
    return {name: value for name, value in profile._asdict().items() if value != getattr(member, name)}


def _is_the_first_to_hear(db: Db, member: Member, profile: Profile) -> bool:
    """The directory and a look-up may bring the same news at the same moment."""
    is_still_staff = Member.account_type.in_(STAFF)
    return bool(db.update(Member, Member.id == member.id, is_still_staff, account_type=profile.account_type))
