"""A row's cells, each read as its column says, and those that are kept as they were written, in public or private."""

import re
from functools import partial
from typing import Any, NamedTuple

from store.engine.tables import to_mills
from tools.kit.context import ToolContext
from tools.kit.members import named_in_a_sheet, only_match
from tools.language import numbers
from tools.language.text import key, words
from tools.language.vocabulary import CURRENCIES, FREQUENCIES, SHARED_NAMES
from tools.listings import fields, values
from tools.listings.fields import FREE_TEXT
from tools.listings.headers import HEADERS, MAIN_FIELDS
from tools.listings.kinds import Setting
from tools.listings.privacy import FOUND_PHONES, hide_contacts
from tools.listings.sheet.fields import FIELDS, PRIVATE_FIELDS, is_a_large_amount, is_a_status, looks_personal
from tools.sheets import cells, reading
from tools.sheets.headers import STATED_PERCENTAGE, Hints
from tools.sheets.layout import HALF, Column, Layout, Use
from tools.sheets.reading import Reader, RowReader, Several
from tools.sheets.tables import Row, Table

_AMOUNTS = ("rent", *(name for name, each in fields.FIELDS.items() if each.kind.is_money))


class Read(NamedTuple):
    found: dict[str, Any]
    public: dict[str, str]
    private: dict[str, str]
    complaints: list[str]


class ListingCells:
    def __init__(self, ctx: ToolContext, table: Table, layout: Layout, given: dict[str, Any]) -> None:
        """`given` is what holds where the file is silent, with its `size_unit`."""
        self._ctx, self._table, self._layout, self._given = ctx, table, layout, given
        self._reader = RowReader(layout, FIELDS, self._reader_for, _merged)
        secret = {use.column for use in layout.uses if use.field in PRIVATE_FIELDS}
        understood = {use.column for use in layout.uses if use.field in MAIN_FIELDS or layout.is_exact}
        kept = [column for column in layout.columns if column not in understood]
        looks_so = secret | {column for column in layout.unused if looks_personal(column)}
        says = ctx.org.private_columns
        self.private_columns = [column for column in kept if says.get(key(column.header), column in looks_so)]
        places = {column.at for column in self.private_columns}
        self._kept = [(at, header, at in places) for at, header in reading.labelled(kept)]
        self._as_written = reading.remembered(lambda cell: None if cells.is_blank(cell) else cells.unguard(cell))
        self._hides_phones = says.get(key(FOUND_PHONES), True) and not layout.is_exact
        self._made_public = {header for _at, header, _is_private in self._kept if says.get(key(header)) is False}

    def headers(self) -> set[str]:
        """The names under which this file speaks for a listing's other columns."""
        as_written = {f"{header} as written" for header in self._table.headers}
        return {header for _at, header, _is_private in self._kept} | as_written | {FOUND_PHONES}

    def read(self, row: Row) -> Read:
        found, unread = self._reader.read(row)
        read = Read(found, {}, {}, [])
        for at, header, is_private in self._kept:
            if row[at] and (text := self._as_written(row[at])):
                (read.private if is_private else read.public)[header] = text
        for (field, column), cause in unread:
            is_private = field in PRIVATE_FIELDS or column in self.private_columns
            read.complaints.append(reading.complaint(column, "…" if is_private else row[column.at], cause))
            if field in MAIN_FIELDS:
                read.public[f"{column.header} as written"] = row[column.at]
            if field == "period":  # Whichever of its periods the price is for, it is a rent.
                found.setdefault("purpose", "rent")
            if field == "status":  # One that we cannot read may mean "sold".
                found["status"] = _merged("status", found.get("status", "available"), "off_market")
        self.hide_phones(read)
        return read

    def hide_phones(self, read: Read) -> None:
        """An owner's number is often typed into the notes."""
        if self._hides_phones:
            hide_contacts(read.found, FREE_TEXT, read.private)
            hide_contacts(read.public, read.public.keys() - self._made_public, read.private)

    def hints(self, field: str, header: str) -> Hints:
        """A title such as "Prices in thousands" speaks for every column of amounts."""
        own = Hints.of(header)
        takes_the_titles = own.scale == 1 and field in _AMOUNTS
        return own._replace(scale=self._given.get("scale", 1)) if takes_the_titles else own

    def _reader_for(self, use: Use) -> Reader:
        field, column = use
        hints, given = self.hints(field, column.header), self._given
        match field:
            case "price" | "rent":
                return partial(_price, hints, given.get("currency") or self._ctx.org.currency)
            case "status":
                return partial(values.deal, header=column.header)
            case "bedrooms" if self._table.is_a_feed:  # There, -1 is a studio.
                return lambda cell: 0 if cell == "-1" else values.bedrooms(cell)
            case "listed" | "permit_expiry":
                return partial(cells.day, given.get("dates") or self._date_order(column))
            case "compound" if "building" in HEADERS.evidence(column.header) and "building" not in self._layout.fields:
                return _tower
            case "agent":
                return partial(holder, self._ctx)
        if field in fields.FIELDS and (read_in := fields.FIELDS[field].kind.read_in):
            unit, often = hints.unit or given["size_unit"], FREQUENCIES.within(column.header)
            return partial(read_in, Setting(self._ctx.countries, unit, hints.scale, _is_of_percentages(column), often))
        return FIELDS[field].read

    def _date_order(self, column: Column) -> str | None:
        """Its own, or else that of the sheet's other dates."""
        dated = [column, *self._layout.columns_of("listed"), *self._layout.columns_of("permit_expiry")]
        return next(filter(None, (cells.date_order(self._table.cells_at(each.at)) for each in dated)), None)


