"""Writing the stock to a sheet that imports back the same."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from store.brokerage import stock
from store.brokerage.listings import PRIVATE
from store.brokerage.stock import ListingValues
from store.engine.db import Db
from store.engine.tables import from_mills
from tools.listings.headers import STORED_AS
from tools.sheets import writing
from tools.sheets.layout import Column, Layout, Use
from tools.sheets.writing import Cell

# Each stored field by its header, which is the name of the field that reads it back.
_HEADERS = {stored: field for field, (stored, *_others) in STORED_AS.items() if stored.endswith("_mills")}
_HEADERS |= {"price_mills": "price", "holder": "agent"}
_COLUMNS = {_HEADERS.get(name, name): name for name in ListingValues._fields if not name.endswith(("_json", "_id"))}
# These start every export. The others follow the firm's own columns, after one that is headed with _MARK.
_FIRST = list(_COLUMNS)[: ListingValues._fields.index("extra_json")]
_MARK = "Simsar source"


def is_ours(headers: list[str]) -> bool:
    return headers[: len(_FIRST)] == _FIRST


def layout_of(columns: list[Column]) -> Layout:
    headers = [column.header for column in columns]
    details = columns[headers.index(_MARK) :] if _MARK in headers else []
    ours = {name: name for name in _COLUMNS} | {_MARK: "source", "more_photos": "photo"}
    uses = [Use(ours[each.header], each) for each in (*columns[: len(_FIRST)], *details) if each.header in ours]
    return Layout(columns, uses, ours.values(), is_exact=True)


def write(db: Db, path: Path, *, with_secrets: bool = False) -> int:
    """Gives the number of listings written. Deleted ones are left out."""
    listings = [each.listing for each in stock.everything(db) if each.listing.status != "removed"]
    writing.write(path, "Listings", _rows(listings, with_secrets))
    return len(listings)


def _rows(listings: list[ListingValues], with_secrets: bool) -> Iterator[Sequence[Cell]]:
    def other_columns(listing: ListingValues) -> dict[str, str]:
        private = listing.private_json if with_secrets else None
        return dict(json.loads(listing.extra_json or "{}") | json.loads(private or "{}"))

    others = list(dict.fromkeys(header for each in listings for header in other_columns(each)))
    details = [
        header for header, name in _COLUMNS.items() if header not in _FIRST and (with_secrets or name not in PRIVATE)
    ]
    yield [*_FIRST, *others, *(_MARK if header == "source" else header for header in details)]
    for each in listings:
        first, last = ([_cell(each, _COLUMNS[header]) for header in part] for part in (_FIRST, details))
        yield [*first, *map(other_columns(each).get, others), *last]


def _cell(listing: ListingValues, name: str) -> Any:
    value = getattr(listing, name)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return float(from_mills(value)) if name.endswith("_mills") and value is not None else value
