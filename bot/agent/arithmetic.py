"""What a model may rightly work out from its results: a gap, a total, an average, a share."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, combinations, islice, permutations, product

from bot.agent.sources import Sources
from tools.language.figures import Code, Figure
from tools.language.measures import Number, Unit
from tools.language.prose import ENDS, STARTS, listed

# Enough figures, combined in enough ways, would bear out any number at all.
MOST_OPERANDS = 12
FEW = 3

_COMPARING, _ADDING, _AVERAGING, _SHARING = (
    re.compile(rf"{STARTS}(?:ال)?{listed(name)}(?:ها|هم)?{ENDS}") for name in ("comparing", "adding", "averaging", "sharing")
)


class Arithmetic:
    """The operands are the answer's own sound figures, and those of the listings that it names."""

    def __init__(self, sound: Sequence[Figure], sources: Sources) -> None:
        self.sound, self.sources = [each.meaning for each in sound], sources
        self._results: dict[tuple[Unit, re.Pattern[str] | None], set[float]] = {}

    def bears_out(self, number: Number, clause: str, *, is_of_a_listing: bool) -> bool:
        """The clause says which sum was done. What is said of one listing is no total, and by default is quoted."""
        cues = [cue for cue in (_COMPARING, _ADDING, _AVERAGING, _SHARING) if cue.search(clause)]
        for cue in [each for each in cues if each in (_COMPARING, _SHARING)] if is_of_a_listing else [*cues, None]:
            if (number.unit, cue) not in self._results:
                self._results[number.unit, cue] = set(self._work_out(number.unit, cue))
            if any(map(number.could_be, self._results[number.unit, cue])):
                return True
        return False

    def _work_out(self, unit: Unit, cue: re.Pattern[str] | None) -> Iterator[float]:
        if unit == "number":
            for each in ("amount", "size", "count"):
                yield from self._work_out(each, cue) if cue or each == "amount" else ()
        elif unit == "percent":
            yield from self._percentages(is_a_change=cue is _COMPARING)
        elif cue is _COMPARING:
            yield from (abs(first - second) for first, second in combinations(self._widened(unit), 2))
        elif cue is _ADDING:
            yield from map(sum, combinations(self._widened(unit), 2))
            yield from (total for column in self._columns(unit) for total in accumulate(column))
        elif cue is _AVERAGING:
            yield from (total / at for column in self._columns(unit) for at, total in enumerate(accumulate(column), 1))
        elif cue is _SHARING and unit == "amount":
            yield from self._parts_and_multiples()
        elif unit == "count":
            yield len(self._refs)
        elif unit == "amount" and len(own := self._own(unit)) <= FEW:
            yield from (each for first, second in combinations(own, 2) for each in (abs(first - second), first + second))

    def _percentages(self, *, is_a_change: bool) -> Iterator[float]:
        own, amounts = self._own("amount"), self._widened("amount")
        if is_a_change:
            yield from (100 * abs(new - old) / old for new, old in permutations(amounts, 2))
        else:
            yield from (100 * part / total for part, total in product(own, [*amounts, sum(own)]))

    def _parts_and_multiples(self) -> Iterator[float]:
        amounts = self._widened("amount")
        for amount, percent in product(amounts, self._widened("percent")):
            yield from (amount * percent / 100, amount * (100 - percent) / 100, amount * (100 + percent) / 100)
        for amount, times in product(amounts, [12, *self._own("count"), *self._own("years"), *self._own("number")]):
            yield from (amount * times, amount / times)
        yield from (amount / size for amount, size in product(amounts, self._own("size")))

    @cached_property
    def _refs(self) -> list[str]:
        return list(dict.fromkeys(each.letters for each in self.sound if isinstance(each, Code)))

    def _own(self, unit: Unit) -> list[float]:
        """As the records have them, where the answer has rounded them."""
        numbers = dict.fromkeys(each for each in self.sound if isinstance(each, Number) and each.unit in (unit, "number"))
        known = self.sources.measuring(unit)
        values = (value for number in numbers for value in known if value and number.could_be(value))
        return list(dict.fromkeys(islice(values, MOST_OPERANDS)))

    def _widened(self, unit: Unit) -> list[float]:
        """An answer with few figures, such as "it is 50,000 cheaper", leans on the thread's latest."""
        named = (value for ref in self._refs for value in self.sources.listings.get(ref, {}).get(unit, ()))
        values = list(dict.fromkeys([*self._own(unit), *named]))
        if len(self._own(unit)) < 2:
            values += self.sources.measuring(unit)
        return list(dict.fromkeys(filter(None, values)))[:MOST_OPERANDS]

    def _columns(self, unit: Unit) -> list[list[float]]:
        return [self._own(unit), *self.sources.columns[unit]]
