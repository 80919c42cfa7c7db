"""What a buyer would pay, and when: on one of a listing's plans, on other terms, or for any price."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from store.brokerage.listings import Listing, Stated
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import Action, filled
from tools.language import shares, wording
from tools.language.phrases import _, cause_of
from tools.language.text import shorten
from tools.listings.headers import HEADERS
from tools.listings.plans import reading, schedule, stored
from tools.listings.plans.arguments import GivenTerms
from tools.listings.plans.arithmetic import Parts, Plan
from tools.listings.plans.results import PaymentRow, Payments, PlanRow, number
from tools.listings.plans.terms import Terms
from tools.listings.plans.wording import plan_in_words
from tools.listings.wording import FREQUENCY_NAMES, describe

USUAL_FREQUENCY = "month"
IN_CASH = Terms(down_payment="100%")


def calculate(ctx: ToolContext, listing: Listing | None, nearest: Plan | None, given: GivenTerms) -> Payments:
    """`nearest` is the listing's plan from which whatever is not given is taken."""
    currency = listing.currency if listing else next(iter(given.currencies), ctx.org.currency or "")
    given.require(currency)
    own = stored.plans_of(listing) if listing else []
    listed = chosen_plan(listing, given, nearest, currency)
    plan = discounted(listed, given)
    is_frequency_assumed = bool(plan.terms.years and not plan.terms.every)
    if is_frequency_assumed:
        plan = replace(plan, terms=replace(plan.terms, every=USUAL_FREQUENCY))
    parts, price = parts_of(plan), plan.price or Decimal(0)
    payments = schedule.payments(plan, parts, ctx.today, listing.delivery if listing else None)
    others = [(place, each) for place, each in enumerate(own, 1) if each != nearest]
    maintenance = stored.maintenance(listing, price) if listing else None
    if given.extras.maintenance:
        maintenance = shares.amount_of(given.extras.maintenance, price)
    amounts = {
        **_figures(plan, parts),
        "maintenance": maintenance,
        "cash_price": listing.price if listing and nearest and has_a_cash_price(listing, nearest) else None,
        "discount": (listed.price or 0) - price or None,
        "price_before_discount": listed.price if given.discount else None,
    }
    return Payments(
        property=listing.ref if listing else None,
        currency=currency or None,
        every=plan.terms.every if parts.instalments else None,
        schedule=[PaymentRow.of(each, currency or None) for each in payments],
        other_plans=[PlanRow.of(each, place) for place, each in others],
        assumptions=[
            *_assumptions(ctx, plan, parts, is_frequency_assumed=is_frequency_assumed),
            *(_about_the_listing(listing, plan, nearest) if listing and len(payments) > 1 else ()),
        ],
        title=plan_in_words(plan) if len(payments) > 1 else _("{price} in cash", price=wording.money(price, currency)),
        about=describe(listing, with_its_price=False) if listing else "",
        payments=payments,
        actions=[_button(listing.ref, place) for place, each in others if listing and each.parts],
        **filled({name: number(amount) for name, amount in amounts.items()}),
    )


def chosen_plan(listing: Stated | None, given: GivenTerms, nearest: Plan | None, currency: str) -> Plan:
    """The nearest plan, with what was given in place of its own terms."""
    if listing and listing.purpose == "rent":
        raise Refusal(_("{ref} is for rent, so it has no instalments.", ref=listing.ref))
    asking = stored.amount(listing.price_mills) if listing else None
    plan = nearest or Plan(Terms(), asking, currency)
    if not (given.price or plan.price):
        raise Refusal(_("{ref} has no price.", ref=listing.ref) if listing else _("Give me a listing, or a price."))
    plan = at_price(plan, given.price) if given.price else plan
    has_terms = given.down or given.years or given.every or given.extras.lump_sums or given.extras.share_a_month
    if given.discount and (given.discount.is_for_cash or not has_terms):
        return Plan(IN_CASH, plan.price, currency)
    if given.down == "100%" and not given.years:
        is_cheaper = listing and has_a_cash_price(listing, plan) and not given.price
        return Plan(IN_CASH, asking if is_cheaper else plan.price, currency)
    terms = with_given(plan, given)
    return replace(plan, terms=terms, is_a_resale=plan.is_a_resale and terms.down_payment == plan.terms.down_payment)


