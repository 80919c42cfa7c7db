"""Adding a listing by hand."""

from collections.abc import Sequence

from store.brokerage import listings
from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from store.engine.tables import Json, to_mills
from tools.kit import homes
from tools.kit.arguments import Amount, Currency, Sum, pairs_in
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.spreading import Arguments
from tools.language.phrases import _, joined
from tools.listings import cards, changes, duplicates, editing, rules, same_home, wording
from tools.listings.arguments import FirstListing, NewType
from tools.listings.details import ListingDetails
from tools.listings.plans import carrying
from tools.places.arguments import City, District

RENTED_BY_THE_YEAR = ("AED", "SAR")


@editing.with_fields_own_arguments
class NewListing(Arguments):
    type: NewType | None = None
    purpose: homes.Purpose | None = None
    price: Amount | None = None
    currency: Currency | None = None
    period: homes.Period | None = None
    city: City | None = None
    district: District | None = None
    same_home_as: FirstListing | None = None


def propose(ctx: ToolContext, given: NewListing, pairs: Sequence[str]) -> Proposal:
    said = editing.own_arguments(given)
    first = rules.find(ctx.db, given.same_home_as) if given.same_home_as else None
    plain = _second_listing(ctx, given, first) if first else _plain(ctx, given, said)
    new = editing.stated(ctx, plain, said | pairs_in("set", pairs, editing.SETTABLE))
    new = carrying.with_a_resales_price(plain, new)
    carrying.require_sound_plans(plain, new)
    if ctx.own_agent_id:
        new = new._replace(holder=ctx.user.name, holder_id=ctx.user.id)
    facts = {_("Property"): wording.describe(new), **cards.gained(plain, new)}
    facts |= same_home.facts(same_home.other_listings(ctx, new))
    if alike := duplicates.of(ctx, new):
        facts[WARNING] = _("This may already be listed:\n{listings}", listings=joined("\n", map(cards.held, alike)))

    def apply() -> ListingDetails:
        added = changes.add(ctx, new)
        if first:
            changes.change(ctx, first, extra_json=to_json(first.extra | {same_home.COLUMN: added.ref}))
        return ListingDetails.seen_by(ctx, added)

    secrets = cards.gained(plain, new, with_secrets=True) if ctx.address.is_direct else {}
    subject = f"new listing:{new.type}:{wording.whereabouts(new)}"
    return Proposal(_("Add listing"), facts, subject, apply, off_the_record=secrets)


def _plain(ctx: ToolContext, given: NewListing, said: Json) -> ListingValues:
    """What it is, where, and for how much. It takes the compound out of what was said."""
    if not given.type:
        raise Refusal(_("Which type of property?"), hint="Ask, and give it as `type`.")
    compound = said.pop("compound", None)
    city, district, compound = rules.locate(ctx.db, given.city, given.district, compound)
    building = None
    if neighbour := rules.in_building(ctx.db, said.get("building") or compound, city):
        building, compound = neighbour.building, neighbour.compound
        city, district = city or neighbour.city, district or neighbour.district
        said.pop("building", None)
    if not (city or district):
        raise Refusal(_("A listing needs a city or a district."))
    priced = _priced(ctx, given, given.purpose)
    return priced._replace(type=given.type, city=city, district=district, compound=compound, building=building)


def _second_listing(ctx: ToolContext, given: NewListing, first: Listing) -> ListingValues:
    purpose = same_home.other_purpose(ctx, first, given.purpose)
    currency = given.currency or (given.price and given.price.currency) or first.currency
    return same_home.copied(ctx, first, _priced(ctx, given.model_copy(update={"currency": currency}), purpose))


def _priced(ctx: ToolContext, given: NewListing, purpose: str | None) -> ListingValues:
    rent_period = given.period or (given.price.period if given.price else None)
    is_rent = purpose == "rent" if purpose else bool(rent_period)
    currency = given.currency or _currency_of(ctx, given.price)
    if given.price:
        given.price.require(currency, rent_period or "")
    return ListingValues(
        ref="",
        purpose="rent" if is_rent else "sale",
        currency=currency,
        period=(rent_period or usual_period(ctx, currency)) if is_rent else "",
        price_mills=to_mills(given.price) if given.price else None,
        listed=ctx.today.isoformat(),
    )


def _currency_of(ctx: ToolContext, price: Sum | None) -> str:
    """The one that was written beside it, the firm's, or the only one in its stock."""
    in_use = {market.currency for market in listings.markets(ctx.db)}
    if stated := (price and price.currency) or ctx.org.currency:
        return stated
    if price and len(in_use) != 1:
        raise Refusal(_("Which currency is the price in?"))
    return in_use.pop() if len(in_use) == 1 else ""


def usual_period(ctx: ToolContext, currency: str) -> str:
    """The one in which all the firm's rents are quoted, or before there are any, the one that its currency's are."""
    rents = [market for market in listings.markets(ctx.db) if market.period]
    in_use = {each.period for each in rents if each.currency == currency} or {each.period for each in rents}
    if len(in_use) > 1:
        raise Refusal(_("Is that rent for a month or a year?"), hint="Ask, and give it as `period`.")
    return in_use.pop() if in_use else ("year" if currency in RENTED_BY_THE_YEAR else "month")
