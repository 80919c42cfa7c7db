"""Binding a figure that a model typed out to a field that it equals, among the rows that its sentence is about."""

import math
import re
from collections import deque
from functools import cached_property

from bot.figures import counts
from bot.figures.labels import labels_of
from bot.figures.rows import Field, Row
from bot.figures.subjects import MOVING_ON, REF, Subject, Subjects, admits, owns
from tools.language.figures import Code, Day, Figure, Time
from tools.language.outline import LOOK_BACK
from tools.language.prose import STARTS, cue, listed
from tools.language.rounded_numbers import CURRENCY, Number

_THEIRS, _SET_APART, _NO_LONGER, _AGREEING = map(cue, ("theirs", "set_apart", "no_longer", "agreeing"))
_SOME, _THE_REST, _IN_TOTAL, _AND = map(cue, ("some", "the_rest", "in_total", "joining"))
_PLACES = {0: cue("first"), 1: cue("second"), -1: cue("last")}
_NEED_A_WORD = {
    "price_per_m2": cue("per_metre"),
    "price_per_sqft": cue("per_foot"),
    "monthly": cue("per_month"),
    "id": cue("numbering"),
}
_STARTING = re.compile(rf"{cue('starting').pattern}|^{listed('from')} (?:{CURRENCY} ?)?$")
_UP_TO = re.compile(rf" ?{listed('up_to')} ?(?:{CURRENCY} )?")
_A_GAP = re.compile(rf"# {listed('comparatives')}(?<=[a-z])\b|{STARTS}{listed('comparatives')} (?:by|ب)\W*\w*\W*#")
_A_REPLY = re.compile(rf"^\W*{listed('denying')}(?: \w+){{0,2}}[:,]")  # "No," denies nothing that follows it.


class Binding:
    """The fields that a text's figures give. One bears a figure out, so the others are found only when asked for."""

    def __init__(self, subjects: Subjects) -> None:
        self.subjects = subjects
        self._bound: dict[int, list[Field]] = {}  # By where each figure starts.
        self._unlisted: deque[tuple[Statement, list[Field]]] = deque()  # Each with the fields that it equals.

    def bind(self, figure: Figure) -> bool:
        records, said = self.subjects.records, figure.meaning
        equal = records.equal_to(said)
        for day in self.subjects.outline.days_of(figure) if isinstance(said, Day | Time) else ():
            equal = [each for each in equal if not each.day or day.could_be(each.day, records.today)]
        self._bound[figure.start] = []
        if isinstance(said, Code) and not re.fullmatch(r"q\d", said.letters):
            self._bound[figure.start] = equal
            return bool(equal)
        statements = [Statement(self, figure, subject) for subject in self.subjects.of_figure(figure)]
        if is_bound := all(any(map(each.gives, reversed(equal))) for each in statements):
            self._unlisted.append((statements[0], equal))
        return is_bound

    def given_by(self, figure: Figure) -> list[Field]:
        """The fields that a figure has been found to give."""
        self._list_up_to(figure.start)
        return self._bound.get(figure.start, [])

    def given_in(self, start: int, end: int) -> list[Field]:
        """The fields that a part of the text has been found to give."""
        return [its for each in self.subjects.outline.figures_in(start, end) for its in self.given_by(each)]

    def bind_again(self, figure: Figure) -> bool:
        """Like `bind`, out of the text's order. So the others are listed first, as this must not change them."""
        self._list_up_to(math.inf)
        is_bound = self.bind(figure)
        self._list_up_to(math.inf)
        return is_bound

    def take_as_worked_out(self, figure: Figure, number: Number) -> None:
        """Another may be worked out from it."""
        self._bound[figure.start] = [self.subjects.records.loose(number)]

    def _list_up_to(self, start: float) -> None:
        """In order, as what a figure gives depends on those before it."""
        while self._unlisted and self._unlisted[0][0].figure.start <= start:
            statement, equal = self._unlisted.popleft()
            self._bound[statement.figure.start] = list(filter(statement.gives, equal))


