"""The places where a customer can be written down, and removing them from those."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Text, cast, null

from store.brokerage.customers import Customer
from store.brokerage.deals import Deal
from store.brokerage.imports import Import
from store.brokerage.reminders import Reminder
from store.chat.approvals import Approval
from store.chat.conversations import Conversation
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.chat.strays import Stray
from store.engine.db import Db, columns, rows
from store.engine.tables import Owned
from store.firm.audit import AuditEntry
from store.firm.members import Member


class Writing(NamedTuple):
    """Free text, which no key links to anyone."""

    row_id: int
    author: str | None
    text: str


@dataclass
class Traces:
    """Ids. A customer's viewings and offers, and the reminders of those, go with their row."""

    conversations: set[int] = field(default_factory=set)
    reminders: set[int] = field(default_factory=set)
    posts: set[int] = field(default_factory=set)
    records: set[int] = field(default_factory=set)
    strays: set[int] = field(default_factory=set)


def in_conversations(db: Db) -> Iterator[Writing]:
    """What people typed, and what their cards were to store. The id is the conversation's."""
    yield from _writings(db, Event, Event.conversation_id, Event.author, Event.payload)
    yield from _writings(db, Approval, Approval.conversation_id, null(), Approval.arguments)


def in_reminders(db: Db) -> Iterator[Writing]:
    query = columns(Reminder, Reminder.id, Member.user_id, Reminder.text).join(Member, Member.id == Reminder.member_id)
    return map(Writing._make, db.execute(query.where(Reminder.text.is_not(None))))


def in_records(db: Db) -> Iterator[Writing]:
    """Of those about a reminder, whose text is the user's own."""
    is_a_reminder = AuditEntry.tool.endswith("_reminder")
    return _writings(db, AuditEntry, AuditEntry.id, AuditEntry.asked_by, AuditEntry.facts, is_a_reminder)


def in_strays(db: Db) -> Iterator[Writing]:
    return _writings(db, Stray, Stray.id, Stray.author, Stray.event)


def posts_outside_conversations(db: Db) -> list[OutboxEntry]:
    return list(db.all(rows(OutboxEntry).where(OutboxEntry.conversation_id.is_(None))))


def records_about(db: Db, customer: Customer) -> set[int]:
    return set(db.execute(columns(AuditEntry, AuditEntry.id).where(AuditEntry.customer_id == customer.id)).scalars())


def erase(db: Db, customer: Customer, traces: Traces) -> None:
    by_table: dict[type[Owned], Collection[int]] = {
        Conversation: traces.conversations,
        Reminder: traces.reminders,
        OutboxEntry: traces.posts,
        Stray: traces.strays,
    }
    for table, ids in by_table.items():
        db.delete(table, table.id.in_(ids))
    # Who did something, and when, stays on record; to whom does not.
    db.update(AuditEntry, AuditEntry.id.in_(traces.records), facts={"Customer": "erased"}, changes=[], customer_id=None)
    db.update(Deal, Deal.customer_id == customer.id, customer_id=None)
    for record in db.all(rows(Import).where(Import.kind == "customers")):
        if str(customer.id) in record.before:
            db.change(
                record, before={row_id: old for row_id, old in record.before.items() if row_id != str(customer.id)}
            )
    db.delete(Customer, Customer.id == customer.id)


def blot_out(db: Db, name: str, without_it: Callable[[str], str]) -> None:
    """A record of something else may name a customer in passing. It keeps all but the name."""
    naming = rows(AuditEntry).where(cast(AuditEntry.facts, Text).contains(name, autoescape=True))
    for entry in db.all(naming):
        db.change(entry, facts={label: without_it(fact) for label, fact in entry.facts.items()})


def _writings(db: Db, table: type[Owned], row_id: Any, author: Any, text: Any, *where: Any) -> Iterator[Writing]:
    return map(Writing._make, db.execute(columns(table, row_id, author, cast(text, Text)).where(*where)))
