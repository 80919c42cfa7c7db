"""What a person says of a listing, each value read by its field's own reader."""

import json
from collections.abc import Collection, Mapping
from functools import partial
from typing import Annotated, Any

from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit import clock
from tools.kit.arguments import Extent, Pairs, Portion, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.results import Refusal
from tools.kit.spreading import Arguments, with_optional
from tools.language.phrases import _, cause_of
from tools.language.text import key, shorten
from tools.language.vocabulary import WEEKDAYS
from tools.language.wording import SQUARE_FOOT
from tools.listings import deposits, features, headers
from tools.listings.detail_finders import listing_details
from tools.listings.fields import FIELDS, FREE_TEXT, HOLDER, SET, Field, as_stored
from tools.listings.kinds import DAY, YES_OR_NO, Setting
from tools.listings.privacy import FOUND_PHONES, hide_contacts
from tools.listings.wording import AMENITY_NAMES
from tools.sheets.cells import is_blank
from tools.sheets.reading import Several

_TERMS = ("down_payment", "years", "every", "plan_price_mills")  # A stated instalment follows from these.
_AMENITIES = {name.replace(" ", "_"): Field(name, YES_OR_NO, name) for name in AMENITY_NAMES}
_BY_ARGUMENT = {each.argument_name or name: each for name, each in FIELDS.items() if each.argument}
_ONLY_BY_SET = " ".join(name for name, each in FIELDS.items() if SET in each.has and not each.argument)
_FINDER = Finder(partial(listing_details, {name: each.found_by for name, each in FIELDS.items() if each.found_by}))
SETTABLE = (*(name for name, each in FIELDS.items() if SET in each.has), *_AMENITIES)

Details = Annotated[Pairs, about(f"FIELD=VALUE: {_ONLY_BY_SET}, or an amenity (lift=no)"), _FINDER]
MoreDetails = Annotated[Pairs, about("as on create, or currency, purpose; blank empties"), _FINDER]
with_fields_own_arguments = with_optional({name: each.argument for name, each in _BY_ARGUMENT.items()})


def own_arguments(given: Arguments) -> Json:
    """By their fields' names."""
    return {_BY_ARGUMENT[name].name: value for name, value in given if name in _BY_ARGUMENT and value is not None}


def stated(ctx: ToolContext, listing: ListingValues, said: Mapping[str, Any]) -> ListingValues:
    """The listing with those values of fields and amenities. An empty text empties its field."""
    amenities = {_AMENITIES[name].name: _read(ctx, _AMENITIES[name], said[name]) for name in said if name in _AMENITIES}
    emptied: Json = {}
    read: Json = {}
    for field in (FIELDS[name] for name in said if name not in _AMENITIES):
        emptied |= dict.fromkeys(field.columns)
        value = _read(ctx, field, said[field.name])
        if isinstance(value, Several):
            read = value | read
        elif value is not None:
            read[field.name] = value
    values = {name: value for name, value in as_stored(read).items() if name in ListingValues._fields}
    changed = listing._replace(**emptied | values)
    for share in (each for each in said.values() if isinstance(each, Portion)):
        share.require(changed.currency)
    if changed.purpose == "rent" and "down_payment" in said:
        changed = deposits.stated(changed, changed.down_payment)
    has_new_terms = any(getattr(listing, name) not in (None, getattr(changed, name)) for name in _TERMS)
    if has_new_terms and "instalment" not in said:
        changed = changed._replace(instalment_mills=None)
    return _with_its_own_columns(ctx, changed, changed.differing_from(listing).keys(), amenities)


def without_outdated_columns(before: ListingValues, after: ListingValues) -> ListingValues:
    """Less those of a sheet's own columns that would go on saying the old thing."""
    kept = _without(after.extra_json, after.differing_from(before).keys(), ())
    return after._replace(extra_json=to_json(kept) if kept else None) if after.extra_json else after


def _read(ctx: ToolContext, field: Field, value: Any) -> Any:
    if isinstance(value, Extent):
        return value.in_m2(ctx.org.size_unit) or None
    if not isinstance(value, str):
        return value
    if is_blank(value):
        return None
    if field.name in FREE_TEXT:
        return value
    if field.kind is DAY and (named := WEEKDAYS.exactly(value)):
        return clock.resolve_day(ctx, named).isoformat()
    setting = Setting(ctx.countries, SQUARE_FOOT if ctx.org.size_unit == "sqft" else 1)
    try:
        return field.kind.read_in(setting, value) if field.kind.read_in else field.kind.read(value)
    except ValueError as error:
        shown = "…" if field.seen_by == HOLDER else shorten(value, 40)
        fault = {"name": field.name, "value": shown, "cause": cause_of(error)}
        raise Refusal(_("{name} cannot be set to {value!r}: {cause}.", **fault)) from None


def _with_its_own_columns(
    ctx: ToolContext, listing: ListingValues, outdated: Collection[str], amenities: Mapping[str, bool | None]
) -> ListingValues:
    """A sheet's own columns also hold the amenities, and the phones that were typed into a text."""
    columns = {name: _without(getattr(listing, name), outdated, amenities) for name in ("extra_json", "private_json")}
    columns["extra_json"] |= {name: "yes" if has else "no" for name, has in amenities.items() if has is not None}
    texts = {name: text for name in FREE_TEXT if (text := getattr(listing, name))}
    if ctx.org.private_columns.get(key(FOUND_PHONES), True):
        hide_contacts(texts, texts.keys(), columns["private_json"])
    stored: Json = {name: to_json(each) if each else None for name, each in columns.items()}
    return listing._replace(**texts | stored)


def _without(stored: str | None, outdated: Collection[str], amenities: Collection[str]) -> dict[str, str]:
    """A sheet's own column would go on saying the old thing."""
    return {
        header: cell
        for header, cell in json.loads(stored or "{}").items()
        if headers.names_of(header).isdisjoint(outdated) and features.amenity_in(header, cell) not in amenities
    }
