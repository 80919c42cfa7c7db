"""How a text is laid out: its figures, and the clause, the sentence and the table's cell in which each stands."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tools.language.figures import FROM_TODAY, Code, Day, Figure, figures
from tools.language.prose import ENDS, STARTS, Prose, listed, whole
from tools.language.rounded_numbers import CURRENCY, PERIOD, UNIT, Number, currencies_named, period_named, unit_named

FIGURE, CODE = "\0", "\1"  # What stands for each letter of one in `Outline.masked`.
LONGEST_SENTENCE = 500  # A longer one is read in parts, so that the work grows only with the length.
LOOK_BACK = 1000  # Likewise, no subject is looked for further back.
BULLET = re.compile(r"(?P<indent> *)(?:(?P<dash>[-•·] | (?=\S))|\d+[.)] |\||[^\W\d][\w ]{0,20}:)")

_SAME_DAY = re.compile(r"[ ,(]*(?:(?:is|يوم|الموافق|هو) )?")
_AT = re.compile(r"\W*(?:(?:at|on|يوم|الساعه)\W*)?")
_LINE = re.compile(".+")
_STOP = re.compile(r"[\n!?؟;؛]|(?<!\bvs)(?<!\be\.g)(?<!\bapprox)\.(?!\S)")
_CONJUNCTION = r"(?:and|but|while|whereas|or|so(?! far)|w|بينما|لكن|(?<!\0 )بس|اما|او|يعني) |و(?!احد|حد|سيط)"
_PAUSE = re.compile(rf"{_STOP.pattern}|,|(?<= )(?={_CONJUNCTION})")
_TABLE = re.compile(r"^ *\|(?P<headings>.*)\n(?: *\|.*\n?)+", re.MULTILINE)
_PERIOD, _UNIT, _CURRENCY = (whole(f"(?P<it>{each})") for each in (rf"(?!a ){PERIOD}", UNIT, CURRENCY))
_PER = re.compile(rf"(?P<it>(?=/){PERIOD})")
_ANOTHER_AMOUNT = whole(rf"(?:ال)?(?:down|total|{listed('than')}|مقدم|اجمالي)")
_NOT = re.compile(rf"(?:{STARTS}{listed('not')}|n't) (?:the |on |يوم |{CURRENCY} ?|ب ?)?$")
_ROOMS = re.compile(rf"{STARTS}(?:ال)?(?P<it>{UNIT}|floor|دور){ENDS}[^:,]{{0,12}}: *$")


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, at: int) -> bool:
        return self.start <= at < self.end


class Outline(Prose):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        found, letters = figures(self.plain), list(self.plain)
        for meaning, start, end in found:
            letters[start:end] = (CODE if isinstance(meaning, Code) else FIGURE) * (end - start)
        self.masked = "".join(letters)
        stops = [0, *(each.end() for each in _STOP.finditer(self.masked)), len(letters) + 1]
        self._stops = [*(at for span in pairwise(stops) for at in range(*span, LONGEST_SENTENCE)), stops[-1]]
        self._cells = dict(self._headings())
        pauses = (each.end() for each in _PAUSE.finditer(self.masked) if each.start() not in self._cells)
        self.pauses = sorted({*self._stops, *pauses})
        self.figures = [self._in_context(each) for each in found]
        self._starts = [each.start for each in found]

    def sentence_at(self, at: int) -> Span:
        return _around(self._stops, at)

    def clause_at(self, at: int) -> Span:
        """A table's row is one clause."""
        return _around(self.pauses, at)

    def heading_of(self, at: int) -> Span | None:
        """The line that a bullet hangs under."""
        line = self.masked.rfind("\n", 0, at) + 1
        above = reversed(list(_LINE.finditer(self.masked, max(0, line - LOOK_BACK), line)))
        depth = _depth(self.masked[line : line + 40])
        return next((Span(*each.span()) for each in above if _depth(each[0]) < depth), None)

    def headings_at(self, at: int) -> list[Span]:
        """Those of a cell's column and of its row."""
        return self._cells.get(at, [])

    def figures_in(self, start: int, end: int) -> list[Figure]:
        return self.figures[bisect_right(self._starts, start - 1) : bisect_right(self._starts, end - 1)]

    def before(self, at: int) -> str:
        """The clause's words since its last figure. Those of a cell begin with its headings."""
        words = re.split(rf"[{FIGURE}|]", self.masked[max(self.clause_at(at).start, at - 100) : at])[-1]
        return " ".join([*(self.masked[slice(*each)].strip() for each in self.headings_at(at)), words]).lstrip()

    def after(self, at: int) -> str:
        """The clause's words up to its next figure."""
        return re.split(rf"[{FIGURE}|]", self.masked[at : min(self.clause_at(at - 1).end, at + 100)])[0]

    def around(self, figure: Figure) -> str:
        return " ".join([self.before(figure.start), *self.after(figure.end).split()[:4]])

    def is_denied(self, figure: Figure) -> bool:
        return bool(_NOT.search(self.before(figure.start)))

    def readings(self, figure: Figure) -> Iterator[Figure]:
        """A bare number may be like one before it, as in "one is 2.5 million and the other 2.65"."""
        yield figure
        if isinstance(bare := figure.meaning, Number) and bare.unit in ("number", "amount"):
            earlier = self.figures_in(self.sentence_at(figure.start).start, figure.start)[-4:]
            for like in (each.meaning for each in earlier if isinstance(each.meaning, Number)):
                if bare.unit == "amount":
                    yield figure._replace(meaning=bare._replace(period=bare.period or like.period))
                elif like.unit in ("amount", "size") or like.hedge or (like.unit == "count" and bare.value > 12):
                    yield figure._replace(meaning=bare.like(like))

    def days_of(self, figure: Figure) -> list[Day]:
        """The day that a time is on, or the "tomorrow" that a day is said to be."""
        days = [each for each in self.figures_in(*self.sentence_at(figure.start)) if each.kind == "Day"]
        days = [each for each in days if not self.is_denied(each)]
        if figure.kind == "Day":
            days = [
                each
                for each in days
                if each.end <= figure.start and _SAME_DAY.fullmatch(self.plain, each.end, figure.start)
            ]
            return [day for day, *_span in days if isinstance(day, Day) and day.name in FROM_TODAY]
        if not days and (heading := self.heading_of(figure.start)):
            days = [each for each in self.figures_in(*heading) if each.kind == "Day"]
        if len(days) > 1:
            days = [
                each for each in days if each.end <= figure.start and _AT.fullmatch(self.plain, each.end, figure.start)
            ]
        days = [each for each in days if each.start < figure.start or _AT.fullmatch(self.plain, figure.end, each.start)]
        return [each.meaning for each in days if isinstance(each.meaning, Day)]

    def _headings(self) -> Iterator[tuple[int, list[Span]]]:
        for table in _TABLE.finditer(self.masked):
            lines = _LINE.finditer(self.masked, *table.span())
            top, *rows = (
                [Span(*cell.span()) for cell in re.compile("[^|]+").finditer(self.masked, *line.span())]
                for line in lines
            )
            for row in rows:
                for heading, cell in zip(top[1:], row[1:], strict=False):
                    yield from ((at, [row[0], heading]) for at in range(*cell))

    def _in_context(self, figure: Figure) -> Figure:
        """A number may have its unit, currency or period from a heading, or from words such as "the monthly rent"."""
        number, before = figure.meaning, self.before(figure.start)
        if not isinstance(number, Number):
            return figure
        is_a_cell = bool(self.headings_at(figure.start))
        period = _PER.search(before) or _PERIOD.search(before)
        if period and not number.period and not _ANOTHER_AMOUNT.search(before, period.end()):
            is_an_amount = number.unit == "amount" or (number.unit == "number" and number.value > 100)
            number = number._replace(period=period_named(period["it"])) if is_an_amount else number
        if is_a_cell and not number.currencies and (currency := _CURRENCY.search(before)):
            number = number._replace(currencies=currencies_named(currency["it"]))
        named = _ROOMS.search(f"{before}:" if is_a_cell else before) or (is_a_cell and _UNIT.search(before))
        is_bare = number.unit == "number" and not (number.period or number.currencies)
        if named and is_bare and (is_a_cell or number.value < 1000):
            unit = unit_named(named["it"]) or "floor"
            number = number if unit == "count" else number.measuring(unit)
        return figure._replace(meaning=number)


def _depth(line: str) -> int:
    bullet = BULLET.match(line)
    return len(bullet["indent"]) + 1 + bool(bullet["dash"]) if bullet else 0


def _around(ends: list[int], at: int) -> Span:
    place = bisect_right(ends, at)
    return Span(ends[place - 1], ends[place])
