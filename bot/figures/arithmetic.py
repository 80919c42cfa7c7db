"""What a model may rightly work out from its results: a gap, a total, an average, a share, another period's amount."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations, islice, pairwise, permutations, product
from typing import NamedTuple

from bot.figures.records import Records
from bot.figures.rows import Field, Row, groups_of
from tools.language.figures import Time
from tools.language.rounded_numbers import Number
from tools.language.wording import SQUARE_FOOT

MOST_OPERANDS = 24  # Enough figures, combined in enough ways, would bear out any number at all.
_LAST_YEAR = 2100  # A bare number above it is no year.
_A_YEAR = {"year": 1, "half_year": 2, "quarter": 4, "month": 12, "week": 52, "day": 365}

Values = dict[Field, Number]


class Operands(NamedTuple):
    own: Sequence[Field]  # Of the rows in question.
    others: Sequence[Field] = ()  # What the answer has quoted, totals, and the user's figures.
    sides: Sequence[Sequence[Field]] = ()  # Each has one of a sum's operands. The first is of the figure's subject.

    def allow(self, one: Field, other: Field) -> bool:
        is_alike = one.name == other.name or one.row is other.row or other.row not in one.row.siblings
        return is_alike and all(one in side or other in side for side in self.sides)


def is_worked_out(said: Number, sums: set[str], operands: Operands, records: Records) -> bool:
    """By one of some kinds of sum, which go by the names of their words in `prose.toml`."""
    fields = [*operands.own, *operands.others]
    numbers = {each: each.value for each in fields if isinstance(each.value, Number) and each.value.value}
    if said.unit == "duration":
        slack = max(said.high - said.value, said.value / 5 if said.hedge else 0)
        return any(abs(days - said.value) <= slack for days in _durations(numbers, fields, sums, records.today))
    like = said._replace(unit="amount" if said.unit in ("number", "percent") else said.unit, period=None)
    values = {each: it for each, it in numbers.items() if it.unit == like.unit or it.value > _LAST_YEAR}
    values = {each: number for each, number in values.items() if records.is_measured_alike(like, each)}
    if said.unit == "percent":
        if "gap" not in sums:  # A bare share of a target is the part that is reached.
            values = {each: number for each, number in values.items() if not each.name.startswith("left_to_")}
        unit = "size" if "of_size" in sums else "count" if "of_counts" in sums else None
        values |= {each: number for each, number in numbers.items() if number.unit == unit}
    operands = operands._replace(sides=[side for side in operands.sides if any(each in values for each in side)])
    if said.unit == "percent":
        return any(map(said.could_be, _percentages(values, operands, sums)))
    rates = {each: rate for each in values if (rate := _per(said.period or "year", each, values[each]))}
    its = operands.sides[0] if operands.sides else operands.own
    results = [rates[each].value for each in its if each in rates and numbers[each].period != said.period]
    results += [*_sums(sums, rates, operands), *_sums(sums, {} if said.period else values, operands)]
    if like.unit == "amount" and not sums.isdisjoint({"share", "total"}):
        results += _parts_and_multiples(_few(rates if said.period else values), numbers, sums)
    return any(said.low <= each * 1.00001 and each <= said.high * 1.00001 for each in results)  # Operands are rounded.


def _few(values: Values) -> Values:
    """The first few, and of a schedule's equal instalments only two."""
    alike: dict[tuple[str, float], list[Field]] = defaultdict(list)
    for each, number in values.items():
        alike[each.name, number.value].append(each)
    return {each: values[each] for some in islice(alike.values(), MOST_OPERANDS) for each in some[:2]}


