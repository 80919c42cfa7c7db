"""Plans in words."""

from dataclasses import replace
from decimal import Decimal
from itertools import zip_longest

from tools.language import shares, wording
from tools.language.phrases import _, joined, plural
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.terms import THE_REST, LumpSum, Terms, is_an_amount
from tools.listings.wording import FREQUENCY_NAMES, years_in_words


def plan_in_words(plan: Plan) -> str:
    """One line, which starts with the plan's own price."""
    if not plan.price:
        return payments_in_words(plan)
    return _("{price} in all: {terms}", price=wording.money(plan.price, plan.currency), terms=payments_in_words(plan))


def payments_in_words(plan: Plan) -> str:
    unscheduled = plan.parts and plan.parts.unscheduled
    said = [
        _down_payment(plan),
        _instalments(plan),
        *(joined(" ", [amount, when]) for when, amount in lump_sum_amounts(plan)),
        _("{amount} more, on dates not recorded", amount=_money(unscheduled, plan)) if unscheduled else None,
    ]
    return joined(", ", said) or _("terms not recorded")


def lump_sum_amounts(plan: Plan) -> list[tuple[str, str]]:
    """When each is due, and how much."""
    worked_out = dict(plan.parts.lump_sums) if plan.parts else {}
    found = []
    for each in plan.terms.lump_sums:
        if each in worked_out:
            found.append((when_due(each), _money(worked_out[each], plan)))
        elif each.share != THE_REST:
            share = str(shares.amount_of(each.share, plan.price)) if plan.price else each.share
            found.append((when_due(each), share_in_words(share, plan.currency)))
    return found


def terms_in_words(terms: Terms, currency: str) -> str:
    """As they were stated, with no amount worked out."""
    said = [
        wording.money(terms.price, currency) if terms.price else None,
        terms.down_payment and _("{amount} down", amount=share_in_words(terms.down_payment, currency)),
        wording.money(terms.instalment, currency) if terms.instalment else None,
        FREQUENCY_NAMES.get(terms.every or ""),
        years_in_words(terms.years) if terms.years else None,
        *(joined(" ", [share_in_words(each.share, currency), when_due(each)]) for each in terms.lump_sums),
    ]
    return joined(", ", said)


def changes_in_words(before: list[Terms], after: list[Terms], currency: str) -> str:
    """Of a plan whose price is all that changes, only that is given."""
    said = []
    for old, new in zip_longest(before, after, fillvalue=Terms()):
        if old.price != new.price and replace(old, price=new.price) == new and old.price and new.price:
            said.append(wording.change(wording.money(old.price, currency), wording.money(new.price, currency)))
        elif old != new:
            said.append(wording.change(*(terms_in_words(each, currency) or _("none") for each in (old, new))))
    return joined("; ", said)


def share_in_words(share: str, currency: str) -> str:
    if share == THE_REST:
        return _("the rest")
    return wording.money(Decimal(share), currency) if is_an_amount(share) else share


def when_due(lump_sum: LumpSum) -> str:
    time = months_in_words(lump_sum.months) if lump_sum.months else None
    if lump_sum.day:
        return _("on {day}", day=wording.day(lump_sum.day))
    return {
        "after_signing": _("after {time}", time=time) if time else _("on signing"),
        "yearly": _("extra every year"),
        "before_delivery": _("during construction"),
        "on_delivery": _("on delivery"),
        "after_delivery": _("{time} after delivery", time=time) if time else _("after delivery"),
        "spread": _("over {time} after delivery", time=time),
    }[lump_sum.timing]


def months_in_words(months: int) -> str:
    return plural("{n} month", "{n} months", months) if months % 12 else years_in_words(months // 12)


def length_in_words(plan: Plan) -> str | None:
    return months_in_words(max(1, round(plan.years * 12))) if plan.years else None


def _down_payment(plan: Plan) -> str | None:
    if plan.down_payment is None:
        return plan.terms.down_payment and _("{amount} down", amount=plan.terms.down_payment)
    if plan.is_a_resale:
        return _("{amount} to the seller", amount=_money(plan.down_payment, plan))
    return _("{amount} down", amount=_money(plan.down_payment, plan)) if plan.down_payment else _("nothing down")


def _instalments(plan: Plan) -> str | None:
    years = length_in_words(plan)
    if plan.instalment and plan.terms.every:
        each = {"instalment": _money(plan.instalment, plan), "every": FREQUENCY_NAMES[plan.terms.every]}
        return _("{instalment} {every} for {years}", **each, years=years) if years else joined(" ", each.values())
    if plan.parts and plan.parts.financed:
        return _("{amount} over {years}", amount=_money(plan.parts.financed, plan), years=years)
    if plan.instalment:
        return _("instalments of {amount}", amount=_money(plan.instalment, plan))
    if plan.is_a_resale and plan.price and plan.down_payment is not None:
        return _("{amount} to the developer", amount=_money(plan.price - plan.down_payment, plan))
    return years and _("over {time}", time=years)


def _money(amount: Decimal, plan: Plan) -> str:
    return wording.money(amount, plan.currency)
