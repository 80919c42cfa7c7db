"""What a model may rightly work out from its results: a gap, a total, an average, a share, another period's amount."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

from bot.figures.records import Field, Records
from tools.language.figures import Time
from tools.language.rounded_numbers import Number
from tools.language.wording import SQUARE_FOOT

MOST_OPERANDS = 24  # Enough figures, combined in enough ways, would bear out any number at all.
_LAST_YEAR = 2100  # A bare number above it is no year.
_A_YEAR = {"year": 1, "half_year": 2, "quarter": 4, "month": 12, "week": 52, "day": 365}

Values = dict[Field, Number]


class Operands(NamedTuple):
    own: Sequence[Field]  # Of the rows in question.
    others: Sequence[Field]  # What the answer has quoted, totals, and the user's figures.
    sides: Sequence[Sequence[Field]]  # Each has one of a sum's operands. The first is of the figure's subject.

    @property
    def its(self) -> Sequence[Field]:
        return self.sides[0] if self.sides else self.own

    def allow(self, one: Field, other: Field) -> bool:
        return _go_together(one, other) and all(one in side or other in side for side in self.sides)


def is_worked_out(said: Number, sums: set[str], operands: Operands, records: Records) -> bool:
    """By one of some kinds of sum, which go by the names of their words in `prose.toml`."""
    fields = [*operands.own, *operands.others]
    if said.unit == "duration":
        is_rough = said.hedge or said.high - said.value > 0.5  # In weeks, months or years.
        slack = max(said.high - said.value, said.value / 5 if is_rough else 0)
        return any(abs(days - said.value) <= slack for days in _durations(fields, sums, records.today))
    numbers = {each: each.value for each in fields if isinstance(each.value, Number) and each.value.value}
    like = said._replace(unit="amount" if said.unit in ("number", "percent") else said.unit, period=None)
    values = {each: number for each, number in numbers.items() if _is_an_operand(each, number, like, records)}
    if said.unit == "percent":
        if "gap" not in sums:  # A bare share of a target is the part that is reached.
            values = {each: number for each, number in values.items() if not each.name.startswith("left_to_")}
        unit = "size" if "of_size" in sums else "count" if "of_counts" in sums else None
        values |= {each: number for each, number in numbers.items() if number.unit == unit}
    operands = operands._replace(sides=[side for side in operands.sides if any(each in values for each in side)])
    if said.unit == "percent":
        return any(map(said.could_be, _percentages(values, operands, is_a_change="gap" in sums)))
    rates = {each: rate for each in values if (rate := _per(said.period or "year", each, values[each]))}
    results = [rates[each].value for each in operands.its if each in rates and numbers[each].period != said.period]
    results += [*_sums(sums, rates, operands), *_sums(sums, {} if said.period else values, operands)]
    if like.unit == "amount" and not sums.isdisjoint({"share", "total"}):
        results += _parts_and_multiples(_few(rates if said.period else values), numbers, sums)
    return any(said.low <= each * 1.00001 and each <= said.high * 1.00001 for each in results)  # Operands are rounded.


def _is_an_operand(known: Field, number: Number, like: Number, records: Records) -> bool:
    is_a_bare_amount = number.unit == "number" and not known.is_a_fact and number.value > _LAST_YEAR
    return (number.unit == like.unit or is_a_bare_amount) and records.is_measured_alike(like, known)


def _few(values: Values) -> Values:
    """The first few, and of a schedule's equal instalments only two."""
    alike: dict[tuple[str, float], list[Field]] = defaultdict(list)
    for each, number in values.items():
        alike[each.name, number.value].append(each)
    return {each: values[each] for some in islice(alike.values(), MOST_OPERANDS) for each in some[:2]}