class Statement:
    """A figure as it is said of one subject."""

    def __init__(self, binding: Binding, figure: Figure, subject: Subject) -> None:
        self.binding, self.figure, self.subject, self.subjects = binding, figure, subject, binding.subjects
        self.outline, self.records = self.subjects.outline, self.subjects.records
        self.sentence, self.clause = self.outline.sentence_at(figure.start), self.outline.clause_at(figure.start)
        self.before, self.after = self.outline.before(figure.start), self.outline.after(figure.end)
        self.earlier = [it for it in self.outline.figures_in(self.sentence.start, figure.start) if it.kind != "Code"]
        self.labels = labels_of(figure, self.outline, self.records)

    @cached_property
    def called(self) -> list[Field]:
        """The subject's fields that its labels name. A sentence does not give one twice."""
        if not self.labels.own:
            return []
        given = set(self.binding.given_in(self.sentence.start, self.figure.start))
        named = (each for each in self.records.indexed().called(self.labels.call) if each.row.is_a_fact)
        its = (each for each in named if each.kind != "number" and admits(self.subject, each.row) and each not in given)
        return [each for each in its if self.records.is_measured_alike(self.figure.meaning, each)]

    def gives(self, known: Field) -> bool:
        """Whether it is meant for a field that it equals."""
        if known.row.key == "needs" and not any(each.kind == REF for each in self.subject):
            return admits(self.subject, known.row) and self._fits_its_label(known)
        if known.is_asked_for or self.records.is_outdated(known):
            return self._is_given_as_theirs(known)
        is_its = owns(self.subject, known.row) or self._is_an_aside(known)
        return is_its and self._goes_with_the_last(known) and self._fits_its_words(known)

    def _is_given_as_theirs(self, known: Field) -> bool:
        """What the user wrote, or what used to be so, may be repeated as that and never as a row's own."""
        said = self.figure.meaning
        hedge, kind = (said.hedge, said.unit) if isinstance(said, Number) else (None, known.kind)
        if hedge != "over" and any(it.row.key == "needs" and not self.records.agree(said, it) for it in self.called):
            return bool(_NO_LONGER.search(self.before))
        kind = "amount" if known.kind == "amount" else kind
        rivals = (each for row in (self.records.facts if kind == "count" else self._own_rows) for each in row.fields)
        if hedge in ("under", "over") or not (self._ends_a_range or any(each.kind == kind for each in rivals)):
            return True
        opening = "" if isinstance(said, Number) else self.outline.plain[self.sentence.start : self.figure.start]
        is_agreed_to = _AGREEING.match(self.outline.plain, self.sentence.start) and not self.earlier
        return not is_agreed_to and (self._is_called_theirs or bool(_THEIRS.search(_A_REPLY.sub("", opening))))

    @cached_property
    def _own_rows(self) -> list[Row]:
        return self.subjects.rows_of(self.subject) if self.subject else self.records.the_one_thing

    @cached_property
    def _is_called_theirs(self) -> bool:
        words = _A_REPLY.sub("", self.outline.around(self.figure))
        return bool(_THEIRS.search(words) or _SET_APART.search(self.before))

    def _is_an_aside(self, known: Field) -> bool:
        """Whether a figure of another row, or a total, is not being said of the subject."""
        start, is_a_cell = self.figure.start, self.outline.headings_at(self.figure.start)
        here = [each for each in self.subject if is_a_cell or self.clause.holds(each.start)]
        named_at = min([start, *(each.start for each in self.subject if not is_a_cell)])
        given = self.binding.given_in(max(self.outline.clause_at(max(named_at, 0)).start, start - LOOK_BACK), start)
        given = [each for each in given if each.kind == known.kind and owns(self.subject, each.row)]
        if not admits(self.subject, known.row):  # Once the subject's price is given, a second price is another's.
            return any(each.name == known.name for each in given) and not self._ends_a_range
        own = (each for row in self.subjects.rows_of(here) for its in row.siblings or [row] for each in its.fields)
        has_its_own = any(each.kind == "count" if known.name == "total" else each.name == known.name for each in own)
        return bool(not has_its_own or given or self._is_called_theirs)

    def _goes_with_the_last(self, known: Field) -> bool:
        """A figure picks out its row as a name does: in "50,000, due on 2 March" both are one payment's."""
        earlier = [each for each in self.earlier if each.kind != "count" and each.end - each.start > 2]
        is_of_several = any(each.members for each in self.subjects.within(*self.sentence))
        if not earlier or is_of_several or self.figure.kind in (each.kind for each in self.earlier):
            return True
        last, bound = earlier[-1], self.binding.given_by(earlier[-1])
        between = self.outline.masked[last.end : self.figure.start]
        is_joined_on = _AND.search(between) or " و" in between or _UP_TO.fullmatch(between)
        if is_joined_on or MOVING_ON.search(between) or self.subjects.within(last.end, self.figure.end):
            return True
        paid = [it.row for it in bound if it.name == "amount" and it.row.names.keys() & {"day", "due"}]
        if known.kind == "date" and paid:
            return known.row in paid
        return any(it.row in known.row.lineage for it in bound) or not any(it.row in known.row.siblings for it in bound)

    def _fits_its_words(self, known: Field) -> bool:
        said = self.figure.meaning
        if not self._is_in_its_place(known.row):
            return False
        if not isinstance(said, Number) or not isinstance(known.value, Number):
            return True
        if known.name == "total":
            return said.could_be(counts.of_a_part(self.figure, known.row, self.subjects) or known.value.value)
        if known.kind in ("amount", "size") and _A_GAP.search(f"{self.before}#{self.after}"):  # "50k cheaper."
            return not known.name
        if (word := _NEED_A_WORD.get(known.name.removeprefix("median_"))) and not said.period:
            near = self.outline.plain[max(0, self.figure.start - LOOK_BACK) : self.figure.end + 100]
            if not word.search(self.before if known.name == "id" else f"{near} {self.records.request}"):
                return False
        is_in_a_list = known.name and len(known.row.siblings) > 1
        if is_in_a_list and (self._speaks_of_a_total(known) or not self._bounds_its_column(said, known)):
            return False
        return self._fits_its_label(known)

    def _is_in_its_place(self, row: Row) -> bool:
        """False if "the first instalment" or "the last" is given the day or the amount of another."""
        places = [place for place, words in _PLACES.items() if "due" in row.names and words.search(self.before)]
        kin = [it for it in row.siblings if places and it.names.get("kind") == row.names.get("kind")]
        kin = [each for each in kin if admits(self.subject, each)]
        return len(kin) < 2 or any(row is kin[place] for place in places)

    def _fits_its_label(self, known: Field) -> bool:
        rivals = (each for each in self.called if (each.kind, each.row.turn) == (known.kind, known.row.turn))
        if any(each.kind == "name" and known.row in each.chosen for each in self.subjects.within(*self.clause)):
            rivals = (each for each in rivals if each.row is known.row)
        return not known.caption or not any(self.labels.prefer(each, known) for each in rivals)

    def _speaks_of_a_total(self, known: Field) -> bool:
        """An amount of no row in particular does, if it says so, or if it is alone and the result has such a total."""
        rows = known.row.siblings
        if known.kind != "amount" or not all(admits(self.subject, row) for row in rows):
            return False
        amounts = [each for each in self.outline.figures_in(*self.sentence) if each.kind == "amount"]
        is_alone = amounts == [self.figure] and all(admits(self.subjects.within(*self.sentence), row) for row in rows)
        varies = any(row.data.get(known.name) != known.row.data[known.name] for row in rows)
        has_one = any(it.name == known.name and it.row.parent is known.row.parent for it in self.records.in_no_list)
        is_implied = (is_alone or self.after.startswith(":")) and varies and has_one
        return is_implied or bool(_IN_TOTAL.search(self.outline.around(self.figure)))

    def _bounds_its_column(self, said: Number, known: Field) -> bool:
        """False if "they start at X" or "from X to Y" is."""
        rows = (row for row in known.row.siblings if admits(self.subject, row))
        column = [number.value for row in rows if (number := row.number(known.name, row.data.get(known.name)))]
        if not column or _THE_REST.search(self.before):
            return True
        if _STARTING.search(self.before):
            return said.could_be(min(column))
        is_of_some = self.subjects.named_refs or _SOME.search(self.outline.plain, *self.sentence)
        return bool(is_of_some) or not self._ends_a_range or said.could_be(max(column))

    @cached_property
    def _ends_a_range(self) -> bool:
        starts = (each for each in self.earlier[-1:] if _STARTING.search(self.outline.before(each.start)))
        return any(_UP_TO.fullmatch(self.outline.plain, each.end, self.figure.start) for each in starts)
