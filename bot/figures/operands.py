"""The fields that a typed figure may have been worked out from, and the sums that its words speak of."""

import re

from bot.figures.arithmetic import Operands, is_worked_out
from bot.figures.binding import Statement
from bot.figures.labels import labels_in
from bot.figures.rows import Field, Row
from bot.figures.subjects import REF, owns
from tools.language.outline import LOOK_BACK
from tools.language.prose import cue
from tools.language.rounded_numbers import Number

_CUES = {it: cue(it) for it in ("gap", "rising", "falling", "total", "mean", "midpoint", "share", "of_size", "past")}
_BESIDES = re.compile(f"{cue('besides').pattern}|{cue('the_rest').pattern}")
_A_CHANGE = re.compile(r"(?:^|is |was |are |were |went |'s )(?:down|up)(?! to) (?:\w+ ){0,2}$")


def is_derived(said: Number, it: Statement) -> bool:
    binding, records = it.binding, it.records
    times = [each for each in binding.given_in(it.sentence.start, it.clause.end) if each.kind == "Time"]
    if said.unit == "duration" and said.value < 1 and len({each.value for each in times}) > 1:
        return is_worked_out(said, set(), Operands(times), records)
    rates = [each.meaning for each in it.outline.figures_in(*it.sentence) if each.kind == "percent"]
    quoted = binding.given_in(*it.sentence) + [records.loose(each) for each in rates if isinstance(each, Number)]
    others = [*quoted, *binding.given_in(it.figure.start - LOOK_BACK, it.sentence.start)[-20:], *records.in_no_list]
    (sums, is_a_gap), sides = _sums_spoken_of(it), _sides(it)
    if said.unit == "number" and said.value < 1000 and "total" in sums and not said.period:  # "47 altogether".
        said = said._replace(unit="count")
    opening = it.outline.plain[it.sentence.start : it.figure.start].lstrip()  # As in "Without maintenance, it is".
    is_qualified = _BESIDES.match(opening) or _BESIDES.search(it.before if it.earlier else opening)
    has_a_total = any(len(each.row.siblings) < 2 for each in it.called)  # Then there is nothing left to add up.
    if said.unit == "percent":
        sums |= {"of_counts"} if "amount" not in (each.kind for each in quoted) else set()
        if it.called:
            return is_worked_out(said, sums, Operands(quoted), records)
    elif not has_a_total and is_worked_out(said, {"column", "groups"}, Operands(it.called), records):
        return True
    elif any(each.row.is_a_fact for each in records.equal_to(said._replace(period=None))):
        sums &= {"gap", "past", "mean"} if is_a_gap else {"past", "mean"}  # It is likelier the wrong field than a sum.
    elif it.called and said.unit != "size" and not (is_a_gap or is_qualified):
        sums = (sums - {"gap", "total", "share"} if not rates else sums - {"gap"}) | {"column"}
    else:  # What is at hand needs no words, and nor does a figure too precise to come out right by chance.
        names = {each.name for each in quoted}
        at_hand = [*quoted, *(each for each in _fields_of(it.subjects.rows_of(it.subject)) if each.name in names)]
        at_hand += [*it.called, *(each for each in others if not each.is_a_fact)]
        wordless = {"gap", "share", "changed"} if sums & {"gap", "total"} else {"gap", "share"}
        if is_worked_out(said, wordless, Operands([], at_hand, sides), records):
            return True
        sums |= {"column"} if said.value == float(f"{said.value:.3g}") else {"gap", "total", "share"}
    return any(is_worked_out(said, sums, Operands(own, others, sides), records) for own in _choices(it, sums))


def _sums_spoken_of(it: Statement) -> tuple[set[str], bool]:
    """And whether a word right beside the figure calls it a gap."""
    alike = {it.figure.kind, "number", "amount" if it.figure.kind == "number" else ""}
    ends = [each.end for each in it.earlier if each.kind in alike and each.start < it.clause.start]
    words = f"{it.outline.plain[max(ends, default=it.sentence.start) : it.clause.end]} {it.before}"
    beside = it.outline.around(it.figure)
    if it.figure.start == it.outline.figures[0].start and not it.subjects.within(0, it.figure.start):
        words += f" {it.records.request}"  # "Just 20k" answers "what is the gap?".
        beside += f" {it.records.request}"
    for label in (each for each in it.labels.own if any(map(each.names, it.called))):  # "2.7M remains" is a field.
        words, beside = words.replace(label.words, " "), beside.replace(label.words, " ")
    sums = {name for name, pattern in _CUES.items() if pattern.search(words)}
    is_a_change = bool(_A_CHANGE.search(it.before))
    return sums | {"gap"} if is_a_change else sums, is_a_change or bool(_CUES["gap"].search(beside))


def _sides(it: Statement) -> list[list[Field]]:
    """The fields of the figure's subject, and of what that is compared with, as in "A is 50k above B"."""
    than = list(filter(it.subjects.is_an_object, it.subjects.within(it.figure.end, it.clause.end)))[:1]
    is_alone = len({each.chosen for each in it.subjects.within(*it.sentence)}) < 2
    subject = it.subject if is_alone or than else []
    its = _fields_of([row for row in it.records.facts if all(owns([each], row) for each in subject)])
    near, kinds = it.labels.near if it.labels.own else [], ["amount"]
    if it.figure.kind == "percent":
        near, kinds = labels_in(it.outline.plain[slice(*it.clause)], it.records), ["amount", "count"]
    called = [each for each in its if each.kind in kinds and any(label.names(each) for label in near)]
    return [called or (its if subject else []), _fields_of(it.subjects.rows_of(than if subject else []))]


def _choices(it: Statement, sums: set[str]) -> list[list[Field]]:
    """The fields of its sentence's rows; if it takes more, of those named before it, or else of the latest."""
    subjects, records, here = it.subjects, it.records, it.subjects.within(*it.sentence)
    named = [*it.subject, *here]
    has_several = len({each.chosen for each in named if each.kind == REF}) > 1 or any(each.members for each in named)
    takes_more = not has_several and (not it.subject or bool(sums & {"gap", "total", "mean"}))
    if takes_more:
        named += [*subjects.within(it.figure.start - LOOK_BACK, it.figure.start)[-8:], *subjects.asked_about]
    named = named if "gap" in sums else [each for each in named if each.kind == REF] or named
    rows = sorted({row for each in named for row in subjects.rows_of([each])}, key=lambda row: -row.position)
    choices = [rows, subjects.rows_of(subjects.within(*it.clause))]
    if not rows or takes_more or ("column" in sums and not here):
        choices += [[*rows, *records.latest], *map(list, records.lists)]
    for each_choice in choices:  # An offer is measured against its listing's price.
        refs = {each.ref for row in each_choice for each in row.lineage if each.ref}
        each_choice.extend(row for row in reversed(records.facts) if row.ref in refs)
    return list(map(_fields_of, choices))


def _fields_of(rows: list[Row]) -> list[Field]:
    return [each for row in dict.fromkeys(rows) for each in row.fields if not each.is_asked_for]
