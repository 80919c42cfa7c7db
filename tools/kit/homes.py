"""The types of arguments that describe a home. A listing, a search and a customer's needs all use them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tools.kit import finders
from tools.kit.arguments import Amount, Count, Line, Several, Size, about, alternatives, spelled_as
from tools.kit.finding import Finder, Found, Reading
from tools.language import speech
from tools.language.bounds import bound_around
from tools.language.phrases import _
from tools.language.text import key
from tools.language.vocabulary import AMENITIES, FINISHINGS, FLOORS, FREQUENCIES, PERIODS, PURPOSES, STATUSES, TYPES

GROUND_FLOOR = "ground floor"
PURPOSE_NAMES = {"sale": _("for sale"), "rent": _("for rent")}
_FLOOR_WORDS = re.compile(r"\b(?:the|floors?|(?:ال)?(?:دور|طابق))\b")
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


def property_types(several: str) -> str:
    return ", ".join(dict.fromkeys(each for part in alternatives(several) for each in _types_in(part)))


def _types_in(text: str) -> list[str]:
    """Of "villas and chalets" both are meant, and of "duplex apartment" the first."""
    return [property_type(part) for part in re.split(r" and | و ?|/", text) if part.strip()]


def exclusions(several: str) -> str:
    """Types and the ground floor get their usual names. Anything else is a place, and stays as it was written."""
    return ", ".join(dict.fromkeys(map(_exclusion, alternatives(several))))


def _exclusion(text: str) -> str:
    is_the_ground = FLOORS.exactly(_FLOOR_WORDS.sub("", key(text))) == "0"
    return GROUND_FLOOR if is_the_ground else TYPES.exactly(text) or text


def amenities_named(reading: Reading) -> list[Found]:
    found = finders.in_lexicon(AMENITIES, reading)
    return [each for each in found if reading.message.term(each.words[-1] + 1) != "city"]  # Garden City


def written_finishings(reading: Reading) -> Iterator[Found]:
    for found in finders.in_lexicon(FINISHINGS, reading):
        is_of_payments = FREQUENCIES.exactly(f"semi {reading.message.key(found.words[-1] + 1)}") == "half_year"
        is_vague = len(found.words) == 1 and reading.message.key(found.words[0]) in ("full", "fully", "كامل", "طوب")
        if not is_vague and not is_of_payments:
            yield found


def written_floors(reading: Reading) -> Iterator[Found]:
    """One floor is both the least and the most."""
    message = reading.message
    for at in message.places_of("floor") + message.places_of_words("دور"):  # That is also "search".
        beside = [each for each in reading.quantities if each.unit == "floor" and abs(each.start - at) < 6]
        said = [(int(each.value), each.bound, each.words) for each in beside]
        for place in (at - 1, at + 1) if not said else ():
            if (spelled := FLOORS.exactly(message.key(place))) and len(message.key(place)) > 2:
                said.append((int(spelled), *bound_around(message, range(min(at, place), max(at, place) + 1))))
        for floor, bound, words in said:
            for role in [bound] if bound else ["min", "max"]:
                yield Found(floor, sorted({at, *words}), role=role, is_shared=True)


def written_types(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for found in finders.in_lexicon(TYPES, reading):
        written = " ".join(message.key(at) for at in found.words)
        before = message.before(found.words[0])
        is_in_the = message.term(before) == "in" and message.key(before + 1) == "the"  # "A couple in the office"
        is_a_landmark = is_in_the or message.term(before) in ("with", "far", "at", "to")
        is_a_firm = found.value == "office" and message.term(before) in ("from", "to")
        if written not in speech.NOT_TYPES and not (is_a_landmark and written.isascii()) and not is_a_firm:
            yield found


BUDGETS = Finder(finders.amounts, field="price")
BEDROOMS = Finder(finders.bedrooms, field="bedrooms")
BATHROOMS = Finder(finders.bathrooms, field="bathrooms")
SIZES = Finder(finders.sizes, field="size")
UNSAID = Finder(finders.nothing)  # For an argument whose words another takes.
FLOOR = Finder(written_floors, field="floor")
TYPE = Finder(written_types, _("Which type of property?"), field="type", novelty=2, is_a_plain_noun=True)

PropertyType = Annotated[Line, AfterValidator(property_type), TYPE]
PropertyTypes = Annotated[
    Several, AfterValidator(property_types), about("one or several, in the user's words"), TYPE.several()
]
Finishing = Annotated[
    Literal["finished", "semi_finished", "core_and_shell"],
    spelled_as(FINISHINGS),
    Finder(written_finishings, field="finishing"),
]
Purpose = Annotated[Literal["sale", "rent"], spelled_as(PURPOSES)]
Period = Annotated[Literal["month", "year", "week", "day"], spelled_as(PERIODS), Finder(finders.periods, field="price")]
Status = Annotated[Literal["available", "under_offer", "sold", "rented", "off_market"], spelled_as(STATUSES)]
Bedrooms = Annotated[Count, replace(BEDROOMS, steps=finders.bedroom_steps)]
Bathrooms = Annotated[Count, BATHROOMS]
Area = Annotated[Size, SIZES]

MinPrice = Annotated[Amount, BUDGETS.taking("min")]
MaxPrice = Annotated[Amount, replace(BUDGETS, steps=finders.amount_steps).taking("max", None)]
MinBedrooms = Annotated[Count, BEDROOMS.taking("min")]
MaxBedrooms = Annotated[Count, BEDROOMS.taking("max")]
WantedBedrooms = Annotated[Count, BEDROOMS.taking("min", None)]
MinBathrooms = Annotated[Count, BATHROOMS.taking("min", None)]
MinSize = Annotated[Size, SIZES.taking("min", None)]
MaxSize = Annotated[Size, SIZES.taking("max")]
MinFloor = Annotated[int, Field(ge=-5, le=200), about("0 is the ground"), FLOOR.taking("min")]
MaxFloor = Annotated[int, Field(ge=-5, le=200), FLOOR.taking("max")]