def with_given(plan: Plan, given: GivenTerms) -> Terms:
    """A stated instalment follows from the other terms, and goes when one of them changes."""
    new: Json = filled({"down_payment": given.down, "years": given.years, "every": given.every})
    if given.down and plan.price and shares.amount_of(given.down, plan.price) == plan.down_payment:
        new["down_payment"] = plan.terms.down_payment
    if given.extras.lump_sums is not None:
        new["lump_sums"] = given.extras.lump_sums
    terms = replace(plan.terms, **new)
    if given.extras.share_a_month and plan.price:
        instalment = shares.amount_of(given.extras.share_a_month, plan.price)
        return replace(terms, instalment=instalment, every="month", years=given.years)
    if terms == plan.terms:
        return terms
    return replace(terms, instalment=None, years=terms.years or plan.years)


def discounted(plan: Plan, given: GivenTerms) -> Plan:
    if not (given.discount and plan.price):
        return plan
    if (off := shares.amount_of(given.discount.share, plan.price)) >= plan.price:
        about = {"discount": wording.money(off, plan.currency), "price": wording.money(plan.price, plan.currency)}
        raise Refusal(_("A discount of {discount} leaves nothing of {price}.", **about))
    return at_price(plan, plan.price - off)


def at_price(plan: Plan, price: Decimal) -> Plan:
    try:
        return plan.at(Decimal(price))
    except ValueError as error:
        raise Refusal(cause_of(error)) from None


def parts_of(plan: Plan) -> Parts:
    try:
        return plan.divided()
    except ValueError as error:
        raise Refusal(cause_of(error)) from None


def has_a_cash_price(listing: Stated, plan: Plan) -> bool:
    """Whether the listing's own price is for cash, and not for that plan."""
    price = stored.amount(listing.price_mills)
    return bool(price and plan.price and price < plan.price and not plan.is_a_resale)


def _figures(plan: Plan, parts: Parts) -> dict[str, Decimal | float | None]:
    figures: dict[str, Decimal | float | None] = {"price": plan.price, "down_payment": plan.down_payment}
    if each := parts.instalments:
        figures |= {"instalment": each.each, "count": each.number, "last_instalment": each.last}
        figures |= {"years": plan.years, "monthly": plan.monthly}
    return figures


def _button(ref: str, place: int) -> Action:
    return Action(_("Plan {number}", number=place), "calculate_payments", {"property": f"{ref} plan {place}"})


def _assumptions(ctx: ToolContext, plan: Plan, parts: Parts, *, is_frequency_assumed: bool) -> Iterator[str]:
    if parts.instalments or parts.lump_sums:
        yield _("The dates are for a contract signed on {day}. There is no interest.", day=wording.day(ctx.today))
    if plan.is_a_resale:
        yield _("The developer's contract has the real dates of what is still owed.")
    if is_frequency_assumed:
        yield _("How often they fall due is not recorded, so I took {every}.", every=FREQUENCY_NAMES[USUAL_FREQUENCY])
    if parts.unscheduled:
        amount = wording.money(parts.unscheduled, plan.currency)
        yield _("The stated instalments leave {amount} unpaid. Ask the seller when that is due.", amount=amount)


def _is_readable(cell: str) -> bool:
    try:
        return bool(reading.plans(cell))
    except ValueError:
        return False


def _about_the_listing(listing: Listing, plan: Plan, nearest: Plan | None) -> Iterator[str]:
    def essentials(each: Plan) -> tuple[object, ...]:
        return each.down_payment, each.years, each.terms.lump_sums

    if not nearest or essentials(plan) != essentials(nearest):
        yield _("These are not the listing's own terms, and the seller may ask another price for them.")
    elif plan.price == listing.price and not plan.is_a_resale and not plan.terms.price:
        yield _("No other price is recorded for the plan, so I took the listing's.")
    for header, cell in listing.extra.items():
        if "terms" in HEADERS.evidence(header) and not (listing.more_plans and _is_readable(cell)):
            yield _("The plan as it was written: {terms}", terms=shorten(cell, 200))
