"""The fields that a typed figure may have been worked out from, and the sums that its words speak of."""

import re
from itertools import accumulate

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
_A_CHANGE = re.compile(r"(?:(?:^|is |was |are |were |went |'s )(?:down|up)(?! to)|rose|grew|fell) (?:\w+ ){0,2}$")


def is_derived(figure: Figure, said: Number, binding: Binding) -> bool:
    subjects, outline, records = binding.subjects, binding.outline, binding.records
    sentence, subject = outline.sentence_at(figure.start), subjects.at(figure.start, figure.end)
    words, quoted = _words_about(figure, subjects, subject), binding.given_in(*sentence)
    sums, sides = _sums_in(words, figure, subjects), _sides(figure, subjects, subject)
    if said.unit == "duration" and len({each.value for each in quoted if each.kind in ("Time", "date")}) > 1:
        if is_worked_out(said, sums | {"between"}, Operands(quoted, [], []), records):
            return True
        if said.value < 1:
            return False
    rates = (each.meaning for each in outline.figures_in(*sentence) if each != figure and each.kind == "percent")
    quoted += [records.loose(each) for each in rates if isinstance(each, Number)]
    others = [*quoted, *binding.given_in(figure.start - LOOK_BACK, sentence.start)[-20:], *records.in_no_list]
    bare, called = said._replace(period=None), labels_of(figure, outline, records).own
    totals = (each for each in records.in_no_list if each.is_a_fact and each not in quoted)
    is_called = any(label.names(each) for each in totals for label in called)
    if said.unit == "percent":
        labels = labels_in(outline.plain[slice(*outline.clause_at(figure.start))], records)
        named = (each for each in records.fields if any(label.names(each) for label in labels))
        kinds = {each.kind for each in (*named, *quoted)}
        sums |= set() if "amount" in kinds and "count" not in {each.kind for each in quoted} else {"of_counts"}
    elif any(records.agree(bare, each) for row in records.facts for each in row.fields):
        # It is likelier the wrong field than a sum, so only plain words will do.
        sums &= set() if is_called and not _CUES["gap"].search(outline.after(figure.end)) else {"gap", "past", "mean"}
    elif (
        _adds_up(figure, said, binding)
        and not said.period
        and (not said.currencies or said.currencies & records.currencies)
    ):
        return True
    elif is_called and not _BESIDES.search(outline.plain, sentence.start, figure.start):
        sums = sums - {"total"} | {"column"}  # A result that gives the total has left nothing to add up.
    else:
        names = {each.name for each in quoted}
        at_hand = [*quoted, *(each for each in _fields_of(subjects.rows_of(subject)) if each.name in names)]
        at_hand += [each for each in others if not each.is_a_fact]
        if is_worked_out(
            said,
            {"gap", "share", *(["changed"] if sums & {"gap", "total"} else [])},
            Operands([], at_hand, sides),
            records,
        ):
            return True
        is_precise = said.value != float(f"{said.value:.3g}")  # Such a figure does not come out right by chance.
        sums |= {"gap", "total", "share"} if is_precise else {"column"}
    choices = _choices_of_rows(figure, subjects, subject, sums)
    return any(is_worked_out(said, sums, Operands(_fields_of(rows), others, sides), records) for rows in choices)


def _adds_up(figure: Figure, said: Number, binding: Binding) -> bool:
    """Whether it is the total of the figures just before it, or of those after it."""
    sentence = binding.outline.sentence_at(figure.start)
    before = reversed(binding.outline.figures_in(max(0, figure.start - 300), figure.start))
    totals = [
        list(accumulate(it.value for it, *_span in some if isinstance(it, Number) and it.unit in (said.unit, "number")))
        for some in (before, binding.outline.figures_in(figure.end, sentence.end))
    ]
    return any(map(said.could_be, [*totals[0][1:], *totals[1][1:][-1:]]))


