"""What a person says of a listing, read as a sheet's cells would be."""

import json
from collections.abc import Collection, Mapping, Sequence

from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.arguments import Portion, pairs_in
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.language.wording import SQUARE_FOOT
from tools.listings import headers, keywords
from tools.listings.sheet.cells import FOUND_PHONES, FREE_TEXT, ListingCells, hide_contacts
from tools.listings.sheet.rows import stored_details
from tools.listings.wording import AMENITY_NAMES
from tools.sheets import importing, layout
from tools.sheets.cells import yes_or_no
from tools.sheets.layout import Layout, Use
from tools.sheets.tables import Table

DETAILS = (
    *("compound", "developer", "phase", "sale_type", "finishing", "furnished", "floor", "land_size", "garden_size"),
    *("delivery", "down_payment", "years", "every", "instalment", "plan_price", "maintenance", "paid", "premium"),
    *("remaining", "title", "url", "photo", "unit_number", "owner_name", "owner_phone", "net_price", "private_notes"),
)
_TERMS = ("down_payment", "years", "every", "plan_price_mills")  # A stated instalment follows from these.
_AMENITIES = {name.replace(" ", "_"): name for name in AMENITY_NAMES}


def stated(
    ctx: ToolContext, listing: ListingValues, given: Mapping[str, object], pairs: Sequence[str]
) -> ListingValues:
    """The listing with those details. A pair with no value empties its field."""
    if isinstance(down_payment := given.get("down_payment"), Portion):
        down_payment.require(listing.currency)
    said = {name: str(value) for name, value in given.items() if value is not None}
    said |= pairs_in("set", pairs, (*DETAILS, *_AMENITIES))
    emptied: Json = {
        name: None for field, text in said.items() if field in DETAILS for name in headers.stored_as(field)
    }
    read = _read(ctx, {field: text for field, text in said.items() if field in DETAILS and text})
    amenities = {_AMENITIES[name]: text for name, text in said.items() if name in _AMENITIES}
    importing.defaults({name: text for name, text in amenities.items() if text}, lambda _name, text: yes_or_no(text))
    changed = listing._replace(**emptied | {name: value for name, value in read.items() if name in {*emptied, "every"}})
    has_new_terms = any(getattr(listing, name) not in (None, getattr(changed, name)) for name in _TERMS)
    if has_new_terms and "instalment" not in said:
        changed = changed._replace(instalment_mills=None)
    outdated = changed.differing_from(listing).keys()
    columns = {name: _without(getattr(listing, name), outdated, amenities) for name in ("extra_json", "private_json")}
    columns["extra_json"] |= {name: "yes" if yes_or_no(text) else "no" for name, text in amenities.items() if text}
    texts = {name: text for name in FREE_TEXT if (text := getattr(changed, name))}
    if ctx.org.private_columns.get(key(FOUND_PHONES), True):
        hide_contacts(texts, texts.keys(), columns["private_json"])
    stored: Json = {name: to_json(each) if each else None for name, each in columns.items()}
    return changed._replace(**texts | stored)


def _read(ctx: ToolContext, said: dict[str, str]) -> Json:
    table = Table(list(said), [list(said.values())], 1)
    columns = layout.profile(table)
    exact = Layout(columns, [Use(each.header, each) for each in columns], is_exact=True)
    unit = SQUARE_FOOT if ctx.org.size_unit == "sqft" else 1
    read = ListingCells(ctx, table, exact, {"size_unit": unit}).read(table.rows[0])
    if read.complaints:
        raise Refusal(_("Invalid arguments. {faults}.", faults=joined("; ", read.complaints)))
    return stored_details(read.found)


def _without(stored: str | None, outdated: Collection[str], amenities: Collection[str]) -> dict[str, str]:
    """A sheet's own column would go on saying the old thing."""
    return {
        header: cell
        for header, cell in json.loads(stored or "{}").items()
        if headers.names_of(header).isdisjoint(outdated) and keywords.amenity_named(header) not in amenities
    }
