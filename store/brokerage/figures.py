"""The sums and counts behind the reports. Amounts are in mills, and each sum is of one currency.

A period's money is summed from the ledger's dated rows, so it stays as it was whatever happens later.
"""

from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import case, func, literal, or_

from store.brokerage import customers
from store.brokerage.customers import Customer, Stage
from store.brokerage.deals import Deal, DealKind, closed_between
from store.brokerage.ledger import CREDITED, Entry, EntryKind, ShareLine
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.traces import Between, Counted, Traced
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.db import Condition, Db, columns
from store.firm.members import AgentIds

CUSTOMERS = Counted(
    Traced.CUSTOMER,
    Customer.id,
    {
        "at": Customer.added_at,
        "source": Customer.source,
        "stage": Customer.stage,
        "agent_id": func.coalesce(Customer.first_agent_id, Customer.agent_id),
        "credited_id": customers.credited_agent(as_they_came=True),
    },
)
WORK = {
    "new_customers": CUSTOMERS,
    "notes": Counted(
        Traced.NOTE,
        CustomerNote.customer_id,
        {"at": CustomerNote.at, "agent_id": CustomerNote.author_id},
        [CustomerNote.kind == "note"],
    ),
    "viewings": Counted(
        Traced.BOOKING,
        Viewing.customer_id,
        {"at": Viewing.starts_at, "agent_id": Viewing.agent_id},
        [Viewing.status != ViewingState.CANCELLED],
    ),
    "offers": Counted(
        Traced.OFFER,
        Offer.customer_id,
        {"at": Offer.made_at, "agent_id": func.coalesce(Offer.first_agent_id, Offer.agent_id)},
    ),
}


class Days(NamedTuple):
    first: date
    last: date

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1


class Sums(NamedTuple):
    """Of one kind of deal, and for rents of one period."""

    member_id: int | None  # None for the firm's, or a team's.
    currency: str
    kind: DealKind
    period: str
    deals: int
    price: int
    commission: int
    collected: int
    fell_through: int = 0  # Only the firm's has this.
    earned: int = 0  # Only a member's has this.


class Tax(NamedTuple):
    day: date
    currency: str
    commission: int
    vat: int
    collected: int
    collected_vat: int
    withheld: int


def total(column: Any, *only: Condition) -> Any:
    summed = func.sum(column).filter(*only) if only else func.sum(column)
    return func.coalesce(summed, 0)


def of_the_firm(db: Db, days: Days) -> list[Sums]:
    groups = (Entry.currency, Entry.deal_kind, Entry.period)
    cancelled = total(-Entry.deals, Entry.kind == EntryKind.CANCELLED)
    query = columns(Entry, *groups, *_credited(Entry), cancelled)
    query = query.where(Entry.day.between(*days), _changes_a_figure(Entry))
    return [Sums(None, *row[:3], *map(int, row[3:])) for row in db.execute(query.group_by(*groups))]


def by_member(db: Db, days: Days, member_ids: AgentIds) -> list[Sums]:
    groups = (ShareLine.member_id, ShareLine.currency, ShareLine.deal_kind, ShareLine.period)
    query = columns(ShareLine, *groups, *_credited(ShareLine), literal(0), total(ShareLine.earned_mills))
    query = query.where(
        ShareLine.day.between(*days),
        is_a_members(member_ids),
        _changes_a_figure(ShareLine) | (ShareLine.earned_mills != 0),
    )
    return [Sums(*row[:4], *map(int, row[4:])) for row in db.execute(query.group_by(*groups))]


