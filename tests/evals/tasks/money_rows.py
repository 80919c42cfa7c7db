"""The words in which the rows of fees, payments, reservations, terms and tenancies are expected."""

from store.brokerage.agent_terms import TermsChange
from store.brokerage.fees import Fee
from store.brokerage.ledger import PAYMENTS, Entry
from store.brokerage.reservations import Release, Reservation
from store.brokerage.tenancies import Cheque, ChequeState, Tenancy
from store.engine.tables import from_mills
from store.firm.team import TeamPlace

PLAN_DETAILS = ("plan_price_mills", "down_payment", "years", "more_plans")
PLAN_DETAILS += ("paid_mills", "premium_mills", "remaining_mills")
TENANCY_REMINDERS = ("*reminder for * 09:00: 20??-??-??",)  # A tenancy sets its own, whose text is only a day.


def tenancy(ref, name, term, rent, deposit=None, last_day=None):
    return f"tenancy of {ref} by {name}, {term} at {rent}, deposit {deposit}, last day {last_day}"


def _tenancy(row):
    term, deposit = f"{row.starts} to {row.ends}", row.deposit_mills and from_mills(row.deposit_mills)
    return tenancy(row.listing.ref, row.customer.name, term, from_mills(row.rent_mills), deposit, row.last_day)


def _cheque(row):
    """One that is only due comes with its tenancy, and is no change of its own."""
    return row.status != ChequeState.DUE and f"cheque of {from_mills(row.amount_mills)} on {row.due}: {row.status}"


def _payment(row):
    return row.kind in PAYMENTS and f"{row.kind} {from_mills(row.moved_mills)} on deal {row.deal_id}"


MONEY_ROWS = {
    Fee: lambda row: f"fee {row.name} for {row.purpose}: {row.charge}",
    Entry: _payment,
    Reservation: lambda row: f"{from_mills(row.held_mills)} held for {row.customer.name}",
    Release: lambda row: f"{row.outcome} {from_mills(row.amount_mills)} of a reservation",
    TermsChange: lambda row: f"terms of {row.share}% from {row.day}",
    TeamPlace: lambda row: f"member {row.member_id} in the team of member {row.leader_id}",
    Tenancy: _tenancy,
    Cheque: _cheque,
}
