"""The fields of a sheet of listings, and the evidence by which each is told."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from tools.language import emails, numbers, phones, speech, vocabulary
from tools.language.phrases import _
from tools.language.text import key, words
from tools.language.vocabulary import AREAS, CURRENCIES, FINISHINGS, FURNISHINGS, PERIODS, READINESS, Lexicon
from tools.listings import fields, values
from tools.listings.headers import HEADERS
from tools.listings.sheet import evidence
from tools.places import locations
from tools.sheets import cells, layout
from tools.sheets.headers import EXACT, spaced
from tools.sheets.layout import FEW, HALF, MOST, Column, Field, Layout
from tools.sheets.reading import Several, Undecided

PRIVATE_FIELDS = tuple(name for name, each in fields.FIELDS.items() if each.seen_by == fields.HOLDER)
SMALLEST_PRICE = 1000
_AUDIENCES = Lexicon({name: vocabulary.load("headers")["listings"][name] for name in ("personal", "impersonal")})
_SHOWN_TO_ALL = {"title", "description", "address", "location", "district", "city", "price", "rent"}
_SHOWN_TO_ALL |= {"building", "cheques", "permit", "permit_expiry"}
_CODE = re.compile(r"(?=.*\d)[A-Za-z]{1,5}[-_/ ]?[A-Za-z\d]+(?:[-_/][A-Za-z\d]+)*")
_OF_ANY_EXPIRY = ("expiry", "expiry date", "expires", "تاريخ الانتهاء")
_VAGUE_STATUSES = ("new", "open", "free", "hidden", "vacant", "live")


def is_a_status(cell: str) -> bool:
    return len(cell) < 30 and key(cell) not in _VAGUE_STATUSES and bool(vocabulary.STATUSES.exactly(cell))


def is_a_deal(cell: str) -> bool:
    """Whether it says sale or rent, primary or resale, or a status, which firms all write in the same column."""
    is_exactly_one = any(each.exactly(cell) for each in (vocabulary.PURPOSES, vocabulary.SALE_TYPES))
    return is_exactly_one or cell in vocabulary.FEED_CODES["purposes"] or is_a_status(cell)


def is_a_large_amount(cell: str) -> bool:
    return (values.price(cell).amount or 0) >= SMALLEST_PRICE and not phones.is_surely_a_phone(cell)


def is_money(cell: str) -> bool:
    found = values.price(cell)
    return is_a_large_amount(cell) and bool(found.currency or not cell.isdecimal() or cell.endswith("000"))


def is_a_person(cell: str) -> bool:
    parts = words(cell)
    return 0 < len(parts) <= 5 and all(map(str.isalpha, parts)) and speech.is_name(parts[0]) and not _is_a_place(cell)


def _is_a_place(cell: str) -> bool:
    return len(cell) < 80 and locations.is_known(cells.without_markup(cell))


def _is_a_code(cell: str) -> bool:
    is_something_else = values.names_a_type(cell) or _is_a_delivery(cell) or CURRENCIES.exactly(cell[:3])
    return len(cell) < 25 and bool(_CODE.fullmatch(cell)) and not is_something_else


def _period(cell: str) -> Several:
    if len(PERIODS.all_within(cell)) > 1:
        raise Undecided(_("it names more than one period"))
    return values.period(cell)


def _has_periods(column: Column) -> bool:
    return _speaks_of("period", HALF, column) or column.share(PERIODS.within) >= MOST


def _has_names(column: Column) -> bool:
    return column.share(values.proper_name) > 0 and column.readable_share(values.proper_name) >= HALF


def _says(field: str, share: float) -> Callable[[Column], bool]:
    """For the columns that `values.deal` reads: whether enough of one speaks of this field."""
    return partial(_speaks_of, field, share)


def _speaks_of(field: str, share: float, column: Column) -> bool:
    read = values.period if field == "period" else values.deal
    is_of_types = column.share(values.names_a_type) > MOST
    is_spoken_of = column.share(lambda cell: field in read(cell)) > 0
    return is_spoken_of and not is_of_types and column.readable_share(read) >= share


def _is_an_id(column: Column) -> bool:
    return column.uniqueness > HALF or len(column.sample) < 3


def _is_a_price(column: Column) -> bool:
    """One whose header is plain is taken even if it cannot be read, so that its rows are reported."""
    is_plain = max(HEADERS.evidence(column.header).get(each, 0) for each in ("price", "rent")) > EXACT - 1
    return is_plain or column.readable_share(values.price) >= HALF


def _has_bedrooms(column: Column) -> bool:
    return column.readable_share(lambda cell: values.bedrooms(cell.removeprefix("-"))) >= HALF


def _has_figures(column: Column) -> bool:
    return column.readable_share(values.figure) >= HALF


def _has_amounts(column: Column) -> bool:
    return column.share(is_a_large_amount) >= HALF


def _has_phones(column: Column) -> bool:
    return column.share(lambda cell: any(map(phones.looks_like_phone, phones.several(cell)))) >= HALF


def _has_permits(column: Column) -> bool:
    """Whether it holds permits' numbers, and not a yes or a no."""
    return column.share(lambda cell: sum(map(str.isdigit, cell)) > 2) >= HALF