def _tower(cell: str) -> Several | None:
    """In a sheet that names no compound, a tower is the listing's compound as well as its building."""
    return Several(compound=name, building=name) if (name := values.proper_name(cell)) else None


def _is_of_percentages(column: Column) -> bool:
    """Whether its header says so, and its values agree. Under "Down payment (20%)" stands what that comes to."""
    header = STATED_PERCENTAGE.sub("", column.header)
    return bool(re.search("[%٪]|percent|نسبة", header, re.IGNORECASE)) and column.share(is_a_large_amount) < HALF


def _merged(field: str, first: Any, second: Any) -> Any:
    """Of two columns, one that says that a listing is gone outweighs one that says that it is available."""
    match field:
        case "status":
            return second if first == "available" else first
        case "photo":
            return list(dict.fromkeys([*first, *second]))
        case "plans":
            return (*first, *second)
        case "owner_phone":
            return ", ".join(dict.fromkeys(f"{first}, {second}".split(", ")))
    return first


def _price(hints: Hints, currency: str | None, cell: str) -> tuple[int, str | None, str | None] | Several | None:
    """Words with no figure, such as "POA", are no price. Developers write "SOLD" where the price was."""
    amount, stated, period = numbers.money(cell, hints.scale, hints.currency or currency)
    if amount is None and is_a_status(cell):
        return values.deal(cell)
    if currency and stated != currency and currency in SHARED_NAMES.get(_currency_name(cell), ()):
        stated = currency
    return None if amount is None else (to_mills(amount), stated or hints.currency, period or hints.period)


def _currency_name(cell: str) -> str:
    """Empty if it has two, as "$500 USD" does."""
    rest = CURRENCIES.take(key(cell))[1]
    is_qualified = CURRENCIES.within(rest) or any(map(numbers.shorthand, words(rest)))
    return "" if is_qualified else CURRENCIES.phrase_within(cell) or ""


def holder(ctx: ToolContext, cell: str) -> Several:
    """It may be someone who has left, or has yet to join."""
    member = only_match(ctx, cells.words_only(cell))
    if member and (len(words(cell)) > 1 or cell.lower() == "me" or named_in_a_sheet(cell, [member])):
        return Several(holder=member.name, holder_id=member.id)
    return Several(holder=cells.name(cell))
