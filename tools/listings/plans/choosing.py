"""Finding the plan that is meant: by its number, or as the one most like some terms."""

import re
from decimal import Decimal

from store.brokerage.listings import Listing
from store.engine.db import Db
from tools.kit.results import Refusal
from tools.language import shares
from tools.language.phrases import _, joined
from tools.language.text import fold
from tools.listings import rules
from tools.listings.plans import reading, stored
from tools.listings.plans.arguments import GivenTerms
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.wording import plan_in_words


def listing_and_plan(db: Db, said: str, given: GivenTerms) -> tuple[Listing, Plan | None]:
    """From a ref, or from "LB101 plan 2"."""
    ref, named = ref_and_plan(said)
    listing = rules.find(db, ref)
    plans = stored.plans_of(listing)
    return listing, plans[place_of(listing, named)] if named else _nearest(plans, given)


def ref_and_plan(said: str) -> tuple[str, str | None]:
    """The two halves of "LB101 plan 2"."""
    ref, *named = re.split(r",? plan ", said, maxsplit=1, flags=re.IGNORECASE)
    return ref, next(iter(named), None)


def _nearest(plans: list[Plan], given: GivenTerms) -> Plan | None:
    """Each plan has its own price, so other terms are worked out from the plan that is most like them."""

    def distance(plan: Plan) -> tuple[object, ...]:
        down = shares.amount_of(given.down, plan.price or Decimal(0)) if given.down else None
        return (
            abs(given.years - (plan.years or 0)) if given.years else 0,
            given.extras.lump_sums not in (None, plan.terms.lump_sums),
            down not in (None, plan.down_payment) and given.down != "100%",
            not plan.parts,
        )

    return min(plans, key=distance, default=None)


def place_of(listing: Listing, which: str | None) -> int:
    plans = stored.plans_of(listing)
    if not plans:
        raise Refusal(_("{ref} has no payment plan.", ref=listing.ref))
    text, found = fold(which or "").strip(), list(range(len(plans)))
    if numbered := re.fullmatch(r"(?:plan )?#?(\d\d?)", text):
        found = [at for at in found if at + 1 == int(numbered[1])]
    elif text:
        found = [at for at in found if _is_called(plans[at], text)]
    if len(found) != 1:
        listed = [joined(": ", [f"{at}", plan_in_words(each)]) for at, each in enumerate(plans, 1)]
        raise Refusal(_("Which plan of {ref}? Give its number.\n{plans}", ref=listing.ref, plans=joined("\n", listed)))
    return found[0]


def _is_called(plan: Plan, text: str) -> bool:
    """As in "8 years" and "60/40"."""
    try:
        said = reading.plans(text)[0].terms
    except ValueError:
        return False
    has_its_terms = said.years in (None, plan.years) and said.down_payment in (None, plan.terms.down_payment)
    return has_its_terms and set(said.lump_sums) <= set(plan.terms.lump_sums)
