"""Who can never have known a customer. Nobody's past rights are stored, so any doubt counts as knowing."""

from store.brokerage import absences, deals, notes
from store.brokerage.calls import Call
from store.brokerage.customers import Alias, Customer
from store.brokerage.enquiries import Enquiry
from store.brokerage.losses import Loss
from store.brokerage.notes import CustomerNote
from store.brokerage.reminders import Reminder
from store.engine import references
from store.engine.db import Db
from store.firm import access, erasure, members

# A row of any other table, such as a viewing, an assignment or a sheet's, may have brought them before a colleague.
_AN_AGENTS_OWN = {Customer, Alias, CustomerNote, Call, Enquiry, Loss, Reminder}
# These change who sees an agent's work, or whose a reminder is.
_WIDENING_TOOLS = ("set_role", "set_team", "set_away", "hand_over")


def to(db: Db, customer: Customer) -> set[str]:
    """Their user ids. There are none unless the customer has been one agent's own from the first."""
    if not _has_had_one_agent(db, customer) or _may_have_been_seen_by_others(db, customer):
        return set()
    outside = (each for each in members.staff(db) if not access.of(db, each).sees_work_of(customer.agent_id))
    return {each.user_id for each in outside} - erasure.who_dealt_with(db, customer.id)


def _has_had_one_agent(db: Db, customer: Customer) -> bool:
    has_moved = customer.first_agent_id or any(each.kind in ("agent", "merged") for each in notes.of(db, customer.id))
    return bool(customer.agent and customer.agent.is_staff) and not has_moved


def _may_have_been_seen_by_others(db: Db, customer: Customer) -> bool:
    theirs = {table for table, ids in references.going_with(db, {Customer: {customer.id}}).items() if ids}
    if theirs - _AN_AGENTS_OWN or deals.count(db, customer_id=customer.id) or absences.every(db):
        return True
    return not erasure.shows_no_use_of(db, _WIDENING_TOOLS, customer.id, customer.added_at)
