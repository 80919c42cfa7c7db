"""Writing the stock to a sheet that imports back the same."""

import json
from collections.abc import Iterator
from pathlib import Path

from store.brokerage import stock
from store.brokerage.stock import ListingValues
from store.engine.db import Db
from store.engine.tables import from_mills
from tools.sheets import writing
from tools.sheets.writing import Cell

HEADERS = [name.removesuffix("_mills") for name in ListingValues._fields[:-1]]
COLUMNS = {name: at for at, name in enumerate(HEADERS)}


def is_ours(headers: list[str]) -> bool:
    return headers[: len(HEADERS)] == HEADERS


def write(db: Db, path: Path) -> int:
    """Gives the number of listings written. Deleted ones are left out."""
    listings = [each.listing for each in stock.everything(db) if each.listing.status != "removed"]
    writing.write(path, "Listings", _rows(listings))
    return len(listings)


def _rows(listings: list[ListingValues]) -> Iterator[list[Cell]]:
    others = list(dict.fromkeys(header for each in listings for header in json.loads(each.extra_json or "{}")))
    yield [*HEADERS, *others]
    for each in listings:
        price = None if each.price_mills is None else float(from_mills(each.price_mills))
        values = [price if name == "price" else getattr(each, name) for name in HEADERS]
        values += map(json.loads(each.extra_json or "{}").get, others)
        yield values
