"""What a sheet of listings calls its columns."""

from collections.abc import Mapping

from store.brokerage.listings import Stated
from store.brokerage.stock import ListingValues
from tools.language import vocabulary
from tools.listings import features
from tools.listings.fields import BY_COLUMN, FIELDS
from tools.sheets.headers import Headers

_FURTHER_PLANS = [
    f"{name} {mark}" for name in ("plan", "payment plan", "نظام السداد", "خطة") for mark in "12345678abcd"
]
HEADERS = Headers(
    vocabulary.load("headers")["listings"],
    {name: each.headers for name, each in FIELDS.items()} | {"terms": _FURTHER_PLANS},
)
# These start every export.
FIRST = [BY_COLUMN[column].name for column in ListingValues._fields[: ListingValues._fields.index("extra_json")]]
# A column that is read into one of these is not kept as it was written too. All the others are.
MAIN_FIELDS = (*FIRST, "rent", "size_unit", "location")
_OF_TERMS = ("down_payment", "years", "plan_price_mills", "instalment_mills", "lump_sums", "more_plans")
# A sheet's columns that are no one field.
_STORED_AS = {"rent": ("price_mills",), "location": ("city", "district"), "terms": _OF_TERMS}


def stored_as(field: str) -> tuple[str, ...]:
    return FIELDS[field].columns if field in FIELDS else _STORED_AS.get(field, ())


def names_of(header: str) -> set[str]:
    """The stored fields that a column which is also kept as it was written may have been read into."""
    fields = HEADERS.evidence(header).keys() - set(MAIN_FIELDS)
    return {name for field in fields for name in stored_as(field)}


def not_understood(listing: Stated, columns: Mapping[str, str]) -> dict[str, str]:
    """Of a listing's columns as they were written, those that say more than its own fields do."""

    def is_understood(header: str, cell: str) -> bool:
        is_an_amenity = features.amenity_in(header, cell) in features.amenities({header: cell})
        return is_an_amenity or any(getattr(listing, name) is not None for name in names_of(header))

    return {header: cell for header, cell in columns.items() if not is_understood(header, cell)}
