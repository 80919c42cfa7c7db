"""The tools for payments, and for the terms on which agents are paid."""

from collections.abc import Mapping
from datetime import date

from store.brokerage import ledger
from store.brokerage.deals import Deal, Payer
from store.brokerage.ledger import Entry, EntryKind
from store.engine.tables import Json, to_mills
from tools.deals import receipts
from tools.deals import rules as deals
from tools.deals.arguments import PaidOn
from tools.deals.payers import BOTH, PAYERS
from tools.deals.results import money
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.members import AgentFilter, Colleague, find_member, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import Action, View, filled
from tools.language import wording
from tools.language.phrases import _
from tools.ledger import arguments, payouts, terms
from tools.ledger.payouts import Payee
from tools.ledger.results import TermsList


@tool("we received 191,520 on deal 3", "pay Karim his share", "استلمنا ٥٠ ألف من صفقة سارة", for_managers=True)
def record_payment(
    ctx: ToolContext,
    deal: arguments.PaidDeal | None = None,
    amount: arguments.PaidAmount | None = None,
    day: PaidOn | None = None,
    kind: arguments.PaymentKind = "received",
    agent: arguments.PayeeName | None = None,
    payer: arguments.WhichPayer | None = None,
    is_another: arguments.IsAnother = False,
) -> Proposal:
    """Record commission received, tax withheld from it, a refund, or a payout of a share."""
    ctx.db.has_shown_secrets = True
    what, paid_on = EntryKind(kind), deals.day_of_payment(ctx, day)
    if agent and what == EntryKind.REFUNDED:
        what = EntryKind.REPAID
    found = deals.find(ctx, deal, lambda each: _is_open_to(each, what)) if deal else None
    if amount is not None:
        deals.check_payment(amount, found.currency if found else amount.currency or ctx.org.currency or "")
    again: Json = filled({"deal": found and found.id, "kind": kind, "agent": agent, "payer": payer})
    mills = None if is_another or not amount else to_mills(amount)
    if what in ledger.WITH_A_PAYEE:
        payee = Payee.named(ctx, agent, found)
        earlier = payouts.made_on(ctx, payee, paid_on, found)
        _query_a_repeat(earlier, mills and (mills if what == EntryKind.REPAID else -mills), paid_on, again)
        return payouts.propose(ctx, payee, found, amount, paid_on, comes_back=what == EntryKind.REPAID)
    if not found:
        raise Refusal(_("Which deal? Name its customer or its listing."))
    whose_money = _payer(payer)
    same = (each for each in ledger.payments(ctx.db, found.id) if (each.kind, each.day) == (what, paid_on))
    _query_a_repeat(
        {each: abs(each.moved_mills) for each in same if whose_money in (None, each.payer)}, mills, paid_on, again
    )
    return receipts.propose(ctx, found, what, to_mills(amount) if amount else None, whose_money, paid_on)


@tool("reverse payment 12", "الغي الدفعة رقم ١٢", for_managers=True)
def reverse_payment(ctx: ToolContext, payment: arguments.PaymentId) -> Proposal:
    """Reverse a receipt, refund or payout that was a mistake, or bounced."""
    ctx.db.has_shown_secrets = True
    entry = ctx.db.get(Entry, payment)
    if not entry or entry.kind not in ledger.PAYMENTS or entry.reverses_id:
        raise Refusal(_("There is no payment {id}.", id=payment), hint="Ask list_deals for its one deal.")
    if entry not in ledger.payments(ctx.db, entry.deal_id):
        raise Refusal(_("Payment {id} has already been reversed.", id=payment))
    return receipts.propose_reversal(ctx, entry)


@tool("Karim gets 50% from March", "نسبة كريم ٥٠٪ من أول مارس", for_managers=True)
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
    return terms.listed(ctx, whose(ctx, agent, _("Only a manager can see a colleague's terms.")))


@tool("Mona leads Karim and Nadia", "منى تقود كريم ونادية", for_managers=True)
def set_team(ctx: ToolContext, leader: arguments.Leader, members: arguments.TeamMembers) -> Proposal:
    """Say who is in a leader's team."""
    return terms.propose_team(ctx, find_member(ctx, leader, past_or_present=True), members)


def _is_open_to(deal: Deal, kind: EntryKind) -> bool:
    if kind in ledger.WITH_A_PAYEE:
        return any(each.released_mills != each.paid_mills and (each.member_id or each.partner) for each in deal.shares)
    return bool(deal.collected_mills) if kind == EntryKind.REFUNDED else any(each.owed_mills for each in deal.parts)


def _payer(text: str | None) -> Payer | None:
    named = (PAYERS.exactly(text) or Payer.DEVELOPER) if text else BOTH
    return None if named == BOTH else Payer(named)


def _query_a_repeat(earlier: Mapping[Entry, int], mills: int | None, day: date, arguments: Json) -> None:
    """The same amount on the same day is most likely one payment that is being entered twice."""
    for entry in (each for each in earlier if earlier[each] == mills):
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
