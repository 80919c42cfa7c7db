"""Keeping a term in step with its deal: the first with its letting, and a later one with its renewal's fee."""

from functools import partial

from store.brokerage import deals, tenancies
from store.brokerage.deals import STANDING, Deal, DealKind
from store.brokerage.tenancies import SETTLED, Tenancy
from store.engine.tables import from_mills
from tools.deals import correcting, posting
from tools.deals.agreeing import GivenTerms
from tools.deals.commission import Agreement
from tools.deals.results import is_theirs
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.results import WARNING, Refusal
from tools.kit.views import filled
from tools.language.phrases import _, joined
from tools.tenancies import changes, rules, schedule
from tools.tenancies.cards import differences, term_in_words
from tools.tenancies.contract import Contract, Term


def term_of(ctx: ToolContext, deal: Deal) -> tuple[Tenancy, int] | None:
    """A deal's tenancy, and which of its terms the deal is for."""
    if deal.kind != DealKind.RENEWAL:
        return next(((each, 0) for each in tenancies.matching(ctx.db, deal_id=deal.id)), None)
    if not (term := Agreement.of(deal).terms.renewal):
        return None
    of_its_home, day = tenancies.matching(ctx.db, listing_id=deal.listing_id), posting.closing_day(ctx, deal)
    stays = [each for each in of_its_home if each.customer_id == deal.customer_id and len(each.earlier_terms) >= term]
    nearest = min(stays, key=lambda each: abs(Contract.of(each).terms[term].starts - day), default=None)
    return (nearest, term) if nearest else None


def repricing_its_term(ctx: ToolContext, deal: Deal, price_mills: int) -> Consequence:
    if not (found := term_of(ctx, deal)):
        return Consequence()
    tenancy, term = found
    whole = Contract.of(tenancy)
    before = whole.as_of(term)
    if not rules.is_within_reach(ctx, tenancy) or not _have_one_period(deal, before):
        return Consequence({WARNING: _("Tenancy {id} keeps its rent, which will differ from this.", id=tenancy.id)})
    after = before.but(rent_mills=price_mills).following(before)
    facts = differences(ctx, before, after) | filled({WARNING: joined("\n", rules.doubts(after))})
    return Consequence(facts, partial(changes.save, ctx, tenancy, whole.going_on_from(after)))


def repricing_its_deal(ctx: ToolContext, tenancy: Tenancy, after: Contract) -> Consequence:
    """For a correction of its latest term."""
    if not (deal := next(iter(left_behind(ctx, tenancy, after)), None)):
        return Consequence()
    if not is_theirs(ctx, deal) or not _have_one_period(deal, after):
        return Consequence({WARNING: keeps_its_price(deal)})
    try:
        price = Sum(from_mills(after.rent_mills))
        proposal = correcting.propose_correction(ctx, deal, price, GivenTerms(), None, None, spares_its_tenancy=True)
    except Refusal as refusal:
        return Consequence({WARNING: joined(" ", [keeps_its_price(deal), refusal.reason])})
    facts = {label: fact for label, fact in proposal.facts.items() if label not in (_("Property"), _("Customer"))}
    return Consequence({_("Deal that is corrected too"): str(deal.id), **facts}, proposal.apply)


def left_behind(ctx: ToolContext, tenancy: Tenancy, after: Contract) -> list[Deal]:
    """The deals of the terms whose rents would change, and would then not be their prices."""
    pairs = enumerate(zip(Contract.of(tenancy).terms, after.terms, strict=False))
    changed = {at: new for at, (old, new) in pairs if (old.rent_mills, old.period) != (new.rent_mills, new.period)}
    found = []
    for deal in deals.matching(ctx.db, listing_id=tenancy.listing_id, status=STANDING) if changed else ():
        its_tenancy, at = term_of(ctx, deal) or (None, 0)
        term = changed.get(at) if its_tenancy is tenancy else None
        if term and (deal.price_mills != term.rent_mills or not _have_one_period(deal, term)):
            found.append(deal)
    return found


def keeps_its_price(deal: Deal) -> str:
    return _("Deal {id} keeps its price and its commission.", id=deal.id)


def without_its_renewal(ctx: ToolContext, tenancy: Tenancy, term: int) -> Consequence:
    """The term goes, unless something has come of it."""
    contract = Contract.of(tenancy)
    its_own = contract.as_of(term)
    if not rules.is_within_reach(ctx, tenancy):
        why = _("Only its agent or a manager can change it.")
    elif term < len(contract.earlier_terms):
        why = _("It has been renewed again.")
    elif any(each.status in SETTLED for each in its_own.own_cheques):
        why = _("Some of its cheques have cleared or bounced.")
    elif contract.last_day and contract.last_day >= its_own.starts:
        why = _("The tenant's last day is in it.")
    else:
        facts: dict[str, str] = {_("Term that goes, with its cheques"): term_in_words(its_own)}
        return Consequence(facts, partial(changes.save, ctx, tenancy, contract.as_of(term - 1)))
    return Consequence({WARNING: joined(" ", [_("The renewed term stays, with its cheques."), why])})


def _have_one_period(deal: Deal, term: Term) -> bool:
    return (deal.period or schedule.WHOLE_TERM) == term.period
