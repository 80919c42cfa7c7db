"""Which column holds what. A header proposes, and the column's values must agree."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from tools.kit.homes import property_type
from tools.kit.results import Refusal
from tools.language import numbers, vocabulary
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.language.vocabulary import AREAS, CURRENCIES, PERIODS, PURPOSES, SCALES, TOTALS, TYPES, Lexicon
from tools.listings.sheet import values
from tools.sheets import cells
from tools.sheets.tables import Row, Table

SAMPLE = 300
_HEADERS = vocabulary.load("headers")
_SYNONYMS: dict[str, list[str]] = {field: list(map(key, each)) for field, each in _HEADERS["fields"].items()}
_ABOUT_SOMETHING_ELSE = Lexicon({"other": _HEADERS["other"]})
FIELDS = tuple(_SYNONYMS)
# Words like "name", "date" and "for" say too little to be trusted inside a longer header.
_FOUND_INSIDE_HEADERS = (
    "price",
    "rent",
    "bedrooms",
    "bathrooms",
    "size",
    "city",
    "district",
    "description",
    "photo",
    "url",
)


def _price(cell: str) -> numbers.Money:
    if (found := numbers.money(cell)).amount is None:
        raise ValueError(_("it holds no amount"))
    return found


def _words(cell: str) -> str:
    if not any(letter.isalpha() for letter in cell) or (cell[0].isdigit() and _fits(numbers.area, [cell])):
        raise ValueError(_("it is a number"))
    return cell


READERS: dict[str, Callable[[str], Any]] = {
    "ref": cells.ref,
    "price": _price,
    "rent": _price,
    "currency": lambda cell: cell.upper() if re.fullmatch("[A-Z]{3}", cell) else cells.meaning(CURRENCIES, cell),
    "period": partial(cells.meaning, PERIODS),
    "purpose": partial(cells.meaning, PURPOSES),
    "status": partial(values.status, ""),
    "type": lambda cell: property_type(cells.name(_words(cell))),
    "bedrooms": values.bedrooms,
    "bathrooms": numbers.rooms,
    "size_unit": lambda cell: float(cells.meaning(AREAS, cell)),
    "size": numbers.area,
    "latitude": partial(cells.degrees, 90),
    "longitude": partial(cells.degrees, 180),
    "photo": cells.url,
    "url": cells.url,
    "listed": partial(cells.day, "dmy"),
    **dict.fromkeys(("city", "district", "location"), lambda cell: cells.name(_words(cell))),
    **dict.fromkeys(("address", "title", "description"), str),
}


class Hints(NamedTuple):
    """What a header such as "Monthly rent (EGP thousands)" says of its values."""

    currency: str | None
    period: str | None
    scale: int
    unit: float | None

    @classmethod
    def of(cls, header: str) -> "Hints":
        words = key(header)
        scale = next((found for word in words.split() if word.isalpha() and (found := SCALES.exactly(word))), None)
        unit = AREAS.within(re.sub(r"\d", "", words))
        thousands = 1000 if "000" in words.split() else 1
        return cls(
            CURRENCIES.within(words), PERIODS.within(words), int(scale or thousands), float(unit) if unit else None
        )


def scorer(mapped: dict[str, str]) -> Callable[[Row], int]:
    named = set(map(key, mapped.values())) - {""}
    return lambda row: sum(key(cell) in named or bool(_proposals(cell)) for cell in set(row[:200]) if len(cell) < 200)


def understand(table: Table, mapped: dict[str, str]) -> dict[str, int]:
    """Each field's column. A field mapped to nothing is left without one."""
    columns = {field: _named(table.headers, header) for field, header in mapped.items() if header}
    step = max(1, len(table.rows) // SAMPLE)
    samples = [
        [cell for row in table.rows[::step] if at < len(row) and not cells.is_blank(cell := row[at].strip())]
        for at in range(len(table.headers))
    ]
    proposals = sorted(
        (rank, FIELDS.index(field), at)
        for at, header in enumerate(table.headers)
        for field, rank in _proposals(header).items()
        if field not in mapped and _suits(field, samples[at], rank)
    )
    for rank, index, at in proposals:
        if (field := FIELDS[index]) in columns or at in columns.values():
            continue
        twins = [each for *same, each in proposals if same == [rank, index] and each not in columns.values()]
        if len({tuple(samples[each]) for each in twins}) > 1 and field in ("ref", "price", "rent", "size", "bedrooms"):
            names = joined(
                _(" and "),
                [_("{header!r} (column {number})", header=table.headers[each], number=each + 1) for each in twins],
            )
            raise Refusal(
                _(
                    "{names} could each be the {field}. Choose with map, as in {field}={number}.",
                    names=names,
                    field=field,
                    number=twins[0] + 1,
                )
            )
        columns[field] = at
    if "type" not in columns and "type" not in mapped:
        unused = (at for at, sample in enumerate(samples) if at not in columns.values() and _names_types(sample))
        if (first := next(unused, None)) is not None:
            columns["type"] = first
    return dict(sorted(columns.items(), key=lambda each: each[1]))


def is_about(field: str, header: str) -> bool:
    return field in _proposals(header)


def _named(headers: Row, wanted: str) -> int:
    """By header, or by number from 1."""
    for same in (lambda header: header == wanted, lambda header: key(header) == key(wanted)):
        if found := [at for at, header in enumerate(headers) if same(header)]:
            return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(headers):
        return int(wanted) - 1
    raise Refusal(
        _("There is no column {wanted!r}. The columns are: {headers}.", wanted=wanted, headers=joined(", ", headers))
    )


@lru_cache(maxsize=4096)
def _proposals(header: str) -> dict[str, tuple[int, int]]:
    """The fields that a header may stand for, each with a rank: the lower, the surer."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header)
    whole = key(spaced)
    bare = key(re.sub(r"[(\[].*", "", spaced))
    for lexicon in (CURRENCIES, PERIODS, AREAS):
        bare = lexicon.take(bare)[1] or bare
    unitless = PERIODS.take(whole.replace("per ", "", 1))
    is_rate = "/" in header and bool(AREAS.within(header.partition("/")[2].rstrip("2²)")))
    is_other = is_rate or _ABOUT_SOMETHING_ELSE.within(unitless[1] if unitless[0] else whole)
    found = {}
    for field, synonyms in _SYNONYMS.items():
        squeezed = [each.replace(" ", "") for each in synonyms]
        inside = [at for at, each in enumerate(synonyms) if f" {each} " in f" {whole} " and _is_telling(each)]
        if whole.replace(" ", "") in squeezed and not is_rate:
            found[field] = (0, squeezed.index(whole.replace(" ", "")))
        elif bare in synonyms and (not is_other or field == "url"):
            found[field] = (0, synonyms.index(bare))
        elif inside and not is_other and field in _FOUND_INSIDE_HEADERS and len(whole.split()) <= 5:
            found[field] = (1, inside[0])
    # "Price sqft" is a rate too. A lone "m" is millions.
    if AREAS.within(re.sub(r"\b[mم]\b(?! 2)", "", whole)):
        return {field: rank for field, rank in found.items() if field not in ("price", "rent")}
    return found


def _is_telling(synonym: str) -> bool:
    return len(synonym) > 2 and synonym not in TOTALS


def _suits(field: str, sample: Sequence[str], rank: tuple[int, int]) -> bool:
    if not sample:
        return False
    if field == "ref":
        return len(set(sample)) > min(len(sample) / 10, 1) or len(sample) < 10
    if field == "status":  # Or it is about finishing, or delivery.
        return any(_fits(READERS[field], [cell]) for cell in sample)
    if field in ("price", "rent") and rank[0] == 0:  # So that a price that cannot be read is reported, not set aside.
        return True
    if field == "purpose" and _names_types(sample):
        return False
    return _fits(READERS[field], sample)


def _fits(reader: Callable[[str], Any], sample: Sequence[str]) -> bool:
    understood = 0
    for cell in sample:
        try:
            reader(cell)
        except ValueError:
            continue
        understood += 1
    return understood >= len(sample) / 2


def _names_types(sample: Sequence[str]) -> bool:
    return sum(len(cell) < 40 and bool(TYPES.within(cell)) for cell in sample) > 0.8 * len(sample)
