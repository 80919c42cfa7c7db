"""Types for tools' arguments. Each takes what a model or a person would write, and says what is wrong with the rest."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import time
from decimal import Decimal
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    PlainValidator,
    TypeAdapter,
    WithJsonSchema,
)

from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.finding import Finder
from tools.kit.results import Refusal
from tools.language import dates, emails, numbers, shares, times
from tools.language.phrases import _
from tools.language.text import one_line, words
from tools.language.vocabulary import CURRENCIES, WEEKDAYS, Lexicon
from tools.language.wording import SQUARE_FOOT

_AMOUNT: TypeAdapter[Decimal] = TypeAdapter(Annotated[Decimal, Field(ge=0, lt=numbers.MAX_PRICE)])
_SIZE: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(ge=0, le=1e9)])


def _day(text: str) -> str:
    if named := WEEKDAYS.exactly(text):
        return named
    day = None
    if len(words(text)) <= 3 and re.search(r"\d{4}", text):  # One date, with its year in full.
        with suppress(ValueError):
            day = dates.read(text, dates.order_of([text]))
    if not day:
        raise ValueError(_("write YYYY-MM-DD, today, tomorrow, yesterday or a weekday"))
    if not 2000 <= day.year <= 2100:
        raise ValueError(_("the year is out of range"))
    return day.isoformat()


def _time(value: Any) -> time:
    with suppress(ValueError):
        said = times.read(str(value))
        # "9:30" is on the 24-hour clock, but "5:30" is seldom meant so, and "9" says nothing.
        if not said.is_open or (said.has_minutes and said.at == said.in_working_hours):
            return said.at
    raise ValueError(_("write HH:MM on the 24-hour clock, like 17:00"))


class Sum(Decimal):
    """An amount, with whatever was written beside it, as in "$900 a month"."""

    currency: str | None = None
    period: str | None = None

    def require(self, currency: str, period: str) -> None:
        for written, actual in ((self.currency, currency), (self.period, period)):
            if written and actual and written != actual:
                raise Refusal(
                    _(
                        "That amount says {written}, and the listing says {actual}. Nothing is converted.",
                        written=written,
                        actual=actual,
                    )
                )


class Portion(str):
    """A percentage, or an amount that remembers the currency that it was written in."""

    written = Sum(0)

    def require(self, currency: str) -> None:
        self.written.require(currency, "")


def portion(text: str) -> Portion:
    found = Portion(shares.read(text))
    if not found.endswith("%"):
        found.written = amount(text)
    return found


def amount(value: Any) -> Sum:
    if isinstance(value, str) and numbers.percentage(value) is not None:
        raise ValueError(_("it is a percentage, and an amount is needed"))
    written = numbers.money(value) if isinstance(value, str) else numbers.Money(None)
    found = Sum(_AMOUNT.validate_python(written.amount or value))
    found.currency, found.period = written.currency, written.period
    return found


class Extent(float):
    """A size. One that was written with its unit is in m², and a bare number is in the firm's own unit."""

    has_unit = False

    def in_m2(self, firms_unit: str) -> float:
        return round(self * SQUARE_FOOT, 2) if firms_unit == "sqft" and not self.has_unit else float(self)


def _size(value: Any) -> Extent:
    size = Extent(_SIZE.validate_python((numbers.area(value) or 0) if isinstance(value, str) else value))
    size.has_unit = isinstance(value, str) and any(letter.isalpha() for letter in value)
    return size


email = emails.checked


def _currency(text: str) -> str:
    code = CURRENCIES.exactly(text) or text.upper()
    if not re.fullmatch("[A-Z]{3}", code):
        raise ValueError(_("write a code like EGP"))
    return code


def several(value: Any) -> Any:
    return value if isinstance(value, list) else [part.strip() for part in str(value).split(",")]


def _percentage(value: Any) -> Any:
    written = numbers.percentage(value) if isinstance(value, str) else None
    return value if written is None else written


def _with_commas(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def alternatives(listed: str) -> list[str]:
    """The parts of "Maadi, Zamalek or Dokki"."""
    return [part.strip() for part in re.split("[,،;]| or | أو | او ", listed) if part.strip()]


def pairs_in(option: str, pairs: Sequence[str], allowed: Collection[str]) -> dict[str, str]:
    found = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        name = name.strip().lower()
        if not equals or name not in allowed:
            about = {"option": option, "pair": pair, "fields": ", ".join(allowed)}
            raise Refusal(_("{option} takes FIELD=VALUE, not {pair!r}. The fields are: {fields}.", **about))
        found[name] = value.strip()
    return found


def spelled_as(lexicon: Lexicon) -> BeforeValidator:
    return BeforeValidator(lambda value: lexicon.exactly(str(value)) or value)


def about(description: str) -> Any:
    return Field(description=description)


DAYS = Finder(finders.days, _("Which day?"), is_name=True)

Line = Annotated[str, Field(min_length=1, max_length=300), AfterValidator(one_line)]
Text = Annotated[str, Field(min_length=1, max_length=8000)]
WebAddress = Annotated[str, Field(min_length=1, max_length=4000)]
Lines = Annotated[list[Line], BeforeValidator(several), Field(max_length=30)]
Id = Annotated[int, Field(ge=1, lt=2**63)]
Count = Annotated[int, Field(ge=0, le=200)]
Percent = Annotated[float, Field(ge=0, le=100), BeforeValidator(_percentage)]
Several = Annotated[Line, BeforeValidator(_with_commas)]
# Colleagues, of whom a large firm may name all its agents at once: as a list, or as one text with commas.
Names = Annotated[list[Line], BeforeValidator(several), Field(max_length=500)]
ListedNames = Annotated[
    str, Field(min_length=1, max_length=12_000), AfterValidator(one_line), BeforeValidator(_with_commas)
]
Size = Annotated[Extent, PlainValidator(_size), WithJsonSchema({"type": "number"})]
Share = Annotated[
    Portion,
    GetPydanticSchema(lambda _type, schema_of: schema_of(Line)),
    AfterValidator(portion),
    about('"10%" or an amount'),
]
Pairs = Annotated[list[Line], BeforeValidator(lambda one: [one] if isinstance(one, str) else one), Field(max_length=30)]
Amount = Annotated[
    Sum, PlainValidator(amount), WithJsonSchema({"type": "number"}), Finder(finders.prices, _("How much?"))
]
Day = Annotated[
    Line,
    AfterValidator(_day),
    about("YYYY-MM-DD, today, tomorrow, yesterday or a weekday"),
    Input(_("Date"), "date"),
    DAYS.taking(None, "to"),
]
FirstDay = Annotated[Day, DAYS.taking(None, "min")]
LastDay = Annotated[Day, about("last day of a range"), DAYS.taking("to", "max")]
ClockTime = Annotated[
    time,
    BeforeValidator(_time),
    WithJsonSchema({"type": "string", "description": "HH:MM"}),
    Input(_("Time"), "time"),
    Finder(finders.times, _("At what time?")),
]
Email = Annotated[
    Line, AfterValidator(email), Input(_("Email")), Finder(finders.emails, _("Which email address?"), is_name=True)
]
Phone = Annotated[
    Line, Input(_("Phone")), Finder(finders.phones, _("Which phone number?"), is_name=True, is_a_subject=True)
]
Currency = Annotated[Line, AfterValidator(_currency), Finder(finders.currencies, _("Which currency?"), field="price")]
NOTES = Finder(finders.text_after("note"), is_text=True)
Note = Annotated[Text, Input(_("Note"), "paragraph"), NOTES]
