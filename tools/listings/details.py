"""All that is recorded of one listing, as far as its reader may see it."""

import json
from datetime import date
from typing import Any

from store.brokerage import interest, listings, photos, prices
from store.brokerage.listings import Listing
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.spreading import with_optional
from tools.kit.views import Action, Item, View, Words, filled, links
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import shorten
from tools.listings import deposits, features, headers, permits, privacy, same_home
from tools.listings.fields import FIELDS, HOLDER, KEY, LINE, LONGEST_SHOWN, Field
from tools.listings.kinds import YES_OR_NO
from tools.listings.plans import stored
from tools.listings.plans.results import PlanRow, number
from tools.listings.results import ListingRow, amount, in_brief, per_sqft
from tools.listings.wording import AMENITY_NAMES, LETTING_TERMS, interest_in_words, map_link

MOST_PRICE_CHANGES = 5
MOST_PHOTOS = 10
_PUBLIC = [each for each in FIELDS.values() if each.seen_by != HOLDER]
_PRIVATE = [each for each in FIELDS.values() if each.seen_by == HOLDER]


class Owner(Record):
    name: str | None = None
    phone: str | None = None
    other_phones: list[str] = []


class PriceChangeRow(Record):
    on: date
    before: Number | None
    after: Number | None


@with_optional({name: Any for name, each in FIELDS.items() if KEY in each.has})
class ListingDetails(ListingRow, Result):
    is_public = True  # It has a listing's private details only in a DM.

    price_per_m2: int | None = None
    price_per_sqft: Number | None = None  # For a firm that works in square feet.
    plans: list[PlanRow] = []
    listed: date | None = None
    url: str | None = None
    map: str | None = None
    other: dict[str, str] = {}  # The sheet's own columns, as they were written.
    amenities: dict[str, bool] = {}
    photos: list[str] = []
    photos_added: int = 0  # Those that were dropped into a chat.
    price_history: list[PriceChangeRow] = []  # The latest first.
    same_code: list[str] = []  # The refs of other sources' listings whose code is this one's ref.
    same_home: list[str] = []  # The refs under which it is also for sale, or to let.
    viewings_count: int = 0  # Every agent's.
    offers_count: int = 0
    # Either these and the private fields, or `private`, which says why not.
    owner: Owner | None = None
    private_other: dict[str, str] = {}
    private: Words = ""
    facts: dict[Words, Words] = for_the_view({})
    has_a_schedule: bool = for_the_view(False)
    may_ask_privately: bool = for_the_view(False)
    may_update_its_owner: bool = for_the_view(False)

    @classmethod
    def seen_by(cls, ctx: ToolContext, listing: Listing, warning: str = "") -> "ListingDetails":
        warning = joined(" ", [warning, permits.warning(listing, ctx.today)])
        details = cls(**in_brief(listing) | filled(_public(listing)), warning=warning)
        details.same_code = [each.ref for each in listings.with_code(ctx.db, listing.ref)]
        details.price_history = [
            PriceChangeRow(
                on=each.at.astimezone(ctx.zone).date(), before=amount(each.before_mills), after=amount(each.after_mills)
            )
            for each in prices.latest(ctx.db, listing.id, MOST_PRICE_CHANGES)
        ]
        if added := photos.of(ctx.db, listing.id):
            details.photos_added = len(added)
            details.photo = next((each.surface_id for each in added if each.surface_id), details.photo)
        details.viewings_count, details.offers_count = counts = interest.counts(ctx.db, listing.id)
        details.may_update_its_owner = any(counts) and privacy.is_trusted_with(ctx, listing)
        others = same_home.other_listings(ctx, listing)
        details.same_home = [each.ref for each in others]
        details.facts = same_home.facts(others) | details._public_facts(listing)
        if privacy.reveal(ctx, listing):
            details._add_secrets(listing)
        elif privacy.has_secrets(listing) and privacy.is_trusted_with(ctx, listing):
            details.private, details.may_ask_privately = _("Its owner's details are shown only in a DM."), True
        elif privacy.has_secrets(listing):
            details.private = _("For its owner's details, ask {whom}.", whom=privacy.whom_to_ask(listing))
        return details

    def item(self) -> Item:
        actions = self._booking()
        if self.has_a_schedule:
            actions.append(Action(_("Payments"), "calculate_payments", {"property": self.ref}))
        if self.status == "available":
            actions.append(Action(_("Share"), "share_listings", {"properties": [self.ref]}, asks=["customer"]))
            actions.append(Action(_("Brochure"), "make_brochure", {"properties": [self.ref]}))
        if self.status == "available" and self.period:
            actions.append(Action(_("Moving in"), "calculate_costs", {"property": self.ref}))
        if self.may_update_its_owner:
            actions.append(Action(_("Owner's update"), "write_owner_update", {"property": self.ref}, is_private=True))
        if self.may_ask_privately:
            actions.append(Action(_("Owner"), "get_property", {"ref": [self.ref]}, is_private=True))
        more = [(_("Photo {number}", number=number), url) for number, url in enumerate(self.photos[1:], 2)]
        return Item(
            self._heading(),
            [self._summary(), *self._plans(), self._terms(), self.title or ""],
            facts=self.facts | filled({_("Private"): self.private}),
            warning=self.warning,
            photo=self.photo,
            links=links((_("Listing"), self.url), (_("Map"), self.map), *more),
            actions=actions,
        )

    def view(self) -> View:
        return View(items=[self.item()])

    def _public_facts(self, listing: Listing) -> dict[str, str]:
        things = {AMENITY_NAMES[name]: it for name, it in self.amenities.items() if name not in LETTING_TERMS}
        has, lacks = ([name for name, it in things.items() if it is so] for so in (True, False))
        terms = {label: self.amenities[name] for name, label in LETTING_TERMS.items() if name in self.amenities}
        facts: dict[str, str | None] = {
            **self._rate(),
            **_lines(listing, _PUBLIC),
            deposits.LABEL: deposits.in_words(listing),
            **{label: YES_OR_NO.names[holds] for label, holds in terms.items()},
            _("Has"): joined(", ", has),
            _("Has no"): joined(", ", lacks),
            FIELDS["listed"].label: wording.day(self.listed) if self.listed else None,
            _("So far"): interest_in_words(self.viewings_count, self.offers_count),
            _("Photos added"): f"{self.photos_added}" if self.photos_added else None,
            _("Price history"): joined("\n", map(self._price_change, self.price_history)),
            _("The same code, from other sources"): joined(", ", self.same_code),
        }
        others = headers.not_understood(listing, self.other)
        others.pop(same_home.COLUMN, None)
        if deposits.of(listing):
            others = {header: cell for header, cell in others.items() if not deposits.is_its_header(header)}
        return filled(facts) | others

    def _plans(self) -> list[str]:
        return [joined(": ", [each.label, each.line]) for each in self.plans] if len(self.plans) > 1 else [self.plan]

    def _rate(self) -> dict[str, str]:
        if self.price_per_sqft:
            return {_("Price per sq ft"): wording.money(self.price_per_sqft, self.currency)}
        return {_("Price per m²"): wording.money(self.price_per_m2, self.currency)} if self.price_per_m2 else {}

    def _price_change(self, change: PriceChangeRow) -> str:
        before, after = (wording.money(each, self.currency) for each in (change.before, change.after))
        return joined(": ", [wording.day(change.on), wording.change(before, after)])

    def _add_secrets(self, listing: Listing) -> None:
        if listing.owner_name or listing.owner_phone:
            phone, *others = (listing.owner_phone or "").split(", ")
            self.owner = Owner(name=listing.owner_name, phone=phone or None, other_phones=others)
        for name, value in _keys(listing, _PRIVATE).items():
            setattr(self, name, value)
        self.private_other = headers.not_understood(listing, _shortened(json.loads(listing.private_json or "{}")))
        self.facts |= _lines(listing, _PRIVATE) | self.private_other


