"""What a turn reads before it begins, in as few statements as will do."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import and_, bindparam, func, select

from store.chat.approvals import Approval, CardState
from store.chat.conversations import Conversation
from store.chat.inbox import Event
from store.engine.db import Db, columns
from store.engine.tables import Org
from store.firm import usage
from store.firm.members import Member
from store.firm.team import TeamPlace


class Upcoming(NamedTuple):
    """A conversation's next event, with the rows around it as they were at one moment."""

    event: Event
    conversation: Conversation
    org: Org
    author: Member | None
    has_open_cards: bool
    has_more_events: bool
    author_leads_a_team: bool


class Spent(NamedTuple):
    """What counts against the limits of a message."""

    messages_this_minute: int  # Its author's, up to this one.
    tokens_today: int  # The org's.


_OTHER = Event.__table__.alias().c
_OPEN_CARDS = columns(Approval, Approval.id).where(
    Approval.conversation_id == Conversation.id, Approval.status == CardState.PENDING
)
_MORE_EVENTS = select(_OTHER.id).where(
    _OTHER.conversation_id == Conversation.id, _OTHER.outcome.is_(None), _OTHER.id != Event.id
)
_TEAM = columns(TeamPlace, TeamPlace.id).where(TeamPlace.leader_id == Member.id)
_NEXT = (
    columns(Event, Event, Conversation, Org, Member, _OPEN_CARDS.exists(), _MORE_EVENTS.exists(), _TEAM.exists())
    .join(Conversation, Conversation.id == Event.conversation_id)
    .join(Org, Org.id == Event.org_id)
    .outerjoin(Member, and_(Member.org_id == Event.org_id, Member.user_id == Event.author))
    .where(Event.outcome.is_(None), Event.conversation_id == bindparam("conversation"))
    .order_by(Event.started.desc(), Event.at, Event.id)  # By the time of writing: Slack may deliver out of order.
    .limit(1)
)
_MESSAGES = columns(Event, func.count()).where(
    Event.author == bindparam("author"),
    Event.received_at > bindparam("minute"),
    Event.kind == "message",
    Event.id <= bindparam("last"),
)
_SPENT = select(_MESSAGES.scalar_subquery(), usage.TOKENS_SINCE.scalar_subquery())


def next_in(db: Db, conversation_id: int) -> Upcoming | None:
    found = db.together(_NEXT, conversation=conversation_id)
    return Upcoming(*found) if found else None


def spent_up_to(db: Db, event: Event) -> Spent:
    minute = event.received_at - timedelta(minutes=1)
    found = db.execute(_SPENT, author=event.author, minute=minute, last=event.id, since=usage.midnight(db))
    messages, tokens = found.one()
    return Spent(messages, int(tokens or 0))
