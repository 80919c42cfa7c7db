"""Lending an absent agent's work to a colleague, and giving back only that."""

from collections import defaultdict
from collections.abc import Sequence

from store.brokerage import absences, customers, work
from store.brokerage.absences import Absence, Loan
from store.brokerage.customers import OPEN, Customer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.engine.references import Rows
from store.firm import members
from store.firm.members import Member
from tools.customers.handover import Handover
from tools.kit.context import ToolContext


def to_lend(ctx: ToolContext, agent: Member, cover: Member) -> Handover:
    """Their open customers with all that is in hand for those, and their other viewings and reminders."""
    theirs = customers.values(ctx.db, ["id"], *customers.those(agent_id=agent.id, stage=OPEN))
    ids = {row["id"] for row in theirs}
    pieces = (each for each in work.in_hand(ctx.db) if each.member_id == agent.id)
    lent = (each for each in pieces if each.customer_id in ids or each.reference.table in (Viewing, Reminder))
    return Handover(ctx, agent, cover, sorted(ids), [], work.by_reference(lent), "cover")


def lend(ctx: ToolContext, absence: Absence, handover: Handover) -> None:
    handover.apply()
    absences.lend(ctx.db, absence, handover.taker.id, rows_of(handover))


def to_give_back(ctx: ToolContext, absence: Absence) -> list[Handover]:
    """What is still with whoever has it on loan, and what they have since begun for those customers.

    A lender who has left the firm gets nothing back.
    """
    db, everyone = ctx.db, {each.id: each for each in members.every(ctx.db)}
    between = defaultdict(list)
    for loan in absences.loans_in(db, absence.id):
        if everyone[loan.lender_id].is_staff and loan.lender_id != loan.holder_id:
            between[everyone[loan.holder_id], everyone[loan.lender_id]].append(loan)
    return [_giving_back(ctx, holder, lender, loans) for (holder, lender), loans in between.items()]


def give_back(ctx: ToolContext, absence: Absence, handovers: Sequence[Handover]) -> None:
    """A later loan of the same row ends too. An earlier one stands, as the lender had only borrowed it."""
    db = ctx.db
    own = {(each.table_name, each.row_id): each.id for each in absences.loans_in(db, absence.id)}
    ended = set(own.values())
    for handover in handovers:
        loans = absences.loans_of(db, rows_of(handover))
        ended |= {each.id for each in loans if each.id > own.get((each.table_name, each.row_id), 0)}
        handover.apply()
    absences.forget(db, sorted(ended))


def rows_of(handover: Handover) -> Rows:
    return {Customer: handover.customer_ids} | {reference.table: ids for reference, ids in handover.work.items()}


def _giving_back(ctx: ToolContext, holder: Member, lender: Member, loans: Sequence[Loan]) -> Handover:
    lent = {(each.table_name, each.row_id) for each in loans}
    held = customers.values(ctx.db, ["id"], *customers.those(agent_id=holder.id))
    ids = {row["id"] for row in held if (Customer.__tablename__, row["id"]) in lent}
    pieces = (each for each in work.in_hand(ctx.db) if each.member_id == holder.id)
    due = (each for each in pieces if each.customer_id in ids or (each.reference.table.__tablename__, each.id) in lent)
    return Handover(ctx, holder, lender, sorted(ids), [], work.by_reference(due), "cover")
