"""What a sheet of listings calls its columns."""

from collections.abc import Mapping

from tools.language import vocabulary
from tools.listings import keywords
from tools.listings.wording import AnyListing
from tools.sheets.headers import Headers

HEADERS = Headers(vocabulary.load("headers")["listings"])
# Where a field is not stored under its own name.
STORED_AS = {
    "price": ("price_mills",),
    "rent": ("price_mills",),
    "location": ("city", "district"),
    "photo": ("photo", "more_photos"),
    "terms": ("down_payment", "years"),
    "agent": ("holder", "holder_id"),
    "net_price": ("net_mills",),
    **{name: (f"{name}_mills",) for name in ("instalment", "plan_price", "paid", "premium", "remaining")},
}
# A column that is read into one of these is not kept as it was written too. All the others are.
MAIN_FIELDS = (
    *("ref", "price", "rent", "currency", "period", "purpose", "status", "type", "bedrooms", "bathrooms", "size_unit"),
    *("size", "city", "district", "location", "address", "latitude", "longitude", "title", "description", "photo"),
    *("url", "listed"),
)


def stored_as(field: str) -> tuple[str, ...]:
    return STORED_AS.get(field, (field,))


def names_of(header: str) -> set[str]:
    """The stored fields that a column which is also kept as it was written may have been read into."""
    fields = HEADERS.evidence(header).keys() - set(MAIN_FIELDS)
    return {name for field in fields for name in stored_as(field)}


def not_understood(listing: AnyListing, columns: Mapping[str, str]) -> dict[str, str]:
    """Of a listing's columns as they were written, those that say more than its own fields do."""

    def is_understood(header: str, cell: str) -> bool:
        is_an_amenity = keywords.amenity_named(header) in keywords.amenities({header: cell})
        return is_an_amenity or any(getattr(listing, name, None) is not None for name in names_of(header))

    return {header: cell for header, cell in columns.items() if not is_understood(header, cell)}
