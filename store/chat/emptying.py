"""Emptying a conversation from within. Its threads stay, so that what Slack still shows there is not read again."""

from sqlalchemy import update

from store.chat.approvals import Approval
from store.chat.conversations import Conversation, RemoteCopy, Thread
from store.chat.inbox import Event
from store.engine import references
from store.engine.db import Db

_NO_CONVERSATION = 0


def empty(db: Db, conversation: Conversation, card: Approval) -> None:
    """Of its rows, only one card stays, with the event that asked for it and those that are yet to be handled."""
    spared = {Approval: Approval.id == card.id, Event: (Event.id == card.origin_id) | Event.outcome.is_(None)}
    for reference in references.to(Conversation):
        if reference.table is not Thread:
            others = [~spared[reference.table]] if reference.table in spared else []
            db.delete(reference.table, reference.column == conversation.id, *others)
    db.change(conversation, title="", recap={}, unshown=[], memory={}, window_start=0, shrunk_until=0)
    # A copy whose conversation is gone is erased on the model's server.
    its_copies = update(RemoteCopy).where(RemoteCopy.conversation_id == conversation.id)
    db.execute(its_copies.values(conversation_id=_NO_CONVERSATION))