def _has_gardens(column: Column) -> bool:
    """Whether it holds gardens' sizes, and not a 1 for yes."""
    return column.share(lambda cell: (numbers.area(cell) or 0) > 1) > FEW


def _is_a_finishing(cell: str) -> bool:
    return len(cell) > 6 and bool(FINISHINGS.exactly(cell))


def _is_a_furnishing(cell: str) -> bool:
    return bool(FURNISHINGS.exactly(cell)) and not vocabulary.ANSWERS.exactly(cell)


def _is_a_delivery(cell: str) -> bool:
    return bool(READINESS.exactly(cell) or re.fullmatch(r"Q[1-4] ?20\d\d", cell))


_READ = {name: each.kind.read for name, each in fields.FIELDS.items()}
# Any other field is told by its header, if half of its cells can be read.
_TOLD_BY_MORE = {
    "ref": Field(_READ["ref"], _is_a_code, _is_an_id, is_vital=True, must_be_clear=True),
    "price": Field(_READ["price"], is_money, _is_a_price, is_vital=True, must_be_clear=True),
    "currency": Field(_READ["currency"], CURRENCIES.exactly, is_vital=True),
    "type": Field(_READ["type"], values.names_a_type, has_known_words=True),
    "bedrooms": Field(_READ["bedrooms"], values.bedrooms_in_cell, _has_bedrooms, must_be_clear=True),
    "size": Field(_READ["size"], values.is_a_size_with_its_unit, must_be_clear=True),
    "photo": Field(_READ["photo"], repeats=True),
    "compound": Field(_READ["compound"], suits=_has_names),
    "developer": Field(_READ["developer"], suits=_has_names),
    "building": Field(_READ["building"], suits=_has_names),
    "permit": Field(_READ["permit"], suits=_has_permits),
    "finishing": Field(_READ["finishing"], _is_a_finishing),
    "furnished": Field(_READ["furnished"], _is_a_furnishing),
    "garden_size": Field(_READ["garden_size"], suits=_has_gardens),
    "delivery": Field(_READ["delivery"], _is_a_delivery),
    "down_payment": Field(_READ["down_payment"], suits=_has_figures),
    "instalment": Field(_READ["instalment"], suits=_has_amounts),
    "maintenance": Field(_READ["maintenance"], suits=_has_figures),
    "unit_number": Field(_READ["unit_number"], suits=lambda column: column.share(values.names_a_type) < HALF),
    "owner_name": Field(_READ["owner_name"], is_a_person),
    "owner_phone": Field(_READ["owner_phone"], phones.is_surely_a_phone, _has_phones, repeats=True),
    "net_price": Field(_READ["net_price"], suits=_has_amounts),
    # Firms say these in the same columns.
    "period": Field(_period, None, _has_periods, is_vital=True),
    "purpose": Field(values.deal, is_a_deal, _says("purpose", HALF), is_vital=True, repeats=True),
    "status": Field(values.deal, is_a_status, _says("status", 0), repeats=True),
    "sale_type": Field(values.deal, vocabulary.SALE_TYPES.exactly, _says("sale_type", HALF)),
    # Only sheets have these.
    "rent": Field(values.price, None, _is_a_price, is_vital=True, repeats=True),
    "size_unit": Field(lambda cell: float(cells.meaning(AREAS, cell))),
    "location": Field(values.name, _is_a_place),
    "terms": Field(values.terms, repeats=True),
    "sold_on": Field(str),
    "price_is_hidden": Field(cells.yes_or_no),
}
# Of two equal claims to a column, the earlier wins.
FIELDS = {name: _TOLD_BY_MORE.get(name) or Field(_READ[name]) for name in (*HEADERS.fields, *_READ)}


