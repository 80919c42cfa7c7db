"""Adding, changing and removing a listing's plans by hand, and turning one into a resale."""

from dataclasses import replace
from decimal import Decimal

from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues
from store.engine.tables import Json, to_mills
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _
from tools.listings import changes, editing, privacy
from tools.listings.details import ListingDetails
from tools.listings.fields import FIELDS
from tools.listings.plans import calculating, choosing, reading, stored
from tools.listings.plans.arguments import GivenTerms
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.terms import MONTHS_BETWEEN, Terms
from tools.listings.plans.wording import plan_in_words
from tools.listings.wording import describe


def adding(ctx: ToolContext, listing: Listing, given: GivenTerms) -> Proposal:
    _require_plans_of_its_own(ctx, listing)
    present = stored.terms_of(listing)
    if len(present) >= reading.MOST_PLANS:
        raise Refusal(_("A listing may have up to {most} plans.", most=reading.MOST_PLANS))
    new = _with_given(listing, Plan(Terms(), listing.price, listing.currency), given)
    _require_other_terms(listing, new, present)
    facts: dict[str, str] = {_("Plan {number}", number=len(present) + 1): plan_in_words(new)}
    if present and not new.terms.price:
        facts[WARNING] = _("No price was given for this plan, so it is at the listing's.")
    return _proposal(ctx, _("Add plan"), listing, _columns([*present, new.terms], given), facts, "add")


def updating(ctx: ToolContext, listing: Listing, which: str, given: GivenTerms) -> Proposal:
    _require_plans_of_its_own(ctx, listing)
    at, terms = choosing.place_of(listing, which), stored.terms_of(listing)
    old = stored.plans_of(listing)[at]
    new = _with_given(listing, old, given)
    _require_other_terms(listing, new, terms[:at] + terms[at + 1 :])
    terms[at] = new.terms
    facts: dict[str, str] = {_("Plan {number}", number=at + 1): plan_in_words(new), _("Until now"): plan_in_words(old)}
    return _proposal(ctx, _("Change plan"), listing, _columns(terms, given), facts, f"{at + 1}")


def removing(ctx: ToolContext, listing: Listing, which: str | None) -> Proposal:
    _require_plans_of_its_own(ctx, listing)
    at, terms = choosing.place_of(listing, which), stored.terms_of(listing)
    facts: dict[str, str] = {_("Plan {number}", number=at + 1): plan_in_words(stored.plans_of(listing)[at])}
    return _proposal(
        ctx, _("Remove plan"), listing, stored.as_columns(terms[:at] + terms[at + 1 :]), facts, f"{at + 1}"
    )


def reselling(ctx: ToolContext, listing: Listing, count: int, premium: Sum | None, which: str | None) -> Proposal:
    """The seller has paid all that fell due up to that instalment, and the buyer takes over the rest."""
    _require_plans_of_its_own(ctx, listing)
    if premium:
        premium.require(listing.currency, "")
    plan = stored.plans_of(listing)[choosing.place_of(listing, which)]
    parts, every = calculating.parts_of(plan), plan.terms.every
    if not (parts.instalments and every):
        raise Refusal(_("That plan does not say how often its instalments fall due. Give paid and remaining instead."))
    if count >= parts.instalments.number:
        raise Refusal(_("That plan has {count} instalments, so nothing would be left.", count=parts.instalments.number))
    elapsed = count * MONTHS_BETWEEN[every]
    paid = (plan.down_payment or 0) + parts.instalments.each * count
    to_come = []
    for each, amount in parts.lump_sums:
        is_timed = each.timing in ("after_signing", "yearly")
        if is_timed:
            each = each._replace(timing="after_signing", months=(each.months or 0) - elapsed)
        if (is_timed and (each.months or 0) <= 0) or (each.day and each.day <= ctx.today):
            paid += amount
        else:
            to_come.append(each._replace(share=str(amount)))
    owed, over = (plan.price or 0) - paid, premium or Decimal(0)
    left = Terms(None, None, round((parts.months - elapsed) / 12, 2), every, parts.instalments.each, tuple(to_come))
    amounts = {"paid": paid, "premium": over, "remaining": owed, "price": paid + over + owed}
    columns = stored.as_columns([left]) | {f"{name}_mills": to_mills(each) for name, each in amounts.items()}
    facts: dict[str, str] = {
        FIELDS[name].label: wording.money(each, listing.currency) for name, each in amounts.items()
    }
    [resale] = stored.plans_of(ListingValues.of(listing)._replace(**columns))
    facts[_("Payment plan")] = plan_in_words(resale)
    return _proposal(ctx, _("List as a resale"), listing, columns | {"sale_type": "resale"}, facts, "resale")


def _require_plans_of_its_own(ctx: ToolContext, listing: Listing) -> None:
    privacy.require_right_to_change(ctx, listing)
    if listing.purpose == "rent":
        raise Refusal(_("{ref} is for rent, so it has no instalments.", ref=listing.ref))
    if stored.is_resold(listing):
        reason = _("{ref} is a resale, whose plan is what is still owed to the developer.", ref=listing.ref)
        raise Refusal(reason, hint="Change paid, premium, remaining or years with update_property.")


def _with_given(listing: Listing, plan: Plan, given: GivenTerms) -> Plan:
    """It must add up. A discount comes off the price that was given, or else the plan's."""
    given.require(listing.currency)
    if given.discount and given.discount.is_for_cash:
        raise Refusal(_("A listing's own price is its cash price. Change that instead."))
    priced = calculating.discounted(calculating.at_price(plan, given.price) if given.price else plan, given)
    has_its_own_price = given.price or given.discount or priced.price != listing.price
    terms = replace(
        calculating.with_given(priced, given), price=priced.price if has_its_own_price else plan.terms.price
    )
    new = replace(priced, terms=terms)
    calculating.parts_of(new)
    return new


def _require_other_terms(listing: Listing, new: Plan, others: list[Terms]) -> None:
    for other in others:
        if replace(other, price=None, instalment=None) == replace(new.terms, price=None, instalment=None):
            number = stored.terms_of(listing).index(other) + 1
            raise Refusal(_("Plan {number} of {ref} has those terms already.", number=number, ref=listing.ref))


def _columns(plans: list[Terms], given: GivenTerms) -> Json:
    return stored.as_columns(plans) | filled({"maintenance": given.extras.maintenance})


def _proposal(
    ctx: ToolContext, title: str, listing: Listing, columns: Json, facts: dict[str, str], subject: str
) -> Proposal:
    before = ListingValues.of(listing)
    after = editing.without_outdated_columns(before, before._replace(**columns))
    if not (changed := after.differing_from(before)):
        raise Refusal(_("That would change nothing in {ref}.", ref=listing.ref))

    def apply() -> ListingDetails:
        changes.change(ctx, listing, **changed)
        return ListingDetails.seen_by(ctx, listing)

    if "maintenance" in changed:
        facts = facts | {FIELDS["maintenance"].label: FIELDS["maintenance"].in_words(after)}
    return Proposal(title, {_("Property"): describe(listing), **facts}, f"listing:{listing.id}:plan:{subject}", apply)
