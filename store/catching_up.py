"""What a restored backup has waiting. Some of it may have been done since, by the Simsar that was backed up."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from store.brokerage.reminders import ALARMS, Reminder
from store.chat.approvals import Approval, CardState
from store.chat.conversations import Conversation
from store.chat.inbox import Event
from store.chat.outbox import KEEP_TRYING, OutboxEntry
from store.chat.post_tokens import Restore
from store.engine.db import Db, columns, rows
from store.engine.tables import UNFINISHED

SKIPPED = "skipped at a restore"
KEPT_FOR_THE_START = timedelta(days=30)  # The server may not be started on the day of the restore.
_REPEATS_EVERY = {"agenda": timedelta(days=1), "weekly": timedelta(weeks=1)}


def note_restore(session: Session, backed_up_at: datetime | None, now: datetime) -> None:
    """A plain copy of a database does not say when it was made, so its last post stands in."""
    last_post = session.scalar(select(func.max(OutboxEntry.created_at)))
    session.add(Restore(backed_up_at=backed_up_at or last_post or datetime.fromtimestamp(0, now.tzinfo)))
    overdue = update(Approval).where(Approval.status == CardState.PENDING, Approval.expires_at <= now)
    session.connection().execute(overdue.values(status=CardState.EXPIRED, decided_at=Approval.expires_at))
    for conversation in session.scalars(select(Conversation)):
        if conversation.memory.get("mode") == "conversation":  # The model's server has items that the backup has not.
            conversation.memory = conversation.memory | {"in_flight": True}


def unanswered(db: Db, surface: str) -> Sequence[Event]:
    """Messages and buttons. A click on a card is not among them: it was approved, and the backup lacks its write."""
    on_the_surface = columns(Conversation, Conversation.id).where(Conversation.surface == surface)
    waiting = rows(Event).where(UNFINISHED, Event.kind.in_(("message", "command")))
    return db.all(waiting.where(Event.conversation_id.in_(on_the_surface)).order_by(Event.at))


def due_reminders(db: Db, surface: str) -> Sequence[Reminder]:
    due = rows(Reminder).where(Reminder.surface == surface, Reminder.due_at <= db.now, Reminder.kind.not_in(ALARMS))
    return db.all(due.order_by(Reminder.due_at))


def unsent(db: Db) -> Sequence[OutboxEntry]:
    return db.all(rows(OutboxEntry).where(UNFINISHED).order_by(OutboxEntry.id))


def post_keys(db: Db) -> set[str]:
    return set(db.execute(columns(OutboxEntry, OutboxEntry.key)).scalars())


def finished_drafts(db: Db) -> set[str]:
    finished = columns(Event, Event.stream_ts).where(Event.outcome.is_not(None), Event.stream_ts.is_not(None))
    return set(db.execute(finished).scalars())


def skip(db: Db, waiting: Event | OutboxEntry | Reminder) -> None:
    if not isinstance(waiting, Reminder):
        db.change(waiting, outcome=SKIPPED)
    elif every := _REPEATS_EVERY.get(waiting.kind):
        db.change(waiting, due_at=waiting.due_at + every * ((db.now - waiting.due_at) // every + 1))
    else:
        db.remove(waiting)


def send_unless_found(db: Db, entry: OutboxEntry) -> None:
    """Have a post looked for before it is sent. One with a deadline of its own, as before a viewing, keeps that."""
    has_a_deadline = entry.expires_at != entry.created_at + KEEP_TRYING
    db.change(entry, in_doubt=True, expires_at=entry.expires_at if has_a_deadline else db.now + KEPT_FOR_THE_START)
