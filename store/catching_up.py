"""What a backup has waiting was most likely done after it was made. Restored as it is, it would all be done again."""

from datetime import datetime, timedelta

from sqlalchemy import Engine, delete, select, update
from sqlalchemy.orm import Session

from store.brokerage.reminders import Reminder
from store.chat.approvals import Approval, CardState
from store.chat.conversations import Conversation
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.engine.tables import UNFINISHED

SKIPPED = "skipped at a restore"
# A post of these kinds can be looked for, and so is sent only if it is not there.
_FINDABLE = ("reply", "card", "notice", "announcement")


def skip_what_was_waiting(backup: Engine, now: datetime) -> dict[str, int]:
    """Gives how many of each thing. A click stays, since its write is not in the backup and was approved."""
    with Session(backup) as session, session.begin():
        run = session.connection().execute
        overdue = (Approval.status == CardState.PENDING, Approval.expires_at <= now)
        run(update(Approval).where(*overdue).values(status=CardState.EXPIRED, decided_at=Approval.expires_at))
        _move_agendas_on(session, now)
        _forget_remote_conversations(session)
        unanswered = update(Event).where(UNFINISHED, Event.kind.in_(("message", "command")))
        return {
            "reminders": run(delete(Reminder).where(Reminder.due_at <= now)).rowcount,
            "messages": run(unanswered.values(outcome=SKIPPED)).rowcount,
            "mails and notes": _doubt_posts(session),
        }


def _move_agendas_on(session: Session, now: datetime) -> None:
    for kind, every in (("agenda", timedelta(days=1)), ("weekly", timedelta(weeks=1))):
        for reminder in session.scalars(select(Reminder).where(Reminder.kind == kind, Reminder.due_at <= now)):
            reminder.due_at += every * ((now - reminder.due_at) // every + 1)
    session.flush()


def _forget_remote_conversations(session: Session) -> None:
    """The model's server has items that the backup has not."""
    for conversation in session.scalars(select(Conversation)):
        if conversation.memory.get("mode") == "conversation":
            conversation.memory = conversation.memory | {"in_flight": True}


def _doubt_posts(session: Session) -> int:
    skipped = 0
    for entry in session.scalars(select(OutboxEntry).where(UNFINISHED)):
        if entry.post["kind"] in _FINDABLE:
            entry.in_doubt = True
        else:
            entry.outcome = SKIPPED
            skipped += entry.post["kind"] in ("mail", "whisper")
    return skipped
