"""What is due, across all orgs. These give ids; the work itself is done in org-bound transactions."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from sqlalchemy import delete, exists, func, or_, select
from sqlalchemy.orm import Session

from store.brokerage.documents import Upload
from store.brokerage.links import SheetLink
from store.brokerage.reminders import Reminder
from store.chat import strays
from store.chat.approvals import Approval, CardState
from store.chat.conversations import Conversation, RemoteCopy
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.chat.strays import Stray
from store.engine.db import Job
from store.engine.tables import UNFINISHED, Org
from store.firm.orgs import InstallState

BATCH = 500
UPLOADS_KEPT = timedelta(days=7)


def unfinished_jobs(session: Session, now: datetime, couriers: Collection[str]) -> set[Job]:
    """Every job that the rows call for, on the surfaces and couriers that are named."""
    conversations = (
        select(Event.org_id, Event.conversation_id)
        .join(Conversation, Conversation.id == Event.conversation_id)
        .where(UNFINISHED, Conversation.surface.in_(couriers))
        .group_by(Event.org_id, Event.conversation_id)
        .having(or_(func.max(Event.not_before).is_(None), func.max(Event.not_before) <= now))
    )
    lanes = (
        select(OutboxEntry.org_id, OutboxEntry.lane)
        .where(UNFINISHED, OutboxEntry.via.in_(couriers))
        .group_by(OutboxEntry.org_id, OutboxEntry.lane)
        .having(func.max(OutboxEntry.due_at) <= now)
    )
    return {Job("advance", org_id, str(key)) for org_id, key in session.execute(conversations)} | {
        Job("deliver", org_id, lane) for org_id, lane in session.execute(lanes)
    }


def lanes_outside_conversations(session: Session, org_id: int, via: str) -> Sequence[str]:
    """Mail, and reminders for whichever terminal is open."""
    waiting = select(OutboxEntry.lane).where(UNFINISHED, OutboxEntry.org_id == org_id, OutboxEntry.via == via)
    return session.scalars(waiting.where(OutboxEntry.conversation_id.is_(None)).distinct()).all()


def reminder_jobs(session: Session, now: datetime, surface: str) -> set[Job]:
    """One for each kind in each org, so that no slow one holds up another."""
    due = select(Reminder.org_id, Reminder.kind).where(Reminder.surface == surface, Reminder.due_at <= now)
    return {Job("remind", org_id, f"{surface}:{kind}") for org_id, kind in session.execute(due.distinct())}


def sync_jobs(session: Session, now: datetime) -> set[Job]:
    due = select(SheetLink.org_id, SheetLink.id).where(SheetLink.due_at <= now)
    return {Job("sync", org_id, str(link_id)) for org_id, link_id in session.execute(due)}


def overdue_approvals(session: Session, now: datetime, surface: str) -> list[tuple[int, int]]:
    overdue = (
        select(Approval.org_id, Approval.id)
        .join(Conversation, Conversation.id == Approval.conversation_id)
        .where(Approval.status == CardState.PENDING, Approval.expires_at <= now, Conversation.surface == surface)
    )
    return [(org_id, row_id) for org_id, row_id in session.execute(overdue.limit(BATCH))]


def unread_directories(session: Session, since: datetime) -> Sequence[int]:
    is_stale = or_(Org.directory_read_at.is_(None), Org.directory_read_at < since)
    return session.scalars(select(Org.id).where(Org.bot_user_id.is_not(None), is_stale)).all()


def stopped_events(session: Session) -> Sequence[int]:
    stopped = select(Event.id).join(Conversation, Conversation.id == Event.conversation_id)
    return session.scalars(stopped.where(UNFINISHED, Event.id <= Conversation.stopped_through)).all()


def queue_depths(session: Session) -> dict[str, int]:
    return {
        queue.__tablename__: session.scalar(select(func.count()).select_from(queue).where(UNFINISHED)) or 0
        for queue in (Event, OutboxEntry)
    }


def forget_old(session: Session, now: datetime, kept: timedelta) -> None:
    busy = exists().where(UNFINISHED, Event.conversation_id == Conversation.id)
    for old in (
        delete(Conversation).where(Conversation.active_at < now - kept, ~busy),
        delete(OutboxEntry).where(OutboxEntry.expires_at < now - kept),
        delete(Upload).where(Upload.at < now - UPLOADS_KEPT),
        delete(Stray).where(Stray.received_at < now - strays.KEPT),
        delete(InstallState).where(InstallState.expires_at < now),
    ):
        session.connection().execute(old)


def orphaned_remote_copies(session: Session) -> Sequence[RemoteCopy]:
    return session.scalars(
        select(RemoteCopy).where(~exists().where(Conversation.id == RemoteCopy.conversation_id))
    ).all()


def drop_remote_copy(session: Session, copy_id: int) -> None:
    session.execute(delete(RemoteCopy).where(RemoteCopy.id == copy_id))
