"""The one way in which a deal's money changes: an entry goes into the ledger, and its balances are worked out."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from store.brokerage import ledger, reminders
from store.brokerage.deals import Deal, DealState, Part, Payer, Role, Share
from store.brokerage.ledger import OF_A_DEAL, OF_A_SHARE, WITH_A_PAYER, Entry, EntryKind, ShareLine
from store.engine.tables import Json, from_mills
from store.firm import access, members
from tools.deals.balances import Balance
from tools.deals.commission import Agreement, Stake
from tools.kit import notices
from tools.kit.context import ToolContext
from tools.kit.views import View
from tools.language import wording
from tools.language.phrases import _, joined

OVERDUE = "overdue"  # A kind of reminder. Its text is the day on which the part was due.
REMINDED_AT = time(9)


class Payment(NamedTuple):
    """Money that moves on one deal."""

    deal: Deal
    kind: EntryKind
    moved: int  # Above zero if it comes in.
    payer: Payer | None = None
    paid: Mapping[int, int] = {}  # For a payout: what it adds to each share's, by the share's id.
    reverses_id: int | None = None


def book(ctx: ToolContext, agreement: Agreement, **about: Any) -> Deal:
    """Store a new deal, and enter it on the day that it closed. `about` are the columns that no agreement has."""
    deal = ctx.db.add(Deal(**_columns(agreement), status=DealState.DUE, **about))
    _store_parts_and_shares(ctx, deal, agreement)
    _enter(ctx, Payment(deal, EntryKind.CLOSED, 0), closing_day(ctx, deal))
    return deal


def revise(ctx: ToolContext, deal: Deal, agreement: Agreement | None, **changed: Any) -> None:
    """Correct a deal, or cancel it. The difference counts today, so no earlier month's figures change."""
    ctx.db.change(deal, **_columns(agreement) if agreement else {}, **changed)
    if agreement:
        _store_parts_and_shares(ctx, deal, agreement)
    kind = EntryKind.CANCELLED if changed.get("status") == DealState.FELL_THROUGH else EntryKind.CORRECTED
    _enter(ctx, Payment(deal, kind, 0), ctx.today)


def redate(ctx: ToolContext, deal: Deal, closed_at: datetime) -> None:
    """What was booked on its day of closing is taken out on that day, and put in on the right one."""
    db, old_day = ctx.db, closing_day(ctx, deal)
    db.change(deal, closed_at=closed_at)
    for entry in ledger.entries(db, deal_id=deal.id, day=old_day, kind=(EntryKind.CLOSED, EntryKind.CORRECTED)):
        lines = ledger.lines(db, entry_id=entry.id)
        for day, sign in ((old_day, -1), (closing_day(ctx, deal), 1)):
            figures = {name: sign * getattr(entry, name) for name in OF_A_DEAL}
            of_shares = {line.share_id: {name: sign * getattr(line, name) for name in OF_A_SHARE} for line in lines}
            _write(ctx, Payment(deal, EntryKind.CORRECTED, 0), day, figures, of_shares)


def pay(ctx: ToolContext, payments: Sequence[Payment], day: date) -> list[Entry]:
    return [_enter(ctx, each, day) for each in payments]


def balance_of(ctx: ToolContext, deal: Deal, *after: Payment) -> Balance:
    """How a deal stands, or how it would after some payments."""
    money = ledger.entries(ctx.db, deal_id=deal.id, kind=WITH_A_PAYER)
    moved = [(each.kind, each.payer, each.moved_mills) for each in money]
    moved += [(each.kind, each.payer, each.moved) for each in after if each.deal is deal and each.payer]
    return Balance(deal, moved)


def closing_day(ctx: ToolContext, deal: Deal) -> date:
    return deal.closed_at.astimezone(ctx.zone).date()


def _enter(ctx: ToolContext, payment: Payment, day: date) -> Entry:
    """An entry's figures are the difference between how the deal now stands and the sum of its earlier entries."""
    db, deal = ctx.db, payment.deal
    balance, earlier = balance_of(ctx, deal, payment), ledger.entries(db, deal_id=deal.id)
    figures = {name: balance.figures[name] - sum(getattr(each, name) for each in earlier) for name in OF_A_DEAL}
    summed, of_shares = ledger.sums_by_share(db, deal.id), {}
    for share in deal.shares:
        now = balance.figures_of(share) | {"paid_mills": share.paid_mills + payment.paid.get(share.id, 0)}
        of_shares[share.id] = {name: now[name] - summed.get(share.id, {}).get(name, 0) for name in OF_A_SHARE}
        _set(ctx, share, released_mills=now["released_mills"], paid_mills=now["paid_mills"])
    for part, left in balance.left_of_parts.items():
        _set(ctx, part, owed_mills=left.gross, outstanding_mills=left.net)
    _set(ctx, deal, status=balance.status, collected_mills=balance.collected, to_refund_mills=balance.to_refund)
    return _write(ctx, payment, day, figures, of_shares)


