"""Listings in words."""

from urllib.parse import quote

from store.brokerage.listings import Listing, Market, Stated
from store.engine.tables import from_mills
from tools.kit.homes import PURPOSE_NAMES, type_name
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import one_line
from tools.places.wording import place_name

STATUS_NAMES = {
    "available": _("available"),
    "under_offer": _("under offer"),
    "sold": _("sold"),
    "rented": _("rented"),
    "off_market": _("off market"),
    "removed": _("removed"),
    "any": _("any status"),
}
FREQUENCY_NAMES = {
    "month": _("every month"),
    "quarter": _("every quarter"),
    "half_year": _("every six months"),
    "year": _("every year"),
}
AMENITY_NAMES = {
    str(name): name
    for name in (
        *(_("lift"), _("parking"), _("balcony"), _("terrace"), _("garden"), _("pool"), _("gym"), _("security")),
        *(_("doorman"), _("air conditioning"), _("maid room"), _("natural gas"), _("fitted kitchen")),
        *(_("sea view"), _("nile view"), _("open view"), _("renovated"), _("chiller free"), _("pets allowed")),
    )
}
# These are terms of a letting and not things, so a card gives each a line of its own.
LETTING_TERMS = {"chiller free": _("Chiller free"), "pets allowed": _("Pets allowed")}
DELIVERY_NAMES = {"ready": _("ready"), "off plan": _("off plan"), "soon": _("delivery soon")}


def price(listing: Stated) -> str:
    amount = None if listing.price_mills is None else from_mills(listing.price_mills)
    return wording.money(amount, listing.currency, listing.period)


def place(*names: str | None) -> str:
    return joined(", ", map(place_name, dict.fromkeys(filter(None, names))))


def years_in_words(years: float) -> str:
    return plural("{n} year", "{n} years", wording.number(years))


def cheques_in_words(count: int) -> str:
    return plural("{n} cheque", "{n} cheques", count)


def interest_in_words(viewings: int = 0, offers: int = 0) -> str:
    counted = (plural("{n} viewing", "{n} viewings", viewings), plural("{n} offer", "{n} offers", offers))
    return joined(", ", [words for words, count in zip(counted, (viewings, offers), strict=True) if count])


def whereabouts(listing: Stated) -> str:
    """Its address, and whatever of its building, compound, district and city that leaves out."""
    address = one_line(listing.address or "")
    names = (listing.building, listing.compound, listing.district, listing.city)
    unsaid = (name for name in names if name and name not in address)
    return joined(", ", [address, place(*unsaid)])


def shown_type(home_type: str, bedrooms: int | None) -> str:
    return type_name("studio" if (home_type, bedrooms) == ("apartment", 0) else home_type)


def kind_of(listing: Stated) -> str:
    kind = shown_type(listing.type, listing.bedrooms) if listing.type else _("property")
    if listing.bedrooms:
        return plural("{n}-bedroom {kind}", "{n}-bedroom {kind}", listing.bedrooms, kind=kind)
    return kind


def describe(listing: Stated, *, with_its_price: bool = True, with_its_place: bool = True) -> str:
    """One line that tells a person which listing is meant."""
    kind = kind_of(listing)
    if listing.purpose == "rent":
        kind = joined(" ", [kind, PURPOSE_NAMES["rent"]])
    size = wording.area(listing.size) if listing.size else None
    where = whereabouts(listing) if with_its_place else None
    return joined(" · ", [listing.ref, price(listing) if with_its_price else None, kind, size, where])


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
