"""From rows of text to listings. What a row does not state stays None, for `merging` to fill."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from tools.kit.context import ToolContext
from tools.language import numbers
from tools.language.phrases import _, cause_of
from tools.language.vocabulary import CURRENCIES, TYPES
from tools.language.wording import SQUARE_FOOT
from tools.listings import keywords, values
from tools.listings.fields import as_stored
from tools.listings.sheet import titles
from tools.listings.sheet.cells import ListingCells, Read
from tools.places import atlas, locations
from tools.places.locations import Locator
from tools.sheets.cells import is_blank, without_markup
from tools.sheets.headers import Hints, spaced
from tools.sheets.layout import Layout, sampled
from tools.sheets.problems import Problem
from tools.sheets.reading import remembered
from tools.sheets.tables import Row, Table

_PLACES = ("city", "district", "location", "address")
_DESCRIBING = {"price", "rent", "type", "bedrooms", "size", "compound", "title", "description", "url", *_PLACES}
_USUAL_PURPOSE = {"rented": "rent", "sold": "sale"}


@dataclass
class Reading:
    listings: list[ListingValues] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # Each listing's row.
    unusable: list[Problem] = field(default_factory=list)
    unread: list[Problem] = field(default_factory=list)
    unusable_ids: set[str] = field(default_factory=set)
    lent_currency: str | None = None  # Taken from other rows, for prices that name none.


class ListingReader:
    def __init__(self, ctx: ToolContext, table: Table, layout: Layout, given: dict[str, Any]) -> None:
        self._ctx, self.table, self.layout = ctx, table, layout
        self.is_our_export = layout.is_exact  # Then its places need no working out.
        self.from_titles = self._title_facts(given)
        self.given = self.from_titles | given
        self.locator = self._locator()
        size = layout.column_of("size")
        stated_unit = given.get("size_unit") or (size and Hints.of(size.header).unit) or self.given.get("size_unit")
        self.size_unit: float = stated_unit or self._usual_size_unit()
        self.cells = ListingCells(ctx, table, layout, self.given | {"size_unit": self.size_unit})
        self._defaults = {name: value for name, value in self.given.items() if name not in ("city", "size_unit")}
        self._in_title = remembered(lambda title: (TYPES.within(title), values.bedrooms_in_title(title)))
        self._purpose_in = remembered(titles.purpose_in)
        self._locate = remembered(self.locator.locate)
        self._purposeful = [column.at for name in ("type", "title") for column in layout.columns_of(name)]
        price = layout.column_of("price")
        self._prices_are_of_sales = bool(price and re.search(r"\b(?:sale|selling|البيع)\b", spaced(price.header)))
        location = layout.column_of("location")
        self._is_city_first = bool(location and locations.starts_with_its_city(location.sample))

    def read(self) -> Reading:
        table, ids = self.table, self.layout.columns_of("ref")
        reading = Reading(unusable=table.problems)
        reading.unusable_ids.update(piece for each in table.broken for piece in each.pieces)
        for number, row in table.numbered():
            if number % 5000 == 0:
                self._ctx.progress(number / (table.first_number + len(table.rows)))
            if row.count("") == len(row) - 1 and (heading := titles.heading("".join(row))):
                self._start_section(heading)
                continue
            try:
                read = self.cells.read(row)
                reading.listings.append(self._listing(read, row))
            except ValueError as error:
                reading.unusable.append(Problem(number, cause_of(error)))
                reading.unusable_ids.update(row[each.at] for each in ids if each.at < len(row))
                continue
            reading.numbers.append(number)
            reading.unread += (Problem(number, cause) for cause in read.complaints)
        if len(table.rows) >= 5000:
            self._ctx.progress(1)
        reading.unusable.sort()
        self._lend_currency(reading)
        return reading

    def _start_section(self, heading: dict[str, Any]) -> None:
        """What is sold ends at the next heading of any kind."""
        self._defaults |= {"status": self.given.get("status")} | heading

    def _listing(self, read: Read, row: Row) -> ListingValues:
        found = read.found
        is_an_update = "ref" in found and "status" in found
        if row.count("") >= len(row) - 1 or (_DESCRIBING.isdisjoint(found) and not is_an_update):
            raise ValueError(_("it describes no property"))
        self._settle_the_deal(read, row)
        self._settle_the_home(found, row)
        self._settle_the_place(found)
        stated = {"ref": "", **self._defaults, **stored_details(found)}
        stated["extra_json"] = to_json(read.public) if read.public else None
        stated["private_json"] = to_json(read.private) if read.private else None
        if stated.get("purpose") == "sale":
            stated["period"] = ""
        return ListingValues._make(map(stated.get, ListingValues._fields))

    def _settle_the_deal(self, read: Read, row: Row) -> None:
        found = read.found
        is_a_rent = "rent" in found and ("price" not in found or found.get("purpose") == "rent")
        priced = found.get("rent" if is_a_rent else "price") or self.given.get("price")
        if "rent" in found and not is_a_rent and (rent := self.layout.column_of("rent")):
            read.public[rent.header] = row[rent.at]
        if priced:
            found["price_mills"], currency, period = priced
            found |= {"currency": currency} if currency else {}
            found |= {"period": period} if period and "period" not in found else {}
        if found.get("price_is_hidden"):
            found.pop("price_mills", None)
        elif "paid" in found and "remaining" in found:
            self._settle_a_resale(found)
        if "sold_on" in found:
            found.setdefault("status", "sold")
        if is_a_rent or "period" in found:
            found.setdefault("purpose", "rent")
        elif "purpose" not in found and (purpose := self._purpose(found, row)):
            found["purpose"] = purpose

    def _settle_a_resale(self, found: dict[str, Any]) -> None:
        """Its "asking" is often only the seller's cash. The price is that and what is still owed."""
        cash, owed = found["paid"] + found.get("premium", 0), found["remaining"]
        asking = found.get("price_mills") or cash
        if asking == cash or (abs(asking - cash) < abs(asking - cash - owed) and not self.is_our_export):
            found["price_mills"] = asking + owed

    def _purpose(self, found: dict[str, Any], row: Row) -> str | None:
        for at in self._purposeful:
            if purpose := self._purpose_in(row[at]):
                return purpose
        if "purpose" in self._defaults:
            return None
        is_a_sale = "sale_type" in found or ("price" in found and self._prices_are_of_sales)
        return "sale" if is_a_sale else _USUAL_PURPOSE.get(found.get("status", ""))

    def _settle_the_home(self, found: dict[str, Any], row: Row) -> None:
        if "title" in found and not ("type" in found and "bedrooms" in found):
            for name, value in zip(("type", "bedrooms"), self._in_title(found["title"]), strict=True):
                if value is not None and name not in found and name not in self.given:
                    found[name] = value
        if "bedrooms" not in found and (found.get("type") or self.given.get("type")) == "studio":
            found["bedrooms"] = 0
        if "size_unit" in found and "size" in found:
            written = next(row[each.at] for each in self.layout.columns_of("size") if not is_blank(row[each.at]))
            found["size"] = numbers.area(written, found["size_unit"])

    def _settle_the_place(self, found: dict[str, Any]) -> None:
        usual_city = self.given.get("city", "")
        city, district = found.get("city", ""), found.get("district") or self.given.get("district", "")
        location = found.get("location") or ("" if district else self._defaults.get("location", ""))
        if self._is_city_first and "location" in found:
            location = ", ".join(reversed(locations.split(location)))
        if self.is_our_export:
            found["city"] = city or usual_city or None
        elif "address" in found and not (city or district or location):
            town = locations.of_address(found["address"])
            found["city"], found["district"], _rest = self._locate("", "", town, usual_city)
        else:
            found["city"], found["district"], rest = self._locate(city, district, location, usual_city)
            found["address"] = found.get("address") or rest or None

    def _lend_currency(self, reading: Reading) -> None:
        """Where a file names one currency, a row that names none is in it too, unless it is the odd one out."""
        named = Counter(each.currency or "" for each in reading.listings if each.price_mills)
        bare = named.pop("", 0)
        if len(named) != 1:
            return
        [(only, count)] = named.items()
        usual = self._ctx.org.currency or self.countrys_currency or only
        if count > bare or only == usual:
            reading.lent_currency = only if bare else None
            reading.listings = [each if each.currency else each._replace(currency=only) for each in reading.listings]

    @property
    def countrys_currency(self) -> str | None:
        return atlas.CURRENCY_OF.get(self.locator.country or "")

    def _title_facts(self, given: dict[str, Any]) -> dict[str, Any]:
        """Less what a column, or whoever imports it, says better."""
        said = titles.facts(self.table.titles)
        if len(self._districts()) > 1:  # A compound is in one place.
            said.pop("compound", None)
        has_column = self.layout.fields - {"currency", "purpose", "size_unit"}
        return {name: value for name, value in said.items() if name not in has_column and name not in given}

    def _districts(self) -> set[str]:
        columns = filter(None, map(self.layout.column_of, ("district", "location")))
        return {cell for column in columns for cell in column.sample}

    def _usual_size_unit(self) -> float:
        """The Emirates' portals give square feet, and do not say so."""
        is_emirati = self.table.is_a_feed and "AED" in (self.countrys_currency, self.given.get("currency"))
        return SQUARE_FOOT if not self.is_our_export and (is_emirati or self._ctx.org.size_unit == "sqft") else 1

    def _locator(self) -> Locator:
        columns = [column.at for name in _PLACES for column in self.layout.columns_of(name)]
        usual = [self.given[name] for name in _PLACES if name in self.given]
        rows = sampled(self.table)
        written = (",".join([*(row[at] for at in columns if at < len(row)), *usual]) for row in rows if any(row))
        sample = [names for each in written if (names := locations.split(without_markup(each)))]
        price = self.layout.column_of("price")
        named = Counter(CURRENCIES.within(re.sub(r"[\d.,]", " ", cell)) for cell in (price.sample if price else ()))
        currency = self.given.get("currency") or max(named, key=named.__getitem__, default=None)
        return Locator.for_names(atlas.taught(self._ctx.db), sample, currency)


def stored_details(found: dict[str, Any]) -> dict[str, Any]:
    """Adds what follows from the rest, and gives amounts the names under which they are stored."""
    if "finishing" not in found and "description" in found and (said := keywords.finishing_in(found["description"])):
        found["finishing"] = said
    return as_stored(found)
