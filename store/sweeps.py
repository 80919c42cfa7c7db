"""What is due, across all orgs. These give ids; the work itself is done in org-bound transactions."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import column, delete, exists, func, select, table, text
from sqlalchemy.orm import Session

from store.db import Job
from store.tables import UNFINISHED, Approval, Conversation, Event, InstallState, Parcel, Reminder, RemoteCopy, Upload

BATCH = 500
UPLOADS_KEPT = timedelta(days=7)
_JOBS = table("procrastinate_jobs", column("lock"), column("status"))


def unfinished_jobs(session: Session, now: datetime) -> set[Job]:
    """Every job that the rows call for, in Slack and by mail. A terminal chat looks after its own."""
    conversations = (
        select(Event.org_id, Event.conversation_id)
        .join(Conversation, Conversation.id == Event.conversation_id)
        .where(UNFINISHED, Conversation.surface == "slack")
    )
    lanes = (
        select(Parcel.org_id, Parcel.lane)
        .where(UNFINISHED, Parcel.via != "terminal")
        .group_by(Parcel.org_id, Parcel.lane)
        .having(func.max(Parcel.due_at) <= now)
    )
    return {Job("advance", org_id, str(key)) for org_id, key in session.execute(conversations)} | {
        Job("deliver", org_id, lane) for org_id, lane in session.execute(lanes)
    }


def loose_lanes(session: Session, org_id: int, via: str) -> Sequence[str]:
    """Those that belong to no conversation: mail, and reminders for whichever terminal is open."""
    waiting = select(Parcel.lane).where(UNFINISHED, Parcel.org_id == org_id, Parcel.via == via)
    return session.scalars(waiting.where(Parcel.conversation_id.is_(None)).distinct()).all()


def queued_locks(session: Session) -> set[str]:
    return set(session.scalars(select(_JOBS.c.lock).where(text("status IN ('todo', 'doing')"))))


def due_reminders(session: Session, now: datetime, surface: str) -> list[tuple[int, int]]:
    due = select(Reminder.org_id, Reminder.id).where(Reminder.surface == surface, Reminder.due_at <= now)
    return [(org_id, row_id) for org_id, row_id in session.execute(due.order_by(Reminder.due_at).limit(BATCH))]


def overdue_approvals(session: Session, now: datetime) -> list[tuple[int, int]]:
    overdue = (
        select(Approval.org_id, Approval.id)
        .join(Conversation, Conversation.id == Approval.conversation_id)
        .where(Approval.status == "pending", Approval.expires_at <= now, Conversation.surface == "slack")
    )
    return [(org_id, row_id) for org_id, row_id in session.execute(overdue.limit(BATCH))]


def stopped_events(session: Session) -> Sequence[int]:
    stopped = select(Event.id).join(Conversation, Conversation.id == Event.conversation_id)
    return session.scalars(stopped.where(UNFINISHED, Event.id <= Conversation.stopped_through)).all()


def queue_depths(session: Session) -> dict[str, int]:
    return {
        queue.__tablename__: session.scalar(select(func.count()).select_from(queue).where(UNFINISHED)) or 0
        for queue in (Event, Parcel)
    }


def forget_old(session: Session, now: datetime, kept: timedelta) -> None:
    busy = exists().where(UNFINISHED, Event.conversation_id == Conversation.id)
    for old in (
        delete(Conversation).where(Conversation.active_at < now - kept, ~busy),
        delete(Parcel).where(Parcel.expires_at < now - kept),
        delete(Upload).where(Upload.at < now - UPLOADS_KEPT),
        delete(InstallState).where(InstallState.expires_at < now),
    ):
        session.connection().execute(old)


def orphaned_remote_copies(session: Session) -> Sequence[RemoteCopy]:
    return session.scalars(
        select(RemoteCopy).where(~exists().where(Conversation.id == RemoteCopy.conversation_id))
    ).all()


def drop_remote_copy(session: Session, copy_id: int) -> None:
    session.execute(delete(RemoteCopy).where(RemoteCopy.id == copy_id))
