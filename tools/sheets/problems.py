"""What was wrong with a sheet's rows, for a preview."""

from collections.abc import Sequence
from typing import NamedTuple

from tools.language import wording
from tools.language.phrases import _, joined

MOST_EXPLAINED = 10


class Problem(NamedTuple):
    row: int
    cause: str


def listed(problems: Sequence[Problem]) -> str:
    lines = [_("Row {row}: {cause}.", row=row, cause=cause) for row, cause in problems[:MOST_EXPLAINED]]
    if rest := [str(each.row) for each in problems[MOST_EXPLAINED:]]:
        lines.append(_("Also rows {rows}.", rows=wording.some(rest, 30)))
    return joined("\n", lines)
