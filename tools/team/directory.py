"""The firm's people, as their surface lists them, so that they can be named before they have written."""

from collections.abc import Mapping

from store.brokerage import listings, reminders, stock
from store.engine import references
from store.engine.db import Db
from store.firm import members, team
from store.firm.members import EXPECTED, PROFILE_TRUSTED, STAFF, Profile
from tools.kit.members import called


def take_in(db: Db, listed: Mapping[str, Profile]) -> None:
    db.lock("directory")
    known = {member.user_id: member for member in members.every(db)}
    for user_id, profile in listed.items():
        if user_id in known and not known[user_id].is_current(db.now):
            team.update(db, known[user_id], profile)
        elif user_id not in known and profile.account_type in STAFF:
            members.ensure(db, user_id, profile, checked_at=db.now - PROFILE_TRUSTED)
    _welcome_the_expected(db)
    db.change(db.org, directory_read_at=db.now)


def _welcome_the_expected(db: Db) -> None:
    """What a sheet gave to "Mona" goes to the one member who is called so. The whole list is needed to know that."""
    everyone = members.every(db)
    staff = [each for each in everyone if each.is_staff and each.surface != members.TERMINAL]
    for expected in (each for each in everyone if each.account_type == EXPECTED):
        if len(found := called(expected.name, staff)) == 1:
            references.repoint(db, expected, found[0])  # Their past is theirs too.
            reminders.reach_on(db, found[0])
            db.remove(expected)
    for name in listings.names_in(db, "holder"):
        if len(found := called(name, staff)) == 1:
            stock.give_those_named(db, name, found[0])
