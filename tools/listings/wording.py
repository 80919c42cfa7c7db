"""Listings in words."""

from urllib.parse import quote

from store.brokerage.listings import Listing, Market
from store.brokerage.stock import ListingValues
from store.engine.tables import from_mills
from tools.kit.homes import PURPOSE_NAMES, type_name
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import one_line, shorten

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
}


def price(listing: AnyListing) -> str:
    amount = None if listing.price_mills is None else from_mills(listing.price_mills)
    return wording.money(amount, listing.currency, listing.period)


def place(district: str | None, city: str | None) -> str:
    return ", ".join(dict.fromkeys(name for name in (district, city) if name))


def whereabouts(listing: AnyListing) -> str:
    """Its address, and whatever of its district and city that leaves out."""
    address = one_line(listing.address or "")
    unsaid = [name for name in place(listing.district, listing.city).split(", ") if name not in address]
    return ", ".join(part for part in (address, *unsaid) if part)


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


def differences(before: ListingValues, after: ListingValues, longest: int | None = None) -> dict[str, str]:
    """Each field that changes, by its label. The old value is only recalled, and so is kept short."""
    changed = [name for name in ListingValues._fields if getattr(before, name) != getattr(after, name)]
    return {
        FIELD_LABELS[name]: wording.change(_value(before, name, 60), _value(after, name, longest)) for name in changed
    }


def _value(listing: ListingValues, name: str, longest: int | None) -> str:
    value = getattr(listing, name)
    if name == "price_mills":
        return price(listing)
    if value in (None, ""):
        return _("none")
    if name == "status":
        return STATUS_NAMES[value]
    if name == "type":
        return type_name(value)
    text = str(wording.number(value) if isinstance(value, float) else value)
    return shorten(text, longest) if longest else text
