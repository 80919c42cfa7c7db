"""Pointing rows at another member, or at another customer."""

from sqlalchemy import union

from store.brokerage.customers import Customer
from store.brokerage.deals import Deal, Target
from store.brokerage.listings import Listing
from store.brokerage.mentions import Mention
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.engine.db import Db, columns
from store.firm.audit import AuditEntry
from store.firm.members import Member


def history_of(db: Db, customer: Customer, to: Customer) -> None:
    for table in (Viewing, Offer, Deal, CustomerNote, Reminder, Mention, AuditEntry):
        db.update(table, table.customer_id == customer.id, customer_id=to.id)


def everything_of(db: Db, expected: Member, to: Member) -> None:
    """For someone whom a sheet named before they were a member. Their past is theirs too."""
    for table, column in (
        *((each, "agent_id") for each in (Customer, Viewing, Offer, Deal)),
        *((Deal, "holder_id"), (CustomerNote, "author_id"), (Target, "member_id")),
    ):
        db.update(table, getattr(table, column) == expected.id, **{column: to.id})
    db.update(Listing, Listing.holder_id == expected.id, holder_id=to.id, holder=to.name)
    db.update(Reminder, Reminder.member_id == expected.id, member_id=to.id, surface=to.surface)
    db.remove(expected)


def listings_named_for(db: Db, name: str, to: Member) -> None:
    db.update(Listing, Listing.holder == name, Listing.holder_id.is_(None), holder_id=to.id, holder=to.name)


def customers_with_a_history(db: Db) -> set[int]:
    return set(db.execute(union(*(columns(table, table.customer_id) for table in (Viewing, Offer, Deal)))).scalars())
