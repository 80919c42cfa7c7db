"""Erasing a customer from everywhere that they are written down."""

import re
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Text, cast, or_

from store.brokerage.customers import Customer
from store.brokerage.reminders import Reminder
from store.chat.approvals import Approval
from store.chat.conversations import Conversation, Item
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.engine.db import Db, columns
from store.engine.tables import Owned
from store.firm.audit import AuditEntry


def erase_customer(db: Db, customer: Customer) -> None:
    """Their record, viewings and offers go, with every conversation that names them."""
    marks = [mark for mark in (customer.name, customer.phone, customer.email) if mark]
    pattern = re.compile(rf"(?:(?<!\w)|(?<=\\n))(?:{'|'.join(map(re.escape, marks))})(?!\w)", re.IGNORECASE)

    def naming(table: type[Owned], key: Any, column: Any) -> Iterator[Any]:
        written = cast(column, Text)
        likely = columns(table, key, written).where(or_(*(written.icontains(mark, autoescape=True) for mark in marks)))
        return (found for found, text in db.execute(likely).all() if pattern.search(text))

    conversations = {
        *naming(Item, Item.conversation_id, Item.body),
        *naming(Event, Event.conversation_id, Event.payload),
        *naming(Approval, Approval.conversation_id, Approval.facts),
    }
    db.delete(Conversation, Conversation.id.in_(conversations))
    db.delete(OutboxEntry, OutboxEntry.id.in_(naming(OutboxEntry, OutboxEntry.id, OutboxEntry.post)))
    db.delete(Reminder, Reminder.id.in_(naming(Reminder, Reminder.id, Reminder.text)))
    # Who did something, and when, stays on record; to whom does not.
    theirs = or_(
        AuditEntry.customer_id == customer.id, AuditEntry.id.in_(naming(AuditEntry, AuditEntry.id, AuditEntry.facts))
    )
    db.update(AuditEntry, theirs, facts={"Customer": "erased"}, changes=[], customer_id=None)
    db.delete(Customer, Customer.id == customer.id)
