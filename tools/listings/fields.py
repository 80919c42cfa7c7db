"""A listing's fields. One row gives a field's argument, filters, sheet column, card line, JSON key and privacy."""

from dataclasses import dataclass
from enum import Flag, auto
from itertools import product
from typing import Any, NamedTuple

from store.brokerage.listings import Stated
from store.brokerage.stock import ListingValues
from store.engine.tables import Json, from_mills
from tools.kit import homes, terms
from tools.kit.finding import Find
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import Phrase, _
from tools.language.text import shorten
from tools.listings import arguments, detail_finders, kinds
from tools.listings.kinds import Kind
from tools.listings.plans import stored
from tools.listings.wording import price
from tools.places.arguments import Compound

LONGEST_SHOWN = 1000
CLIENTS, FIRM, HOLDER = "clients", "the firm", "its holder and the managers"


class Has(Flag):
    """What a field gets with no code of its own. One that lacks any is handled there by name, or is left out."""

    SET = auto()  # It can be given as FIELD=VALUE.
    LINE = auto()  # On a listing's card.
    KEY = auto()  # In a listing's JSON.


SET, LINE, KEY, NONE = Has.SET, Has.LINE, Has.KEY, Has(0)


class Filters(NamedTuple):
    """The types of a search's arguments NAME, min_NAME and max_NAME. With `True` it is the kind's own."""

    equal: Any = None
    least: Any = None
    most: Any = None


EQUAL, BOUNDS = Filters(equal=True), Filters(least=True, most=True)


@dataclass(frozen=True, eq=False)
class Field:
    name: str  # In `set`, JSON, `map` and exports.
    kind: Kind
    label: str
    seen_by: str = FIRM
    has: Has = SET | LINE | KEY
    stored_as: tuple[str, ...] = ()  # By default its name, which for money is followed by "_mills".
    headers: tuple[str, ...] = ()  # Beside any that `headers.toml` has under its name.
    argument: Any = None  # The type of an argument of its own, on create_property and update_property.
    argument_name: str = ""
    filters: Filters | None = None
    found_by: Find | None = None  # How the built-in reader finds a value for `set`.

    def __post_init__(self) -> None:
        if self.filters and self.seen_by == HOLDER:
            raise ValueError(f"A filter on {self.name} would give it away")

    @property
    def columns(self) -> tuple[str, ...]:
        return self.stored_as or (f"{self.name}_mills" if self.kind.is_money else self.name,)

    @property
    def column(self) -> str:
        return self.columns[0]

    def in_words(self, listing: Stated, longest: int | None = None) -> str:
        held = getattr(listing, self.column)
        if self.name == "price":
            return price(listing)
        if held in (None, ""):
            return _("none")
        words = self.kind.names.get(held) or self.kind.in_words(held, listing.currency)
        return shorten(words, longest) if longest and not isinstance(words, Phrase) else words

    def in_json(self, listing: Stated) -> Any:
        match held := getattr(listing, self.column):
            case int() if self.kind.is_money:
                return wording.number(from_mills(held))
            case float():
                return wording.number(held)
            case str():
                return shorten(held, LONGEST_SHOWN)
        return held


_BEDROOMS = Filters(homes.Bedrooms, homes.MinBedrooms, homes.MaxBedrooms)
_BATHROOMS = Filters(least=homes.MinBathrooms)
_SIZES = Filters(least=homes.MinSize, most=homes.MaxSize)
_FLOORS = Filters(least=homes.MinFloor, most=homes.MaxFloor)
_FINISHINGS = Filters(equal=homes.Finishing)
_CHEQUES = Filters(equal=arguments.Cheques, least=arguments.MinCheques, most=arguments.MaxCheques)
_BUILDINGS = Filters(equal=arguments.KnownBuilding)
_LISTED_ON = (
    *map(" ".join, product(("listed", "added", "posted", "published"), ("date", "on", "at", "since"))),
    *("list date", "date of listing", "date posted", "date published", "تاريخ الإدراج", "تاريخ العرض"),
)

