"""What the cards about listings say."""

from collections.abc import Sequence

from store.brokerage.listings import PRIVATE, Listing
from store.brokerage.stock import ListingValues
from tools.kit.results import WARNING
from tools.language.phrases import _, joined
from tools.language.wording import some
from tools.listings.wording import FIELD_LABELS, describe, value
from tools.stock import repricing
from tools.stock.changes import Change


def gained(plain: ListingValues, full: ListingValues, *, with_secrets: bool = False) -> dict[str, str]:
    names = (name for name in full.differing_from(plain) if name != "holder_id")
    return {
        FIELD_LABELS[name]: value(full, name) if with_secrets or name not in PRIVATE else _("(private)")
        for name in names
    }


def held(listing: Listing) -> str:
    return joined(" · ", [describe(listing), listing.holder and _("held by {agent}", agent=listing.holder)])


def warning(changes: Sequence[Change]) -> dict[str, str]:
    wild = [each for each in changes if repricing.is_wild(each.before, each.after)]
    if not wild:
        return {}
    steps = [
        f"{each.after.ref} {(each.after.price_mills or 0) / (each.before.price_mills or 1) - 1:+.0%}" for each in wild
    ]
    return {WARNING: _("That is a very large change of price: {steps}. Please check it.", steps=some(steps, 5))}
