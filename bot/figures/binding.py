"""Binding a figure that a model typed out to a field that it equals, among the rows that its sentence is about."""

import re
from datetime import date

from bot.figures import counts
from bot.figures.labels import labels_of
from bot.figures.records import Field, Row
from bot.figures.subjects import MOVING_ON, Subject, Subjects, admits, owns
from tools.language.figures import Code, Day, Figure, Time
from tools.language.outline import LOOK_BACK
from tools.language.prose import VOCABULARY, cue, inflected
from tools.language.rounded_numbers import Number

_THEIRS, _SET_APART, _DENYING, _AGREEING = map(cue, ("theirs", "set_apart", "denying", "agreeing"))
_STARTING, _ALL, _SOME, _THE_REST, _IN_TOTAL = map(cue, ("starting", "all", "some", "the_rest", "in_total"))
_A_METRE = inflected(VOCABULARY["periods"]["m2"]["nouns"])
_CLOSING, _FIRST, _LAST, _CONFIRMING = map(cue, ("closing", "first", "last", "confirming"))
_UP_TO = re.compile(r" ?(?:to|and|-|و|الي|ل|لحد|حتي) ?(?:[a-z]{3} )?")


class Binding:
    def __init__(self, subjects: Subjects) -> None:
        self.subjects, self.outline, self.records = subjects, subjects.outline, subjects.records
        self.bound: dict[int, list[Field]] = {}  # By where each figure starts.

    def bind(self, figure: Figure) -> bool:
        said = figure.meaning
        equal = [each for each in self.records.fields if self.records.agree(said, each)]
        if isinstance(said, Day | Time):
            days = self.outline.days_of(figure)
            equal = [each for each in equal if all(self._falls_on(day, each) for day in days)]
        if isinstance(said, Day) and (dated := self._dated_amounts(figure)):
            equal = [each for each in equal if each.row in dated or each.is_asked_for]
        is_a_ref = isinstance(said, Code) and not re.fullmatch(r"q\d", said.letters)
        subjects = self.subjects.of_figure(figure)
        found = [[each for each in equal if is_a_ref or self._is_meant(figure, each, its)] for its in subjects]
        self.bound[figure.start] = found[0] if all(found) else []
        return all(found)

    def given_in(self, start: int, end: int) -> list[Field]:
        """The fields that a part of the text has been found to give."""
        return [its for each in self.outline.figures_in(start, end) for its in self.bound.get(each.start, ())]

    def _dated_amounts(self, day: Figure) -> set[Row]:
        """The rows that a day may be of, as in "he paid 50,000 on 2 January"."""
        given = self.given_in(self.outline.clause_at(day.start).start, day.start)
        rows = {
            each.row for each in given if each.name == "amount" and any(it.kind == "date" for it in each.row.fields)
        }
        return set() if _CLOSING.search(self.outline.before(day.start)) else rows

    def _falls_on(self, day: Day, known: Field) -> bool:
        on = known.value if isinstance(known.value, date) else known.day
        return not on or day.could_be(on, self.records.today)

    def _is_meant(self, figure: Figure, known: Field, subject: Subject) -> bool:
        if known.is_asked_for or self.records.is_outdated(known):
            return admits(subject, known.row) and self._is_given_as_theirs(figure, known, subject)
        is_its = owns(subject, known.row) or self._is_an_aside(figure, known, subject)
        return is_its and self._fits_its_words(figure, known, subject)

    def _is_given_as_theirs(self, figure: Figure, known: Field, subject: Subject) -> bool:
        """What the user wrote, or what used to be so, may be repeated as that and never as a row's own."""
        said, outline = figure.meaning, self.outline
        kind = said.unit if isinstance(said, Number) and known.kind != "amount" else known.kind
        rows = self.subjects.rows_of(subject) if subject else self.records.the_one_thing
        facts = [each for row in rows for each in row.fields if each.kind == kind and not each.is_asked_for]
        if isinstance(said, Number) and said.hedge in ("under", "over"):
            return said.hedge == "over" or not self._is_contradicted(figure, said)
        if kind == "percent" and "understood" in known.row.data and _CONFIRMING.search(self.records.request):
            return self._is_called_theirs(figure)
        is_counted = kind == "count" and any(each.kind == kind and each.is_a_fact for each in self.records.fields)
        if not (facts or is_counted or self._ends_a_range(figure)):
            return True
        sentence = outline.sentence_at(figure.start)
        whole = outline.plain[slice(*sentence)].lstrip()
        if kind != "amount" and _AGREEING.match(whole) and not _DENYING.search(whole):
            return False
        opening = "" if isinstance(said, Number) else outline.plain[sentence.start : figure.start]
        return self._is_called_theirs(figure) or bool(_THEIRS.search(opening) or _SET_APART.search(opening))

    def _is_called_theirs(self, figure: Figure) -> bool:
        return bool(_THEIRS.search(self.outline.around(figure)) or _SET_APART.search(self.outline.before(figure.start)))

    def _is_contradicted(self, figure: Figure, said: Number) -> bool:
        """As "her budget is up to 6M" is by a record of 5M."""
        labels = labels_of(figure, self.outline, self.records).own
        limits = (each for row in self.records.latest for each in row.fields if each.name.startswith("max_"))
        named = [each.value for each in limits if any(label.names(each) for label in labels)]
        return bool(named) and all(isinstance(each, Number) and each.value != said.value for each in named)

    def _is_an_aside(self, figure: Figure, known: Field, subject: Subject) -> bool:
        """Whether a figure of another row, or a total, is not being said of the subject."""
        outline = self.outline
        clause, is_a_cell = outline.clause_at(figure.start), outline.headings_at(figure.start)
        here = [each for each in subject if is_a_cell or clause.holds(each.start)]
        given = self.given_in(outline.sentence_at(figure.start).start, figure.start)
        given = [each for each in given if each.kind == known.kind and owns(subject, each.row)]
        if not admits(subject, known.row):  # Once the subject's price is given, a second price is another's.
            return any(each.name == known.name for each in given)
        own = (each for row in self.subjects.rows_of(here) for its in row.siblings or [row] for each in its.fields)
        alike = (each.kind == "count" if known.name == "total" else each.name == known.name for each in own)
        has_its_own = known.name and any(alike)
        is_set_apart = self._is_called_theirs(figure) or _IN_TOTAL.search(outline.around(figure))
        return bool(not has_its_own or given or is_set_apart)

    def _fits_its_words(self, figure: Figure, known: Field, subject: Subject) -> bool:
        said = figure.meaning
        if known.name == "due" and known.kind == "date":
            return self._is_in_its_place(figure, known.row)
        if not isinstance(said, Number) or not isinstance(known.value, Number):
            return True
        if known.name == "total":
            return said.could_be(counts.of_a_part(figure, known.row, self.subjects) or known.value.value)
        if known.value.period == "m2" and not said.period:
            near = self.outline.masked[max(0, figure.start - LOOK_BACK) : figure.end + 100]
            is_one_of_several = any(each.name == known.name for each in self.given_in(figure.start - 200, figure.start))
            return is_one_of_several or bool(_A_METRE.search(f"{near} {self.records.request}"))
        if known.name and len(known.row.siblings) > 1:
            if not subject and self._speaks_of_a_total(figure, known):
                return False
            if (is_right := self._bounds_its_column(figure, said, known, subject)) is not None:
                return is_right
        has_labels = known.kind in ("amount", "count") and not said.period
        return not has_labels or self._fits_its_label(figure, known, subject)

    def _is_in_its_place(self, figure: Figure, row: Row) -> bool:
        """False if "the first instalment" or "the last" is given the day of another."""
        kin = [each for each in row.siblings if each.data.get("kind") == row.data.get("kind")]
        before = self.outline.before(figure.start)
        meant = [*(kin[:1] if _FIRST.search(before) else ()), *(kin[-1:] if _LAST.search(before) else ())]
        return not meant or row in meant

    def _fits_its_label(self, figure: Figure, known: Field, subject: Subject) -> bool:
        """False if the words call it by the name of another field."""
        labels = labels_of(figure, self.outline, self.records)
        rows = [row for row in self.records.facts if row.turn == known.row.turn and admits(subject, row)]
        given = self.given_in(*self.outline.sentence_at(figure.start))  # A sentence does not give a field twice.
        others = [each for row in rows for each in row.fields if each.kind == known.kind and each not in given]
        if not known.name:  # A text, such as a timeline's, may tell of any field's past.
            others = [each for each in others if each.is_asked_for]
        is_another = any(label.names(each) for label in labels.own for each in others)
        return not is_another or any(label.names(known) for label in labels.near)

    def _speaks_of_a_total(self, figure: Figure, known: Field) -> bool:
        """A lone amount in a sentence that names no row does, if it says so or the result has such a total."""
        sentence, before = self.outline.sentence_at(figure.start), self.outline.before(figure.start)
        amounts = [each for each in self.outline.figures_in(*sentence) if each.kind == "amount"]
        if amounts != [figure] or self.subjects.within(*sentence) or MOVING_ON.search(before):
            return False
        totals = (row for row in self.records.facts if row.parent is known.row.parent and len(row.siblings) < 2)
        return bool(_IN_TOTAL.search(self.outline.around(figure))) or any(known.name in row.data for row in totals)

    def _bounds_its_column(self, figure: Figure, said: Number, known: Field, subject: Subject) -> bool | None:
        """Whether "they start at X", "from X to Y" or "all are under Y" is true. None if it says no such thing."""
        rows = (row for row in known.row.siblings if admits(subject, row))
        column = [number.value for row in rows if (number := row.number(known.name, row.data.get(known.name)))]
        before, sentence = self.outline.before(figure.start), self.outline.sentence_at(figure.start)
        if not column or _THE_REST.search(before):
            return None
        if _STARTING.search(before):
            return said.could_be(min(column))
        if self.subjects.named_refs or _SOME.search(self.outline.plain, *sentence):
            return None
        if said.hedge in ("under", "over") and _ALL.search(before):
            return said.could_be(max(column) if said.hedge == "under" else min(column))
        return said.could_be(max(column)) if self._ends_a_range(figure) else None

    def _ends_a_range(self, figure: Figure) -> bool:
        outline = self.outline
        return any(
            _STARTING.search(outline.before(each.start)) and _UP_TO.fullmatch(outline.plain, each.end, figure.start)
            for each in outline.figures_in(outline.sentence_at(figure.start).start, figure.start)[-1:]
        )
