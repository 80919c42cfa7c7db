"""Paying an agent or an outside agency what has been released to them, and taking back what no longer is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from store.brokerage import deals, ledger
from store.brokerage.deals import Deal, Role, Share
from store.brokerage.ledger import WITH_A_PAYEE, Entry, EntryKind
from store.engine.tables import to_mills
from store.firm import members
from store.firm.members import Member
from tools.deals import cards, posting
from tools.deals.commission import Stake, to_the_coin
from tools.deals.posting import Payment
from tools.deals.results import amount, money
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.members import called, find_member
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import Action, View, filled
from tools.language import names, wording
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.ledger.arguments import Percentage
from tools.ledger.results import PaidOnADeal, Payout

MOST_DEALS_SHOWN = 12


class Payee(NamedTuple):
    name: str
    member_id: int | None  # None for an outside agency.

    @classmethod
    def of(cls, share: Share) -> "Payee":
        return cls(Stake.of(share).name, share.member_id)

    @classmethod
    def named(cls, ctx: ToolContext, text: str | None, deal: Deal | None) -> "Payee":
        """With no name, it is the deal's one party with something to settle."""
        if not text:
            unsettled = dict.fromkeys(map(cls.of, deals.unsettled_shares(ctx.db, deal_id=deal.id) if deal else ()))
            if len(unsettled) == 1:
                return next(iter(unsettled))
            listed = joined(", ", [each.name for each in unsettled])
            raise Refusal(joined(" ", [_("Who was paid?"), listed]), asks_for="agent")
        partners = [each for each in deals.partners(ctx.db) if names.is_heard_in(text, each)]
        partners = [each for each in partners if key(each) == key(text)] or partners
        if len(partners) == 1 and (key(partners[0]) == key(text) or not called(text, members.every(ctx.db))):
            return cls(partners[0], None)
        member = find_member(ctx, text, past_or_present=True)
        return cls(member.name, member.id)

    def unsettled_shares(self, ctx: ToolContext, deal: Deal | None) -> Sequence[Share]:
        whose = {"member_id": self.member_id} if self.member_id else {"role": Role.PARTNER, "partner": self.name}
        return deals.unsettled_shares(ctx.db, deal_id=deal and deal.id, **whose)


def propose(
    ctx: ToolContext, payee: Payee, deal: Deal | None, given: Sum | None, day: date, *, comes_back: bool
) -> Proposal:
    """With no deal it is over all of theirs, the oldest first, and what they owe back is set against it."""
    shares, currency = _in_one_currency(ctx, payee, deal, given, day, comes_back=comes_back)
    sign = -1 if comes_back else 1
    due = sign * sum(each.released_mills - each.paid_mills for each in shares)
    mills = in_mills(given, due, currency) if given else due
    _require_due(payee, mills, due, currency, comes_back=comes_back)
    payments = _by_deal(ctx, _spread(shares, mills, sign))
    for payment in payments:
        _require_released_by(ctx, payment, day)

    def result(ids: Sequence[int]) -> Payout:
        each_deal = [
            PaidOnADeal(
                deal=each.deal.id,
                name=cards.naming(ctx, each.deal),
                amount=amount(-sign * each.moved),
                currency=currency,
            )
            for each in payments[:MOST_DEALS_SHOWN]
        ]
        figures = {"amount": amount(mills), "left": amount(due - mills), "currency": currency}
        about = {"kind": EntryKind.REPAID if comes_back else EntryKind.PAID_OUT, "agent": payee.name, "day": day}
        return Payout(payment=next(iter(ids), 0), total=len(payments), deals=each_deal, **figures, **about)

    def apply() -> Payout:
        return result([each.id for each in posting.pay(ctx, payments, day)])

    warnings = [
        *cards.earlier_month(ctx, day),
        *_owed_back_elsewhere(ctx, payee, deal, currency, comes_back=comes_back),
    ]
    facts = filled({**result([]).facts(), WARNING: joined("\n", warnings)})
    title = _("Record money paid back") if comes_back else _("Record a payout")
    return Proposal(title, facts, f"payout:{payee.name}:{deal and deal.id}", apply)


def in_mills(given: Sum, whole: int, currency: str) -> int:
    """A percentage is of `whole`."""
    return to_the_coin(whole * given / 100, currency) if isinstance(given, Percentage) else to_mills(given)


def made_on(ctx: ToolContext, payee: Payee, day: date, deal: Deal | None) -> dict[Entry, int]:
    """Their payouts of that day that stand: the first entry of each, and its whole amount."""
    by_write: dict[int | None, list[Entry]] = defaultdict(list)
    for entry in ledger.entries(ctx.db, day=day, kind=WITH_A_PAYEE, deal_id=deal and deal.id):
        paid = [ctx.db.one(Share, each.share_id) for each in ledger.lines(ctx.db, entry_id=entry.id) if each.paid_mills]
        if Payee.of(paid[0]) == payee and entry in ledger.payments(ctx.db, entry.deal_id):
            by_write[entry.revision].append(entry)
    return {entries[0]: sum(each.moved_mills for each in entries) for entries in by_write.values()}