_TABLE = (
    Field("ref", kinds.CODE, _("Ref"), has=NONE),
    Field("status", kinds.STATUS, _("Status"), has=NONE),
    Field("purpose", kinds.PURPOSE, _("Purpose"), has=NONE),
    Field("price", kinds.PRICE, _("Price"), has=NONE),
    Field("currency", kinds.CURRENCY, _("Currency"), has=NONE),
    Field("period", kinds.PERIOD, _("Period"), has=NONE),
    Field("type", kinds.TYPE, _("Type"), has=NONE),
    Field("city", kinds.PLACE, _("City"), has=NONE),
    Field("district", kinds.PLACE, _("District"), has=NONE),
    Field("compound", kinds.COMPOUND, _("Compound"), has=SET, argument=Compound),
    Field("building", kinds.LABEL, _("Building"), has=SET, argument=arguments.Building, filters=_BUILDINGS),
    Field("address", kinds.PROSE, _("Address"), argument=arguments.Address),  # A client is given it at the viewing.
    Field("latitude", kinds.LATITUDE, _("Latitude"), has=NONE),
    Field("longitude", kinds.LONGITUDE, _("Longitude"), has=NONE),
    # The home.
    Field("bedrooms", kinds.COUNT, _("Bedrooms"), has=SET, argument=homes.Bedrooms, filters=_BEDROOMS),
    Field("bathrooms", kinds.ROOMS, _("Bathrooms"), has=SET, argument=homes.Bathrooms, filters=_BATHROOMS),
    Field("size", kinds.AREA, _("Size"), has=SET, argument=homes.Area, filters=_SIZES),
    Field("floor", kinds.FLOOR, _("Floor"), filters=_FLOORS, found_by=homes.written_floors),
    Field(
        "finishing",
        kinds.FINISHING,
        _("Finishing"),
        seen_by=CLIENTS,
        filters=_FINISHINGS,
        found_by=homes.written_finishings,
    ),
    Field("furnished", kinds.FURNISHING, _("Furnished"), seen_by=CLIENTS),
    Field("delivery", kinds.DELIVERY, _("Delivery"), seen_by=CLIENTS, has=SET, found_by=detail_finders.deliveries),
    Field("sale_type", kinds.SALE_TYPE, _("Sold as"), seen_by=CLIENTS),
    Field("developer", kinds.NAME, _("Developer"), seen_by=CLIENTS),
    Field("phase", kinds.PHASE, _("Phase"), seen_by=CLIENTS, found_by=detail_finders.phases),
    Field("land_size", kinds.AREA, _("Land"), seen_by=CLIENTS),
    Field("garden_size", kinds.AREA, _("Garden"), seen_by=CLIENTS),
    # Its advert.
    Field("title", kinds.PROSE, _("Title"), has=SET),
    Field("description", kinds.PROSE, _("Description"), argument=arguments.Description),
    Field("url", kinds.LINK, _("Url"), has=SET),
    Field("photo", kinds.LINKS, _("Photo"), has=SET, stored_as=("photo", "more_photos")),
    Field("more_photos", kinds.TEXT, _("More photos"), has=NONE),
    Field("listed", kinds.DAY, _("Listed"), has=KEY, headers=_LISTED_ON),
    Field("permit", kinds.CODE, _("Permit"), seen_by=CLIENTS, argument=arguments.Permit),
    Field("permit_expiry", kinds.DAY, _("Permit expires"), argument=arguments.PermitExpiry),
    # Paying for it.
    Field(
        "cheques", kinds.CHEQUES, _("Cheques"), seen_by=CLIENTS, has=SET, argument=arguments.Cheques, filters=_CHEQUES
    ),
    Field("down_payment", kinds.SHARE, _("Down payment"), has=SET, argument=terms.DownPayment),
    Field("years", kinds.YEARS, _("Years"), has=SET, argument=terms.Years),
    Field("every", kinds.FREQUENCY, _("Instalments fall due"), has=SET),
    Field("instalment", kinds.INSTALMENT, _("Instalment"), has=SET),
    Field("plan_price", kinds.PRICE, _("Price in instalments"), has=SET),
    Field("lump_sums", kinds.LUMP_SUMS, _("Lump sums"), has=SET, headers=("lump sums", "extra payments", "الدفعات")),
    Field("more_plans", kinds.PLANS, _("Other plans"), has=NONE),
    Field("maintenance", kinds.SHARE, _("Maintenance")),
    Field("paid", kinds.MONEY, _("Paid so far")),
    Field("premium", kinds.MONEY, _("Seller's premium")),
    Field("remaining", kinds.MONEY, _("Still owed")),
    # Where it came from, and who holds it.
    Field("source", kinds.LABEL, _("Source"), has=KEY),
    Field("code", kinds.CODE, _("Code"), has=NONE),
    Field("extra_json", kinds.COLUMNS, _("Extra"), has=NONE),
    Field("agent", kinds.PERSON, _("Agent"), has=LINE | KEY, stored_as=("holder", "holder_id")),
    # Its owner.
    Field("unit_number", kinds.LABEL, _("Unit number"), seen_by=HOLDER),
    Field(
        "owner_name",
        kinds.PERSON,
        _("Owner"),
        seen_by=HOLDER,
        has=SET | LINE,
        argument=arguments.OwnerName,
        argument_name="owner",
    ),
    Field(
        "owner_phone", kinds.PHONES, _("Owner's phone"), seen_by=HOLDER, has=SET | LINE, argument=arguments.OwnerPhone
    ),
    Field("net_price", kinds.PRICE, _("Net price"), seen_by=HOLDER, stored_as=("net_mills",)),
    Field("private_notes", kinds.TEXT, _("Private notes"), seen_by=HOLDER),
    Field("private_json", kinds.COLUMNS, _("Private columns"), seen_by=HOLDER, has=NONE),
)

FIELDS = {each.name: each for each in _TABLE}
_STORED_IN = {column: each for each in _TABLE for column in each.columns}
BY_COLUMN = {column: _STORED_IN[column] for column in ListingValues._fields}  # A `KeyError` is a column with no row.
PRIVATE = tuple(column for column, each in BY_COLUMN.items() if each.seen_by == HOLDER)
FREE_TEXT = tuple(each.name for each in _TABLE if each.kind is kinds.PROSE)
_IN_MILLS = {each.name: each.column for each in _TABLE if each.kind.is_money and each.name != "price"}


def as_stored(read: Json) -> Json:
    """Adds to what was read the names under which it is stored."""
    if "plans" in read:
        written = dict.fromkeys(each.at(stored.amount(read.get("price_mills"))) for each in read.pop("plans"))
        read |= filled(stored.as_columns(list(written))) | read
    if "photo" in read:
        read["photo"], *more = read["photo"]
        read["more_photos"] = "\n".join(more) or None
    for name in _IN_MILLS.keys() & read.keys():
        read[_IN_MILLS[name]] = read[name]
    return read
