"""A reminder that has come due becomes a message, or nothing."""

from bot.app.telemetry import REMINDER_LATENESS
from store.brokerage import reminders
from store.brokerage.customers import Customer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat import outbox
from store.chat.posts import Address, Notice
from store.engine.db import Db
from store.engine.tables import Json
from store.firm.members import Member
from tools.kit import alarms
from tools.kit.context import Policy
from tools.kit.hooks import notice
from tools.kit.invoke import Caller
from tools.kit.views import View, filled
from tools.reminders.regulars import plan_regulars


def fire(db: Db, reminder_id: int, policy: Policy) -> None:
    """The row goes in the transaction that queues its message, so of two replicas only one sends it."""
    if not (reminder := db.get(Reminder, reminder_id)):
        return
    if reminder.kind in reminders.ALARMS:
        alarms.ring(db, reminder, policy)
        return
    member = reminder.member
    view = notice(Caller(member.user_id, policy).context(db), reminder) if member.is_staff else None
    db.remove(reminder)  # Only now, so that no lock is held while the notice is worked out.
    if reminder.kind in ("agenda", "weekly"):
        plan_regulars(db, member, policy.zone(db.org, member), reminder.kind)
    if not view:
        return
    REMINDER_LATENESS.observe((db.now - reminder.due_at).total_seconds())
    viewing = db.get(Viewing, reminder.viewing_id) if reminder.viewing_id else None
    outbox.put(
        db,
        Address.of(member),
        _post(db, view, member, reminder.viewing_id),
        topic=reminders.topic(viewing.id) if viewing else None,
        expires_at=viewing.starts_at if viewing and reminder.kind == "viewing" else None,
    )


def _post(db: Db, view: View, member: Member, viewing_id: int | None) -> Notice:
    news: Json = {"you_sent_the_user": view.title, **view.facts}
    news |= filled({"Warning": view.warning, "viewing_id": viewing_id})
    shown = sorted(db.customers_shown)
    owners = {db.one(Customer, each).agent_id for each in shown} - {None, member.id}
    is_for_a_manager = member.is_manager and (bool(owners) or db.has_shown_secrets)
    return Notice(view=view.stored(member.language), news=news, customers=shown, is_for_a_manager=is_for_a_manager)
