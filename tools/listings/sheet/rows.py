"""From rows of text to listings. What a row does not state stays None, for `plan` to fill."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from store.brokerage.stock import ListingValues
from store.engine.database import to_json
from store.engine.db import Db
from store.engine.tables import to_mills
from tools.language import numbers
from tools.language.phrases import _, cause_of
from tools.language.text import key, shorten
from tools.language.vocabulary import AREAS, CURRENCIES, PURPOSES, SHARED_NAMES, TOTALS, TYPES
from tools.listings.sheet import values
from tools.listings.sheet.columns import READERS, SAMPLE, Hints
from tools.places import atlas, locations
from tools.places.atlas import Place
from tools.places.locations import Locator
from tools.sheets import cells
from tools.sheets.problems import Problem
from tools.sheets.tables import Row, Table

# Without these a listing would be misread. Any other cell that is not understood is kept as it was written.
VITAL = ("ref", "price", "rent", "currency", "purpose", "period")
_DESCRIBING = ("type", "bedrooms", "size", "city", "district", "location", "address", "title", "description", "url")
_FEET = str(AREAS.exactly("sqft"))
_remembered = lru_cache(maxsize=50_000)


class Unread(NamedTuple):
    cause: str


@dataclass
class Reading:
    listings: list[ListingValues] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # Each listing's row.
    unusable: list[Problem] = field(default_factory=list)
    unread: list[Problem] = field(default_factory=list)
    lent_currency: str | None = None  # Taken from other rows, for prices that name none.


class RowReader:
    def __init__(
        self, table: Table, columns: dict[str, int], given: dict[str, Any], db: Db, *, as_stored: bool
    ) -> None:
        """`as_stored` is for our own export, whose places need no working out."""
        self.as_stored = as_stored
        self.table, self.columns, self.given = table, columns, given
        self.hints = {name: Hints.of(table.headers[at]) for name, at in columns.items()}
        in_caption = float(_FEET) if _FEET in AREAS.all_within(table.caption) else None
        in_header = self.hints["size"].unit if "size" in columns else None
        self.size_unit: float = given.get("size_unit") or in_header or in_caption or 1
        self._firms_currency = db.org.currency
        self._section = given.get("purpose") or _purpose_in(table.caption)
        self._readers = [(name, at, self._reader(name)) for name, at in columns.items()]
        self._others = _other_columns(table.headers, set(columns.values()))
        self._kept = _remembered(lambda cell: None if cells.is_blank(cell) else cells.unguard(cell))
        self._in_title = _remembered(lambda title: (TYPES.within(title), values.bedrooms_in_title(title)))
        self._purpose_in = _remembered(_purpose_in)
        self._where = self._locator(atlas.taught(db))
        self._locate = _remembered(self._where.locate)

    def read(self, progress: Callable[[float], None]) -> Reading:
        reading, table = Reading(), self.table
        for number, row in enumerate(table.rows, table.first_number):
            if number % 5000 == 0:
                progress(number / (table.first_number + len(table.rows)))
            row = [cell.strip() for cell in row]
            if not any(row) or row == table.headers:
                continue
            if row.count("") == len(row) - 1 and (heading := self._purpose_in("".join(row))):
                self._section = heading  # "FOR RENT", above the rents.
                continue
            try:
                listing, unread = self._listing(row)
            except ValueError as error:
                reading.unusable.append(Problem(number, cause_of(error)))
                continue
            reading.listings.append(listing)
            reading.numbers.append(number)
            reading.unread += (Problem(number, cause) for cause in unread)
        if len(table.rows) >= 5000:
            progress(1)
        self._lend_currency(reading)
        return reading

    def extra_headers(self) -> set[str]:
        """The names under which this file speaks for a listing's other columns."""
        return {header for _at, header in self._others} | {f"{header} as written" for header in self.table.headers}

    def _lend_currency(self, reading: Reading) -> None:
        """Where a file names one currency, a row that names none is in it too, unless it is the odd one out."""
        named = Counter(each.currency or "" for each in reading.listings if each.price_mills)
        bare = named.pop("", 0)
        if len(named) != 1:
            return
        [(only, count)] = named.items()
        usual = self._firms_currency or ("EGP" if self._where.is_egypt else only)
        if count > bare or only == usual:
            reading.lent_currency = only if bare else None
            reading.listings = [each if each.currency else each._replace(currency=only) for each in reading.listings]

    def _listing(self, row: Row) -> tuple[ListingValues, list[str]]:
        headers = self.table.headers
        if len(row) != len(headers):
            if any(row[len(headers) :]):
                raise ValueError(
                    _(
                        "it has {cells} cells under {headers} headers: a separator may lack its quotes",
                        cells=len(row),
                        headers=len(headers),
                    )
                )
            row += [""] * (len(headers) - len(row))
        extra = {header: text for at, header in self._others if row[at] and (text := self._kept(row[at]))}
        found: dict[str, Any] = {}
        unread: list[str] = []
        for name, at, reader in self._readers:
            if not (cell := row[at]) or (value := reader(cell)) is None:
                continue
            if type(value) is Unread:
                cause = _(
                    "{header} is {cell!r}, and {cause}", header=headers[at], cell=shorten(cell, 40), cause=value.cause
                )
                if name in VITAL:
                    raise ValueError(cause)
                unread.append(cause)
                extra[f"{headers[at]} as written"] = cell
                # A status that we cannot read may mean "sold".
                found |= {"status": "off_market"} if name == "status" else {}
            else:
                found[name] = value
        first = next(filter(None, row))
        if len(first) < 24 and not first[-1].isdigit() and _is_total(first):
            raise ValueError(_("it is a total"))
        if row.count("") >= len(row) - 1 or not (found.keys() & _DESCRIBING or found.keys() & {"price", "rent"}):
            raise ValueError(_("it describes no property"))
        if "size_unit" in found and "size" in found:
            found["size"] = numbers.area(row[self.columns["size"]], found["size_unit"])
        return self._assemble(found, row, extra), unread

    def _assemble(self, found: dict[str, Any], row: Row, extra: dict[str, str]) -> ListingValues:
        given, get = self.given, found.get
        title = get("title")
        title_type, title_bedrooms = (
            self._in_title(title) if title and not ("type" in found and "bedrooms" in found) else (None, None)
        )
        kind = get("type") or given.get("type") or title_type
        bedrooms = get("bedrooms", title_bedrooms)
        source = "rent" if "rent" in found and ("price" not in found or get("purpose") == "rent") else "price"
        mills, currency, period = get(source) or given.get("price") or (None, None, None)
        if source == "price" and "rent" in found:
            extra[self.table.headers[self.columns["rent"]]] = row[self.columns["rent"]]
        period = get("period") or period
        purpose = get("purpose") or ("rent" if source == "rent" or period else None)
        purpose = purpose or self._stated_purpose(row) or self._section
        place = (get("city", ""), get("district") or given.get("district", ""), get("location", ""))
        if self.as_stored:
            city, district, compound = place[0] or given.get("city"), place[1] or None, ""
        elif "address" in found and not any(place):
            city, district, _rest = self._locate("", "", locations.of_address(found["address"]), given.get("city", ""))
            compound = ""
        else:
            city, district, compound = self._locate(*place, given.get("city", ""))
        return ListingValues(
            get("ref", ""),
            get("status") or given.get("status"),  # type: ignore[arg-type]
            purpose,  # type: ignore[arg-type]
            currency or get("currency") or given.get("currency"),  # type: ignore[arg-type]
            (period or given.get("period")) if purpose != "sale" else "",  # type: ignore[arg-type]
            mills,
            kind,
            bedrooms if bedrooms is not None else 0 if kind == "studio" else given.get("bedrooms"),
            get("bathrooms", given.get("bathrooms")),
            get("size"),
            city,
            district,
            get("address") or compound or None,
            get("latitude"),
            get("longitude"),
            title,
            get("description"),
            get("url"),
            get("photo"),
            get("listed"),
            to_json(extra) if extra else None,
        )

    def _stated_purpose(self, row: Row) -> str | None:
        for name in ("status", "type", "title"):
            if name in self.columns and (purpose := self._purpose_in(row[self.columns[name]])):
                return purpose
        return None

    def _reader(self, name: str) -> Callable[[str], Any]:
        read = READERS[name]
        if name in ("price", "rent"):
            read = partial(_price, self.hints[name], self.given.get("currency") or self._firms_currency)
        elif name == "status":
            read = partial(values.status, self.table.headers[self.columns[name]])
        elif name == "size":
            read = partial(numbers.area, unit=self.size_unit)
        elif name == "listed":
            read = partial(cells.day, self.given.get("dates") or cells.date_order(set(self._column(name))))

        def reader(cell: str) -> Any:
            try:
                return None if cells.is_blank(cell) else read(cells.unguard(cell))
            except ValueError as error:
                return Unread(cause_of(error))

        return reader if name in ("ref", "description") else _remembered(reader)

    def _column(self, name: str, step: int = 1) -> Iterator[str]:
        at = self.columns[name]
        return (row[at] if at < len(row) else "" for row in self.table.rows[::step])

    def _locator(self, taught: list[Place]) -> Locator:
        step = max(1, len(self.table.rows) // SAMPLE)
        sampled = [
            self._column(name, step) for name in ("city", "district", "location", "address") if name in self.columns
        ]
        usual = [self.given[name] for name in ("city", "district") if name in self.given]
        sample = [names for each in zip(*sampled, strict=True) if (names := locations.split(",".join([*each, *usual])))]
        prices = (
            read(cell) for name, _at, read in self._readers if name == "price" for cell in self._column(name, step)
        )
        currencies = Counter(each[1] for each in prices if type(each) is tuple)
        currency = self.given.get("currency") or max(currencies, key=currencies.__getitem__, default=None)
        return Locator.for_names(taught, sample or [usual], currency)


def _price(hints: Hints, currency: str | None, cell: str) -> tuple[int, str | None, str | None] | None:
    """Words with no figure, such as "POA", are no price."""
    amount, stated, period = numbers.money(cell, hints.scale, hints.currency or currency)
    if currency and stated != currency and currency in SHARED_NAMES.get(_currency_name(cell), ()):
        stated = currency
    return None if amount is None else (to_mills(amount), stated or hints.currency, period or hints.period)


def _currency_name(cell: str) -> str:
    """Empty if it has two, as "$500 USD" does."""
    rest = CURRENCIES.take(key(cell))[1]
    return "" if CURRENCIES.within(rest) else CURRENCIES.phrase_within(cell) or ""


def _purpose_in(text: str) -> str | None:
    found = PURPOSES.all_within(text)
    return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=1024)
def _is_total(cell: str) -> bool:
    return key(cell) in TOTALS or key(cell).partition(" ")[0] in TOTALS


def _other_columns(headers: Row, used: set[int]) -> list[tuple[int, str]]:
    """With a distinct name for each."""
    others = [(at, cells.unguard(header)) for at, header in enumerate(headers) if at not in used]
    seen = Counter(header for _at, header in others)
    return [
        (at, header if header and seen[header] == 1 else f"{header} (column {at + 1})".strip()) for at, header in others
    ]
