"""What the tools for listings give back."""

from datetime import date

from pydantic import Field

from store.brokerage.listings import Listing
from store.brokerage.searching import Criteria
from store.engine.tables import Json, from_mills
from tools.kit.homes import PURPOSE_NAMES
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, links, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import one_line, shorten
from tools.language.wording import SIZE_UNIT, SQUARE_FOOT
from tools.listings.fields import FIELDS
from tools.listings.filters import filter_in_words
from tools.listings.plans import stored
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.results import number
from tools.listings.plans.wording import payments_in_words, plan_in_words
from tools.listings.wording import DELIVERY_NAMES, STATUS_NAMES, cheques_in_words, place, shown_type

ORDER_NAMES = {
    "price_asc": _("cheapest first"),
    "price_desc": _("dearest first"),
    "size_asc": _("smallest first"),
    "size_desc": _("largest first"),
    "price_per_m2_asc": _("lowest price per m² first"),
    "price_per_m2_desc": _("highest price per m² first"),
    "newest": _("newest first"),
}
_ORDER_NAMES_IN_FEET = ORDER_NAMES | {
    "price_per_m2_asc": _("lowest price per sq ft first"),
    "price_per_m2_desc": _("highest price per sq ft first"),
}


def per_sqft(per_m2: float | None) -> int | float | None:
    """The price of a square foot, for a firm that works in them. A small one, such as a rent, keeps its cents."""
    if not per_m2 or SIZE_UNIT.get() != "sqft":
        return None
    price = per_m2 * SQUARE_FOOT
    return wording.number(round(price, 2 if price < 100 else 0))


def book_action(ref: str) -> Action:
    return Action(_("Book"), "create_viewing", {"property": ref}, asks=["customer", "phone", "day", "time"])


def details_action(ref: str) -> Action:
    return Action(_("Details"), "get_property", {"ref": [ref]})


class ListingRow(Record):
    """A listing in brief. Its purpose and status are left out where they are the usual ones: sale, and available."""

    ref: str
    price: Number | None
    currency: str | None = None
    purpose: str | None = None
    period: str | None = None
    type: str | None = None
    bedrooms: int | None = None
    bathrooms: Number | None = None
    size: Number | None = None
    district: str | None = None
    city: str | None = None
    title: str | None = None
    status: str | None = None
    vacant_from: date | None = None
    size_sqft: int | None = None  # For a firm that works in square feet.
    compound: str | None = None
    building: str | None = None
    cheques: int | None = None
    down_payment: Number | None = None
    monthly: Number | None = None  # An average, for comparing plans. What is paid is `instalment`, `every`.
    years: Number | None = None
    plan_price: Number | None = None  # What the plan that is shown comes to, where that is not `price`.
    instalment: Number | None = None
    every: str | None = None
    other_plans: int = 0
    delivery: str | None = None
    permit_expires_on: date | None = None  # Where a search asked about it.
    plan: Words = for_the_view("")
    leads_with_its_plan: bool = for_the_view(False)  # As it does where a plan was searched for.
    is_a_resale: bool = for_the_view(False)
    warning: Words = ""
    page: str | None = for_the_view()
    photo: str | None = for_the_view()

    @classmethod
    def of(cls, listing: Listing, warning: str = "", criteria: Criteria | None = None) -> "ListingRow":
        return cls(**in_brief(listing, criteria), warning=warning)

    @property
    def leading_price(self) -> Number | None:
        return self.plan_price if self.plan_price and self.leads_with_its_plan else self.price

    def item(self) -> Item:
        return Item(
            self._heading(),
            [self._summary(), self.plan, self._terms(), self.title or ""],
            warning=self.warning,
            photo=self.photo,
            links=links((_("Listing"), self.page)),
            actions=[details_action(self.ref), *self._booking()],
        )

    def _heading(self) -> str:
        price: str = wording.money(self.leading_price, self.currency, self.period)
        if self.plan_price and self.leads_with_its_plan:
            price = _("{price} in instalments", price=price)
        elif self._has_a_cash_price():
            price = _("{price} in cash", price=price)
        names = (self.building, self.compound, self.district, self.city)
        return joined(" · ", [price, place(*(shorten(name, 60) for name in names if name))])

    def _summary(self) -> str:
        parts = [
            shown_type(shorten(self.type, 40), self.bedrooms) if self.type else None,
            plural("{n} bed", "{n} bed", self.bedrooms) if self.bedrooms else None,
            plural("{n} bath", "{n} bath", self.bathrooms) if self.bathrooms else None,
            self._area(),
            PURPOSE_NAMES.get(self.purpose or ""),
            STATUS_NAMES.get(self.status or ""),
            _("vacant from {day}", day=wording.day(self.vacant_from)) if self.vacant_from else None,
            _("ref {ref}", ref=self.ref),
        ]
        return joined(" · ", parts)

    def _area(self) -> str | None:
        if self.size_sqft:
            return _("{size:,} sq ft", size=self.size_sqft)
        return _("{size:,} m²", size=round(self.size)) if self.size else None

    def _terms(self) -> str:
        parts: list[str] = []
        if self.leads_with_its_plan and self._has_a_cash_price():
            parts.append(_("{price} in cash", price=wording.money(self.price, self.currency)))
        if self.cheques:
            parts.append(cheques_in_words(self.cheques))
        if self.permit_expires_on:
            parts.append(joined(": ", [FIELDS["permit_expiry"].label, wording.day(self.permit_expires_on)]))
        if self.other_plans:
            parts.append(plural("{n} other plan", "{n} other plans", self.other_plans))
        if self.delivery:
            parts.append(DELIVERY_NAMES.get(self.delivery) or _("delivery {when}", when=self.delivery))
        return joined(" · ", parts)

    def _has_a_cash_price(self) -> bool:
        return bool(self.price and self.plan_price and self.price < self.plan_price and not self.is_a_resale)

    def _booking(self) -> list[Action]:
        return [book_action(self.ref)] if self.status in (None, "available") or self.vacant_from else []


