"""Renewing a tenancy: a new term from the day after the last, and any fee for it."""

from collections.abc import Iterator
from decimal import Decimal

from store.brokerage.deals import DealKind
from store.brokerage.searching import TIMES_A_YEAR
from store.brokerage.stock import ListingValues
from store.brokerage.tenancies import Tenancy
from store.engine.tables import to_mills
from tools.customers import rules as customers
from tools.deals import agreeing, cards, letting, posting
from tools.deals.agreeing import GivenTerms
from tools.deals.commission import Agreement
from tools.fees.vat import VatRate
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.spreading import Arguments
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.quantities import MOST_CHEQUES
from tools.tenancies import arguments, changes, notices, rules, schedule
from tools.tenancies.bands import RentRise
from tools.tenancies.cards import facts_of, naming, rent_in_words
from tools.tenancies.contract import Contract, Term
from tools.tenancies.results import TenancyRow

WILD = 2  # A rent that is so many times the last, or so small a part of it, is likely a slip.


class Renewal(Arguments):
    rent: arguments.NewRent | None = None
    months: letting.Months | None = None
    cheques: letting.Cheques | None = None
    fee: arguments.Fee | None = None
    vat: VatRate | None = None
    registration: letting.Registration | None = None
    index: arguments.Index | None = None


def propose(ctx: ToolContext, tenancy: Tenancy, given: Renewal) -> Proposal:
    if tenancy.is_over:
        raise Refusal(_("That tenancy has ended. If the tenant has stayed, correct it first."), hint="See `staying`.")
    before = Contract.of(tenancy)
    after = _renewed(before, given)
    rules.require_the_home_free(ctx, tenancy.listing, after, tenancy)
    fee = _agreement(ctx, tenancy, after, given)
    bands = RentRise.of(before.latest_rent_mills, before.currency, before.period, given.index) if given.index else None

    def apply() -> TenancyRow:
        changes.save(ctx, tenancy, after)
        row = TenancyRow.of(ctx, tenancy)
        if fee:
            about = {"listing_id": tenancy.listing_id, "customer_id": tenancy.customer_id, "closed_at": ctx.sent_at}
            row.fee_deal = posting.book(ctx, fee, kind=DealKind.RENEWAL, leaves_it_listed=True, **about).id
        if tenancy.customer:
            customers.touch(ctx, tenancy.customer)
        return row

    facts = naming(ctx, tenancy) | facts_of(ctx, after)
    was = rent_in_words(before.latest_rent_mills, before.currency, before.period)
    facts[_("Rent")] = facts[_("Rent")] if was == facts[_("Rent")] else wording.change(was, facts[_("Rent")])
    if fee:
        of_the_fee = cards.of_an_agreement(ctx, fee, DealKind.RENEWAL)
        del of_the_fee[_("Price")]
        facts |= {_("Renewal fee"): of_the_fee.pop(_("Commission")), **of_the_fee}
    facts |= changes.withdrawal(ctx, tenancy.listing).facts
    more = {
        _("Rent index"): bands.in_words() if bands else None,
        WARNING: joined("\n", _doubts(ctx, before, after, bands)),
    }
    return Proposal(_("Renew tenancy"), facts | filled(more), f"tenancy:{tenancy.id}", apply)


def _renewed(before: Contract, given: Renewal) -> Contract:
    """What is not said stays: the length, how often a cheque comes, and the rent but for its yearly rise."""
    starts, months = before.ends + schedule.A_DAY, given.months or max(1, round(before.months))
    if before.period == schedule.WHOLE_TERM and months != before.months and not given.rent:
        raise Refusal(_("What is the rent for the new term?"))
    years = schedule.months_in(before.moved_in, before.ends) // 12
    years -= schedule.months_in(before.moved_in, before.starts - schedule.A_DAY) // 12 if before.earlier_terms else 0
    rent = schedule.risen(before.rent_mills, before.yearly_rise, years)
    ends = schedule.last_day(starts, months)
    term = Term(starts=starts, ends=ends, rent_mills=rent, period=before.period, registration=given.registration)
    after = rules.with_rent(before.renewed(term), given.rent) if given.rent is not None else before.renewed(term)
    as_often = len(before.own_cheques) and max(1, round(len(before.own_cheques) * months / before.months))
    return rules.with_cheques(after, min(as_often, MOST_CHEQUES) if given.cheques is None else given.cheques)


def _agreement(ctx: ToolContext, tenancy: Tenancy, contract: Contract, given: Renewal) -> Agreement | None:
    if not given.fee or given.fee in ("0", "0%"):
        return None
    period = "" if contract.period == schedule.WHOLE_TERM else contract.period
    home = ListingValues.of(tenancy.listing)._replace(currency=contract.currency, period=period)
    theirs = (tenancy.agent, tenancy.customer.agent if tenancy.customer else None)
    agent = next((each for each in theirs if each and each.is_with_the_firm), ctx.user)
    usual = agreeing.usual(ctx, home, contract.rent_mills, agent, ctx.today, given.vat)
    usual.terms.renewal = len(contract.earlier_terms)
    return agreeing.amended(
        ctx, usual, GivenTerms().model_copy(update={"commission": given.fee}), ctx.today, is_a_sale=False
    )


def _doubts(ctx: ToolContext, before: Contract, after: Contract, bands: RentRise | None) -> Iterator[str]:
    yield from rules.doubts(after)
    if before.starts > ctx.today:
        yield _("Its latest term starts only on {day}. This adds another after it.", day=wording.day(before.starts))
    if before.last_day:
        yield _("The tenant was to leave on {day}.", day=wording.day(before.last_day))
    if not {before.period, after.period} <= TIMES_A_YEAR.keys():
        return
    old, new = before.latest_rent_mills, after.rent_mills * TIMES_A_YEAR[after.period] / TIMES_A_YEAR[before.period]
    if not old / WILD < new < old * WILD:
        yield _("That is far from the last rent. Please check it.")
    if bands and new > to_mills(Decimal(str(bands.most_rent))):
        yield _("The new rent is above what the bands allow.")
    notice = notices.last_day_for_notice(ctx, before)
    if notice and new > old and notice < ctx.today:
        yield _("The last day for notice of a rise was {day}.", day=wording.day(notice))
