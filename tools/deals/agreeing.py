"""Working out an agreement from the terms that a person gives.

Closing a deal amends the firm's usual agreement, and correcting one amends its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Annotated

from store.brokerage import agent_terms, deals
from store.brokerage.deals import Payer, Role
from store.brokerage.listings import Stated
from store.engine.tables import from_mills
from store.firm import team
from store.firm.members import Member
from tools.deals import arguments, parts, rules
from tools.deals.commission import PER_MILLION, Agreement, Stake, Terms
from tools.deals.payers import BOTH, NOBODY, PAYERS
from tools.fees import rules as fees
from tools.fees import vat as vat_rates
from tools.fees.charges import MONTHS
from tools.kit.arguments import about
from tools.kit.context import ToolContext
from tools.kit.members import find_member
from tools.kit.results import Refusal
from tools.kit.spreading import Arguments
from tools.language import names, numbers, wording
from tools.language.phrases import _
from tools.language.text import key
from tools.listings.plans.stored import is_from_its_developer

_UNSTATED = ""  # A rate that is still to be given.


class GivenTerms(Arguments):
    commission: arguments.Commission | None = None
    payer: arguments.PayerName | None = None
    seller_commission: Annotated[arguments.SellersCommission | None, about("if the seller pays too")] = None
    minimum_fee: arguments.MinimumFee | None = None
    includes_vat: arguments.IncludesVat | None = None
    vat: vat_rates.VatRate | None = None
    parts: arguments.Parts | None = None
    partner: Annotated[arguments.Partner | None, about("an outside agency")] = None
    partner_share: arguments.PartnersShare | None = None
    with_agent: Annotated[arguments.SecondAgent | None, about("a colleague who shares the sale")] = None
    with_agent_share: Annotated[arguments.SecondAgentsShare | None, about("if not half")] = None

    @property
    def is_empty(self) -> bool:
        return all(value is None for _name, value in self)


def usual(
    ctx: ToolContext, listing: Stated, price: int, seller: Member, day: date, vat: float | None = None
) -> Agreement:
    """The agreement on the firm's own terms, and its agent's of that day. `vat` is a rate that was given."""
    org = ctx.org
    payer = Payer.DEVELOPER if is_from_its_developer(listing) else Payer.BUYER
    rate = org.commission if listing.purpose == "sale" else fees.commission_on_a_letting(ctx, listing)
    vat = vat_rates.rate_in(ctx, listing.currency, vat)
    terms = Terms(rates={payer: rate or _UNSTATED}, developer=listing.developer, vat=vat)
    holders = (
        [Stake(Role.HOLDER, listing.holder_id, listing.holder, _percent(org.holder_share))] if listing.holder else []
    )
    period = listing.period if listing.purpose == "rent" else ""
    agreement = Agreement(price, listing.currency, period, terms, tuple(holders))
    return sold_by(ctx, agreement, {seller: 100}, day, is_a_sale=listing.purpose == "sale")


def amended(
    ctx: ToolContext, agreement: Agreement, given: GivenTerms, day: date, *, is_a_sale: bool, fell_short: bool = False
) -> Agreement:
    """`day` is that of its closing. What cannot stand is refused, but a manager may correct one that `fell_short`."""
    for share in filter(None, (given.commission, given.seller_commission, given.partner_share)):
        share.require(agreement.currency)
    agreement = replace(agreement, terms=_terms(ctx, agreement, given), stakes=_with_its_partner(ctx, agreement, given))
    if given.with_agent or given.with_agent_share is not None:
        agreement = sold_by(ctx, agreement, _sellers(ctx, agreement, given), day, is_a_sale=is_a_sale)
    _check(agreement, is_a_sale=is_a_sale)
    _require_room_for_the_shares(ctx, agreement, counts_pay=not (fell_short and ctx.access.is_manager))
    if not given.parts:
        return agreement
    return replace(
        agreement, terms=agreement.terms.model_copy(update={"parts": parts.read(given.parts, agreement, day)})
    )


def sold_by(
    ctx: ToolContext, agreement: Agreement, portions: dict[Member, float], day: date, *, is_a_sale: bool
) -> Agreement:
    """The agreement with those selling agents. One who already was keeps their rate, and so does their leader."""
    kept = {(each.role, each.member_id): each.rate for each in agreement.stakes}
    if list(portions.items()) == list(selling_agents(ctx, agreement).items()):  # The first is the deal's own agent.
        return agreement
    stakes = [each for each in agreement.stakes if each.role not in (Role.AGENT, Role.LEADER)]
    led: dict[Member, float] = {}
    for member, portion in portions.items():
        terms = agent_terms.in_force(ctx.db, member.id, day)
        rate = _percent(terms.share)
        if terms.per_million_mills and is_a_sale and terms.currency == agreement.currency:
            rate = f"{numbers.plain(from_mills(terms.per_million_mills))}{PER_MILLION}"
        stakes.append(Stake(Role.AGENT, member.id, member.name, kept.get((Role.AGENT, member.id), rate), portion))
        if (leader := team.leader_on(ctx.db, member.id, day)) and leader.is_with_the_firm:
            led[leader] = led.get(leader, 0) + portion
    for leader, portion in led.items():
        if override := agent_terms.in_force(ctx.db, leader.id, day).override:
            rate = kept.get((Role.LEADER, leader.id), _percent(override))
            stakes.append(Stake(Role.LEADER, leader.id, leader.name, rate, portion))
    return replace(agreement, stakes=tuple(sorted(stakes, key=lambda each: list(Role).index(each.role))))


def selling_agents(ctx: ToolContext, agreement: Agreement) -> dict[Member, float]:
    return {ctx.db.one(Member, each.member_id or 0): each.portion for each in agreement.with_role(Role.AGENT)}


def _terms(ctx: ToolContext, agreement: Agreement, given: GivenTerms) -> Terms:
    terms = agreement.terms.model_copy(update={"rates": _rates(agreement.terms.rates, given)})
    if given.payer and not PAYERS.exactly(given.payer):
        terms.developer = _as_known(given.payer, [*deals.developers(ctx.db), *filter(None, [terms.developer])])
    if given.minimum_fee is not None:
        given.minimum_fee.require(agreement.currency, "")
        terms.minimum = Decimal(given.minimum_fee)
    if given.commission and given.commission.includes_vat:
        terms.includes_vat = True
    if given.includes_vat is not None:
        terms.includes_vat = given.includes_vat
    if given.vat is not None:
        terms.vat = given.vat
    return terms


def _rates(rates: dict[Payer, str], given: GivenTerms) -> dict[Payer, str]:
    """`commission` is the first payer's. If both pay and the seller has no rate of their own, it is each one's."""
    payers = [payer for payer in Payer if payer in rates]
    first = payers[0]
    if given.payer:
        named = PAYERS.exactly(given.payer) or Payer.DEVELOPER
        payers = [Payer.BUYER, Payer.SELLER] if named == BOTH else [Payer(named)]
    if given.seller_commission and Payer.SELLER not in payers:
        payers.append(Payer.SELLER)
    usual_rate = str(given.commission or rates.get(payers[0], rates[first]))
    new = {payers[0]: usual_rate} | {payer: rates.get(payer, usual_rate) for payer in payers[1:]}
    return new | {Payer.SELLER: str(given.seller_commission)} if given.seller_commission else new


def _with_its_partner(ctx: ToolContext, agreement: Agreement, given: GivenTerms) -> tuple[Stake, ...]:
    if not given.partner and not given.partner_share:
        return agreement.stakes
    ours = tuple(each for each in agreement.stakes if each.role != Role.PARTNER)
    if given.partner and key(given.partner) in NOBODY:
        return ours
    present = next(iter(agreement.with_role(Role.PARTNER)), Stake(Role.PARTNER, None, "", ""))
    if given.partner and (colleagues := rules.colleagues_called(ctx, given.partner)):
        reason = _(
            "{name} is a colleague, and no outside agency. Say that the sale is split with them, "
            "or give the agency's full name.",
            name=colleagues[0],
        )
        raise Refusal(reason, hint="Give a colleague as `with_agent`.")
    name = _as_known(given.partner, deals.partners(ctx.db)) if given.partner else present.name
    if not name:
        raise Refusal(_("Which agency has that share?"), asks_for="partner")
    if not (rate := given.partner_share or present.rate):
        raise Refusal(_("What is the share of {name}?", name=name), asks_for="partner_share")
    return (present._replace(name=name, rate=str(rate)), *ours)


def _sellers(ctx: ToolContext, agreement: Agreement, given: GivenTerms) -> dict[Member, float]:
    present = selling_agents(ctx, agreement)
    first, *others = present
    if given.with_agent and key(given.with_agent) in NOBODY:
        return {first: 100}
    second = find_member(ctx, given.with_agent, past_or_present=True) if given.with_agent else next(iter(others), None)
    if not second:
        raise Refusal(_("Which colleague shares the sale?"), asks_for="with_agent")
    if second.id == first.id:
        raise Refusal(_("{name} is already the deal's agent. Name the colleague who shares it.", name=first.name))
    portion = present.get(second, 50) if given.with_agent_share is None else given.with_agent_share
    if not 0 < portion < 100:
        raise Refusal(_("A colleague's part of a sale must be above 0% and below 100%."))
    return {first: round(100 - portion, 6), second: portion}


def _check(agreement: Agreement, *, is_a_sale: bool) -> None:
    rates = agreement.terms.rates.values()
    if _UNSTATED in rates or (not agreement.period and any(each.endswith(MONTHS) for each in rates)):
        reason = _("What is the commission? Give a percentage, such as 2.5%, or an amount.")
        raise Refusal(reason, asks_for="commission")
    if (agreed := agreement.terms.kept_of) is not None and agreement.commission > agreed:
        whole = wording.money(from_mills(agreed), agreement.currency)
        raise Refusal(_("No more can be kept than the commission, which is {whole}. Give the amount.", whole=whole))
    if is_a_sale and agreement.commission > agreement.price:
        raise Refusal(_("The commission cannot be more than the price."))


def _require_room_for_the_shares(ctx: ToolContext, agreement: Agreement, *, counts_pay: bool) -> None:
    """Only those that the caller may see count, or the refusal would give away a colleague's rate.

    If the others do not fit, the firm's own share is below nothing, and the managers are told.
    """
    seen = [
        mills
        for stake, mills in agreement.shares.items()
        if stake.role == Role.PARTNER
        or (counts_pay and stake.role != Role.FIRM and ctx.access.sees_pay_of(stake.member_id))
    ]
    if sum(max(each, 0) for each in seen) > agreement.commission:
        whole = wording.money(from_mills(agreement.commission), agreement.currency)
        raise Refusal(_("The shares come to more than the whole commission, which is {whole}.", whole=whole))


def _as_known(name: str, known: Sequence[str]) -> str:
    """As earlier deals have it, so that reports count them as one: "Meridian" is Meridian Developments."""
    length = len(names.parts(name))
    alike = [each for each in dict.fromkeys(known) if names.is_heard_in(name, " ".join(names.parts(each)[:length]))]
    alike = [each for each in alike if key(each) == key(name)] or alike
    return alike[0] if len(alike) == 1 else name


def _percent(rate: float) -> str:
    return f"{numbers.plain(Decimal(str(rate)))}%"
