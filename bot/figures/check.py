"""A model's text as it may be shown: its references written out, and each part that the records do not bear out."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from bot.figures import counts, references
from bot.figures.binding import Binding, Statement
from bot.figures.operands import is_derived
from bot.figures.rankings import false_rankings
from bot.figures.records import Records
from bot.figures.rows import date_of
from bot.figures.subjects import Subjects
from tools.language.figures import Code, Day, Figure, Phone
from tools.language.outline import Outline
from tools.language.prose import Prose, cue
from tools.language.rounded_numbers import Number

MARK = "⚠"

_SUGGESTING, _DENYING = cue("suggesting"), cue("denying")

Claims = Callable[[Prose], Iterable[tuple[int, int]]]  # Finds each "booked" or "sent" that is not so.


class Doubt(NamedTuple):
    words: str
    end: int


class Checked(NamedTuple):
    text: str
    doubts: list[Doubt]  # In the order of the text.

    @property
    def marked(self) -> str:
        ends = [0, *sorted({doubt.end for doubt in self.doubts}), len(self.text)]
        return f" {MARK}".join(self.text[start:end] for start, end in pairwise(ends))


def check(text: str, records: Records, language: str, false_claims: Claims = lambda _prose: ()) -> Checked:
    written = references.write(text, records, language)
    outline = Outline(written.text)
    spans = {*false_claims(outline), *_unfounded(Subjects(outline, records))}
    doubts = [Doubt(why, span.end) for span, why in written.unresolved.items()]
    for start, end in outline.as_written(sorted(spans)):
        if not any(each.start <= start and end <= each.end for each in written.by_code):
            doubts.append(Doubt(written.text[start:end], end))
    return Checked(written.text, sorted(doubts, key=lambda doubt: doubt.end))


def draft(beginning: str, checked: Callable[[str], Checked]) -> str | None:
    """What may be shown of an unfinished answer, which may stop inside a reference. None once a part is in doubt."""
    opened = beginning.rfind("{")
    whole = beginning[:opened].rstrip("{") if opened > beginning.rfind("}") else beginning
    found = checked(whole)
    return None if found.doubts else found.text


def _unfounded(subjects: Subjects) -> Iterator[tuple[int, int]]:
    yield from false_rankings(subjects)
    yield from subjects.mismatched()
    binding = Binding(subjects)
    doubted = [each for each in subjects.outline.figures if _is_stated(each, subjects) and not binding.bind(each)]
    for figure in doubted:  # Again, now that it is known what the rest of each sentence gives.
        if not any(binding.bind_again(each) or _follows(each, binding) for each in subjects.outline.readings(figure)):
            yield figure.start, figure.end


def _is_stated(figure: Figure, subjects: Subjects) -> bool:
    """False of a figure that is denied ("not 2.5") or proposed ("shall I try 4 million, or Friday?")."""
    said, outline = figure.meaning, subjects.outline
    if isinstance(said, Day) and not date_of(said, subjects.records.today):
        return True
    if outline.is_denied(figure) and not isinstance(said, Code):
        return False
    is_particular = isinstance(said, Code | Phone) or (isinstance(said, Number) and not said.is_round)
    return is_particular or not _SUGGESTING.search(outline.plain, outline.sentence_at(figure.start).start, figure.start)


def _follows(figure: Figure, binding: Binding) -> bool:
    """Whether a figure that no field holds follows from them all the same."""
    said, outline, records = figure.meaning, binding.subjects.outline, binding.subjects.records
    if isinstance(said, Day):  # "Nothing is on today, or on Friday."
        is_bare = len(outline.around(figure).rstrip(".").split()) <= 2 and not outline.days_of(figure)
        scope = outline.sentence_at(figure.start) if is_bare else outline.clause_at(figure.start)
        return bool(_DENYING.search(outline.plain, *scope) and not said.month)
    if not isinstance(said, Number):
        return False
    it = Statement(binding, figure, binding.subjects.at(figure.start, figure.end))
    is_a_count = said.unit in ("count", "number") and not any(each.kind == "count" for each in it.called)
    if is_a_count and any(map(said.could_be, counts.possible(figure, it.subjects))):
        return True
    if said.hedge in ("under", "over") and any(each.kind == "count" for each in it.earlier[-1:]):
        return any(counts.meets(row, figure, it.subjects) for row in records.latest)  # "Three are under 800k."
    is_monthly = any(each.period == "month" and "ends" not in each.row.data for each in records.fields)
    if is_monthly and (said.unit, said.value) in (("number", 12), ("duration", 360)):  # "22k × 12", "twelve months".
        return True
    if follows := is_derived(said, it):
        binding.take_as_worked_out(figure, said)
    return follows
