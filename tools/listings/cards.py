"""What the cards about listings say."""

from collections.abc import Sequence

from store.brokerage.listings import PRIVATE, Listing
from store.brokerage.stock import ListingValues
from tools.kit.results import WARNING
from tools.language.phrases import _, joined
from tools.language.wording import some
from tools.listings import plans, repricing
from tools.listings.changes import Change
from tools.listings.wording import FIELD_LABELS, describe, value


def gained(plain: ListingValues, full: ListingValues, *, with_secrets: bool = False) -> dict[str, str]:
    names = (name for name in full.differing_from(plain) if name != "holder_id")
    return {
        FIELD_LABELS[name]: value(full, name) if with_secrets or name not in PRIVATE else _("(private)")
        for name in names
    }


def held(listing: Listing) -> str:
    return joined(" · ", [describe(listing), listing.holder and _("held by {agent}", agent=listing.holder)])


def warning(changes: Sequence[Change]) -> dict[str, str]:
    repriced = [each for each in changes if each.before.price_mills != each.after.price_mills]
    said = []
    if wild := [_step(each) for each in repriced if repricing.is_wild(each.before, each.after)]:
        said.append(_("That is a very large change of price: {steps}. Please check it.", steps=some(wild, 5)))
    if stale := [each.after.ref for each in repriced if _keeps_its_plans_price(each)]:
        said.append(_("The price in instalments stays as it is for {refs}.", refs=some(stale, 5)))
    return {WARNING: joined("\n", said)} if said else {}


def _step(change: Change) -> str:
    return f"{change.after.ref} {(change.after.price_mills or 0) / (change.before.price_mills or 1) - 1:+.0%}"


def _keeps_its_plans_price(change: Change) -> bool:
    return plans.plan_price(change.before) == plans.plan_price(change.after)
