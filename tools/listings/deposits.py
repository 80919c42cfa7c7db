"""A rental's own security deposit. It is one of the listing's own columns, as a sheet or a person wrote it."""

import json
import re

from store.brokerage.listings import Stated
from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from tools.language.phrases import _
from tools.language.text import fold
from tools.listings.plans.wording import share_in_words

LABEL = _("Deposit")
_HEADER = re.compile(r"(?:(?:security|refundable|rental|tenant) )*deposit(?: amount)?|(?:(?:مبلغ|قيمه) )?(?:ال)?تامين")
_UNIT = re.compile(r"\s*(?:\((.*)\)|([%٪]))$")  # As in "Deposit (months)".
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


def is_its_header(header: str) -> bool:
    return bool(_HEADER.fullmatch(_UNIT.sub("", fold(header).replace("_", " ")).strip()))


def of(listing: Stated) -> str | None:
    """A rental has no down payment, so what a sheet calls one is its deposit."""
    if listing.purpose != "rent":
        return None
    for header, cell in json.loads(listing.extra_json or "{}").items():
        if is_its_header(header):
            unit = _UNIT.search(header) if _FIGURE.fullmatch(cell) else None
            return f"{cell} {unit[1] or unit[2]}" if unit else str(cell)
    return listing.down_payment


def in_words(listing: Stated) -> str | None:
    written = of(listing)
    return share_in_words(written, listing.currency) if written and _FIGURE.fullmatch(written) else written


def stated(listing: ListingValues, deposit: str | None) -> ListingValues:
    columns = json.loads(listing.extra_json or "{}")
    plain = next((each for each in columns if is_its_header(each) and not _UNIT.search(each)), "Deposit")
    columns = {header: cell for header, cell in columns.items() if not is_its_header(header)}
    columns |= {plain: deposit} if deposit else {}
    return listing._replace(down_payment=None, extra_json=to_json(columns) if columns else None)


def apart(listing: ListingValues) -> ListingValues:
    """The listing without it, for a card that gives it a line of its own."""
    return stated(listing, None) if of(listing) else listing
