"""The counts that a reader could make of a result's rows: of a page, of the rest, of those that meet a condition."""

import re
from collections.abc import Iterator

from bot.figures.labels import labels_of
from bot.figures.rows import Row, groups_of
from bot.figures.subjects import MOVING_ON, RANKING, Subjects, admits
from tools.language.figures import Figure
from tools.language.outline import LOOK_BACK
from tools.language.prose import cue, listed
from tools.language.rounded_numbers import Number

_PICKING, _MORE = cue("picking"), cue("more")
_FIRST_FEW = re.compile(f"{listed('first_few')} $")
_OF_THEM_ALL = re.compile(r"(?:of|among|من|بين|اصل)(?: the| all| y?our| his| her| ال)? ?$")
_OF_A_NUMBER = re.compile(r" (?:out of|of|من|من اصل)(?: the| ال)? ?")
_ANOTHER_MATTER = re.compile(rf"[:(—]| - |\b(?:from|starting|including|with the)\b|(?!than){MOVING_ON.pattern}")


def possible(figure: Figure, subjects: Subjects) -> Iterator[float]:
    outline, records, named = subjects.outline, subjects.records, len(subjects.named_refs)
    before, after = outline.before(figure.start), outline.after(figure.end)
    is_picked = _PICKING.search(f"{before} {after}") or _OF_A_NUMBER.fullmatch(after)
    is_the_first = all(each.kind == "Code" for each in outline.figures_in(figure.start - LOOK_BACK, figure.start))
    for rows in records.lists:
        result, count = rows[0].lineage[1].data, _meeting(figure, rows, subjects)
        total = result["total"] if isinstance(result.get("total"), int) else len(rows)
        if not rows[0].has_counts if count < len(rows) else is_picked or "next_page" not in result:
            yield count
        if count == len(rows) == total and not is_the_first and not rows[0].has_counts:
            yield from map(len, groups_of(rows))  # Its words may pick a group in a way that the rows cannot tell.
        if is_picked:
            yield from range(len(rows) + 1) if _FIRST_FEW.search(before) else (1, named)
        if _MORE.search(f"{before} {after}"):
            yield from (total - len(rows), total - named, len(rows) - named, len(rows) - 1)
    following = subjects.within(figure.end + 1, outline.sentence_at(figure.start).end)[:1]
    yield from (len(each.members) for each in following if each.members)  # "The two buyers, Ahmed and Sara".
    lists = (each for row in records.latest for each in row.data.values() if isinstance(each, list))
    yield from (len(each) for each in lists if not any(isinstance(its, dict) for its in each))
    yield from records.applied.values()  # "I cancelled 2 viewings."


def of_a_part(figure: Figure, result: Row, subjects: Subjects) -> int | None:
    """How many rows of a whole list meet what the figure's clause says of them, if that leaves some out."""
    rows = [row for row in result.parts if row.parent is result and row.key == "results"]
    count = _meeting(figure, rows, subjects)
    return count if count < len(rows) == result.data.get("total") and not rows[0].has_counts else None


def is_a_condition(figure: Figure) -> bool:
    """As "on Tuesday", "3-bedroom" and "under 16k" are."""
    is_a_bound = isinstance(figure.meaning, Number) and figure.meaning.hedge in ("under", "over")
    return is_a_bound or figure.kind in ("Day", "bedrooms", "bathrooms", "size")


def meets(row: Row, condition: Figure, subjects: Subjects) -> bool:
    said, labels = condition.meaning, labels_of(condition, subjects.outline, subjects.records)
    if isinstance(said, Number) and said.hedge in ("under", "over"):  # But not by so far that it is another field.
        said = said._replace(low=said.value / 4) if said.hedge == "under" else said._replace(high=said.value * 4)
    fields = [each for its in (row.lineage if condition.kind == "Day" else [row]) for each in its.fields]
    return any(subjects.records.agree(said, each) for each in list(filter(labels.call, fields)) or fields)


def _meeting(figure: Figure, rows: list[Row], subjects: Subjects) -> int:
    outline = subjects.outline
    start, end = outline.clause_at(figure.start)
    if _OF_THEM_ALL.search(outline.before(figure.start)):  # "The largest of 4", "2 of the 12 are in Maadi".
        start, end = figure.start, figure.end
    elif stop := _ANOTHER_MATTER.search(outline.masked, figure.end, end):
        end = stop.start()
    conditions = [each for each in outline.figures_in(start, end) if each != figure and is_a_condition(each)]
    named = [each for each in subjects.within(start, end) if each.kind != RANKING]
    rows = [row for row in rows if all(row in each.chosen or each.chosen.isdisjoint(rows) for each in named)]
    return sum(admits(named, row) and all(meets(row, each, subjects) for each in conditions) for row in rows)
