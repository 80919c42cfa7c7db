"""Receipts, tax withheld and refunds, and the reversal of any payment."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date

from store.brokerage import ledger
from store.brokerage.deals import Deal, DealState, Payer, Share
from store.brokerage.ledger import WITH_A_PAYER, Entry, EntryKind
from store.engine.tables import Json
from tools.deals import cards, posting
from tools.deals.balances import Balance
from tools.deals.commission import Stake
from tools.deals.deal_rows import DealRow
from tools.deals.payers import payer_name
from tools.deals.posting import Payment
from tools.deals.results import PAYMENT_NAMES, amount, bulleted, money, name_and_sum, payments_seen_by, with_vat
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined

DAYS_TO_LOOK_BACK = 31  # For a payment of the same amount.
TITLES = {
    EntryKind.RECEIVED: _("Record a receipt"),
    EntryKind.WITHHELD: _("Record tax withheld"),
    EntryKind.REFUNDED: _("Record a refund"),
}


def propose(
    ctx: ToolContext, deal: Deal, kind: EntryKind, mills: int | None, payer: Payer | None, day: date, withheld: int = 0
) -> Proposal:
    """With no amount, a receipt is the next part, less any tax `withheld`, and a refund is all that is due."""
    if day < (closed_on := posting.closing_day(ctx, deal)):
        raise Refusal(_("That is before the deal closed, on {day}.", day=wording.day(closed_on)))
    before = posting.balance_of(ctx, deal)
    if payer and payer not in before.payers:
        raise Refusal(_("That deal's commission is paid by {payer}.", payer=_names(deal, before.payers)))
    if withheld:
        payments = _less_tax(deal, before, mills, withheld, payer)
    else:
        payments = (_refunds if kind == EntryKind.REFUNDED else _receipts)(deal, before, kind, mills, payer)
    after, total = posting.balance_of(ctx, deal, *payments), abs(sum(each.moved for each in payments))

    def apply() -> DealRow:
        posting.pay(ctx, payments, day)
        return DealRow.of(ctx, deal, with_its_payments=True)

    net = abs(after.collected - before.collected)
    warnings = [*_doubts(ctx, deal, before, after, kind, total - withheld), *cards.earlier_month(ctx, day)]
    facts: Json = {
        _("Deal"): cards.naming(ctx, deal),
        _("To") if kind == EntryKind.REFUNDED else _("From"): _names(deal, (each.payer for each in payments)),
        PAYMENT_NAMES[kind]: money(total - withheld, deal.currency),
        **({PAYMENT_NAMES[EntryKind.WITHHELD]: money(withheld, deal.currency)} if withheld else {}),
        _("Date"): wording.day(day),
        _("Of which VAT"): money(total - net, deal.currency) if total != net else None,
        **_effects(ctx, deal, before, after),
        WARNING: joined("\n", warnings),
    }
    return Proposal(TITLES[kind], filled(facts), f"{kind}:{deal.id}:{payer}", apply)


def propose_reversal(ctx: ToolContext, entry: Entry) -> Proposal:
    """All that was recorded at once is reversed at once, and it counts today."""
    db = ctx.db
    together = ledger.entries(db, day=entry.day, revision=entry.revision) if entry.revision else [entry]
    payments = [_opposite(ctx, each) for each in together]
    deal = db.one(Deal, entry.deal_id)
    before, after = posting.balance_of(ctx, deal), posting.balance_of(ctx, deal, *payments)
    would_be_paid = (share.paid_mills + each.paid.get(share.id, 0) for each in payments for share in each.deal.shares)
    if min([*after.in_hand.values(), *would_be_paid]) < 0:
        raise Refusal(_("Some of that money has gone back since. Reverse that payment first."))

    def apply() -> DealRow:
        posting.pay(ctx, payments, ctx.today)
        return DealRow.of(ctx, deal, with_its_payments=True)

    shown = [row for each in together for row in payments_seen_by(ctx, db.one(Deal, each.deal_id), [each])]
    facts = {
        _("Deal"): wording.some([cards.naming(ctx, each) for each in dict.fromkeys(one.deal for one in payments)]),
        _("To be reversed"): bulleted([each.in_words() for each in shown]),
        **_effects(ctx, deal, before, after),
        WARNING: joined("\n", _owed_back(ctx, deal, before, after)),
    }
    return Proposal(_("Reverse a payment"), filled(facts), f"reversal:{entry.deal_id}", apply)


def propose_status(ctx: ToolContext, deal: Deal, status: DealState, day: date) -> Proposal:
    """Collected is a receipt of all that is outstanding, and due is the reversal of the latest receipt."""
    if not ctx.access.runs_the_office:
        raise Refusal(_("Only a manager or an admin can say that commission is collected, or take that back."))
    if status == DealState.COLLECTED:
        return propose(ctx, deal, EntryKind.RECEIVED, posting.balance_of(ctx, deal).owed(), None, day)
    received = [each for each in ledger.payments(ctx.db, deal.id) if each.kind in WITH_A_PAYER and each.moved_mills > 0]
    if not received:
        raise Refusal(_("Nothing is owed on that deal."))
    return propose_reversal(ctx, received[-1])


def _receipts(deal: Deal, balance: Balance, kind: EntryKind, mills: int | None, payer: Payer | None) -> list[Payment]:
    owed = {each: balance.owed(each) for each in balance.payers if balance.owed(each) and payer in (None, each)}
    if not owed:
        raise Refusal(
            _("Nothing is owed on that deal.") if deal.earns else _("That deal fell through, so nothing is owed on it.")
        )
    if mills is None:
        if kind == EntryKind.WITHHELD or len(owed) > 1:
            raise Refusal(_("How much?"))
        mills = next(left.gross for part, left in balance.left_of_parts.items() if left.gross and part.payer in owed)
    if mills > sum(owed.values()):
        about = {"amount": money(mills, deal.currency), "owed": money(sum(owed.values()), deal.currency)}
        raise Refusal(_("{amount} is more than is outstanding, which is {owed} with any VAT.", **about))
    return [Payment(deal, kind, each, whose) for whose, each in _by_payer(deal, mills, owed).items()]


def _less_tax(deal: Deal, balance: Balance, mills: int | None, withheld: int, payer: Payer | None) -> list[Payment]:
    """A receipt, and the tax that its payer kept back from it."""
    whole, *others = _receipts(deal, balance, EntryKind.RECEIVED, mills and mills + withheld, payer)
    if others:
        raise Refusal(_("Record each payer's money by itself."), hint="Give `payer`.")
    if withheld >= whole.moved:
        raise Refusal(_("How much?"), asks_for="amount")
    return [whole._replace(moved=whole.moved - withheld), whole._replace(kind=EntryKind.WITHHELD, moved=withheld)]


def _refunds(deal: Deal, balance: Balance, kind: EntryKind, mills: int | None, payer: Payer | None) -> list[Payment]:
    due = {each: balance.to_refund_to(each) for each in balance.payers if payer in (None, each)}
    if not (mills := mills or sum(due.values())):
        raise Refusal(_("How much?"))
    if mills != sum(due.values()):
        due = {each: balance.in_hand[each] for each in due}
    if mills > sum(due.values()):
        about = {"amount": money(mills, deal.currency), "received": money(sum(due.values()), deal.currency)}
        raise Refusal(_("{amount} is more than has come in, which is {received}.", **about))
    limits = {whose: each for whose, each in due.items() if each}
    return [Payment(deal, kind, -each, whose) for whose, each in _by_payer(deal, mills, limits).items()]


def _by_payer(deal: Deal, mills: int, limits: dict[Payer, int]) -> dict[Payer, int]:
    """Of two payers, the amount must tell whose it is: both of theirs, exactly one's, or too much for the other."""
    if mills == sum(limits.values()):
        return limits
    exact = [each for each in limits if limits[each] == mills]
    if len(fitting := exact or [each for each in limits if limits[each] >= mills]) != 1:
        raise Refusal(_("Whose money is it? Name one of: {payers}.", payers=_names(deal, limits)), hint="Give `payer`.")
    return {fitting[0]: mills}


