"""When the morning agenda and the weekly report next come."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from store.brokerage import reminders
from store.engine.db import Db
from store.firm.members import Member

AGENDA_AT = time(8)
SUNDAY = 6  # The first working day, in Egypt and most of the Gulf.


def plan_regulars(db: Db, member: Member, zone: ZoneInfo, *kinds: str) -> None:
    """The next morning agenda, and the next weekly report."""
    for kind in kinds:
        reminders.clear(db, kind, member_id=member.id)
        morning = datetime.combine(db.now.astimezone(zone).date(), AGENDA_AT, zone)
        while morning <= db.now or (kind == "weekly" and morning.weekday() != SUNDAY):
            morning += timedelta(1)
        if member.weekly_report if kind == "weekly" else member.agenda:
            reminders.add(db, kind, member, morning.astimezone(UTC))
