"""A reminder that has come due becomes a message, or nothing."""

from bot.app.telemetry import REMINDER_LATENESS
from store.brokerage import enquiries, reminders
from store.brokerage.customers import Customer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat import outbox
from store.chat.posts import Address, Notice
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit import alarms
from tools.kit.context import Policy, ToolContext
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
    ctx = Caller(member.user_id, policy).context(db) if member.is_staff else None
    view = notice(ctx, reminder) if ctx else None
    db.remove(reminder)  # Only now, so that no lock is held while the notice is worked out.
    if reminder.kind in ("agenda", "weekly"):
        plan_regulars(db, member, policy.zone(db.org, member), reminder.kind)
    if not (ctx and view):
        return
    REMINDER_LATENESS.observe((db.now - reminder.due_at).total_seconds())
    viewing = db.get(Viewing, reminder.viewing_id) if reminder.viewing_id else None
    outbox.put(
        db,
        Address.of(member),
        _post(ctx, view, reminder.viewing_id),
        topic=_topic(reminder),
        expires_at=viewing.starts_at if viewing and reminder.kind == "viewing" else None,
    )


def _topic(reminder: Reminder) -> str | None:
    if reminder.viewing_id:
        return reminders.topic(reminder.viewing_id)
    return enquiries.topic(reminder.member_id) if reminder.kind == "enquiry" else None


def _post(ctx: ToolContext, view: View, viewing_id: int | None) -> Notice:
    db, member = ctx.db, ctx.user
    news: Json = {"you_sent_the_user": view.title, **view.facts}
    news |= filled({"Warning": view.warning, "viewing_id": viewing_id})
    shown = sorted(db.customers_shown)
    owners = {db.one(Customer, each).agent_id for each in shown} - {None, member.id}
    circle = ctx.access.circle if ctx.access.sees_colleagues and (owners or db.has_shown_secrets) else None
    return Notice(view=view.stored(member.language), news=news, customers=shown, private_to=circle)
