"""What is owed to the firm, what it owes its agents, and the payments that have moved. Amounts are in mills."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import and_, case, func

from store.brokerage.deals import IS_OWED, IS_TO_BE_REFUNDED, IS_UNSETTLED, Deal, Part, Payer, Role, Share, sold_by
from store.brokerage.figures import Days, is_a_members, total
from store.brokerage.ledger import PAYMENTS, WITH_A_PAYER, Entry, ShareLine
from store.brokerage.traces import Trace
from store.engine.db import Condition, Db, columns, having, in_batches, rows
from store.firm.members import AgentIds, Member


class Debt(NamedTuple):
    """All but `outstanding` are with VAT. Those after `overdue` add up to `owed`."""

    owed: int
    outstanding: int
    overdue: int
    not_yet_due: int
    up_to_30_days: int
    up_to_60_days: int
    up_to_90_days: int
    over_90_days: int


class Debtor(NamedTuple):
    currency: str
    payer: Payer
    developer: str | None
    deal_id: int  # One of theirs, by which they can be named.
    debt: Debt


class Account(NamedTuple):
    """What happened to some shares over some days."""

    earned: int
    released: int
    paid: int
    balance: int  # Released and unpaid at the end. Below zero, it is owed back.


def debts(db: Db, today: date, agent_ids: AgentIds) -> dict[str, Debt]:
    """By currency."""
    query = columns(Part, Part.currency, *_aged(today)).where(IS_OWED, *_on_the_deals_of(agent_ids))
    return {currency: Debt(*map(int, sums)) for currency, *sums in db.execute(query.group_by(Part.currency))}


def debtors(db: Db, today: date, agent_ids: AgentIds, limit: int) -> tuple[int, list[Debtor]]:
    """How many there are, and each currency's largest. Whoever has no name is told apart by their listing."""
    erased = columns(Trace, func.min(Trace.person)).where(Trace.deal_id == Deal.id).correlate(Deal).scalar_subquery()
    client = case((Part.payer == Payer.BUYER, func.coalesce(Deal.customer_id, erased)))
    listing = case((and_(client.is_(None), Part.payer_name.is_(None)), Deal.listing_id))
    who = client.label("client"), listing.label("listing")
    groups, owed = (Part.currency, Part.payer, Part.payer_name), func.sum(Part.owed_mills)
    rank = func.row_number().over(partition_by=Part.currency, order_by=(owed.desc(), func.max(Part.deal_id)))
    query = columns(Part, *groups, func.max(Part.deal_id), func.count().over().label("debtors"), *who, *_aged(today))
    query = query.join(Deal, Deal.id == Part.deal_id).where(IS_OWED, *_on_the_deals_of(agent_ids))
    found = db.execute(query.group_by(*groups, *who).order_by(rank, Part.currency).limit(limit)).all()
    largest = [Debtor._make((*row[:4], Debt(*map(int, row[7:])))) for row in found]
    return (found[0].debtors if found else 0), largest


def with_a_refund(agent_ids: AgentIds) -> list[Condition]:
    """The deals on which money is to go back."""
    return [and_(IS_TO_BE_REFUNDED), *_on_the_deals_of(agent_ids, Deal.id)]


def to_refund(db: Db, agent_ids: AgentIds) -> dict[str, int]:
    query = columns(Deal, Deal.currency, total(Deal.to_refund_mills)).where(*with_a_refund(agent_ids))
    return {currency: int(mills) for currency, mills in db.execute(query.group_by(Deal.currency))}


def of_members(db: Db, days: Days) -> dict[tuple[int, str], Account]:
    """By member and currency."""
    lines = columns(ShareLine, ShareLine.member_id).where(is_a_members(None))
    return _accounts(db, days, lines, columns(Share, Share.member_id).where(Share.member_id.is_not(None)))


def of_partners(db: Db, days: Days) -> dict[tuple[str, str], Account]:
    """By outside agency and currency."""
    lines = columns(ShareLine, Share.partner).join(Share, Share.id == ShareLine.share_id)
    lines = lines.where(ShareLine.member_id.is_(None), ShareLine.role == Role.PARTNER)
    return _accounts(db, days, lines, columns(Share, Share.partner).where(Share.partner.is_not(None)))


def of_a_member(db: Db, days: Days, member_id: int) -> dict[tuple[int, str], Account]:
    """By deal and currency."""
    lines = columns(ShareLine, ShareLine.deal_id).where(is_a_members((member_id,)))
    shares = columns(Share, Share.deal_id).where(Share.member_id == member_id)
    return _accounts(db, days, lines, shares)


