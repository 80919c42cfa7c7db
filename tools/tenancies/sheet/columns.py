"""The columns of a sheet of tenancies, and how a cell of each is read."""

import re
import tomllib
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from importlib.resources import files
from typing import Any

from tools.deals.letting import MONTHS_APART, MOST_MONTHS
from tools.fees import charges
from tools.language import emails, numbers, phones
from tools.language.phrases import _
from tools.language.quantities import MOST_CHEQUES
from tools.language.text import fold, key
from tools.language.vocabulary import CURRENCIES, FREQUENCIES, PERIODS, TYPES, Lexicon
from tools.sheets import cells, layout
from tools.sheets.headers import Headers, Hints, spaced
from tools.sheets.layout import HALF, Column, Field, Layout, Use
from tools.sheets.tables import Table
from tools.tenancies.schedule import WHOLE_TERM

_WORDS = tomllib.loads((files(__package__) / "headers.toml").read_text(encoding="utf-8"))
HEADERS = Headers(_WORDS)
STATUSES = Lexicon(_WORDS["statuses"])
DAYS = ("starts", "ends", "last_day", "cheque_day")
_ONE_CHEQUE = re.compile(r"(?:cheque|check|chq|pdc|payment|شيك|دفعه)")
_WHICH = re.compile(r"\d|first|second|third|fourth|الاول|الثاني|الثالث|الرابع")
_OF_A_NUMBER = re.compile(r"\b(?:no|number|رقم)\b")
_COUNTS = Lexicon({"1": ["one", "single", "واحد", "واحدة"], "2": ["two", "شيكين", "شيكان", "دفعتين", "دفعتان"]})
_LENGTHS = Lexicon(
    {"12": ["year", "a year", "one year", "annual", "سنة", "سنة واحدة", "عام"], "24": ["سنتين", "سنتان"]}
)


def day(order: str | None, cell: str) -> date:
    found = date.fromisoformat(cells.day(order, cell))
    if not 1950 <= found.year <= 2100:
        raise ValueError(_("the year is out of range"))
    return found


def money(hints: Hints, cell: str) -> numbers.Money:
    amount, currency, period = numbers.money(cell, hints.scale, hints.currency)
    return numbers.Money(amount, currency or hints.currency, period or hints.period)


def deposit(hints: Hints, cell: str) -> numbers.Money | str:
    """An amount, or else a percentage or months of the rent."""
    if charges.months_of_rent(fold(cell)) or numbers.percentage(cell) is not None:
        return charges.read(cell)
    if (found := money(hints._replace(period=None), cell)).period:
        raise ValueError(_("it is not an amount"))
    return found


def months(header: str, cell: str) -> int:
    if named := _LENGTHS.exactly(cell):
        return int(named)
    figure = re.fullmatch(r"(\d+(?:\.\d+)?) ?(\D*)", fold(cell))
    unit = (figure and figure[2]) or spaced(header)
    in_years, in_months = re.search("y(?:ea)?r|سن|عام", unit), re.search("m(?:on)?th|شه", unit)
    count = Decimal(figure[1]) * (12 if in_years else 1) if figure else 0
    is_clear = in_years or in_months or (figure and not figure[2] and count > 5)
    if not (is_clear and 0 < count <= MOST_MONTHS and count % 1 == 0):
        raise ValueError(_("it is not a number of months or years"))
    return int(count)


def cheques(cell: str) -> tuple[str, int]:
    """How many there are, or how many months apart."""
    if counted := re.fullmatch(r"(\d+)(?:[.,]0+)? ?(?:ch\D*|pdcs?|payments?|شيك\D*|دفع\D*)?", fold(cell)):
        if int(counted[1]) > MOST_CHEQUES:
            raise ValueError(_("there can be at most {limit} cheques", limit=MOST_CHEQUES))
        return "count", int(counted[1])
    if every := FREQUENCIES.exactly(cell):
        return "apart", MONTHS_APART[every]
    if key(cell) in ("cash", "transfer", "bank transfer", "كاش", "نقدا", "نقدي", "تحويل"):
        return "count", 0
    if named := _COUNTS.within(cell):
        return "count", int(named)
    raise ValueError(_("it is not a number"))


def yearly_rise(cell: str) -> float | None:
    """A spreadsheet may have saved 10% as 0.1."""
    share = numbers.percentage(cell)
    if share is None and (share := numbers.percentage(f"{cell}%")) is not None and share < 1:
        share *= 100
    if share is None or share > 100:
        raise ValueError(_("it is not a percentage"))
    return float(share) or None