def _opposite(ctx: ToolContext, entry: Entry) -> Payment:
    paid = {line.share_id: -line.paid_mills for line in ledger.lines(ctx.db, entry_id=entry.id)}
    return Payment(ctx.db.one(Deal, entry.deal_id), entry.kind, -entry.moved_mills, entry.payer, paid, entry.id)


def _effects(ctx: ToolContext, deal: Deal, before: Balance, after: Balance) -> dict[str, str]:
    changes = Counter[str]()  # One line for each party, who may be both the seller and the holder.
    for share in _visible_shares(ctx, deal):
        changes[Stake.of(share).name or _("The firm")] += after.released(share) - before.released(share)
    released = [name_and_sum(name, money(abs(change), deal.currency)) for name, change in changes.items() if change]
    outstanding = sum(left.net for left in after.left_of_parts.values())
    to_collect = with_vat(amount(outstanding), amount(after.owed()), deal.currency)
    facts = {
        _("It releases") if after.collected > before.collected else _("No longer released"): bulleted(released),
        _("Left to collect"): to_collect if deal.earns else None,
        _("Left to refund"): money(after.to_refund, deal.currency) if before.to_refund or after.to_refund else None,
    }
    return filled(facts) if after.settled != before.settled else {}


def _doubts(
    ctx: ToolContext, deal: Deal, before: Balance, after: Balance, kind: EntryKind, mills: int
) -> Iterator[str]:
    for entry in ledger.payments(ctx.db, deal.id):
        if (entry.kind, abs(entry.moved_mills)) == (kind, mills) and (ctx.today - entry.day).days <= DAYS_TO_LOOK_BACK:
            yield _(
                "The same amount was recorded on {day}. Please check that this is another.", day=wording.day(entry.day)
            )
            break
    without_vat = [left.net for left in before.left_of_parts.values() if left.net != left.gross]
    if kind == EntryKind.RECEIVED and after.owed() and mills in (*without_vat, sum(without_vat)):
        yield _("That is the figure before VAT. Record the money that came, with its VAT.")
    if kind == EntryKind.REFUNDED and after.owed() > before.owed():
        yield _("The deal stands, so this will be owed again. If it will not, correct the deal or cancel it.")
    yield from _owed_back(ctx, deal, before, after)


def _owed_back(ctx: ToolContext, deal: Deal, before: Balance, after: Balance) -> Iterator[str]:
    for share in _visible_shares(ctx, deal):
        if after.released(share) < min(before.released(share), share.paid_mills):
            excess = money(share.paid_mills - after.released(share), deal.currency)
            yield _("{name} will owe back {amount}.", name=Stake.of(share).name, amount=excess)


def _visible_shares(ctx: ToolContext, deal: Deal) -> list[Share]:
    return [each for each in deal.shares if ctx.access.sees_pay_of(each.member_id)]


def _names(deal: Deal, payers: Iterable[Payer | None]) -> str:
    return joined(
        ", ", [payer_name(each, deal.terms.get("developer"), deal.kind) for each in dict.fromkeys(payers) if each]
    )