def _words_about(figure: Figure, subjects: Subjects, subject: Subject) -> str:
    outline, records = subjects.outline, subjects.records
    sentence, clause = outline.sentence_at(figure.start), outline.clause_at(figure.start)
    ends = [each.end for each in outline.figures_in(sentence.start, clause.start) if isinstance(each.meaning, Number)]
    words = f"{outline.plain[max(ends, default=sentence.start) : clause.end]} {outline.before(figure.start)}"
    if figure.start == outline.figures[0].start and not subjects.within(
        0, figure.start
    ):  # "Just 20k" answers "what is the gap?".
        words += f" {Prose(records.request).plain}"
    own = _fields_of(subjects.rows_of(subject))
    for label in labels_of(figure, outline, records).own:  # "2.7M remains" quotes a field, if there is such a field.
        words = words.replace(label.words, " ") if any(map(label.names, own)) else words
    return words


def _sums_in(words: str, figure: Figure, subjects: Subjects) -> set[str]:
    before, after = subjects.outline.before(figure.start), subjects.outline.after(figure.end)
    sums = {name for name, pattern in _CUES.items() if pattern.search(words)}
    if _A_CHANGE.search(before):
        return sums | {"gap"}
    return sums - {"gap"} if figure.kind == "percent" and re.match(" (?:of|down) (?!from)", after) else sums


def _sides(figure: Figure, subjects: Subjects, subject: Subject) -> list[list[Field]]:
    """The fields of the figure's subject, and of what that is compared with, as in "A is 50k above B"."""
    outline, records = subjects.outline, subjects.records
    than = list(filter(subjects.is_an_object, subjects.within(figure.end, outline.clause_at(figure.start).end)))[:1]
    is_alone = len({each.chosen for each in subjects.within(*outline.sentence_at(figure.start))}) < 2
    subject, labels = subject if is_alone or than else [], labels_of(figure, outline, records)
    in_every_way = [row for row in records.facts if all(owns([each], row) for each in subject)]
    its = _fields_of(in_every_way or subjects.rows_of(subject))
    near = labels.near if labels.own else []
    if figure.kind == "percent":
        near = labels_in(outline.plain[slice(*outline.clause_at(figure.start))], records)
    called = [each for each in its if each.kind == "amount" and any(label.names(each) for label in near)]
    return [called or (its if subject else []), _fields_of(subjects.rows_of(than if subject else []))]


def _choices_of_rows(figure: Figure, subjects: Subjects, subject: Subject, sums: set[str]) -> list[list[Row]]:
    """Those of its sentence; if it takes more, those named before it, or else the latest, or their first few."""
    outline, records = subjects.outline, subjects.records
    sentence, since = outline.sentence_at(figure.start), max(0, figure.start - LOOK_BACK)
    named = [*subject, *subjects.within(*sentence)]
    has_several = len({each.chosen for each in named if each.kind == REF}) > 1 or any(each.members for each in named)
    takes_more = not has_several and (not subject or not sums.isdisjoint({"gap", "total", "mean"}))
    named += [*subjects.within(since, figure.start)[-8:], *subjects.asked_about] if takes_more else []
    named = named if "gap" in sums else [each for each in named if each.kind == REF] or named
    choices = [[row for row in reversed(records.facts) if any(owns([each], row) for each in named)]]
    choices.append(subjects.rows_of(subjects.within(*outline.clause_at(figure.start))))
    if (
        not choices[0]
        or ("column" in sums and not subjects.within(*sentence))
        or (takes_more and (not subject or len({each.chosen for each in named if each.kind == subject[0].kind}) < 2))
    ):
        choices.append([*choices[0], *records.latest, *(row for rows in records.lists for row in rows)])
    for rows in choices:  # An offer is measured against its listing's price.
        refs = {each.ref for row in rows for each in row.lineage if each.ref}
        rows.extend(row for row in reversed(records.facts) if row.ref in refs)
    if not subjects.within(*outline.clause_at(figure.start)) and (not subject or "mean" in sums):
        lately = outline.figures_in(max(0, figure.start - 200), sentence.end)
        said = {each.meaning.value for each in lately if isinstance(each.meaning, Number)}
        for rows in [each for each in records.lists if len(each) > 1][:1]:
            choices += [rows[:count] for count in range(2, len(rows) + 1) if count in said or count == len(rows)]
    return choices


def _fields_of(rows: list[Row]) -> list[Field]:
    return [each for row in dict.fromkeys(rows) for each in row.fields if not each.is_asked_for]
