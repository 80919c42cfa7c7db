"""Keeping up with who is in the firm."""

from store.brokerage import reminders
from store.engine.db import Db
from store.firm import members
from store.firm.members import STAFF, TERMINAL, Member, Profile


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
    """When someone leaves, the managers are asked who should have their work."""
    if member.is_staff and profile.account_type not in STAFF and _is_the_first_to_hear(db, member, profile):
        reminders.add_for_managers(db, "left", db.now, text=member.user_id)
    profile = profile._replace(phone=member.phone or profile.phone)  # They may have given us another.
    if changed := {name: value for name, value in profile._asdict().items() if value != getattr(member, name)}:
        db.change(member, **changed)


def _is_the_first_to_hear(db: Db, member: Member, profile: Profile) -> bool:
    """The directory and a look-up may bring the same news at the same moment."""
    is_still_staff = Member.account_type.in_(STAFF)
    return bool(db.update(Member, Member.id == member.id, is_still_staff, account_type=profile.account_type))
