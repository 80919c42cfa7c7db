"""Listings in words."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from store.brokerage.listings import PRIVATE, Listing, Market
from store.brokerage.stock import ListingValues
from store.engine.tables import from_mills
from tools.kit.homes import PURPOSE_NAMES, type_name
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import one_line, shorten
from tools.places.wording import place_name

AnyListing = Listing | ListingValues

STATUS_NAMES = {
    "available": _("available"),
    "under_offer": _("under offer"),
    "sold": _("sold"),
    "rented": _("rented"),
    "off_market": _("off market"),
    "removed": _("removed"),
    "any": _("any status"),
}
FIELD_LABELS = {
    "ref": _("Ref"),
    "status": _("Status"),
    "purpose": _("Purpose"),
    "currency": _("Currency"),
    "period": _("Period"),
    "price_mills": _("Price"),
    "type": _("Type"),
    "bedrooms": _("Bedrooms"),
    "bathrooms": _("Bathrooms"),
    "size": _("Size"),
    "city": _("City"),
    "district": _("District"),
    "address": _("Address"),
    "latitude": _("Latitude"),
    "longitude": _("Longitude"),
    "title": _("Title"),
    "description": _("Description"),
    "url": _("Url"),
    "photo": _("Photo"),
    "listed": _("Listed"),
    "extra_json": _("Extra"),
    "source": _("Source"),
    "code": _("Code"),
    "compound": _("Compound"),
    "developer": _("Developer"),
    "phase": _("Phase"),
    "sale_type": _("Sold as"),
    "finishing": _("Finishing"),
    "furnished": _("Furnished"),
    "floor": _("Floor"),
    "land_size": _("Land"),
    "garden_size": _("Garden"),
    "delivery": _("Delivery"),
    "more_photos": _("More photos"),
    "down_payment": _("Down payment"),
    "years": _("Years"),
    "every": _("Instalments fall due"),
    "instalment_mills": _("Instalment"),
    "plan_price_mills": _("Price in instalments"),
    "maintenance": _("Maintenance"),
    "paid_mills": _("Paid so far"),
    "premium_mills": _("Seller's premium"),
    "remaining_mills": _("Still owed"),
    "holder": _("Agent"),
    "holder_id": _("Agent"),
    "unit_number": _("Unit number"),
    "owner_name": _("Owner"),
    "owner_phone": _("Owner's phone"),
    "net_mills": _("Net price"),
    "private_notes": _("Private notes"),
    "private_json": _("Private columns"),
}
FREQUENCY_NAMES = {
    "month": _("every month"),
    "quarter": _("every quarter"),
    "half_year": _("every six months"),
    "year": _("every year"),
}
FINISHING_NAMES = {
    "finished": _("fully finished"),
    "semi_finished": _("semi-finished"),
    "core_and_shell": _("core and shell"),
}
AMENITY_NAMES = {
    str(name): name
    for name in (
        *(_("lift"), _("parking"), _("balcony"), _("terrace"), _("garden"), _("pool"), _("gym"), _("security")),
        *(_("doorman"), _("air conditioning"), _("maid room"), _("natural gas"), _("fitted kitchen")),
        *(_("sea view"), _("nile view"), _("open view"), _("renovated")),
    )
}
DELIVERY_NAMES = {"ready": _("ready"), "off plan": _("off plan"), "soon": _("delivery soon")}
_NAMES: dict[str, Mapping[Any, str]] = {
    "status": STATUS_NAMES,
    "purpose": PURPOSE_NAMES,
    "period": wording.PERIODS,
    "every": FREQUENCY_NAMES,
    "finishing": FINISHING_NAMES,
    "sale_type": {"primary": _("primary"), "resale": _("resale")},
    "furnished": {True: _("yes"), False: _("no")},
    "floor": {0: _("ground")},
    "delivery": DELIVERY_NAMES,
}


def price(listing: AnyListing) -> str:
    amount = None if listing.price_mills is None else from_mills(listing.price_mills)
    return wording.money(amount, listing.currency, listing.period)


def place(*names: str | None) -> str:
    return joined(", ", map(place_name, dict.fromkeys(filter(None, names))))


def years_in_words(years: float) -> str:
    return plural("{n} year", "{n} years", wording.number(years))


def whereabouts(listing: AnyListing) -> str:
    """Its address, and whatever of its compound, district and city that leaves out."""
    address = one_line(listing.address or "")
    unsaid = (name for name in (listing.compound, listing.district, listing.city) if name and name not in address)
    return joined(", ", [address, place(*unsaid)])


def describe(listing: AnyListing) -> str:
    """One line that tells a person which listing is meant."""
    kind = type_name(listing.type) if listing.type else _("property")
    if listing.bedrooms:
        kind = plural("{n}-bedroom {kind}", "{n}-bedroom {kind}", listing.bedrooms, kind=kind)
    if listing.purpose == "rent":
        kind = joined(" ", [kind, PURPOSE_NAMES["rent"]])
    size = wording.area(listing.size) if listing.size else None
    return joined(" · ", [listing.ref, price(listing), kind, size, whereabouts(listing)])


def market_name(market: Market) -> str:
    if market.currency:
        currency = _("in {currency}", currency=wording.currency_name(market.currency))
    else:
        currency = _("with no currency recorded")
    return joined(" ", [PURPOSE_NAMES[market.purpose], currency, wording.PERIODS.get(market.period)])


def map_link(listing: Listing) -> str | None:
    if listing.latitude is not None and listing.longitude is not None:
        where = f"{listing.latitude},{listing.longitude}"
    else:
        where = whereabouts(listing)[:150]
    return f"https://www.google.com/maps/search/?api=1&query={quote(where)}" if where else None


def differences(
    before: ListingValues, after: ListingValues, longest: int | None = None, *, with_secrets: bool = False
) -> dict[str, str]:
    """Each field that changes, by its label. The old value is only recalled, and so is kept short."""
    changes: dict[str, str] = {}
    for name in after.differing_from(before):
        if name in PRIVATE and not with_secrets:
            changes[FIELD_LABELS[name]] = _("changed (private)")
        else:
            shown = "holder" if name == "holder_id" else name
            changes[FIELD_LABELS[name]] = wording.change(value(before, shown, 60), value(after, shown, longest))
    return changes


def value(listing: AnyListing, name: str, longest: int | None = None) -> str:
    held = getattr(listing, name)
    if name == "price_mills":
        return price(listing)
    if held in (None, ""):
        return _("none")
    if held in _NAMES.get(name, ()):
        return _NAMES[name][held]
    if name.endswith("_mills"):
        return wording.money(from_mills(held), listing.currency)
    if name in ("down_payment", "maintenance") and not held.endswith("%"):
        return wording.money(Decimal(held), listing.currency)
    if name.endswith("size"):
        return wording.area(held)
    if name in ("city", "district", "compound"):
        return place_name(held)
    if name == "type":
        return type_name(held)
    if name == "owner_phone":
        return joined(", ", map(wording.phone, held.split(", ")))
    if name.endswith("_json"):
        held = "; ".join(f"{header}: {cell}" for header, cell in json.loads(held).items())
    text = str(wording.number(held) if isinstance(held, float) else held)
    return shorten(text, longest) if longest else text