@dataclass
class Context:
    """What the rest of a sheet, and the firm, say of one column's claim."""

    columns: list[Column]
    currency: str | None

    def weigh(self, field: str, column: Column, weight: float) -> float:
        by_header = HEADERS.evidence(column.header).get(field, 0)
        match field:
            case _public if field in _SHOWN_TO_ALL and _sounds_personal(column):
                return 0
            case "price" | "rent":
                return self._as_a_price(field, column) if by_header else self._as_the_only_amount(column)
            case "ref":
                return self._as_an_id(column, by_header)
            case "status" if evidence.is_of_something_elses_availability(column, self.columns):
                return 0
            case "size" if evidence.is_of_a_price(column) or evidence.is_of_zone_numbers(column, self.columns):
                return 0
            case "owner_name" if "title" in HEADERS.evidence(column.header):  # A bare "Name".
                is_beside_a_phone = self._has("owner_phone") and column.share(values.names_a_type) < FEW
                return weight + 1 if is_beside_a_phone or column.share(is_a_person) >= HALF else 0
            case "owner_name" if not by_header:
                return weight if column.uniqueness > MOST else 0
            case "title" | "description":
                return _as_a_text(column, weight)
            case "instalment" if evidence.is_of_a_large_share(column):
                return 0
            case "permit_expiry" if not self._has("permit") and key(column.header) in _OF_ANY_EXPIRY:
                return 0
            case "every" if self._has("down_payment", "years"):
                return weight + 1
            case "location" if by_header:
                return by_header - 0.5 * ("city" in HEADERS.evidence(column.header))
            case "district" if "city" in HEADERS.evidence(column.header):
                return weight - 0.25
            case "bedrooms" | "size" | "currency" if by_header:
                return by_header
        return weight

    def _as_an_id(self, column: Column, by_header: float) -> float:
        if "unit_number" in HEADERS.evidence(column.header):
            # A developer's list has no other id, but in a list of owners it is somebody's front door.
            return 0 if self._has("owner_name", "owner_phone") else EXACT + 1
        if by_header:
            return by_header + 2 if column.uniqueness > MOST else by_header
        is_unique = column.uniqueness == 1 and len(column.sample) > 2
        return 1 if is_unique and (column.at < 2 or evidence.is_a_series_of_codes(column, self.columns)) else 0

    def _as_a_price(self, field: str, column: Column) -> float:
        header = spaced(column.header)
        if AREAS.within(re.sub(r"\b[mم]\b(?! 2)", "", header)):  # "Price sqft" is a rate. A lone "m" is millions.
            return 0
        if field == "price" and PERIODS.within(header):
            return 0
        by_header = HEADERS.evidence(column.header)[field]
        is_in_our_currency = bool(self.currency) and CURRENCIES.within(header) == self.currency
        return by_header + 2 + is_in_our_currency / 2

    def _as_the_only_amount(self, column: Column) -> float:
        rivals = [each for each in self.columns if each.share(is_money) >= MOST]
        return 1 if rivals == [column] and not self._has("price", "rent") else 0

    def _has(self, *names: str) -> bool:
        return any(not HEADERS.evidence(each.header).keys().isdisjoint(names) for each in self.columns)


def _as_a_text(column: Column, weight: float) -> float:
    """An advert's own words outweigh the office's notes, and a line that is the same in every row."""
    if column.share(is_a_deal) >= MOST:
        return 1
    if column.share(_is_a_code) >= MOST:
        return 0.5
    is_constant = len(column.sample) > 1 and len(set(column.sample)) == 1
    return weight - 0.5 * evidence.is_of_notes(column) - 0.25 * is_constant


def understand(columns: list[Column], mapped: Mapping[str, str], currency: str | None) -> Layout:
    found = layout.assign(columns, HEADERS, FIELDS, mapped, Context(columns, currency).weigh)
    _add_other_prices(found, mapped)
    found.uses.sort(key=lambda use: use.column.at if use.field == "terms" else -1)  # Plans keep the sheet's order.
    if "status" not in mapped:
        found.uses += [layout.Use("status", column) for column in found.unused if _asks_about_a_status(column)]
    return found


def looks_personal(column: Column) -> bool:
    if _sounds_personal(column) or not HEADERS.evidence(column.header).keys().isdisjoint(PRIVATE_FIELDS):
        return True
    has_contacts = column.share(phones.is_surely_a_phone) + column.share(emails.IN_TEXT.fullmatch) >= FEW
    return has_contacts or (column.share(is_a_person) >= MOST and column.uniqueness > HALF)


def _sounds_personal(column: Column) -> bool:
    return "personal" in _AUDIENCES.all_within(spaced(column.header))


def _asks_about_a_status(column: Column) -> bool:
    """As "Reserved?" and "isSoldOut" do, over yeses and noes."""
    asked = re.sub(r"^(?:(?:is|has been|unit|property|listing|هل) )+", "", spaced(column.header))
    return is_a_status(asked) and not vocabulary.PURPOSES.exactly(asked) and column.share(values.is_a_flag) >= HALF


def _add_other_prices(found: Layout, mapped: Mapping[str, str]) -> None:
    """A price for a period is a rent, and a feed may have several. Beside a cash price, the plain one is the plan's."""
    price = found.column_of("price")
    is_cash = bool(price and {"cash", "كاش", "الكاش"} & set(words(price.header)))
    for column in (each for each in found.unused if "price" in HEADERS.evidence(each.header) and each.sample):
        if PERIODS.within(spaced(column.header)) and mapped.keys().isdisjoint(("price", "rent")):
            found.uses.append(layout.Use("rent", column))
        elif is_cash and "plan_price" not in {*found.fields, *mapped} and _has_amounts(column):
            found.uses.append(layout.Use("plan_price", column))
