"""What follows for a listing's plans from a change of its price, however that change comes."""

from collections.abc import Collection
from decimal import Decimal

from store.brokerage.stock import ListingValues
from store.engine.tables import Json, from_mills, to_mills
from tools.kit.results import Refusal
from tools.language import numbers, shares
from tools.language.phrases import joined
from tools.listings.plans import stored
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.terms import Terms, is_an_amount

OF_A_RESALE = ("paid_mills", "premium_mills", "remaining_mills")
CARRIED = (*stored.COLUMNS, *OF_A_RESALE)


def carried_through(
    before: ListingValues, after: ListingValues, *, in_proportion: bool = True, but_not: Collection[str] = ()
) -> ListingValues:
    """A plan's own price moves in step with the listing's. So do its amounts, if the change is `in_proportion`.

    What changes together with the price has been stated anew, and is left as it is.
    """
    old, new = before.price_mills, after.price_mills
    is_the_same_market = (before.currency, before.purpose) == (after.currency, after.purpose)
    if not (old and new and old != new and is_the_same_market and (plans := stored.plans_of(before))):
        return after
    restated = after.differing_from(before).keys()
    if plans[0].is_a_resale:
        resale = _of_a_resale(before, plans[0], new - old) if restated.isdisjoint(OF_A_RESALE) else {}
        return after._replace(**resale)
    moves_amounts = in_proportion or before.sale_type == "primary"
    moved = [
        _moved(terms, plan, from_mills(old), from_mills(new), moves_amounts=moves_amounts)
        for terms, plan in zip(stored.terms_of(before), plans, strict=True)
    ]
    was = stored.as_columns(stored.terms_of(before))
    columns = {name: value for name, value in stored.as_columns(moved).items() if value != was[name]}
    fixed = {*restated, *but_not}
    if "instalment_mills" in fixed and after.instalment_mills and not before.plan_price_mills:
        fixed |= {"plan_price_mills", "every"}  # They follow from the instalment.
    return after._replace(**{name: value for name, value in columns.items() if name not in fixed})


def with_a_resales_price(before: ListingValues, after: ListingValues) -> ListingValues:
    """When a person changes what was paid, the premium or what is owed, the price is their sum."""
    restated = after.differing_from(before).keys()
    if "remaining_mills" in restated and "years" not in restated and after.instalment_mills and after.every:
        after = after._replace(years=None)  # The same instalments now run for another time.
    is_told_in_full = after.paid_mills is not None and after.remaining_mills is not None
    if restated.isdisjoint(OF_A_RESALE) or "price_mills" in restated or not is_told_in_full:
        return after
    if after.premium_mills is None and after.price_mills:
        return after
    return after._replace(price_mills=sum(getattr(after, name) or 0 for name in OF_A_RESALE))


def require_sound_plans(before: ListingValues, after: ListingValues) -> None:
    """A person's change may leave a plan incomplete, but not with parts that exceed its price."""
    unchanged = stored.plans_of(before)
    for plan in stored.plans_of(after):
        if plan.excess and plan not in unchanged:
            raise Refusal(joined(": ", [after.ref, plan.excess]))


def _of_a_resale(listing: ListingValues, plan: Plan, step: int) -> Json:
    """The seller's cash takes the whole change, and what is owed to the developer stays."""
    columns: Json = {"plan_price_mills": listing.plan_price_mills and listing.plan_price_mills + step}
    if listing.paid_mills is None:
        has_cash = is_an_amount(listing.down_payment)
        cash = has_cash and numbers.plain(max(Decimal(0), Decimal(listing.down_payment or 0) + from_mills(step)))
        return columns | {"down_payment": cash or listing.down_payment}
    cash_mills = to_mills(plan.down_payment or Decimal(0))
    owed = listing.remaining_mills or max(0, to_mills(plan.price or Decimal(0)) - cash_mills)
    return columns | {"premium_mills": max(0, cash_mills + step - listing.paid_mills), "remaining_mills": owed}


def _moved(terms: Terms, plan: Plan, old: Decimal, new: Decimal, *, moves_amounts: bool) -> Terms:
    def in_step(amount: Decimal) -> Decimal:
        return shares.rounded(amount * new / old)

    def share_in_step(share: str) -> str:
        """An amount that is a round percentage of the price was worked out from it. Any other is a fixed sum."""
        is_worked_out = is_an_amount(share) and plan.price and (Decimal(share) * 200 / plan.price) % 1 == 0
        return numbers.plain(in_step(Decimal(share))) if moves_amounts and is_worked_out else share

    is_partly_scheduled = not plan.parts or plan.parts.unscheduled or not terms.years
    return Terms(
        price=in_step(plan.price) if plan.price and (terms.price or plan.price != old) else None,
        down_payment=terms.down_payment and share_in_step(terms.down_payment),
        years=terms.years,
        every=plan.terms.every,
        # Where it follows from the other terms, it is worked out afresh.
        instalment=in_step(terms.instalment) if terms.instalment and is_partly_scheduled else None,
        lump_sums=tuple(each._replace(share=share_in_step(each.share)) for each in terms.lump_sums),
    )