def _write(ctx: ToolContext, payment: Payment, day: date, figures: Json, of_shares: Mapping[int, Json]) -> Entry:
    db, deal = ctx.db, payment.deal
    dated = {"deal_id": deal.id, "day": day, "currency": deal.currency, "deal_kind": deal.kind, "period": deal.period}
    money = {"moved_mills": payment.moved, "payer": payment.payer, "reverses_id": payment.reverses_id}
    entry = db.add(Entry(kind=payment.kind, revision=db.org.revision, **dated, **money, **figures))
    for share in deal.shares:
        if any((line := of_shares.get(share.id, {})).values()):
            whose = {"share_id": share.id, "role": share.role, "member_id": share.member_id}
            db.insert(ShareLine, {"entry_id": entry.id, **dated, **whose, **line})
    db.touched.append(deal)
    return entry


def _columns(agreement: Agreement) -> Json:
    return {
        "agent_id": agreement.with_role(Role.AGENT)[0].member_id,
        "currency": agreement.currency,
        "period": agreement.period,
        "price_mills": agreement.price,
        "terms": agreement.terms.model_dump(mode="json", exclude_defaults=True),
        "commission_mills": agreement.commission,
        "vat_mills": agreement.vat,
    }


def _store_parts_and_shares(ctx: ToolContext, deal: Deal, agreement: Agreement) -> None:
    db, old_days = ctx.db, {each.due_on for each in deal.parts}
    db.delete(Part, Part.deal_id == deal.id)
    for charge in agreement.parts:
        name = agreement.terms.developer if charge.payer == Payer.DEVELOPER else None
        who = {"deal_id": deal.id, "currency": deal.currency, "payer": charge.payer, "payer_name": name}
        amounts = {"commission_mills": charge.commission, "vat_mills": charge.vat}
        ages_from = None if charge.condition else charge.due_on or closing_day(ctx, deal)
        when = {"due_on": charge.due_on, "condition": charge.condition, "ages_from": ages_from}
        db.insert(Part, {**who, **amounts, **when, "owed_mills": 0, "outstanding_mills": 0})
    _store_shares(ctx, deal, agreement.shares)
    db.read_afresh()
    reminders.redirect(db, deal.id, deal.agent)
    if agreement.shortfall and not ctx.access.is_manager:
        _tell_of_the_shortfall(ctx, deal, agreement)
    for day in sorted({each.due_on for each in deal.parts if each.due_on and each.due_on not in old_days}):
        due_at = datetime.combine(day + timedelta(1), REMINDED_AT, ctx.zone).astimezone(UTC)
        reminders.add(db, OVERDUE, deal.agent, max(due_at, db.now), deal_id=deal.id, text=day.isoformat())


def _tell_of_the_shortfall(ctx: ToolContext, deal: Deal, agreement: Agreement) -> None:
    facts: dict[str, str] = {
        _("Deal"): joined(" · ", [deal.listing.ref, _("deal {id}", id=deal.id)]),
        _("Commission"): wording.money(from_mills(agreement.commission), deal.currency),
        _("The firm"): wording.money(from_mills(-agreement.shortfall), deal.currency),
    }
    view = View(_("A deal's shares come to more than its commission"), facts=facts, is_card=True)
    notices.tell_each(ctx.db, access.managers(ctx.db), view)


def _store_shares(ctx: ToolContext, deal: Deal, amounts: Mapping[Stake, int]) -> None:
    """A share that is no more stays, at nothing, as the ledger refers to it and it may have been paid."""
    unclaimed = list(deal.shares)
    for stake, mills in amounts.items():
        member_id = stake.member_id or (members.expect(ctx.db, stake.name).id if stake.role == Role.HOLDER else None)
        values = {"rate": stake.rate, "portion": stake.portion, "amount_mills": mills}
        values["partner"] = stake.name if stake.role == Role.PARTNER else None
        if same := [each for each in unclaimed if (each.role, each.member_id) == (stake.role, member_id)]:
            unclaimed.remove(same[0])
            _set(ctx, same[0], **values)
        else:
            whose = {"deal_id": deal.id, "currency": deal.currency, "role": stake.role, "member_id": member_id}
            ctx.db.insert(Share, {**whose, **values, "released_mills": 0, "paid_mills": 0})
    for share in unclaimed:
        _set(ctx, share, portion=0, amount_mills=0)


def _set(ctx: ToolContext, row: Deal | Part | Share, **values: Any) -> None:
    if changed := {name: value for name, value in values.items() if getattr(row, name) != value}:
        ctx.db.change(row, **changed)