def _in_one_currency(
    ctx: ToolContext, payee: Payee, deal: Deal | None, given: Sum | None, day: date, *, comes_back: bool
) -> tuple[list[Share], str]:
    shares = payee.unsettled_shares(ctx, deal)
    currencies = sorted({each.currency for each in shares})
    if deal:
        currency = deal.currency
    elif given and given.currency:
        currency = given.currency
    elif len(currencies) > 1:
        raise _which_currency(ctx, payee, shares, day, comes_back=comes_back)
    else:
        currency = next(iter(currencies), ctx.org.currency or "")
    if currencies and currency not in currencies:
        about = {"written": currency, "actual": joined(", ", currencies)}
        raise Refusal(_("That amount is in {written}, and what is owed is in {actual}. Nothing is converted.", **about))
    return [each for each in shares if each.currency == currency], currency


def _which_currency(ctx: ToolContext, payee: Payee, shares: Sequence[Share], day: date, *, comes_back: bool) -> Refusal:
    """It shows their balance in each, with a button to settle it."""
    balances = Counter[str]()
    for share in shares:
        balances[share.currency] += share.released_mills - share.paid_mills
    to_pay, owed_back = (
        [money(mills, currency) for currency, mills in each.items()] for each in (+balances, -balances)
    )
    who = f"<@{ctx.db.one(Member, payee.member_id).user_id}>" if payee.member_id else payee.name
    again = {"kind": "refunded" if comes_back else "paid_out", "agent": who, "day": day.isoformat()}
    buttons = [
        Action(each, "record_payment", again | {"amount": str(each)}) for each in (owed_back if comes_back else to_pay)
    ]
    facts: dict[str, str] = filled({_("To pay"): joined("\n", to_pay), _("Owed back"): joined("\n", owed_back)})
    reason = _(
        "{name} has shares in {currencies}. Give the amount with its currency.",
        name=payee.name,
        currencies=joined(", ", map(wording.currency_name, sorted(balances))),
    )
    due = [{"amount": amount(mills), "currency": currency} for currency, mills in balances.items()]
    return Refusal(reason, shown=View(facts=facts, actions=buttons), to_pay=due)


def _require_due(payee: Payee, mills: int, due: int, currency: str, *, comes_back: bool) -> None:
    about = {"name": payee.name, "amount": money(mills, currency), "due": money(abs(due), currency)}
    if comes_back and due <= 0:
        raise Refusal(_("{name} owes nothing back.", **about))
    if due < 0:
        raise Refusal(_("{name} owes back {due}, so there is nothing to pay.", **about))
    if not due:
        raise Refusal(
            _("Nothing that is released to {name} is unpaid. A share is released as its money comes in.", **about)
        )
    if mills > due and comes_back:
        raise Refusal(_("{amount} is more than {name} owes back, which is {due}.", **about))
    if mills > due:
        raise Refusal(_("{amount} is more than is released to {name} and unpaid, which is {due}.", **about))


def _spread(shares: Sequence[Share], mills: int, sign: int) -> dict[Share, int]:
    """What each share's `paid` gains. Those that go the other way are settled in full, and that pays for the rest."""
    open_by = {each: sign * (each.released_mills - each.paid_mills) for each in shares}
    gained = {each: sign * open_by[each] for each in shares if open_by[each] < 0}
    left = mills - sign * sum(gained.values())
    for share in (each for each in shares if open_by[each] > 0):
        if taken := min(left, open_by[share]):
            gained[share] = sign * taken
            left -= taken
    return gained


def _by_deal(ctx: ToolContext, gained: dict[Share, int]) -> list[Payment]:
    paid: dict[int, dict[int, int]] = defaultdict(dict)
    for share, mills in gained.items():
        paid[share.deal_id][share.id] = mills
    payments = []
    for deal_id, theirs in sorted(paid.items()):
        total = sum(theirs.values())
        kind = EntryKind.PAID_OUT if total > 0 else EntryKind.REPAID
        payments.append(Payment(ctx.db.one(Deal, deal_id), kind, -total, paid=theirs))
    return payments


def _require_released_by(ctx: ToolContext, payment: Payment, day: date) -> None:
    """So that on no day has more been paid than was released."""
    if day == ctx.today or payment.kind != EntryKind.PAID_OUT:
        return
    lines = [each for each in ledger.lines(ctx.db, share_id=tuple(payment.paid)) if each.day <= day]
    if sum(each.released_mills - each.paid_mills for each in lines) < -payment.moved:
        about = {"day": wording.day(day), "id": payment.deal.id}
        raise Refusal(_("On {day} that much had not yet been released on deal {id}.", **about))


def _owed_back_elsewhere(
    ctx: ToolContext, payee: Payee, deal: Deal | None, currency: str, *, comes_back: bool
) -> list[str]:
    others = (each for each in payee.unsettled_shares(ctx, None) if deal and each.deal_id != deal.id)
    owed = sum(max(0, each.paid_mills - each.released_mills) for each in others if each.currency == currency)
    if comes_back or not owed:
        return []
    return [_("{name} owes back {amount} on other deals.", name=payee.name, amount=money(owed, currency))]
