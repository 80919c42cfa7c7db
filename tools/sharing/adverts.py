"""A listing as a client may see it. All that is sent to one is drawn from here, where nothing private is read."""

from dataclasses import dataclass

from store.brokerage.listings import Listing
from store.engine.db import Db
from tools.kit.homes import PURPOSE_NAMES
from tools.kit.results import Refusal
from tools.kit.views import filled
from tools.language import phones, wording
from tools.language.phrases import Phrase, _, joined
from tools.language.text import is_arabic
from tools.listings import keywords, payments
from tools.listings.fields import CLIENTS, FIELDS
from tools.listings.payments import Payments
from tools.listings.wording import AMENITY_NAMES, FREQUENCY_NAMES, kind_of, price, years_in_words
from tools.places import atlas
from tools.places.atlas import Atlas

_HEADLINES = ("bedrooms", "bathrooms", "size", "floor")
_DETAILS = tuple(name for name, each in FIELDS.items() if each.seen_by == CLIENTS)
_TERMS = ("down_payment", "years")


@dataclass(frozen=True)
class Advert:
    ref: str
    title: str
    purpose: str
    place: str
    price: str
    size: str
    headlines: dict[str, str]
    details: dict[str, str]
    amenities: list[str]
    description: str
    plan: Payments | None
    url: str | None

    @classmethod
    def of(cls, db: Db, listing: Listing) -> "Advert":
        names, known = dict.fromkeys((listing.compound, listing.district, listing.city)), atlas.of_org(db)
        plan = _plan(listing)
        return cls(
            ref=listing.ref,
            title=kind_of(listing),
            purpose=PURPOSE_NAMES[listing.purpose],
            place=joined(", ", [_in_either_script(known, name) for name in names if name]),
            price=price(listing) if listing.price_mills else _("Price on request"),
            size=wording.area(listing.size) if listing.size else "",
            headlines=_facts(listing, _HEADLINES),
            details=_facts(listing, _DETAILS if plan else (*_DETAILS, *_TERMS)),
            amenities=[AMENITY_NAMES[name] for name, has in keywords.amenities(listing.extra).items() if has],
            description=_without_contacts(listing.description or ""),
            plan=plan,
            url=listing.url,
        )

    def plan_in_brief(self) -> str:
        if not (plan := self.plan):
            return ""
        return _(
            "{down} down, then {instalment} {every} for {years}",
            down=wording.money(plan.down_payment, plan.currency),
            instalment=wording.money(plan.instalment, plan.currency),
            every=FREQUENCY_NAMES[plan.every],
            years=years_in_words(plan.years),
        )

    def plan_in_full(self) -> dict[str, str]:
        if not (plan := self.plan):
            return {}
        amounts = {
            FIELDS["plan_price"].label: plan.price if plan.cash_price else None,
            FIELDS["down_payment"].label: plan.down_payment,
            FIELDS["instalment"].label: plan.instalment,
        }
        count = f"{plan.count}"
        facts: dict[str, str] = {label: wording.money(each, plan.currency) for label, each in filled(amounts).items()}
        facts[_("Instalments")] = joined(", ", [count, FREQUENCY_NAMES[plan.every]])
        facts[_("Paid over")] = years_in_words(plan.years)
        if plan.maintenance:
            facts[_("Maintenance, on top")] = wording.money(plan.maintenance, plan.currency)
        return facts


def _facts(listing: Listing, names: tuple[str, ...]) -> dict[str, str]:
    stated = (FIELDS[name] for name in names if (name, listing.bedrooms) != ("bedrooms", 0))
    return {each.label: each.in_words(listing, 60) for each in stated if getattr(listing, each.column) is not None}


def _plan(listing: Listing) -> Payments | None:
    try:
        return payments.calculate(listing, None, None, None)
    except Refusal:
        return None


def _in_either_script(known: Atlas, name: str) -> Phrase:
    place = known.find(name)
    arabic = next(filter(is_arabic, place.aliases), name) if place else name
    return Phrase(lambda language: arabic if language == "ar" else name)


def _without_contacts(text: str) -> str:
    hidden = phones.hidden_in(text)
    return hidden[0] if hidden else text
