"""A listing as a client may see it. All that is sent to one is drawn from here, where nothing private is read."""

from dataclasses import dataclass
from decimal import Decimal

from store.brokerage.listings import Listing
from store.engine.db import Db
from tools.kit.homes import PURPOSE_NAMES
from tools.kit.views import filled
from tools.language import phones, wording
from tools.language.phrases import Phrase, _, joined, say
from tools.language.text import is_arabic
from tools.listings import features
from tools.listings.fields import CLIENTS, FIELDS
from tools.listings.plans import stored
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.calculating import has_a_cash_price
from tools.listings.plans.results import KIND_NAMES
from tools.listings.plans.wording import length_in_words, lump_sum_amounts, payments_in_words, plan_in_words
from tools.listings.wording import AMENITY_NAMES, FREQUENCY_NAMES, cheques_in_words, kind_of, price
from tools.places import atlas
from tools.places.atlas import Atlas

_HEADLINES = ("bedrooms", "bathrooms", "size", "floor")
_DETAILS = tuple(name for name, each in FIELDS.items() if each.seen_by == CLIENTS)


@dataclass(frozen=True)
class Advert:
    ref: str
    title: str
    purpose: str
    place: str
    price: str
    cheques: str
    size: str
    headlines: dict[str, str]
    details: dict[str, str]
    amenities: list[str]
    description: str
    plans: list[Plan]
    has_plan_prices: bool  # Whether any of them is at another price than the listing's.
    maintenance: Decimal | None
    delivery: str | None
    url: str | None

    @classmethod
    def of(cls, db: Db, listing: Listing) -> "Advert":
        names = dict.fromkeys((listing.building, listing.compound, listing.district, listing.city))
        known = atlas.of_org(db)
        plans = [each for each in stored.plans_of(listing) if not each.excess]
        return cls(
            ref=listing.ref,
            title=kind_of(listing),
            purpose=PURPOSE_NAMES[listing.purpose],
            place=joined(", ", [_in_either_script(known, name) for name in names if name]),
            price=_price(listing, plans),
            cheques=cheques_in_words(listing.cheques) if listing.cheques else "",
            size=wording.area(listing.size) if listing.size else "",
            headlines=_facts(listing, _HEADLINES),
            details=_facts(listing, _DETAILS),
            amenities=[AMENITY_NAMES[name] for name, has in features.amenities(listing.extra).items() if has],
            description=_without_contacts(listing.description or ""),
            plans=plans,
            has_plan_prices=any(each.price != listing.price for each in plans),
            maintenance=stored.maintenance(listing, plans[0].price) if plans else None,
            delivery=listing.delivery,
            url=listing.url,
        )

    def plans_in_brief(self) -> str:
        """A line for each, which has the plan's own price unless it is the only one and is at the listing's."""
        is_plain = len(self.plans) == 1 and not self.has_plan_prices
        return joined("\n", map(payments_in_words if is_plain else plan_in_words, self.plans))

    def plan_in_full(self) -> dict[str, str]:
        """The first."""
        if not self.plans:
            return {}
        plan = self.plans[0]
        each = plan.parts.instalments if plan.parts else None
        facts: dict[str, str | None] = {
            FIELDS["plan_price"].label: _money(plan.price, plan) if self.has_plan_prices else None,
            KIND_NAMES["sellers_cash" if plan.is_a_resale else "down_payment"]: _money(plan.down_payment, plan),
            FIELDS["instalment"].label: _money(plan.instalment, plan),
            _("Instalments"): joined(", ", [each and f"{each.number}", FREQUENCY_NAMES.get(plan.terms.every or "")]),
            _("Paid over"): length_in_words(plan),
            **{_capitalised(when): amount for when, amount in lump_sum_amounts(plan)},
            KIND_NAMES["unscheduled"]: _money(plan.parts.unscheduled or None, plan) if plan.parts else None,
            _("Maintenance, on top"): _money(self.maintenance, plan),
        }
        return filled(facts)


def _money(amount: Decimal | None, plan: Plan) -> str | None:
    return None if amount is None else wording.money(amount, plan.currency)


def _capitalised(words: str) -> Phrase:
    return Phrase(lambda language: say(words, language).capitalize() if language == "en" else say(words, language))


def _facts(listing: Listing, names: tuple[str, ...]) -> dict[str, str]:
    stated = (FIELDS[name] for name in names if (name, listing.bedrooms) != ("bedrooms", 0))
    return {each.label: each.in_words(listing, 60) for each in stated if getattr(listing, each.column) is not None}


def _price(listing: Listing, plans: list[Plan]) -> str:
    if not listing.price_mills:
        return _("Price on request")
    if plans and plans[0].is_a_resale:  # Its asking price may be only the seller's cash.
        return wording.money(plans[0].price, listing.currency)
    is_for_cash = any(has_a_cash_price(listing, each) for each in plans)
    return _("{price} in cash", price=price(listing)) if is_for_cash else price(listing)


def _in_either_script(known: Atlas, name: str) -> Phrase:
    place = known.find(name)
    arabic = next(filter(is_arabic, place.aliases), name) if place else name
    return Phrase(lambda language: arabic if language == "ar" else name)


def _without_contacts(text: str) -> str:
    hidden = phones.hidden_in(text)
    return hidden[0] if hidden else text
