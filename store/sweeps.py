"""What is due, across all orgs. These give ids; the work itself is done in org-bound transactions."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Executable, bindparam, delete, exists, func, or_, select
from sqlalchemy.orm import Session

from store.brokerage.documents import Upload
from store.brokerage.links import SheetLink
from store.brokerage.reminders import Reminder
from store.chat import early_replies
from store.chat.approvals import Approval, CardState
from store.chat.conversations import Conversation, RemoteCopy
from store.chat.early_replies import EarlyReply
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.engine.db import Job
from store.engine.tables import UNFINISHED, Org
from store.firm.orgs import InstallState

BATCH = 500
UPLOADS_KEPT = timedelta(days=7)

# These run every second, so they are built once.
_NOW = bindparam("now", type_=Event.at.type)
_SURFACE = bindparam("surface", type_=Conversation.surface.type)
_COURIERS = bindparam("couriers", type_=OutboxEntry.via.type, expanding=True)
_WAITING_CONVERSATIONS = (
    select(Event.org_id, Event.conversation_id)
    .join(Conversation, Conversation.id == Event.conversation_id)
    .where(UNFINISHED, Conversation.surface.in_(_COURIERS))
    .group_by(Event.org_id, Event.conversation_id)
    .having(or_(func.max(Event.not_before).is_(None), func.max(Event.not_before) <= _NOW))
)
_WAITING_LANES = (
    select(OutboxEntry.org_id, OutboxEntry.lane)
    .where(UNFINISHED, OutboxEntry.via.in_(_COURIERS))
    .group_by(OutboxEntry.org_id, OutboxEntry.lane)
    .having(func.max(OutboxEntry.due_at) <= _NOW)
)
_DUE_REMINDERS = (
    select(Reminder.org_id, Reminder.kind).where(Reminder.surface == _SURFACE, Reminder.due_at <= _NOW).distinct()
)
_DUE_LINKS = select(SheetLink.org_id, SheetLink.id).where(SheetLink.due_at <= _NOW)
_OVERDUE_APPROVALS = (
    select(Approval.org_id, Approval.id)
    .join(Conversation, Conversation.id == Approval.conversation_id)
    .where(Approval.status == CardState.PENDING, Approval.expires_at <= _NOW, Conversation.surface == _SURFACE)
    .limit(BATCH)
)
_UNREAD_DIRECTORIES = select(Org.id).where(
    Org.bot_user_id.is_not(None), or_(Org.directory_read_at.is_(None), Org.directory_read_at < bindparam("since"))
)
_STOPPED_EVENTS = (
    select(Event.id)
    .join(Conversation, Conversation.id == Event.conversation_id)
    .where(UNFINISHED, Event.id <= Conversation.stopped_through)
)


def unfinished_jobs(session: Session, now: datetime, couriers: Collection[str]) -> set[Job]:
    """Every job that the rows call for, on the surfaces and couriers that are named."""
    conversations = _read(session, _WAITING_CONVERSATIONS, now=now, couriers=list(couriers))
    lanes = _read(session, _WAITING_LANES, now=now, couriers=list(couriers))
    to_advance = {Job("advance", org_id, str(conversation_id)) for org_id, conversation_id in conversations}
    return to_advance | {Job("deliver", org_id, lane) for org_id, lane in lanes}


def lanes_outside_conversations(session: Session, org_id: int, via: str) -> Sequence[str]:
    """Mail, and reminders for whichever terminal is open."""
    waiting = select(OutboxEntry.lane).where(UNFINISHED, OutboxEntry.org_id == org_id, OutboxEntry.via == via)
    return session.scalars(waiting.where(OutboxEntry.conversation_id.is_(None)).distinct()).all()


def reminder_jobs(session: Session, now: datetime, surface: str) -> set[Job]:
    """One for each kind in each org, so that no slow one holds up another."""
    due = _read(session, _DUE_REMINDERS, now=now, surface=surface)
    return {Job("remind", org_id, f"{surface}:{kind}") for org_id, kind in due}


def sync_jobs(session: Session, now: datetime) -> set[Job]:
    return {Job("sync", org_id, str(link_id)) for org_id, link_id in _read(session, _DUE_LINKS, now=now)}


def overdue_approvals(session: Session, now: datetime, surface: str) -> list[tuple[int, int]]:
    return [(org_id, row_id) for org_id, row_id in _read(session, _OVERDUE_APPROVALS, now=now, surface=surface)]


def unread_directories(session: Session, since: datetime) -> Sequence[int]:
    return [org_id for (org_id,) in _read(session, _UNREAD_DIRECTORIES, since=since)]


def stopped_events(session: Session) -> Sequence[int]:
    return [event_id for (event_id,) in _read(session, _STOPPED_EVENTS)]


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
        delete(EarlyReply).where(EarlyReply.received_at < now - early_replies.KEPT),
        delete(InstallState).where(InstallState.expires_at < now),
    ):
        session.connection().execute(old)


def orphaned_remote_copies(session: Session) -> Sequence[RemoteCopy]:
    return session.scalars(
        select(RemoteCopy).where(~exists().where(Conversation.id == RemoteCopy.conversation_id))
    ).all()


def drop_remote_copy(session: Session, copy_id: int) -> None:
    session.execute(delete(RemoteCopy).where(RemoteCopy.id == copy_id))


def _read(session: Session, query: Executable, **values: object) -> Sequence[Any]:
    return session.connection().execute(query, values).all()
