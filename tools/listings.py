"""Finding one listing, and putting listings into words and results."""

from decimal import Decimal
from typing import Any
from urllib.parse import quote

from store import properties
from store.db import Db
from store.properties import Market
from store.stock import Listing
from store.tables import Json, Property, from_mills
from tools.kit.context import Refusal
from tools.language.text import fold, one_line, shorten

AnyListing = Property | Listing


def find(db: Db, ref: str) -> Property:
    listing = properties.find(db, ref) or properties.find(db, fold(ref).lstrip("#"))
    if not listing:
        raise Refusal(f"There is no listing with ref {ref!r}. Take a ref from the results of search_properties.")
    return listing


def number(value: Decimal | float | None) -> int | float | None:
    return None if value is None else int(value) if value == int(value) else float(value)


def compact(**values: Any) -> Json:
    return {name: value for name, value in values.items() if value not in (None, "", [], {})}


def money(amount: Decimal | float | None, currency: str | None = None, period: str | None = None) -> str:
    if amount is None:
        return "no price"
    whole, point, fraction = f"{number(amount):,}".partition(".")
    figure = f"{whole}.{fraction:0<2}" if point else whole
    return f"{currency or ''} {figure}{f' a {period}' if period else ''}".strip()


def price(listing: AnyListing) -> str:
    amount = None if listing.price_mills is None else from_mills(listing.price_mills)
    return money(amount, listing.currency, listing.period)


def place(listing: AnyListing) -> str:
    return ", ".join(dict.fromkeys(filter(None, (listing.district, listing.city))))


def whereabouts(listing: AnyListing) -> str:
    address = one_line(listing.address or "")
    return ", ".join(filter(None, (address, *(part for part in place(listing).split(", ") if part not in address))))


def describe(listing: AnyListing) -> str:
    """One line that tells a person which listing is meant."""
    rooms = f"{listing.bedrooms}-bedroom " if listing.bedrooms else ""
    size = f"{number(listing.size):,} m²" if listing.size else None
    kind = f"{rooms}{listing.type or 'property'}{' for rent' if listing.purpose == 'rent' else ''}"
    return " · ".join(filter(None, (listing.ref, price(listing), kind, size, whereabouts(listing))))


def market_name(market: Market) -> str:
    currency = f"in {market.currency}" if market.currency else "with no currency recorded"
    return f"for {market.purpose} {currency}{f' a {market.period}' if market.period else ''}"


def brief(listing: Property) -> Json:
    return {"ref": listing.ref, "price": number(listing.price)} | compact(
        currency=listing.currency,
        purpose=listing.purpose if listing.purpose != "sale" else None,
        period=listing.period,
        type=listing.type,
        bedrooms=listing.bedrooms,
        bathrooms=number(listing.bathrooms),
        size=number(listing.size),
        district=listing.district,
        city=listing.city,
        title=listing.title and shorten(one_line(listing.title), 80),
        status=listing.status if listing.status != "available" else None,
    )


def map_link(listing: Property) -> str | None:
    exact = listing.latitude is not None and listing.longitude is not None
    where = f"{listing.latitude},{listing.longitude}" if exact else whereabouts(listing)[:150]
    return f"https://www.google.com/maps/search/?api=1&query={quote(where)}" if where else None


def search_words(listing: AnyListing) -> str:
    """The address on a line of its own, so that a search can look in it alone."""
    rest = f"{listing.title or ''} {listing.description or ''} {listing.extra_json or ''}".replace("\n", " ")
    return fold(f"{one_line(listing.address or '')}\n{rest}")
