"""The tools for payments, and for the terms on which agents are paid."""

from collections.abc import Mapping
from datetime import date

from store.brokerage import ledger
from store.brokerage.deals import Deal, Payer
from store.brokerage.ledger import Entry, EntryKind
from store.engine.tables import Json, to_mills
from store.firm.access import Rank
from tools.deals import posting, receipts
from tools.deals import rules as deals
from tools.deals.arguments import PaidOn
from tools.deals.payers import BOTH, PAYERS
from tools.deals.results import money, payments_seen_by
from tools.kit import clock
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.members import Colleague, find_member
from tools.kit.people import AgentFilter, whose, with_visible_pay
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import Action, View, filled
from tools.language import wording
from tools.language.phrases import _
from tools.ledger import arguments, payouts, terms
from tools.ledger.arguments import Percentage
from tools.ledger.payouts import Payee
from tools.ledger.results import TermsList


@tool("we received 191,520 on deal 3", "pay Karim his share", "استلمنا ٥٠ ألف من صفقة سارة", needs=Rank.ADMIN)
def record_payment(
    ctx: ToolContext,
    deal: arguments.PaidDeal | None = None,
    amount: arguments.PaidAmount | None = None,
    day: PaidOn | None = None,
    kind: arguments.PaymentKind = "received",
    agent: arguments.PayeeName | None = None,
    payer: arguments.WhichPayer | None = None,
    withheld: arguments.TaxWithheld | None = None,
    is_another: arguments.IsAnother = False,
) -> Proposal:
    """Record commission received, tax withheld from it, a refund, or a payout of a share."""
    ctx.db.has_shown_secrets = True
    what, paid_on = EntryKind(kind), deals.day_of_payment(ctx, day)
    if agent and what == EntryKind.REFUNDED:
        what = EntryKind.REPAID
    if not _may_record(ctx, what):
        raise Refusal(_("Only a manager can record a payout."))
    found = deals.find(ctx, deal, lambda each: _is_open_to(each, what)) if deal else None
    for each in (amount, withheld):
        if each is not None:
            deals.check_payment(each, found.currency if found else each.currency or ctx.org.currency or "")
    if withheld and what != EntryKind.RECEIVED:
        raise Refusal(_("Tax is withheld only from a receipt."))
    again: Json = filled({"deal": found and found.id, "kind": kind, "agent": agent, "payer": payer})
    if what in ledger.WITH_A_PAYEE:
        mills = None if is_another or not amount or isinstance(amount, Percentage) else to_mills(amount)
        payee = Payee.named(ctx, agent, found)
        earlier = payouts.made_on(ctx, payee, paid_on, found)
        _refuse_a_repeat(earlier, mills and (mills if what == EntryKind.REPAID else -mills), paid_on, again)
        return payouts.propose(ctx, payee, found, amount, paid_on, comes_back=what == EntryKind.REPAID)
    if not found:
        raise Refusal(_("Which deal? Name its customer or its listing."))
    whose_money = _payer(payer)
    mills = _moved(ctx, found, what, amount, whose_money) if amount else None
    again |= {"withheld": str(withheld)} if withheld else {}
    same = (each for each in ledger.payments(ctx.db, found.id) if (each.kind, each.day) == (what, paid_on))
    earlier = {each: abs(each.moved_mills) for each in same if whose_money in (None, each.payer)}
    _refuse_a_repeat(earlier, None if is_another else mills, paid_on, again)
    return receipts.propose(ctx, found, what, mills, whose_money, paid_on, to_mills(withheld) if withheld else 0)


@tool("reverse payment 12", "الغي الدفعة رقم ١٢", needs=Rank.ADMIN)
def reverse_payment(
    ctx: ToolContext, payment: arguments.PaymentId | None = None, deal: arguments.BouncedDeal | None = None
) -> Proposal:
    """Reverse a receipt, refund or payout that was a mistake, or bounced."""
    ctx.db.has_shown_secrets = True
    if not payment:
        if not deal:
            raise Refusal(_("Which payment? Give its number."), asks_for="payment")
        return receipts.propose_reversal(
            ctx, _only_receipt(ctx, deals.find(ctx, deal, lambda each: each.collected_mills))
        )
    entry = ctx.db.get(Entry, payment)
    if not entry or entry.kind not in ledger.PAYMENTS or entry.reverses_id or not _may_record(ctx, entry.kind):
        raise Refusal(_("There is no payment {id}.", id=payment), hint="Ask list_deals for its one deal.")
    if entry not in ledger.payments(ctx.db, entry.deal_id):
        raise Refusal(_("Payment {id} has already been reversed.", id=payment))
    return receipts.propose_reversal(ctx, entry)


