"""What the cards about listings say."""

import json
from collections.abc import Sequence

from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues
from tools.kit.results import WARNING
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import shorten
from tools.language.wording import some
from tools.listings import deposits, features, headers, repricing
from tools.listings.changes import Change
from tools.listings.fields import BY_COLUMN, FIELDS, HOLDER
from tools.listings.kinds import YES_OR_NO
from tools.listings.plans.reading import stored_plans
from tools.listings.plans.stored import plans_of
from tools.listings.plans.wording import changes_in_words, plan_in_words
from tools.listings.wording import AMENITY_NAMES, describe

MOST_CHANGES = 10
_DESCRIBED = ("bedrooms", "size", "address", "building")  # By the line that names a listing.


def gained(plain: ListingValues, full: ListingValues, *, with_secrets: bool = False) -> dict[str, str]:
    others = deposits.apart(full).differing_from(plain)
    fields = (BY_COLUMN[column] for column in others if column not in _DESCRIBED)
    return filled({deposits.LABEL: deposits.in_words(full)}) | {
        each.label: each.in_words(full) if with_secrets or each.seen_by != HOLDER else _("(private)") for each in fields
    }


def differences(
    before: ListingValues, after: ListingValues, longest: int | None = None, *, with_secrets: bool = False
) -> dict[str, str]:
    """Each field that changes, by its label. The old value is only recalled, and so is kept short."""
    changes: dict[str, str] = {}
    if before.purpose == after.purpose:
        if deposits.of(before) != deposits.of(after):
            both = (deposits.in_words(each) or _("none") for each in (before, after))
            changes[deposits.LABEL] = wording.change(*both)
        before, after = deposits.apart(before), deposits.apart(after)
    for field in (BY_COLUMN[column] for column in after.differing_from(before)):
        if field.seen_by == HOLDER and not with_secrets:
            changes[field.label] = _("changed (private)")
        elif field.name == "extra_json":
            changes |= _own_columns(before, after)
        elif field.name == "more_plans":
            old, new = (stored_plans(each.more_plans or "") for each in (before, after))
            changes[field.label] = changes_in_words(old, new, after.currency)
        else:
            changes[field.label] = wording.change(field.in_words(before, 60), field.in_words(after, longest))
    return changes


def _own_columns(before: ListingValues, after: ListingValues) -> dict[str, str]:
    """Those that change, less any that only repeats the change of a field or an amenity."""
    old, new = (json.loads(each.extra_json or "{}") for each in (before, after))
    changed_fields = after.differing_from(before).keys()
    had, has = features.amenities(old), features.amenities(new)
    amenities = {name: words for name, words in AMENITY_NAMES.items() if had.get(name) != has.get(name)}
    lines = [
        joined(": ", [words, wording.change(*(YES_OR_NO.names.get(each.get(name), _("none")) for each in (had, has)))])
        for name, words in amenities.items()
    ]
    lines += [
        joined(": ", [header, wording.change(*(shorten(each.get(header, ""), 60) or _("none") for each in (old, new)))])
        for header in old | new
        if old.get(header) != new.get(header)
        and headers.names_of(header).isdisjoint(changed_fields)
        and features.amenity_in(header, (old | new)[header]) not in amenities
    ]
    return {FIELDS["extra_json"].label: some(lines)} if lines else {}


def new_plans(before: ListingValues, after: ListingValues) -> dict[str, str]:
    """What a change makes of its plans."""
    changed = [each for each in plans_of(after) if each.parts and each not in plans_of(before)]
    return {_("Payment plan"): joined("\n", map(plan_in_words, changed))} if changed else {}


def change_in_words(change: Change) -> str:
    each = [joined(" ", pair) for pair in differences(change.before, change.after, longest=65).items()]
    return joined(": ", [change.after.ref, joined("; ", each)])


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
    pairs = zip(plans_of(change.before), plans_of(change.after), strict=False)
    return any(before.price == after.price for before, after in pairs)