def of_a_team(db: Db, days: Days, member_ids: tuple[int, ...]) -> list[Sums]:
    """A sale that two of them shared is a deal for each, but only one for the team."""
    groups = (ShareLine.currency, ShareLine.deal_kind, ShareLine.period)
    is_within, is_theirs = ShareLine.day.between(*days), is_a_members(member_ids)
    touched = columns(ShareLine, ShareLine.deal_id).where(is_within, is_theirs)
    was_theirs, is_now_theirs = (
        case((total(ShareLine.deals, until) > 0, 1), else_=0)
        for until in (ShareLine.day < days.first, ShareLine.day <= days.last)
    )
    money = (total(getattr(ShareLine, name), is_within) for name in CREDITED if name != "deals")
    query = columns(ShareLine, *groups, is_now_theirs - was_theirs, *money)
    query = query.where(is_theirs, ShareLine.deal_id.in_(touched)).group_by(ShareLine.deal_id, *groups)
    each_deal = query.subquery()
    keys, figures = list(each_deal.c)[:3], list(each_deal.c)[3:]
    summed = each_deal.select().with_only_columns(*keys, *map(total, figures)).group_by(*keys)
    return [Sums(None, *row[:3], *map(int, row[3:])) for row in db.execute(summed)]


def still_due(db: Db, since: datetime, until: datetime, days: Days, member_ids: AgentIds) -> dict[str, int]:
    """By currency: what had not come in by the end of those days, on the deals that closed in them."""
    table = ShareLine if member_ids else Entry
    closed = columns(Deal, Deal.id).where(closed_between(since, until))
    # These are in the sum and not in the WHERE, where they would tempt SQLite to read every earlier day.
    counted = [table.day <= days.last, *([is_a_members(member_ids)] if member_ids else [])]
    left = total(table.commission_mills - table.collected_mills, *counted)
    each = columns(table, table.currency, left.label("due")).where(table.deal_id.in_(closed))
    owing = each.group_by(table.deal_id, table.currency).having(left > 0).subquery()
    query = owing.select().with_only_columns(owing.c.currency, total(owing.c.due)).group_by(owing.c.currency)
    return {currency: int(mills) for currency, mills in db.execute(query)}


def tax_by_day(db: Db, days: Days) -> list[Tax]:
    figures = (Entry.commission_mills, Entry.vat_mills, Entry.collected_mills, Entry.collected_vat_mills)
    withheld = total(Entry.moved_mills, Entry.kind == EntryKind.WITHHELD)
    query = columns(Entry, Entry.day, Entry.currency, *map(total, figures), withheld).where(Entry.day.between(*days))
    return [Tax(*row[:2], *map(int, row[2:])) for row in db.execute(query.group_by(Entry.day, Entry.currency))]


def by_stage(db: Db, between: Between, agent_ids: AgentIds) -> dict[Stage, int]:
    """Those who were added in a period. With none it is the pipeline of today, where nobody erased is still open."""
    if between:
        counts = CUSTOMERS.counts(db, ["stage"], between, credited_id=agent_ids)
    else:
        closed = (Stage.WON, Stage.LOST)
        counts = CUSTOMERS.counts_of_the_erased(db, ["stage"], None, credited_id=agent_ids, stage=closed)
        for stage, count in customers.counts(db, ["stage"], *customers.credited_to(agent_ids, as_they_came=False)):
            counts[stage,] += count
    return {stage: counts[stage,] for stage in Stage}


def activity(db: Db, since: datetime, until: datetime, days: Days) -> dict[str, dict[int, int]]:
    """For each kind of work, how much of it each agent did."""
    counted = {
        kind: {agent_id: n for (agent_id,), n in work.counts(db, ["agent_id"], (since, until)).items() if agent_id}
        for kind, work in WORK.items()
    }
    sold = columns(ShareLine, ShareLine.member_id, total(ShareLine.deals)).group_by(ShareLine.member_id)
    sold = sold.where(ShareLine.day.between(*days), ShareLine.deals != 0)
    return counted | {"deals": {member_id: int(count) for member_id, count in db.execute(sold) if count}}


def is_a_members(member_ids: AgentIds) -> Condition:
    """A line of those members, or any member's. "Not null" would tempt SQLite to read each member's whole history."""
    return ShareLine.member_id.in_(member_ids) if member_ids else func.coalesce(ShareLine.member_id, 0) > 0


def _credited(table: type[Entry | ShareLine]) -> list[Any]:
    return [total(getattr(table, name)) for name in CREDITED]


def _changes_a_figure(table: type[Entry | ShareLine]) -> Condition:
    """A payout does not, and so it need not be sorted."""
    return or_(*(getattr(table, name) != 0 for name in CREDITED))