def unreleased(db: Db, member_id: int) -> dict[tuple[int, str], int]:
    """By deal and currency: a member's shares of the commission that is still to come in."""
    open_deals = columns(Part, Part.deal_id).where(IS_OWED)
    query = columns(Share, Share.deal_id, Share.currency, total(Share.amount_mills - Share.released_mills))
    query = query.where(Share.member_id == member_id, Share.deal_id.in_(open_deals))
    found = db.execute(query.group_by(Share.deal_id, Share.currency))
    return {(deal_id, currency): int(mills) for deal_id, currency, mills in found if mills}


def deals_by_id(db: Db, ids: Sequence[int]) -> dict[int, Deal]:
    batches = in_batches(list(set(ids)))
    return {each.id: each for batch in batches for each in db.all(rows(Deal).where(Deal.id.in_(batch)))}


def payments_of(days: Days | None, seller_ids: AgentIds, payee_ids: AgentIds) -> list[Condition]:
    """The receipts on the deals that some members sold, and the payouts to some."""
    is_a_receipt: Condition = Entry.kind.in_(WITH_A_PAYER)
    if seller_ids:
        is_a_receipt &= Entry.deal_id.in_(columns(Deal, Deal.id).where(sold_by(*seller_ids)))
    where: list[Condition] = [Entry.kind.in_(PAYMENTS)]
    if days:
        where.append(Entry.day.between(*days))
    if payee_ids is not None:
        paid = columns(ShareLine, ShareLine.entry_id).where(ShareLine.member_id.in_(payee_ids))
        where.append(is_a_receipt | Entry.id.in_(paid.where(ShareLine.paid_mills != 0)))
    return where


def count_payments(db: Db, where: Sequence[Condition]) -> int:
    return int(db.execute(columns(Entry, func.count()).where(*where)).scalar_one())


def payments(db: Db, where: Sequence[Condition], offset: int, limit: int) -> Sequence[Entry]:
    return db.all(rows(Entry).where(*where).order_by(Entry.day.desc(), Entry.id.desc()).offset(offset).limit(limit))


def payees(db: Db, entry_ids: Sequence[int]) -> dict[int, str]:
    """The name of whoever was paid by each of those entries."""
    query = columns(ShareLine, ShareLine.entry_id, func.coalesce(Member.name, Share.partner))
    query = query.join(Share, Share.id == ShareLine.share_id).outerjoin(Member, Member.id == ShareLine.member_id)
    paid = (query.where(ShareLine.paid_mills != 0, ShareLine.entry_id.in_(batch)) for batch in in_batches(entry_ids))
    return {entry_id: name for each in paid for entry_id, name in db.execute(each)}


def _accounts(db: Db, days: Days, lines: Any, shares: Any) -> dict[tuple[Any, str], Account]:
    """Each query selects one key. A past balance is today's, less what has moved since, so no older row is read."""
    sums: dict[tuple[Any, str], Counter[str]] = defaultdict(Counter)
    balances = shares.add_columns(Share.currency, total(Share.released_mills - Share.paid_mills)).where(IS_UNSETTLED)
    for key, currency, mills in db.execute(balances.group_by(*shares.selected_columns, Share.currency)):
        sums[key, currency]["balance"] = int(mills)
    is_within = ShareLine.day <= days.last
    within = (total(getattr(ShareLine, f"{name}_mills"), is_within) for name in ("earned", "released", "paid"))
    later = total(ShareLine.released_mills - ShareLine.paid_mills, ~is_within)
    moved = lines.add_columns(ShareLine.currency, *within, later).where(ShareLine.day.between(days.first, date.max))
    for key, currency, *figures in db.execute(moved.group_by(*lines.selected_columns, ShareLine.currency)):
        earned, released, paid, since = map(int, figures)
        sums[key, currency].update(earned=earned, released=released, paid=paid, balance=-since)
    found = {key: Account._make(each[name] for name in Account._fields) for key, each in sums.items()}
    return {key: account for key, account in found.items() if any(account)}


def _aged(today: date) -> list[Any]:
    def aged(least: int, most: int) -> Any:
        return total(Part.owed_mills, Part.ages_from.between(today - timedelta(most), today - timedelta(least)))

    return [
        total(Part.owed_mills),
        total(Part.outstanding_mills),
        total(Part.owed_mills, Part.due_on < today),
        total(Part.owed_mills, Part.ages_from.is_(None) | (Part.ages_from > today)),
        aged(0, 30),
        aged(31, 60),
        aged(61, 90),
        total(Part.owed_mills, Part.ages_from < today - timedelta(90)),
    ]


def _on_the_deals_of(agent_ids: AgentIds, deal_id: Any = Part.deal_id) -> list[Condition]:
    """Unlike `sold_by`, this asks deal by deal, as few of an agent's deals are still open."""
    theirs = columns(Share, Share.id).where(*having(Share, {"member_id": agent_ids, "role": Role.AGENT}))
    return [theirs.where(Share.deal_id == deal_id, Share.portion > 0).exists()] if agent_ids else []