def _sums(sums: set[str], values: Values, operands: Operands) -> Iterator[float]:
    for one, other in combinations(_few(values), 2):
        its, theirs = values[one].value, values[other].value
        if "gap" in sums and operands.allow(one, other):
            yield abs(its - theirs)
        is_counted_twice = "totals" in {one.row.key} ^ {other.row.key}
        if not sums.isdisjoint({"total", "midpoint"}) and not is_counted_twice:
            yield (its + theirs) / (2 if "midpoint" in sums else 1)
    if "column" in sums or "total" in sums:
        yield from (sum(it.values()) for side in (*operands.sides[:1], operands.own) for it in _columns(values, side))
    for column in _columns(values, operands.own):
        if "mean" in sums:
            yield sum(column.values()) / len(column)
        if "groups" in sums and not any(row.has_counts for row in column):
            yield from (sum(column[row] for row in rows) for rows in groups_of(list(column)) if len(rows) > 1)


def _columns(values: Values, fields: Sequence[Field]) -> list[dict[Row, float]]:
    """Each field's values over the rows."""
    columns: dict[object, dict[object, tuple[Row, float]]] = defaultdict(dict)
    for each in fields:
        if each in values and each.is_a_fact:
            columns[each.name, each.row.key][each.row.identity] = each.row, values[each].value
    return [dict(column.values()) for column in columns.values() if len(column) > 1 or len(values) == 1]


def _percentages(values: Values, operands: Operands, sums: set[str]) -> Iterator[float]:
    """A rise is measured against the smaller of two, and a fall against the larger."""
    for (one, part), (other, whole) in permutations(_few(values).items(), 2):
        if operands.allow(one, other) and (part.unit, part.period) == (whole.unit, whole.period):
            if "gap" in sums and sums & {"rising", "falling"} != {"falling" if part.value > whole.value else "rising"}:
                yield 100 * abs(whole.value - part.value) / whole.value
            if one.name != other.name or one.row.siblings is not other.row.siblings or part.value > 1.5 * whole.value:
                yield 100 * part.value / whole.value


def _per(period: str, known: Field, number: Number) -> Number | None:
    """An amount for another period, or for one unit of its row's size."""
    size = known.row.data.get("size")
    if period in _A_YEAR and number.period in _A_YEAR:
        return number._replace(value=number.value * _A_YEAR[number.period] / _A_YEAR[period])
    if period not in _A_YEAR and known.name == "price" and isinstance(size, int | float) and size:
        return number._replace(value=number.value / size * (SQUARE_FOOT if period == "sqft" else 1))
    if period == "sqft" and number.period == "m2":
        return number._replace(value=number.value * SQUARE_FOOT)
    return number if known.is_asked_for else None


def _parts_and_multiples(amounts: Values, numbers: Values, sums: set[str]) -> Iterator[float]:
    for (known, amount), (other, by) in product(amounts.items(), numbers.items()):
        if by.unit == "percent":
            changed = (100 - by.value, 100 + by.value) if sums & {"changed", "total"} else ()
            yield from (amount.value * share / 100 for share in (by.value, *changed))
        elif by.unit == "count" and by.value > 1 and other.row is known.row:
            yield from (amount.value * by.value, amount.value / by.value)
    yield from (each.value * _A_YEAR[each.period] for each in amounts.values() if each.period in _A_YEAR)


def _durations(numbers: Values, fields: Sequence[Field], sums: set[str], today: date) -> Iterator[float]:
    """In days: from today to a date, from one date or time to another, and an amount in months of rent."""
    dates = [each.value for each in fields if isinstance(each.value, date)]
    yield from (abs((each - today).days) for each in dates if (each - today).days <= (0 if "past" in sums else 365))
    yield from (abs((late - early).days) for early, late in pairwise(dates[:MOST_OPERANDS]))
    terms = [number.value for number in numbers.values() if number.unit == "duration" and "gap" in sums]
    yield from (abs(one - other) for one, other in combinations(terms[:MOST_OPERANDS], 2))
    times = (each.value for each in fields if not each.is_asked_for)
    minutes = sorted({minute for each in times if isinstance(each, Time) for minute in each.minutes})
    yield from ((late - early) / 1440 for early, late in combinations(minutes[:MOST_OPERANDS], 2))
    for (known, amount), (other, rent) in permutations(_few(numbers).items(), 2):
        if rent.period == "month" and other.row in known.row.lineage and amount.value <= 12 * rent.value:
            yield 30 * amount.value / rent.value