class Relaxation(Record):
    """What a search that found nothing would find without one of its filters."""

    drop: list[str]
    total: int
    cheapest: Number | None


class SearchResult(Result):
    total: int
    filters: Json
    sort: str
    results: list[ListingRow]
    suggestions: list[str] | None = None
    relax: Relaxation | None = None
    first: int | None = None
    next_page: int | None = None
    unrecorded: dict[str, int] = {}  # By filter: how many it left out for not saying.
    note: Words = ""
    arguments: Json = for_the_view({})  # As they were given, for the next page.

    def view(self) -> View:
        title: str = plural("{n} listing", "{n} listings", self.total)
        if 0 < len(self.results) < self.total:
            first = self.first or 1
            if len(self.results) == 1:
                title = _("{total}, showing number {first}", total=title, first=first)
            else:
                title = _(
                    "{total}, showing {first}–{last}", total=title, first=first, last=first + len(self.results) - 1
                )
        filters = [filter_in_words(name, value) for name, value in self.filters.items()]
        orders = _ORDER_NAMES_IN_FEET if any(each.size_sqft for each in self.results) else ORDER_NAMES
        order = orders[self.sort] if self.total > 1 else None
        return View(
            title,
            text=joined(" · ", [*filters, order]),
            notes=[self.note],
            items=[each.item() for each in self.results],
            actions=more_button("search_properties", self.arguments, self.next_page),
        )


class Distance(Result):
    start: str = Field(serialization_alias="from")
    to: str
    km: float
    note: Words

    def view(self) -> View:
        return View(
            _("{start} is {km} km from {to}", start=self.start, km=self.km, to=place(self.to)), notes=[self.note]
        )


def in_brief(listing: Listing, criteria: Criteria | None = None) -> Json:
    return {
        "ref": listing.ref,
        "price": amount(listing.price_mills),
        "currency": listing.currency or None,
        "purpose": None if listing.purpose == "sale" else listing.purpose,
        "period": listing.period or None,
        "type": listing.type,
        "bedrooms": listing.bedrooms,
        "bathrooms": number(listing.bathrooms),
        "size": number(listing.size),
        "district": listing.district,
        "city": listing.city,
        "title": shorten(one_line(listing.title), 80) if listing.title else None,
        "status": None if listing.status == "available" else listing.status,
        "vacant_from": listing.vacant_from,
        "size_sqft": round(listing.size / SQUARE_FOOT) if listing.size and SIZE_UNIT.get() == "sqft" else None,
        "compound": listing.compound,
        "building": listing.building,
        "cheques": listing.cheques,
        "permit_expires_on": listing.permit_expiry if criteria and "permit_expiry" in criteria.ranges else None,
        **_of_its_plan(listing, criteria),
        "delivery": listing.delivery,
        "page": listing.url,
        "photo": listing.photo,
    }


def plan_asked_for(plans: list[Plan], criteria: Criteria) -> Plan | None:
    """The cheapest that meets a search, if that asks about plans."""
    matching = (each for each in plans if criteria.of_a_plan and criteria.admits(stored.figures(each)))
    return min(matching, key=lambda each: each.price or 0, default=None)


def _of_its_plan(listing: Listing, criteria: Criteria | None) -> Json:
    if not (plans := stored.plans_of(listing)):
        return {}
    asked = criteria and plan_asked_for(plans, criteria)
    plan = asked or plans[0]
    has_its_own_price = plan.price != listing.price
    amounts = {name: number(getattr(plan, name)) for name in ("down_payment", "monthly", "years", "instalment")}
    return amounts | {
        "plan_price": number(plan.price) if has_its_own_price else None,
        "every": plan.terms.every,
        "other_plans": len(plans) - 1,
        "plan": plan_in_words(plan) if has_its_own_price and not asked else payments_in_words(plan),
        "leads_with_its_plan": bool(asked),
        "is_a_resale": plan.is_a_resale,
    }


def amount(mills: int | None) -> Number | None:
    return None if mills is None else wording.number(from_mills(mills))


class ListingDeleted(Result):
    is_public = True

    deleted: str

    def view(self) -> View:
        return View(text=_("{ref} is no longer listed. Its history is kept.", ref=self.deleted))


class ListingsChanged(Result):
    is_public = True

    changed: int

    def view(self) -> View:
        return View(text=plural("{n} listing is changed.", "{n} listings are changed.", self.changed))


class PrivacySet(Result):
    column: str
    private: bool
    listings: int

    def view(self) -> View:
        if self.private:
            return View(text=_("{column} is now private.", column=self.column))
        return View(text=_("{column} is now seen by all.", column=self.column))
