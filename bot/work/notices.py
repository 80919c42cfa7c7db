"""A reminder that has come due is checked against the rows as they are now, and becomes a message or nothing."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from bot.telemetry import REMINDER_LATENESS
from store import customers, dealings, outbox, properties, reminders
from store.db import Db
from store.posts import Address, Notice
from store.tables import Reminder, Viewing
from tools import listings
from tools.kit import clock
from tools.kit.context import Policy
from tools.listings import compact
from tools.reminders import AGENDA_AT, plan_agenda
from tools.search import Search, saved_needs

MATCHES_SHOWN = 3
OUTCOME_STALE_AFTER = timedelta(days=2)


def fire(db: Db, reminder_id: int, policy: Policy) -> None:
    """The row goes in the transaction that queues its message, so of two replicas only one sends it."""
    if not (reminder := db.get(Reminder, reminder_id)):
        return
    member = reminder.member
    zone = policy.zone(db.org, member)
    db.remove(reminder)
    viewing = db.get(Viewing, reminder.viewing_id) if reminder.viewing_id else None
    if reminder.kind == "agenda":
        plan_agenda(db, member, zone)
    if member.is_staff and (notice := _NOTICES[reminder.kind](db, reminder, viewing, zone)):
        REMINDER_LATENESS.observe((db.now - reminder.due_at).total_seconds())
        topic = reminders.topic(viewing.id) if viewing else None
        useless_from = viewing.starts_at if viewing and reminder.kind == "viewing" else None
        outbox.put(db, Address.of(member), notice, topic=topic, expires_at=useless_from)


def _viewing(db: Db, reminder: Reminder, viewing: Viewing | None, zone: ZoneInfo) -> Notice | None:
    if not viewing or viewing.status != "booked" or viewing.starts_at <= db.now or reminders.is_overtaken(db, reminder):
        return None
    status = viewing.property.status.replace("_", " ")
    facts = _facts(viewing, zone) | compact(
        Warning=None if status == "available" else f"This property is now {status}."
    )
    link = listings.map_link(viewing.property)
    return Notice(title="Viewing reminder", facts=facts, map=link, viewing_id=viewing.id, buttons="change")


def _outcome(db: Db, reminder: Reminder, viewing: Viewing | None, zone: ZoneInfo) -> Notice | None:
    if not viewing or viewing.status != "booked" or db.now - reminder.due_at > OUTCOME_STALE_AFTER:
        return None
    return Notice(
        title="How did the viewing go?", facts=_facts(viewing, zone), viewing_id=viewing.id, buttons="outcome"
    )


def _follow_up(_db: Db, reminder: Reminder, _viewing: Viewing | None, zone: ZoneInfo) -> Notice:
    return Notice(title="Reminder", facts={"Note": reminder.text or "", "When": clock.spoken(reminder.due_at, zone)})


def _agenda(db: Db, reminder: Reminder, _viewing: Viewing | None, zone: ZoneInfo) -> Notice | None:
    if (local := db.now.astimezone(zone)).time() < AGENDA_AT:
        return None  # An earlier day's, after downtime. Today's is still to come.
    tomorrow = clock.midnight(local.date() + timedelta(1), zone)
    ahead = dealings.viewings(db, db.now, tomorrow, agent_id=reminder.member_id, status="booked")
    facts = {
        f"{each.starts_at.astimezone(zone):%H:%M} #{each.id}": f"{_customer(each)}\n{listings.describe(each.property)}"
        for each in ahead
    }
    return Notice(title="Today's viewings", facts=facts) if facts else None


def _matches(db: Db, reminder: Reminder, _viewing: Viewing | None, _zone: ZoneInfo) -> Notice | None:
    facts = {}
    for customer in customers.with_needs(db, reminder.member_id):
        search = Search(db, saved_needs(customer.needs))
        search.criteria = replace(search.criteria, new_in_revision=reminder.revision)
        if counts := search.counts(by_price=search.has_budget):
            found = properties.page(db, search.criteria, list(counts), "price_asc", 0, MATCHES_SHOWN)
            more = sum(counts.values()) - len(found)
            lines = [*map(listings.describe, found), *([f"and {more:,} more"] if more else [])]
            facts[f"{customer.name} #{customer.id}"] = "\n".join(lines)
    return Notice(title="New matches for your customers", facts=facts) if facts else None


def _facts(viewing: Viewing, zone: ZoneInfo) -> dict[str, str]:
    when = clock.spoken(viewing.starts_at, zone)
    return {"Customer": _customer(viewing), "When": when, "Property": listings.describe(viewing.property)}


def _customer(viewing: Viewing) -> str:
    return ", ".join(filter(None, (viewing.customer.name, viewing.customer.phone)))


_NOTICES: dict[str, Callable[[Db, Reminder, Viewing | None, ZoneInfo], Notice | None]] = {
    "viewing": _viewing,
    "outcome": _outcome,
    "follow_up": _follow_up,
    "agenda": _agenda,
    "matches": _matches,
}
