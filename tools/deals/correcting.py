"""Correcting a deal, and undoing one that fell through."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from store.brokerage import deals, ledger
from store.brokerage.deals import Deal, DealKind, DealState, Payer
from store.engine.tables import Json, from_mills, to_mills
from store.firm.members import Member
from tools.customers import rules as customers
from tools.customers.results import name_of
from tools.deals import agreeing, cards, posting
from tools.deals.agreeing import GivenTerms
from tools.deals.commission import Agreement, apportioned
from tools.deals.deal_rows import DealRow
from tools.deals.events import FellThrough, Repriced
from tools.deals.payers import payer_name
from tools.deals.results import DEAL_STATES, may_correct, money
from tools.kit import hooks
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import numbers, wording
from tools.language.phrases import _, joined
from tools.listings import changes
from tools.listings.wording import STATUS_NAMES, describe


def propose_correction(
    ctx: ToolContext,
    deal: Deal,
    price: Sum | None,
    given: GivenTerms,
    seller: Member | None,
    at: datetime | None,
    *,
    spares_its_tenancy: bool = False,
) -> Proposal:
    """A correction is worked out on the deal's own terms, and not on the firm's of today."""
    _require_right_to_correct(ctx, deal)
    if deal.status == DealState.FELL_THROUGH and not (given.commission or deal.keeps_its_fee):
        raise Refusal(_("That deal fell through. If it is on again, close it anew."))
    before, old_day = Agreement.of(deal), posting.closing_day(ctx, deal)
    day = at.astimezone(ctx.zone).date() if at else old_day
    if any(each.day < day for each in ledger.payments(ctx.db, deal.id)):
        raise Refusal(_("Money was recorded on that deal before {day}.", day=wording.day(day)))
    keeps_its_fee = deal.status == DealState.FELL_THROUGH
    after = _amended(ctx, deal, price, given, seller, day, is_kept=keeps_its_fee)
    old, new = (
        {_("Closed on"): wording.day(its_day), **cards.of_an_agreement(ctx, agreement, deal.kind)}
        for its_day, agreement in ((old_day, before), (day, after))
    )
    if (after, day, keeps_its_fee) == (before, old_day, deal.keeps_its_fee):
        raise Refusal(_("That is already recorded."))
    following = Consequence()
    if after.price != before.price and not spares_its_tenancy:
        following = hooks.consequences(ctx, Repriced(deal, after.price))

    def apply() -> DealRow:
        if at and day != old_day:
            posting.redate(ctx, deal, at)
        posting.revise(ctx, deal, after, keeps_its_fee=keeps_its_fee)
        following.apply()
        return DealRow.of(ctx, deal)

    warnings = [following.facts.get(WARNING), *_overpaid(ctx, deal, after)]
    if day != old_day:
        warnings += [*cards.earlier_month(ctx, old_day), *cards.earlier_month(ctx, day)]
    facts = {**_which(ctx, deal), **_differences(old, new), **following.facts, WARNING: joined("\n", warnings)}
    if keeps_its_fee:
        facts[_("Commission that is kept")] = money(after.commission, deal.currency)
    return Proposal(_("Correct deal"), filled(facts), f"deal {deal.id}", apply)


def propose_cancellation(ctx: ToolContext, deal: Deal, given: GivenTerms) -> Proposal:
    """With a commission, that much of it is still the firm's. Otherwise all that came in is to be refunded."""
    _require_right_to_correct(ctx, deal)
    following = hooks.consequences(ctx, FellThrough(deal))
    listing, new_status = deal.listing, _status_without(ctx, deal, following.summary)
    closed_on = posting.closing_day(ctx, deal)
    kept = _amended(ctx, deal, None, given, None, closed_on, is_kept=True) if given.commission else None

    def apply() -> DealRow:
        posting.revise(ctx, deal, kept, status=DealState.FELL_THROUGH, keeps_its_fee=bool(kept))
        following.apply()
        if deal.customer:
            customers.touch(ctx, deal.customer)
        changes.follow_dealings(ctx, listing)
        row = DealRow.of(ctx, deal)
        row.listing_status = new_status
        return row

    facts: Json = {
        **_which(ctx, deal),
        _("Commission"): money(deal.commission_mills, deal.currency),
        _("Commission that is kept"): kept and money(kept.commission, deal.currency),
        _("Shares"): kept and cards.of_an_agreement(ctx, kept, deal.kind).get(_("Shares")),
        _("Deal"): wording.change(DEAL_STATES[deal.status], DEAL_STATES[DealState.FELL_THROUGH]),
        _("Status"): wording.change(STATUS_NAMES[listing.status], STATUS_NAMES[new_status]) if new_status else None,
        **following.facts,
        WARNING: joined("\n", [following.facts.get(WARNING), *_overpaid(ctx, deal, kept)]),
    }
    return Proposal(_("Update deal"), filled(facts), f"deal {deal.id}", apply)


