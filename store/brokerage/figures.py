"""The sums and counts behind the reports. Amounts are in mills, and each sum is of one currency.

A period's money is summed from the ledger's dated rows, so it stays as it was whatever happens later.
"""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import case, func, literal, or_

from store.brokerage.customers import Customer
from store.brokerage.deals import Deal, DealKind, closed_between
from store.brokerage.ledger import CREDITED, Entry, EntryKind, ShareLine
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.db import Condition, Db, columns
from store.firm.members import AgentIds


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


def activity(db: Db, since: datetime, until: datetime, days: Days) -> dict[str, dict[int, int]]:
    """For each kind of work, how much of it each agent did."""
    kinds: dict[str, Sequence[Any]] = {
        "new_customers": (Customer, func.coalesce(Customer.first_agent_id, Customer.agent_id), Customer.added_at),
        "notes": (CustomerNote, CustomerNote.author_id, CustomerNote.at, CustomerNote.kind == "note"),
        "viewings": (Viewing, Viewing.agent_id, Viewing.starts_at, Viewing.status != ViewingState.CANCELLED),
        "offers": (Offer, func.coalesce(Offer.first_agent_id, Offer.agent_id), Offer.made_at),
    }
    counted = {}
    for kind, (table, agent, at, *where) in kinds.items():
        query = columns(table, agent, func.count()).where(at >= since, at < until, agent.is_not(None), *where)
        counted[kind] = dict(db.execute(query.group_by(agent)).all())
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