class Comparison(Result):
    total: int
    results: list[ListingDetails]

    def view(self) -> View:
        return View(items=[each.item() for each in self.results])


def photos_of(listing: Listing) -> list[str]:
    return [*filter(None, [listing.photo]), *(listing.more_photos or "").split()]


def _public(listing: Listing) -> Json:
    plans = stored.plans_of(listing)
    per_m2 = float(listing.price) / listing.size if listing.price and listing.size else None
    return _keys(listing, _PUBLIC) | {
        "status": listing.status,
        "purpose": listing.purpose,
        "price_per_m2": round(per_m2) if per_m2 else None,
        "price_per_sqft": per_sqft(per_m2),
        "url": listing.url,
        "map": map_link(listing),
        "other": _shortened(listing.extra),
        "amenities": features.amenities(listing.extra),
        "photos": photos_of(listing)[:MOST_PHOTOS],
        "plans": [PlanRow.of(each, place) for place, each in enumerate(plans, 1)],
        "other_plans": 0,  # They are all shown.
        "has_a_schedule": any(each.parts for each in plans),
        "maintenance": number(stored.maintenance(listing, plans[0].price if plans else listing.price)),
    }


def _keys(listing: Listing, fields: list[Field]) -> Json:
    return {each.name: each.in_json(listing) for each in fields if KEY in each.has}


def _lines(listing: Listing, fields: list[Field]) -> dict[str, str]:
    stated = (each for each in fields if LINE in each.has and getattr(listing, each.column) is not None)
    return {each.label: each.in_words(listing, LONGEST_SHOWN) for each in stated}


def _shortened(columns: dict[str, str]) -> dict[str, str]:
    return {header: shorten(cell, 200) for header, cell in columns.items()}
