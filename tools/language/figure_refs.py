"""The ref of the listing that each figure is said of, where the wording leaves no doubt."""

import re
from collections.abc import Iterator, Sequence

from tools.language.figures import Code, Figure
from tools.language.prose import ENDS, STARTS, listed
from tools.language.rounded_numbers import Number, unit_named_in

_ANOTHER_SUBJECT = f"(?:{listed('moving_on')}|{listed('adding')}|{listed('averaging')})"
_MOVES_ON = re.compile(rf"[\n;؛!?؟]|\.(?!\S)|{STARTS}(?:ال)?{_ANOTHER_SUBJECT}{ENDS}")
# As in "3 million for S1164" and "3M (S1164)": the ref belongs to the figure before it.
_LOOKS_BACK = re.compile(rf"(?: [^\W\d][\w.]*){{0,2}} ?(?:\(|{listed('belonging')} ?)")
_TABLE = re.compile(r"^ *\|(?P<headings>.*)\n(?: *\|.*\n?)+", re.MULTILINE)


def with_refs(plain: str, found: Sequence[Figure]) -> Iterator[tuple[Figure, str | None]]:
    """A ref takes the first number of each unit that follows it, until the text moves on to something else."""
    ref, taken, end = None, set[str](), 0
    cells = _headings(plain)
    for figure, following in zip(found, [*found[1:], None], strict=False):
        meaning, subject = figure.meaning, None
        if _MOVES_ON.search(plain, end, figure.start):
            ref = None
        if isinstance(meaning, Code):
            ref, taken = meaning.letters, set()
        elif isinstance(meaning, Number):
            if meaning.unit == "number" and (unit := unit_named_in(cells.get(figure.start, ""))):
                figure = figure._replace(meaning=(meaning := meaning._replace(unit=unit)))
            is_in_a_cell = figure.start in cells
            if is_in_a_cell or not (meaning.unit in taken or _is_of_the_next(plain, figure, following)):
                subject = ref
            taken.add(meaning.unit)
        end = figure.end
        yield figure, subject


def _is_of_the_next(plain: str, figure: Figure, following: Figure | None) -> bool:
    if not following or not isinstance(following.meaning, Code):
        return False
    return bool(_LOOKS_BACK.fullmatch(plain, figure.end, following.start))


def _headings(plain: str) -> dict[int, str]:
    """The heading of each cell of a table, by where the cell's text starts."""
    headings = {}
    for table in _TABLE.finditer(plain):
        names = table["headings"].split("|")
        for row in re.finditer(".+", table[0]):
            for name, bar in zip(names, re.finditer(r"\| *", row[0]), strict=False):
                headings[table.start() + row.start() + bar.end()] = name
    return headings
