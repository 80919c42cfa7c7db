"""The types of arguments that describe a home. A listing, a search and a customer's needs all use them."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator

from tools.kit import finders
from tools.kit.arguments import Amount, Count, Line, Size, spelled_as
from tools.kit.finding import Finder, Found, Reading
from tools.language import speech
from tools.language.phrases import _
from tools.language.text import key
from tools.language.vocabulary import PERIODS, PURPOSES, STATUSES, TYPES

PURPOSE_NAMES = {"sale": _("for sale"), "rent": _("for rent")}
_TYPE_NAMES = {
    str(name): name
    for name in (
        *(_("apartment"), _("studio"), _("duplex"), _("penthouse"), _("villa"), _("townhouse"), _("twin house")),
        *(_("house"), _("bungalow"), _("chalet"), _("building"), _("land")),
        *(_("shop"), _("office"), _("clinic"), _("warehouse")),
    )
}


def type_name(stored: str) -> str:
    """A type that is not one of ours is the firm's own word."""
    return _TYPE_NAMES.get(stored, stored)


def property_type(text: str) -> str:
    return TYPES.within(text) or key(text)


def written_types(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for found in finders.in_lexicon(TYPES, reading):
        written = " ".join(message.key(at) for at in found.words)
        before = message.before(found.words[0])
        is_in_the = message.term(before) == "in" and message.key(before + 1) == "the"  # "A couple in the office"
        is_a_landmark = is_in_the or message.term(before) in ("with", "far", "at", "to")
        if written not in speech.NOT_TYPES and not (is_a_landmark and written.isascii()):
            yield found


BUDGETS = Finder(finders.amounts, field="price")
BEDROOMS = Finder(finders.bedrooms, field="bedrooms")
BATHROOMS = Finder(finders.bathrooms, field="bathrooms")
SIZES = Finder(finders.sizes, field="size")

PropertyType = Annotated[
    Line,
    AfterValidator(property_type),
    Finder(written_types, _("Which type of property?"), field="type", novelty=2, is_a_plain_noun=True),
]
Purpose = Annotated[Literal["sale", "rent"], spelled_as(PURPOSES)]
Period = Annotated[Literal["month", "year", "week", "day"], spelled_as(PERIODS), Finder(finders.periods, field="price")]
Status = Annotated[Literal["available", "under_offer", "sold", "rented", "off_market"], spelled_as(STATUSES)]
Bedrooms = Annotated[Count, BEDROOMS]
Bathrooms = Annotated[Count, BATHROOMS]
Area = Annotated[Size, SIZES]

MinPrice = Annotated[Amount, BUDGETS.taking("min")]
MaxPrice = Annotated[Amount, BUDGETS.taking("max", None)]
MinBedrooms = Annotated[Count, BEDROOMS.taking("min")]
MaxBedrooms = Annotated[Count, BEDROOMS.taking("max")]
WantedBedrooms = Annotated[Count, BEDROOMS.taking("min", None)]
MinBathrooms = Annotated[Count, BATHROOMS.taking("min", None)]
MinSize = Annotated[Size, SIZES.taking("min", None)]
MaxSize = Annotated[Size, SIZES.taking("max")]
