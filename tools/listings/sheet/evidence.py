"""Signs that a column does not hold what its header, or its words alone, suggest."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from statistics import median

from tools.language import numbers, vocabulary
from tools.language.text import key
from tools.language.vocabulary import AMENITIES, SALE_TYPES, STATUSES, Lexicon
from tools.listings import values
from tools.listings.headers import HEADERS
from tools.sheets.headers import MISSPELT, STATED_PERCENTAGE, Hints, spaced
from tools.sheets.layout import HALF, MOST, MOST_FORMS, Column

SMALLEST_HOME = 15  # Square metres.
LARGEST_INSTALMENT = 25  # Per cent of a price.
_WORDS = vocabulary.load("headers")["listings"]
_EXTRAS = Lexicon({"extra": _WORDS["extras"]})
_NOTES = frozenset(map(key, _WORDS["notes"]))


def is_of_notes(column: Column) -> bool:
    return key(column.header) in _NOTES


def is_of_an_extra(column: Column) -> bool:
    """Whether it says of a photo, a lift or the like that there is one, or that there is none."""
    header = spaced(column.header)
    names_one = _EXTRAS.within(header) or AMENITIES.all_within(header).difference(SALE_TYPES.names)
    return bool(names_one) and not column.share(_says_it_is_taken) and column.share(_is_yes_or_no) > 0


def is_of_something_elses_availability(column: Column, columns: Sequence[Column]) -> bool:
    """Whether its "available" is not said of the listing: it is of an extra, or another column is surely the status."""
    if is_of_an_extra(column):
        return True
    if not key(column.header) or "status" in HEADERS.evidence(column.header) or column.share(_says_it_is_taken):
        return False
    others = (each for each in columns if each is not column and each.sample)
    return any(each.share(_says_it_is_taken) or _is_plainly_the_status(each) for each in others)


def is_of_zone_numbers(column: Column, columns: Sequence[Column]) -> bool:
    """Whether a bare "Area" numbers the zones: it is too small for a home, or another column is more like a size."""
    if "district" not in HEADERS.evidence(column.header) or _has_a_unit(column):
        return False
    rivals = (each for each in columns if each is not column and "size" in HEADERS.evidence(each.header))
    if any(_is_more_like_the_size(each, column) for each in islice(rivals, MOST_FORMS)):
        return True
    return _usual_size(column) < SMALLEST_HOME and not any(map(_is_of_size_units, columns))


def is_a_series_of_codes(column: Column, columns: Sequence[Column]) -> bool:
    """Whether its codes are on nearly every row and mostly start alike, unlike postcodes, blocks and models."""
    starts = {re.split(r"[^A-Za-z]", cell)[0] for cell in column.sample}
    is_on_every_row = len(column.sample) >= MOST * max(len(each.sample) for each in columns)
    return is_on_every_row and len(starts) <= len(column.sample) * HALF and min(map(len, column.sample)) > 3


def is_of_a_large_share(column: Column) -> bool:
    """Whether it is like "Instalments (80%)", which is what all of them come to."""
    stated = STATED_PERCENTAGE.search(column.header)
    return bool(stated and (numbers.percentage(stated[0]) or 0) > LARGEST_INSTALMENT)


def is_of_a_price(column: Column) -> bool:
    return not HEADERS.evidence(column.header).keys().isdisjoint(("price", "rent"))


def _is_yes_or_no(cell: str) -> bool:
    return values.is_a_flag(cell) or STATUSES.within(cell) in ("available", "off_market")


def _says_it_is_taken(cell: str) -> bool:
    return len(cell) < 30 and STATUSES.exactly(cell) in ("sold", "rented", "under_offer")


def _is_plainly_the_status(column: Column) -> bool:
    is_named_so = HEADERS.evidence(column.header).get("status", 0) >= MISSPELT
    return is_named_so and column.share(STATUSES.exactly) >= MOST


def _is_more_like_the_size(rival: Column, area: Column) -> bool:
    """Sizes vary more than zones do. Between equals a unit decides, unless it may measure only a part of the home."""
    if (
        _variety(rival) + _has_a_unit(rival) <= _variety(area)
        or is_of_a_price(rival)
        or area.fills_the_gaps_of([rival])
    ):
        return False
    if (usual := _usual_size(rival)) < 2 * SMALLEST_HOME:
        return False
    is_of_the_whole = HEADERS.evidence(rival.header)["size"] >= MISSPELT or usual >= MOST * _usual_size(area)
    return _variety(rival) > _variety(area) or is_of_the_whole


def _is_of_size_units(column: Column) -> bool:
    return "size_unit" in HEADERS.evidence(column.header)


def _has_a_unit(column: Column) -> bool:
    return bool(Hints.of(column.header).unit or column.share(values.is_a_size_with_its_unit))


def _variety(column: Column) -> int:
    return len(set(column.sample))


def _usual_size(column: Column) -> float:
    unit, sizes = Hints.of(column.header).unit or 1, []
    for cell in column.sample:
        with suppress(ValueError):
            sizes.append(numbers.area(cell, unit))
    return median([each for each in sizes if each] or [0])
