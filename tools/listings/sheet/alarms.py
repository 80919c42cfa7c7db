"""Telling a sheet's routine edits from a slip: a filter left on, a sorted column, a price in thousands."""

from tools.language.phrases import _, plural
from tools.language.wording import some
from tools.listings.changes import Change
from tools.listings.sheet.preview import Plan

JUMP = 0.2  # Of a price.
ALWAYS_MANY = 50


def about(plan: Plan) -> str:
    """Empty if nothing is alarming."""
    known = len(plan.sheet.rows) - len(plan.new) + len(plan.sheet.missing)
    taken_off = [each for each in plan.changed if each.before.status == "available" != each.after.status]
    gone = [each.before.ref for each in (*plan.withdrawals, *taken_off)]
    unreadable = [each.listing.ref for each in plan.sheet.unreadable]
    jumps = [each.before.ref for each in plan.changed if _jumps(each)]
    if _are_many(len(gone), known):
        count = plural("{n} available listing", "{n} available listings", len(gone))
        return _("{count} would leave the market: {refs}.", count=count, refs=some(gone))
    if _are_many(len(jumps), known):
        count = plural("{n} listing", "{n} listings", len(jumps))
        return _("The price jumps by over {jump:.0%} for {count}: {refs}.", jump=JUMP, count=count, refs=some(jumps))
    if _are_many(len(unreadable), known + len(unreadable)):
        count = plural("{n} listing", "{n} listings", len(unreadable))
        return _("The rows of {count} can no longer be read: {refs}.", count=count, refs=some(unreadable))
    return ""


def _are_many(count: int, among: int) -> bool:
    """Over half of a few, or over a fifth of more."""
    return count > ALWAYS_MANY or (count > 2 and count > among / 5) or (count > 1 and count > among / 2)


def _jumps(change: Change) -> bool:
    before, after = change.before, change.after
    if not before.price_mills:
        return False
    is_another_market = (before.currency, before.period) != (after.currency, after.period)
    return is_another_market or abs((after.price_mills or 0) - before.price_mills) > JUMP * before.price_mills
