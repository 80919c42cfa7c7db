"""What a model may rightly work out from its results: a gap, a total, an average, a share."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, combinations, islice, permutations, product
from typing import Literal, get_args

from bot.agent.sources import Sources
from tools.language.figures import Code, Figure, Phone
from tools.language.prose import ENDS, STARTS, listed
from tools.language.rounded_numbers import Number, Unit

# Enough figures, combined in enough ways, would bear out any number at all.
MOST_OPERANDS = 12
FEW = 3

Cue = Literal["comparing", "adding", "averaging", "sharing"]
_CUES: dict[Cue, re.Pattern[str]] = {
    cue: re.compile(rf"{STARTS}(?:ال)?{listed(cue)}(?:ها|هم)?{ENDS}") for cue in get_args(Cue)
}


class Arithmetic:
    """The operands are the answer's own sound figures, and those of the listings that it names."""

    def __init__(self, sound: Sequence[Figure], sources: Sources, request: str) -> None:
        self.sound, self.sources = [each.meaning for each in sound], sources
        self.asked = "" if self._own("amount") else request  # "Just 20k" answers "what is the gap?".
        self._results: dict[tuple[Unit, Cue | None], set[float]] = {}

    def bears_out(self, number: Number, clause: str, *, is_of_a_listing: bool) -> bool:
        """The clause says which sum was done. A figure of many digits does not come out right by chance."""
        cues: list[Cue | None] = [cue for cue, words in _CUES.items() if words.search(f"{clause} {self.asked}")]
        if is_of_a_listing and number.unit != "percent":  # Then it is no total, and without a cue it is a quotation.
            cues = [cue for cue in cues if cue in ("comparing", "sharing")]
        else:
            is_precise = number.value != float(f"{number.value:.3g}")
            cues = [None, *(_CUES if is_precise else cues)]
        for cue in cues:
            if (number.unit, cue) not in self._results:
                self._results[number.unit, cue] = set(self._work_out(number.unit, cue))
            if any(map(number.could_be, self._results[number.unit, cue])):
                return True
        return False

    def _work_out(self, unit: Unit, cue: Cue | None) -> Iterator[float]:
        if unit == "number":
            for each in ("amount", "size", "count"):
                yield from self._work_out(each, cue) if cue or each == "amount" else ()
        elif unit == "percent":
            yield from self._percentages(is_a_change=cue == "comparing")
        elif cue == "comparing":
            yield from (abs(first - second) for first, second in combinations(self._widened(unit), 2))
        elif cue == "adding":
            yield from map(sum, combinations(self._widened(unit), 2))
            yield from (total for column in self._columns(unit) for total in accumulate(column))
        elif cue == "averaging":
            yield from (total / at for column in self._columns(unit) for at, total in enumerate(accumulate(column), 1))
            yield from (sum(pair) / 2 for pair in combinations(self._widened(unit)[:FEW], 2))
        elif cue == "sharing" and unit == "amount":
            yield from self._parts_and_multiples()
        elif unit == "count":
            yield from (len(self._refs), sum(isinstance(each, Phone) for each in self.sound))
        elif unit == "amount" and len(own := self._own(unit)) <= FEW:
            for first, second in combinations(own, 2):
                yield from (abs(first - second), first + second)

    def _percentages(self, *, is_a_change: bool) -> Iterator[float]:
        own, amounts = self._own("amount"), self._widened("amount")
        if is_a_change:
            yield from (100 * abs(new - old) / old for new, old in permutations(amounts, 2))
        else:
            yield from (100 * part / total for part, total in product(own, [*amounts, sum(own)]) if part < total)
            yield from (100 * (old - new) / old for new, old in permutations(own[:FEW], 2))

    def _parts_and_multiples(self) -> Iterator[float]:
        amounts = self._widened("amount")
        for amount, percent in product(amounts, self._widened("percent")):
            yield from (amount * percent / 100, amount * (100 - percent) / 100, amount * (100 + percent) / 100)
        for amount, times in product(amounts, [4, 12, *self._widened("count"), *self._own("years")]):
            yield from (amount * times, amount / times)
        yield from (amount / size for amount, size in product(amounts, self._own("size")))

    @cached_property
    def _refs(self) -> list[str]:
        return list(dict.fromkeys(each.letters for each in self.sound if isinstance(each, Code)))

    def _own(self, unit: Unit) -> list[float]:
        """As the records have them, where the answer has rounded them."""
        numbers = dict.fromkeys(
            each for each in self.sound if isinstance(each, Number) and each.unit in (unit, "number")
        )
        known = self.sources.measuring(unit)
        values = (_nearest(number, known) for number in islice(numbers, MOST_OPERANDS))
        return list(dict.fromkeys(filter(None, values)))

    def _widened(self, unit: Unit) -> list[float]:
        """An answer with few figures, such as "it is 50,000 cheaper", leans on the thread's latest."""
        named = (value for ref in self._refs for value in self.sources.listings.get(ref, {}).get(unit, ()))
        own = self._own(unit)
        latest = self.sources.measuring(unit) if len(own) < 2 else list(dict.fromkeys(self.sources.numbers[unit]))[:2]
        return list(dict.fromkeys(filter(None, [*own, *named, *latest])))[:MOST_OPERANDS]

    def _columns(self, unit: Unit) -> list[list[float]]:
        return [self._own(unit), *self.sources.columns[unit]]


def _nearest(number: Number, known: list[float]) -> float | None:
    return min(filter(number.could_be, known), key=lambda value: abs(value - number.value), default=None)
