"""A reminder that has come due becomes a message, or nothing."""

from bot.app.telemetry import REMINDER_LATENESS
from store.brokerage import reminders
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat import outbox
from store.chat.posts import Address, Notice
from store.engine.db import Db
from store.engine.tables import Json
from tools.firm.reminders import come_due
from tools.kit.context import Policy
from tools.kit.views import filled


def fire(db: Db, reminder_id: int, policy: Policy) -> None:
    """The row goes in the transaction that queues its message, so of two replicas only one sends it."""
    if not (reminder := db.get(Reminder, reminder_id)):
        return
    db.remove(reminder)
    if not (view := come_due(db, reminder, policy)):
        return
    REMINDER_LATENESS.observe((db.now - reminder.due_at).total_seconds())
    viewing = db.get(Viewing, reminder.viewing_id) if reminder.viewing_id else None
    news: Json = {"you_sent_the_user": view.title, **view.facts}
    news |= filled({"Warning": view.warning, "viewing_id": reminder.viewing_id})
    outbox.put(
        db,
        Address.of(reminder.member),
        Notice(view=view.stored(reminder.member.language), news=news),
        topic=reminders.topic(viewing.id) if viewing else None,
        expires_at=viewing.starts_at if viewing and reminder.kind == "viewing" else None,
    )
