"""Writing the stock to a sheet that imports back the same."""

import json
from collections.abc import Container, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from store.brokerage import stock
from store.brokerage.stock import ListingValues
from store.engine.db import Db
from store.engine.tables import from_mills
from tools.listings.fields import BY_COLUMN, HOLDER
from tools.listings.headers import FIRST
from tools.listings.kinds import COLUMNS
from tools.sheets import writing
from tools.sheets.layout import Column, Layout, Use
from tools.sheets.writing import Cell

# An export starts with the fields in FIRST. The others follow the firm's own columns, from one headed with _MARK.
_EXPORTED = {each.name: each for each in BY_COLUMN.values() if each.kind is not COLUMNS}
_MARK = "Simsar source"


def is_ours(headers: list[str]) -> bool:
    return headers[: len(FIRST)] == FIRST


def layout_of(columns: list[Column]) -> Layout:
    headers = [column.header for column in columns]
    details = columns[headers.index(_MARK) :] if _MARK in headers else []
    ours = {name: name for name in _EXPORTED} | {_MARK: "source", "more_photos": "photo"}
    uses = [Use(ours[each.header], each) for each in (*columns[: len(FIRST)], *details) if each.header in ours]
    return Layout(columns, uses, ours.values(), is_exact=True)


def write(db: Db, path: Path, *, with_secrets: bool = False) -> int:
    """Gives the number of listings written. Deleted ones are left out."""
    listings = [each.listing for each in stock.everything(db) if each.listing.status != "removed"]
    writing.write(path, "Listings", _rows(listings, with_secrets))
    return len(listings)


def table(db: Db, refs: Container[str]) -> Iterator[Sequence[Cell]]:
    """Of some listings, with nothing private."""
    return _rows([each.listing for each in stock.everything(db) if each.listing.ref in refs], with_secrets=False)


def _rows(listings: list[ListingValues], with_secrets: bool) -> Iterator[Sequence[Cell]]:
    def other_columns(listing: ListingValues) -> dict[str, str]:
        private = listing.private_json if with_secrets else None
        return dict(json.loads(listing.extra_json or "{}") | json.loads(private or "{}"))

    others = list(dict.fromkeys(header for each in listings for header in other_columns(each)))
    details = [
        name for name, each in _EXPORTED.items() if name not in FIRST and (with_secrets or each.seen_by != HOLDER)
    ]
    yield [*FIRST, *others, *(_MARK if name == "source" else name for name in details)]
    first, last = ([_EXPORTED[name].column for name in part] for part in (FIRST, details))
    for each in listings:
        cell = partial(_cell, each)
        yield [*map(cell, first), *map(other_columns(each).get, others), *map(cell, last)]


def _cell(listing: ListingValues, column: str) -> Any:
    value = getattr(listing, column)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return float(from_mills(value)) if column.endswith("_mills") and value is not None else value