def _amended(
    ctx: ToolContext,
    deal: Deal,
    price: Sum | None,
    given: GivenTerms,
    seller: Member | None,
    day: date,
    *,
    is_kept: bool,
) -> Agreement:
    agreement, is_a_sale = Agreement.of(deal), deal.kind == DealKind.SALE
    if is_kept:
        agreement, given = _as_kept(agreement, given)
    if price:
        agreement = replace(agreement, price=to_mills(price))
    if seller and seller.id != deal.agent_id:
        first, *others = (portions := agreeing.selling_agents(ctx, agreement))
        if seller in others:
            sellers = {seller: portions[seller], first: portions[first]}
        else:
            sellers = {seller if each is first else each: portion for each, portion in portions.items()}
        agreement = agreeing.sold_by(ctx, agreement, sellers, day, is_a_sale=is_a_sale)
    return agreeing.amended(
        ctx, agreement, given, day, is_a_sale=is_a_sale, fell_short=bool(Agreement.of(deal).shortfall)
    )


def _as_kept(agreement: Agreement, given: GivenTerms) -> tuple[Agreement, GivenTerms]:
    """What is kept is one sum, with no minimum. Where two pay, each has their part of it."""
    whole = agreement.terms.kept_of or agreement.commission
    terms = agreement.terms.model_copy(update={"kept_of": whole, "minimum": Decimal(0)})
    kept, weights = given.commission, [Decimal(each.commission) for each in agreement.charges]
    is_one_sum = kept and kept.replace(".", "").isdecimal() and not (given.payer or given.seller_commission)
    if kept and is_one_sum and len(weights) > 1 and any(weights):
        kept.require(agreement.currency)
        amounts = apportioned(to_mills(Decimal(kept)), weights, agreement.currency)
        payers = (each.payer for each in agreement.charges)
        terms.rates = {payer: numbers.plain(from_mills(each)) for payer, each in zip(payers, amounts, strict=True)}
        terms.includes_vat |= kept.includes_vat
        given = given.model_copy(update={"commission": None})
    return replace(agreement, terms=terms), given


def _require_right_to_correct(ctx: ToolContext, deal: Deal) -> None:
    if may_correct(ctx, deal):
        return
    if deal.collected_mills:
        raise Refusal(_("Money has come in on that deal, so only a manager can change it."))
    raise Refusal(_("Only its agent or a manager can correct a deal."))


def _which(ctx: ToolContext, deal: Deal) -> dict[str, str]:
    customer = name_of(ctx, deal.customer) if deal.customer else None
    return filled({_("Property"): describe(deal.listing), _("Unit"): deal.unit, _("Customer"): customer})


def _differences(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """A fact of several lines is shown only as it will be."""
    found = {}
    for label in (each for each in old | new if old.get(each) != new.get(each)):
        before, after = old.get(label, _("none")), new.get(label, _("none"))
        found[label] = after if "\n" in before + after else wording.change(before, after)
    return found


def _overpaid(ctx: ToolContext, deal: Deal, after: Agreement | None) -> Iterator[str]:
    """What would have to come back, from the firm and from those who have been paid."""
    for payer, excess in _to_refund(ctx, deal, after).items():
        whom = payer_name(payer, after.terms.developer if after else deal.terms.get("developer"), deal.kind)
        yield _("We will owe {name} a refund of {amount}.", name=whom, amount=money(excess, deal.currency))
    amounts = {(each.role, each.member_id): mills for each, mills in after.shares.items()} if after else {}
    for share in deal.shares:
        excess = share.paid_mills - amounts.get((share.role, share.member_id), 0)
        if excess > 0 and ctx.access.sees_pay_of(share.member_id):
            name = share.member.name if share.member else share.partner
            yield _("{name} will owe back {amount}.", name=name, amount=money(excess, deal.currency))


def _to_refund(ctx: ToolContext, deal: Deal, after: Agreement | None) -> Counter[Payer]:
    """One payer may have paid too much while the other still owes."""
    balance = posting.balance_of(ctx, deal)
    due = Counter({each.payer: each.commission + each.vat for each in after.charges} if after else {})
    settled, in_hand = Counter[Payer](), Counter[Payer]()
    for payer in balance.payers:
        whose = payer if payer in due else next(iter(due), payer)
        settled[whose] += balance.settled[payer]
        in_hand[whose] += balance.in_hand[payer]
    return (settled - due) & in_hand


def _status_without(ctx: ToolContext, deal: Deal, dealings: Json) -> str | None:
    """What its listing's status would become. None if that would stay as it is."""
    standing = deals.matching(ctx.db, deals.takes_its_listing(), listing_id=deal.listing_id)
    latest = max((each.id for each in standing if each is not deal), default=0)
    status = changes.given_dealings(ctx.db, deal.listing, latest_deal=latest, **dealings).after.status
    return None if status == deal.listing.status else status