def _sums(sums: set[str], values: Values, operands: Operands) -> Iterator[float]:
    for one, other in combinations(_few(values), 2):
        its, theirs = values[one], values[other]
        is_comparable = its.period == theirs.period or not (one.is_a_fact and other.is_a_fact)
        if "gap" in sums and is_comparable and operands.allow(one, other):
            yield abs(its.value - theirs.value)
        if not sums.isdisjoint({"total", "midpoint"}) and _go_together(one, other):
            yield (its.value + theirs.value) / (2 if "midpoint" in sums else 1)
    if "column" in sums or "total" in sums:
        yield from map(sum, [*_columns(values, operands.its), *_columns(values, operands.own)])
    if "mean" in sums:
        yield from (sum(each) / len(each) for each in _columns(values, operands.own))


def _go_together(one: Field, other: Field) -> bool:
    """The same field of two rows, two fields about one thing, or a field and a figure that is in no list."""
    its, theirs = one.row, other.row
    is_one_thing = its in theirs.lineage or theirs in its.lineage
    is_one_thing |= bool(its.ref) and its.ref == theirs.ref and its.siblings is not theirs.siblings
    return one.name == other.name or is_one_thing or min(len(its.siblings), len(theirs.siblings)) < 2


def _columns(values: Values, fields: Sequence[Field]) -> list[list[float]]:
    """Each field's values over the rows."""
    columns: dict[object, dict[object, float]] = defaultdict(dict)
    for each in fields:
        if each in values and each.is_a_fact:
            columns[each.name, each.row.key][each.row.data.get("ref") or each.row] = values[each].value
    return [list(column.values()) for column in columns.values() if len(column) > 1]


def _percentages(values: Values, operands: Operands, *, is_a_change: bool) -> Iterator[float]:
    for (one, part), (other, whole) in permutations(_few(values).items(), 2):
        if operands.allow(one, other) and (part.unit, part.period) == (whole.unit, whole.period):
            if is_a_change:
                yield 100 * abs(whole.value - part.value) / whole.value
            if one.name != other.name or one.row.siblings is not other.row.siblings or part.value > 1.5 * whole.value:
                yield 100 * part.value / whole.value
    for column in _columns(values, list(values)):
        yield from (100 * each / sum(column) for each in column if sum(column))


def _per(period: str, known: Field, number: Number) -> Number | None:
    """An amount for another period, or for one unit of its row's size."""
    size = known.row.data.get("size")
    if period in _A_YEAR and number.period in _A_YEAR:
        return number._replace(value=number.value * _A_YEAR[number.period] / _A_YEAR[period])
    if period not in _A_YEAR and (number.period == "m2" or (known.name == "price" and isinstance(size, int | float))):
        a_metre = number.value / (1 if number.period == "m2" else size or 1)
        return number._replace(value=a_metre * (SQUARE_FOOT if period == "sqft" else 1))
    return number if known.is_asked_for else None


def _parts_and_multiples(amounts: Values, numbers: Values, sums: set[str]) -> Iterator[float]:
    for (known, amount), (other, by) in product(amounts.items(), numbers.items()):
        if by.unit == "percent":
            changed = (100 - by.value, 100 + by.value) if sums & {"changed", "total"} else ()
            yield from (amount.value * share / 100 for share in (by.value, *changed))
        elif by.unit == "count" and by.value > 1 and other.row is known.row:
            yield from (amount.value * by.value, amount.value / by.value)
    yield from (each.value * _A_YEAR[each.period] for each in amounts.values() if each.period in _A_YEAR)


def _durations(fields: Sequence[Field], sums: set[str], today: date) -> Iterator[float]:
    """In days: from today to a date that is past or within a year, and from one time of day to another."""
    ahead = ((each.value - today).days for each in fields if isinstance(each.value, date))
    yield from (abs(days) for days in ahead if days <= (0 if "past" in sums else 365))
    times = (each.value for each in fields if not each.is_asked_for)
    minutes = sorted({minute for each in times if isinstance(each, Time) for minute in each.minutes})
    yield from ((late - early) / 1440 for early, late in combinations(minutes[:MOST_OPERANDS], 2))
