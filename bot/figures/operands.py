"""The fields that a typed figure may have been worked out from, and the sums that its words speak of."""

import re

from bot.figures.arithmetic import Operands, is_worked_out
from bot.figures.binding import Binding
from bot.figures.labels import labels_in, labels_of
from bot.figures.records import Field, Row
from bot.figures.subjects import REF, Subject, Subjects, owns
from tools.language.figures import Figure
from tools.language.outline import LOOK_BACK
from tools.language.prose import Prose, cue
from tools.language.rounded_numbers import Number

_CUES = {name: cue(name) for name in ("gap", "total", "mean", "midpoint", "share", "of_size", "past")}
_BESIDES = cue("besides")
_A_SHARE = re.compile(" (?:of|down) (?!from)")
_A_CHANGE = re.compile(r"(?:(?:^|is |was |are |were |went |'s )(?:down|up)(?! to)|rose|grew|fell) (?:\w+ ){0,2}$")


def is_derived(figure: Figure, said: Number, binding: Binding) -> bool:
    subjects, outline, records = binding.subjects, binding.outline, binding.records
    sentence, subject = outline.sentence_at(figure.start), subjects.at(figure.start, figure.end)
    quoted, sides = binding.given_in(*sentence), _sides(figure, subjects, subject)
    if said.unit == "duration" and said.value < 1 and any(each.kind == "Time" for each in quoted):
        return is_worked_out(said, set(), Operands(quoted, [], []), records)
    rates = (each.meaning for each in outline.figures_in(*sentence) if each != figure and each.kind == "percent")
    quoted += [records.loose(each) for each in rates if isinstance(each, Number)]
    others = [*quoted, *binding.given_in(figure.start - LOOK_BACK, sentence.start)[-20:], *records.in_no_list]
    sums = _sums_spoken_of(figure, subjects, subject)
    is_called = _is_called_by_a_total(figure, binding)
    if said.unit == "percent":
        kinds = {each.kind for each in (*quoted, *([] if subject else sides[0]))}
        sums |= {"of_counts"} if "count" in kinds or "amount" not in kinds else set()
    elif any(records.agree(said._replace(period=None), each) for row in records.facts for each in row.fields):
        # It is likelier the wrong field than a sum, so only plain words will do.
        sums &= set() if is_called and not _CUES["gap"].search(outline.after(figure.end)) else {"gap", "past", "mean"}
    elif is_called and not _BESIDES.search(outline.plain, sentence.start, figure.start):
        sums = sums - {"total"} | {"column"}  # A result that gives the total has left nothing to add up.
    else:  # What is at hand needs no words, and nor does a figure too precise to come out right by chance.
        names = {each.name for each in quoted}
        at_hand = [*quoted, *(each for each in _fields_of(subjects.rows_of(subject)) if each.name in names)]
        at_hand += [each for each in others if not each.is_a_fact]
        wordless = {"gap", "share", "changed"} if sums & {"gap", "total"} else {"gap", "share"}
        if is_worked_out(said, wordless, Operands([], at_hand, sides), records):
            return True
        sums |= {"column"} if said.value == float(f"{said.value:.3g}") else {"gap", "total", "share"}
    choices = _choices_of_rows(figure, subjects, subject, sums)
    return any(is_worked_out(said, sums, Operands(_fields_of(rows), others, sides), records) for rows in choices)


def _is_called_by_a_total(figure: Figure, binding: Binding) -> bool:
    """Whether its label is that of a field in no list, which its sentence has not given."""
    given = binding.given_in(*binding.outline.sentence_at(figure.start))
    totals = [each for each in binding.records.in_no_list if each.is_a_fact and each not in given]
    return any(any(map(label.names, totals)) for label in labels_of(figure, binding.outline, binding.records).own)


def _sums_spoken_of(figure: Figure, subjects: Subjects, subject: Subject) -> set[str]:
    outline, records, before = subjects.outline, subjects.records, subjects.outline.before(figure.start)
    sentence, clause = outline.sentence_at(figure.start), outline.clause_at(figure.start)
    ends = [each.end for each in outline.figures_in(sentence.start, clause.start) if isinstance(each.meaning, Number)]
    words = f"{outline.plain[max(ends, default=sentence.start) : clause.end]} {before}"
    if figure.start == outline.figures[0].start and not subjects.within(0, figure.start):
        words += f" {Prose(records.request).plain}"  # "Just 20k" answers "what is the gap?".
    own = _fields_of(subjects.rows_of(subject))
    for label in labels_of(figure, outline, records).own:  # "2.7M remains" quotes a field, if there is such a field.
        words = words.replace(label.words, " ") if any(map(label.names, own)) else words
    sums = {name for name, pattern in _CUES.items() if pattern.search(words)}
    if _A_CHANGE.search(before):
        return sums | {"gap"}
    return sums - {"gap"} if figure.kind == "percent" and _A_SHARE.match(outline.after(figure.end)) else sums


def _sides(figure: Figure, subjects: Subjects, subject: Subject) -> list[list[Field]]:
    """The fields of the figure's subject, and of what that is compared with, as in "A is 50k above B"."""
    outline, records = subjects.outline, subjects.records
    than = list(filter(subjects.is_an_object, subjects.within(figure.end, outline.clause_at(figure.start).end)))[:1]
    is_alone = len({each.chosen for each in subjects.within(*outline.sentence_at(figure.start))}) < 2
    subject, labels = subject if is_alone or than else [], labels_of(figure, outline, records)
    its = _fields_of([row for row in records.facts if all(owns([each], row) for each in subject)])
    near = labels.near if labels.own else []
    if figure.kind == "percent":
        near = labels_in(outline.plain[slice(*outline.clause_at(figure.start))], records)
    called = [each for each in its if each.kind == "amount" and any(label.names(each) for label in near)]
    return [called or (its if subject else []), _fields_of(subjects.rows_of(than if subject else []))]


def _choices_of_rows(figure: Figure, subjects: Subjects, subject: Subject, sums: set[str]) -> list[list[Row]]:
    """Those of its sentence; if it takes more, those named before it, or else the latest."""
    outline, records = subjects.outline, subjects.records
    here = subjects.within(*outline.sentence_at(figure.start))
    named = [*subject, *here]
    has_several = len({each.chosen for each in named if each.kind == REF}) > 1 or any(each.members for each in named)
    takes_more = not has_several and (not subject or bool(sums & {"gap", "total", "mean"}))
    if takes_more:
        named += [*subjects.within(figure.start - LOOK_BACK, figure.start)[-8:], *subjects.asked_about]
    named = named if "gap" in sums else [each for each in named if each.kind == REF] or named
    rows = [row for row in reversed(records.facts) if any(owns([each], row) for each in named)]
    choices = [rows, subjects.rows_of(subjects.within(*outline.clause_at(figure.start)))]
    if not rows or takes_more or ("column" in sums and not here):
        choices += [[*rows, *records.latest], *map(list, records.lists)]
    for each_choice in choices:  # An offer is measured against its listing's price.
        refs = {each.ref for row in each_choice for each in row.lineage if each.ref}
        each_choice.extend(row for row in reversed(records.facts) if row.ref in refs)
    return choices


def _fields_of(rows: list[Row]) -> list[Field]:
    return [each for row in dict.fromkeys(rows) for each in row.fields if not each.is_asked_for]
