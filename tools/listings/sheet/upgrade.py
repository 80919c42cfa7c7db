"""Upgrading listings that were stored before a sheet's compounds, plans and owners were read in full.

They gain those from the columns that they kept, and what is personal in those columns becomes private.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from store.brokerage import places, stock
from store.brokerage.stock import ListingValues, Stocked
from store.engine.database import to_json
from store.engine.db import Db
from tools.kit.context import ToolContext
from tools.language.wording import SQUARE_FOOT
from tools.listings import changes, permits, stocktaking, values
from tools.listings.fields import FREE_TEXT, as_stored
from tools.listings.headers import HEADERS, MAIN_FIELDS
from tools.listings.sheet import fields
from tools.listings.sheet.cells import ListingCells, Read
from tools.listings.sheet.rows import stored_details
from tools.places import atlas
from tools.places.locations import Locator
from tools.sheets import layout
from tools.sheets.tables import Table

_REREAD = {*ListingValues._fields[ListingValues._fields.index("compound") :], *FREE_TEXT}
_OF_A_LETTING = ("cheques", "building", "permit", "permit_expiry")


def catch_up(ctx: ToolContext) -> None:
    """No price and no status changes, since nobody has approved this."""
    db = ctx.db
    db.take_write_turn(db.org.revision)
    if db.org.has_unread_stock:
        _read_the_stock(ctx)
    if db.org.has_unread_columns:
        _read_the_columns(ctx)


def _read_the_columns(ctx: ToolContext) -> None:
    """For the fields that came later. Every listing is written again, as its words for searching have changed."""
    db = ctx.db
    for (currency, *headers), alike in _by_their_columns(db).items():
        gained = list(_with_letting_fields(ctx, currency, headers, alike))
        changes.rewrite(db, [each._replace(listing=_with_its_plans(each)) for each in gained])
        permits.plan_reminders(ctx, [(None, each.listing) for each in gained])
    db.change(db.org, has_unread_columns=False)
    stocktaking.refresh(db)


def _with_letting_fields(
    ctx: ToolContext, currency: str, headers: list[str], alike: Sequence[Stocked]
) -> Iterator[Stocked]:
    table, cells = _as_a_sheet(ctx, currency, headers, alike)
    for stocked, row in zip(alike, table.rows, strict=True):
        found = {}
        with suppress(ValueError):
            found = cells.read(row).found
        unset = (name for name in _OF_A_LETTING if getattr(stocked.listing, name) is None)
        yield stocked._replace(listing=stocked.listing._replace(**{name: found.get(name) for name in unset}))


def _with_its_plans(stocked: Stocked) -> ListingValues:
    """Only a down payment, years and a frequency were once taken from a plan in words."""
    listing, written = stocked.listing, []
    for header, cell in json.loads(listing.extra_json or "{}").items():
        if "terms" in HEADERS.evidence(header):
            with suppress(ValueError):
                written += values.terms(cell).get("plans", ())
    read = as_stored({"plans": written, "price_mills": listing.price_mills})
    unset = (name for name in read if getattr(listing, name) is None and name not in stocked.marks.set_by_hand.split())
    return listing._replace(**{name: read[name] for name in unset})


def _read_the_stock(ctx: ToolContext) -> None:
    db = ctx.db
    for place in places.every(db):
        db.change(place, key=atlas.place_key(place.name))
    for (currency, *headers), alike in _by_their_columns(db).items():
        changes.rewrite(db, list(_reread(ctx, currency, headers, alike)))
    db.change(db.org, has_unread_stock=False)
    stocktaking.refresh(db)


def _by_their_columns(db: Db) -> dict[tuple[str, ...], list[Stocked]]:
    """Under their currency and their headers."""
    found: dict[tuple[str, ...], list[Stocked]] = defaultdict(list)
    for each in stock.everything(db):
        found[(each.listing.currency, *json.loads(each.listing.extra_json or "{}"))].append(each)
    return found


def _as_a_sheet(
    ctx: ToolContext, currency: str, headers: list[str], alike: Sequence[Stocked]
) -> tuple[Table, ListingCells]:
    table = Table(headers, [list(json.loads(each.listing.extra_json or "{}").values()) for each in alike], 1)
    understood = fields.understand(layout.profile(table), dict.fromkeys(MAIN_FIELDS, ""), currency)
    given = {"size_unit": SQUARE_FOOT if currency in ("USD", "AED") else 1}
    return table, ListingCells(ctx, table, understood, given)


def _reread(ctx: ToolContext, currency: str, headers: list[str], alike: Sequence[Stocked]) -> Iterator[Stocked]:
    table, cells = _as_a_sheet(ctx, currency, headers, alike)
    names = [list(filter(None, (each.listing.city, each.listing.district))) for each in alike[: layout.SAMPLE]]
    known = Locator.for_names(atlas.taught(ctx.db), names, currency).known
    for stocked, row in zip(alike, table.rows, strict=True):
        listing = stocked.listing
        try:
            read = cells.read(row)
        except ValueError:  # Such as a first cell that says "Total". Nothing is read, and so nothing is shown.
            read = Read({}, {}, dict(zip(headers, row, strict=True)), [])
        read.found.update({name: text for name in FREE_TEXT if (text := getattr(listing, name))})
        read.found["price_mills"] = listing.price_mills
        cells.hide_phones(read._replace(public={}))
        gained = {name: value for name, value in stored_details(read.found).items() if name in _REREAD}
        if listing.title and "owner_phone" in gained and fields.is_a_person(listing.title):
            gained |= {"title": None, "owner_name": listing.title}
        if (city := known.find(listing.city or "")) and not city.within:
            district = known.find(listing.district or "")
            is_in_it = district and district.within and known.lineage(district)[-1] == city
            gained |= {"city": city.name, "district": district.name if district and is_in_it else listing.district}
        columns = {"extra_json": read.public, "private_json": read.private}
        gained |= {name: to_json(each) if each else None for name, each in columns.items()}
        yield stocked._replace(listing=listing._replace(**gained))
