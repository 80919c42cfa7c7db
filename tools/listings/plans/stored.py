"""A listing's plans. The first is in columns of its own, as sheets give it, and the others are lines of text."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from math import ceil

from store.brokerage.listings import Stated
from store.brokerage.plans import PlanFigures
from store.engine.tables import Json, from_mills, to_mills
from tools.language import numbers, shares
from tools.listings.plans import reading
from tools.listings.plans.arithmetic import ROUNDING, Plan
from tools.listings.plans.terms import MONTHS_BETWEEN, THE_REST, Terms, is_an_amount

COLUMNS = ("plan_price_mills", "down_payment", "years", "every", "instalment_mills", "lump_sums", "more_plans")


def terms_of(listing: Stated) -> list[Terms]:
    first = Terms(
        amount(listing.plan_price_mills),
        listing.down_payment,
        listing.years,
        listing.every,
        amount(listing.instalment_mills),
        reading.lump_sums(listing.lump_sums) if listing.lump_sums else (),
    )
    return [*([first] if first or is_resold(listing) else []), *reading.stored_plans(listing.more_plans or "")]


def as_columns(plans: Sequence[Terms]) -> Json:
    first, *others = plans or [Terms()]
    values = (
        mills(first.price),
        first.down_payment and str(first.down_payment),
        first.years,
        first.every,
        mills(first.instalment),
        ", ".join(map(str, first.lump_sums)) or None,
        "\n".join(map(str, others)) or None,
    )
    return dict(zip(COLUMNS, values, strict=True))


def plans_of(listing: Stated) -> list[Plan]:
    if listing.purpose != "sale" or not _may_have_one(listing):
        return []
    return [plan_of(listing, terms, is_first=not at) for at, terms in enumerate(terms_of(listing))]


def plan_of(listing: Stated, terms: Terms, *, is_first: bool) -> Plan:
    """An advert's headline is often the cash price. Where stated instalments come to more, that is the plan's price."""
    price = terms.price or amount(listing.price_mills)
    if is_a_resale := is_first and is_resold(listing):
        price, cash = _resale(listing, price)
        terms = replace(terms, down_payment=None if cash is None else numbers.plain(cash))
    if price and terms.instalment and terms.years and not terms.every:
        enough = [
            each for each in MONTHS_BETWEEN if _total(replace(terms, every=each), price) >= price * (1 - ROUNDING)
        ]
        terms = replace(terms, every=enough[-1] if enough else None)
    is_added_up = terms.instalment and terms.years and terms.every and is_an_amount(terms.down_payment)
    if is_added_up and not terms.price and listing.remaining_mills is None:
        total = _total(terms, price or Decimal(0))
        price = price if price and total <= price * (1 + ROUNDING) else total
    return Plan(terms, price, listing.currency, is_a_resale)


def is_resold(listing: Stated) -> bool:
    """Whether it is sold on with instalments still owed to its developer."""
    return bool(listing.remaining_mills) or (listing.paid_mills is not None and listing.remaining_mills is None)


def is_from_its_developer(listing: Stated) -> bool:
    """A developer's price list seldom says so, but names the developer and has plans."""
    if listing.purpose != "sale" or is_resold(listing):
        return False
    return listing.sale_type == "primary" if listing.sale_type else bool(listing.developer and plans_of(listing))


def maintenance(listing: Stated, price: Decimal | None) -> Decimal | None:
    """On a resale, a percentage is of the developer's price, which the seller's premium is no part of."""
    if listing.paid_mills is not None and listing.remaining_mills is not None:
        price = from_mills(listing.paid_mills + listing.remaining_mills)
    if not listing.maintenance or not (price or is_an_amount(listing.maintenance)):
        return None
    return shares.amount_of(listing.maintenance, price or Decimal(0)) or None


def figures(plan: Plan) -> PlanFigures:
    return PlanFigures(mills(plan.price), mills(plan.down_payment), mills(plan.heaviest_monthly), plan.years)


def figures_of(listing: Stated) -> list[PlanFigures]:
    return list(map(figures, plans_of(listing)))


def figures_to_search(listing: Stated, found: list[PlanFigures]) -> list[PlanFigures]:
    """There are none where its own row says it all: it has one plan, at its own price."""
    is_plain = len(found) == 1 and (found[0].price_mills, found[0].years) == (listing.price_mills, listing.years)
    return [] if is_plain else found


def amount(in_mills: int | None) -> Decimal | None:
    return None if in_mills is None else from_mills(in_mills)


def mills(money: Decimal | None) -> int | None:
    return None if money is None else to_mills(money)


def _may_have_one(listing: Stated) -> bool:
    """A quick test, as most listings of a large sheet have none."""
    has_terms = listing.down_payment or listing.years or listing.instalment_mills or listing.plan_price_mills
    return bool(has_terms or listing.lump_sums or listing.more_plans or is_resold(listing))


def _resale(listing: Stated, price: Decimal | None) -> tuple[Decimal | None, Decimal | None]:
    """The whole price, and the seller's cash. An asking price is sometimes only the second."""
    owed, cash = amount(listing.remaining_mills), None
    if listing.paid_mills is not None:
        cash = from_mills(listing.paid_mills + (listing.premium_mills or 0))
    elif is_an_amount(listing.down_payment):
        cash = Decimal(listing.down_payment or 0)
    if owed is None:
        return price, cash
    if price and price >= owed and price != cash:
        return price, price - owed
    cash = price if cash is None else cash
    return (None, None) if cash is None else (cash + owed, cash)


def _total(terms: Terms, price: Decimal) -> Decimal:
    number = ceil(max(1, round((terms.years or 0) * 12)) / MONTHS_BETWEEN[terms.every or "month"])
    total = shares.amount_of(terms.down_payment or "0", price) + (terms.instalment or 0) * number
    for each in (each for each in terms.lump_sums if each.share != THE_REST):
        total += shares.amount_of(each.share, price) * (int(terms.years or 0) if each.timing == "yearly" else 1)
    return total