def _period(cell: str) -> str:
    return WHOLE_TERM if key(cell) == WHOLE_TERM else cells.meaning(PERIODS, cell)


def _currency(cell: str) -> str:
    return cell if re.fullmatch("[A-Z]{3}", cell) and not CURRENCIES.exactly(cell) else cells.meaning(CURRENCIES, cell)


def _registration(cell: str) -> str:
    if not any(map(str.isdigit, cell)):
        raise ValueError(_("it is not a number"))
    return cells.ref(cell)


def _has_digits(cell: str) -> bool:
    return sum(map(str.isdigit, cell)) > 5


_NO_HINTS = Hints(None, None, 1, None)
_DAY = Field(cells.day_in_either_order, is_vital=True)
_MONEY = Field(partial(money, _NO_HINTS), is_vital=True)
FIELDS = {
    "ref": Field(cells.ref, is_vital=True),
    "unit": Field(cells.ref, is_vital=True),
    **dict.fromkeys(("building", "address"), Field(cells.name, is_vital=True)),
    **dict.fromkeys(("district", "city", "landlord", "agent"), Field(cells.words_only)),
    "type": Field(partial(cells.meaning, TYPES)),
    "bedrooms": Field(lambda cell: int(numbers.rooms(cell))),
    **dict.fromkeys(("tenant", "name"), Field(cells.words_only, is_vital=True)),
    **dict.fromkeys(("phone", "landlord_phone"), Field(str, suits=lambda column: column.share(_has_digits) >= HALF)),
    "email": Field(emails.checked),
    **dict.fromkeys(("starts", "ends"), Field(cells.day_in_either_order, is_vital=True, must_be_clear=True)),
    "last_day": _DAY,
    "months": Field(partial(months, "months")),
    "rent": Field(partial(money, _NO_HINTS), is_vital=True, must_be_clear=True),
    "value": _MONEY,
    "currency": Field(_currency, is_vital=True),
    "period": Field(_period, is_vital=True),
    "cheques": Field(cheques, is_vital=True),
    "schedule": Field(str),
    "deposit": Field(partial(deposit, _NO_HINTS)),
    "registration": Field(_registration),
    "yearly_rise": Field(yearly_rise, is_vital=True),
    "status": Field(partial(cells.meaning, STATUSES)),
    # These come as "Cheque 1 date", "Cheque 1 amount", "Cheque 2 date" and so on.
    "cheque_day": _DAY,
    "cheque_amount": _MONEY,
    "cheque_number": Field(cells.ref),
}


def understand(table: Table, mapped: Mapping[str, str]) -> Layout:
    columns = layout.profile(table)
    of_cheques = [Use(name, column) for column in columns if (name := _part_of_a_cheque(column))]
    taken = {use.column.at for use in of_cheques}
    free = [Column(each.at, each.header, ()) if each.at in taken else each for each in columns]
    understood = layout.assign(free, HEADERS, FIELDS, mapped, lambda *bid: bid[-1])
    understood.uses += [use for use in of_cheques if free[use.column.at] in understood.unused]
    return understood


def reader_for(use: Use, order: str | None, countries: tuple[str | None, ...]) -> Callable[[str], Any]:
    header, hints = use.column.header, Hints.of(use.column.header)
    readers: dict[str, Callable[[str], Any]] = {
        **dict.fromkeys(DAYS, partial(day, order)),
        **dict.fromkeys(("rent", "value", "cheque_amount"), partial(money, hints)),
        **dict.fromkeys(("phone", "landlord_phone"), lambda cell: phones.all_in(countries, cell)[0]),
        "deposit": partial(deposit, hints),
        "months": partial(months, header),
    }
    read = readers.get(use.field, FIELDS[use.field].read)
    return (lambda cell: [read(cell)]) if use.field.startswith("cheque_") else read


def _part_of_a_cheque(column: Column) -> str | None:
    header = spaced(column.header)
    if not (column.sample and _ONE_CHEQUE.search(header) and _WHICH.search(header)):
        return None
    if _OF_A_NUMBER.search(header):
        return "cheque_number"
    is_of_days = re.search("date|تاريخ", header) or column.share(_is_written_as_a_day) >= HALF
    if is_of_days:
        return "cheque_day"
    return "cheque_amount" if column.readable_share(_MONEY.read) >= HALF else None


def _is_written_as_a_day(cell: str) -> bool:
    return not cell.isdecimal() and bool(cells.day_in_either_order(cell))