@tool("Karim gets 50% from March", "نسبة كريم ٥٠٪ من أول مارس", needs=Rank.MANAGER)
def set_terms(
    ctx: ToolContext,
    agent: Colleague,
    share: arguments.AgentsShare | None = None,
    per_million: arguments.PerMillion | None = None,
    override: arguments.Override | None = None,
    day: arguments.StartingDay | None = None,
) -> Proposal:
    """Set what an agent is paid on deals that close from a day on."""
    member = find_member(ctx, agent, past_or_present=True)
    return terms.propose(ctx, member, share, per_million, override, clock.resolve_day(ctx, day or "today"))


@tool("what are Karim's terms?", "كريم بياخد كام؟")
def list_terms(ctx: ToolContext, agent: AgentFilter | None = None) -> TermsList:
    """Show what agents are paid: their share, sum per million and override."""
    return terms.listed(ctx, with_visible_pay(ctx, whose(ctx, agent)))


@tool("Mona leads Karim and Nadia", "منى تقود كريم ونادية", needs=Rank.MANAGER)
def set_team(ctx: ToolContext, leader: arguments.Leader, members: arguments.TeamMembers) -> Proposal:
    """Say who is in a leader's team."""
    return terms.propose_team(ctx, find_member(ctx, leader, past_or_present=True), members)


def _may_record(ctx: ToolContext, kind: EntryKind) -> bool:
    return ctx.access.is_manager or kind in ledger.WITH_A_PAYER


def _moved(ctx: ToolContext, deal: Deal, kind: EntryKind, given: Sum, payer: Payer | None) -> int:
    """A percentage is of the commission with its VAT. For tax it is before VAT, and for a refund of what came in."""
    parts = [each for each in deal.parts if payer in (None, each.payer)]
    whole = sum(each.commission_mills + each.vat_mills * (kind != EntryKind.WITHHELD) for each in parts)
    if kind == EntryKind.REFUNDED:
        in_hand = posting.balance_of(ctx, deal).in_hand
        whole = in_hand[payer] if payer else in_hand.total()
    if not (mills := payouts.in_mills(given, whole, deal.currency)) and whole:
        raise Refusal(_("A payment must be above zero."))
    return mills


def _only_receipt(ctx: ToolContext, deal: Deal) -> Entry:
    received = [each for each in ledger.payments(ctx.db, deal.id) if each.kind == EntryKind.RECEIVED]
    if len(received) == 1:
        return received[0]
    if not received:
        raise Refusal(_("No receipt is recorded on deal {id}.", id=deal.id))
    rows = payments_seen_by(ctx, deal, received)
    buttons = [
        Action(_("payment {id}", id=each.payment), "reverse_payment", {"payment": each.payment}) for each in rows
    ]
    shown = View(notes=[each.in_words() for each in rows], actions=buttons)
    listed = [each.as_json() for each in rows]
    raise Refusal(_("Which payment? Give its number."), shown=shown, asks_for="payment", payments=listed)


def _is_open_to(deal: Deal, kind: EntryKind) -> bool:
    if kind in ledger.WITH_A_PAYEE:
        return any(each.released_mills != each.paid_mills and (each.member_id or each.partner) for each in deal.shares)
    return bool(deal.collected_mills) if kind == EntryKind.REFUNDED else any(each.owed_mills for each in deal.parts)


def _payer(text: str | None) -> Payer | None:
    named = (PAYERS.exactly(text) or Payer.DEVELOPER) if text else BOTH
    return None if named == BOTH else Payer(named)


def _refuse_a_repeat(earlier: Mapping[Entry, int], mills: int | None, day: date, arguments: Json) -> None:
    """The same amount on the same day is most likely one payment that is being entered twice."""
    if entry := next((each for each in earlier if earlier[each] == mills), None):
        size = money(abs(earlier[entry]), entry.currency)
        reason = _(
            "{amount} on {day} is already recorded, as payment {id}. Is this a second one?",
            amount=size,
            day=wording.day(day),
            id=entry.id,
        )
        arguments |= {"amount": str(size), "day": day.isoformat(), "is_another": True}
        again = Action(_("Yes, a second one"), "record_payment", arguments)
        raise Refusal(reason, hint="Ask. If it is, repeat with `is_another`.", shown=View(actions=[again]))
