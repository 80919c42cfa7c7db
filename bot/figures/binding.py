"""Binding a figure that a model typed out to a field that it equals, among the rows that its sentence is about."""

import re
from datetime import date

from bot.figures import counts
from bot.figures.labels import labels_of
from bot.figures.records import Field
from bot.figures.subjects import MOVING_ON, Subject, Subjects, admits, owns
from tools.language.figures import Code, Day, Figure, Time
from tools.language.outline import LOOK_BACK
from tools.language.prose import cue
from tools.language.rounded_numbers import Number

_THEIRS, _DENYING, _AGREEING, _PER_METRE = map(cue, ("theirs", "denying", "agreeing", "per_metre"))
_STARTING, _ALL, _SOME, _THE_REST, _IN_TOTAL = map(cue, ("starting", "all", "some", "the_rest", "in_total"))
_UP_TO = re.compile(r" ?(?:to|and|-|و|الي|ل|لحد|حتي) ?(?:[a-z]{3} )?")


class Binding:
    def __init__(self, subjects: Subjects) -> None:
        self.subjects, self.outline, self.records = subjects, subjects.outline, subjects.records
        self.bound: dict[Figure, list[Field]] = {}

    def bind(self, figure: Figure) -> None:
        """To be called in the order of the text."""
        said = figure.meaning
        equal = [each for each in self.records.fields if self.records.agree(said, each)]
        if isinstance(said, Day | Time):
            days = self.outline.days_of(figure)
            equal = [each for each in equal if all(self._falls_on(day, each) for day in days)]
        found = [
            [each for each in equal if isinstance(said, Code) or self._is_meant(figure, each, subject)]
            for subject in self.subjects.of_figure(figure)
        ]
        self.bound[figure] = found[0] if all(found) else []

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
        kind = said.unit if isinstance(said, Number) else known.kind
        rows = self.subjects.rows_of(subject) if subject else self.records.the_one_thing
        facts = [each for row in rows for each in row.fields if each.kind == kind and not each.is_asked_for]
        if isinstance(said, Number) and said.hedge in ("under", "over"):
            return True
        is_counted = kind == "count" and bool(self.records.lists)
        if not (facts or is_counted or self._ends_a_range(figure)) or (kind == "percent" and not subject):
            return True
        labels = [each for each in labels_of(figure, outline, self.records).near if each.names(known)]
        if kind == "amount" and any(not any(map(label.names, facts)) for label in labels):  # "Her budget is 5M."
            return True
        sentence = outline.sentence_at(figure.start)
        whole = outline.plain[slice(*sentence)].lstrip()
        if kind != "amount" and _AGREEING.match(whole) and not _DENYING.search(whole):
            return False
        opening = "" if isinstance(said, Number) else outline.plain[sentence.start : figure.start]
        return bool(_THEIRS.search(f"{opening} {outline.around(figure)}"))

    def _is_an_aside(self, figure: Figure, known: Field, subject: Subject) -> bool:
        """Whether a figure of another row, or a total, is not being said of the subject."""
        outline = self.outline
        here = [each for each in subject if outline.clause_at(figure.start).holds(each.start)]
        before_it = outline.figures_in(outline.sentence_at(figure.start).start, figure.start)
        given = [its for each in before_it for its in self.bound.get(each, ()) if owns(subject, its.row)]
        given = [each for each in given if each.kind == known.kind]
        if not admits(subject, known.row):  # Once the subject's price is given, a second price is another's.
            return any(each.name == known.name for each in given) and all(each.start < figure.start for each in here)
        own = (each for row in self.subjects.rows_of(here) for each in row.fields)
        is_a_total = known.name == "total"
        has_its_own = any(each.name == known.name or (is_a_total and each.kind == "count") for each in own)
        words = outline.around(figure)
        return bool(not (has_its_own and known.name) or given or _THEIRS.search(words) or _IN_TOTAL.search(words))

    def _fits_its_words(self, figure: Figure, known: Field, subject: Subject) -> bool:
        said = figure.meaning
        if not isinstance(said, Number) or not isinstance(known.value, Number):
            return True
        if known.name == "total" and (count := counts.of_a_part(figure, known.row, self.subjects)):
            return said.could_be(count)
        if known.value.period == "m2" and not said.period:
            near = self.outline.plain[max(0, figure.start - LOOK_BACK) : figure.end + 100]
            return bool(_PER_METRE.search(f"{near} {self.records.request}"))
        if known.name and len(known.row.siblings) > 1:
            if not subject and self._speaks_of_a_total(figure, known):
                return False
            if (is_right := self._bounds_its_column(figure, said, known, subject)) is not None:
                return is_right
        return (
            bool(said.period) or known.kind not in ("amount", "count") or self._fits_its_label(figure, known, subject)
        )

    def _fits_its_label(self, figure: Figure, known: Field, subject: Subject) -> bool:
        """False if the words call it by the name of another field."""
        labels = labels_of(figure, self.outline, self.records)
        rows = [*known.row.lineage[:2], *self.subjects.rows_of(subject)]
        others = [each for row in rows for each in row.fields if each.kind == known.kind]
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
        return bool(_IN_TOTAL.search(before)) or any(known.name in row.data for row in totals)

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
