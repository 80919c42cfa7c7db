"""The rows that each part of a text is about: by a ref, a name, a place in a list, or a subject carried on."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from typing import NamedTuple

from bot.figures.labels import labels_in
from bot.figures.records import Records
from bot.figures.rows import Row
from tools.language.figures import Figure
from tools.language.mentions import names_in
from tools.language.outline import BULLET, FIGURE, Outline
from tools.language.prose import ENDS, ORDINAL, ORDINALS, STARTS, cue, listed
from tools.language.rounded_numbers import Number

REF, PLACE_IN_A_LIST, RANKING = "ref", "place in a list", "ranking"  # Other kinds are the keys of names.

MOVING_ON, _IN_GENERAL, _YOU, _COMPARING = map(cue, ("moving_on", "in_general", "you", "gap"))
_PRONOUN = re.compile(rf"\W*(?:(?:and|but) |و)?(?:{listed('pronouns')}|\w+ها){ENDS}")
_JOINED_ON = re.compile(", (?:(?:and|but|then|ثم) |و)")
_AT_A_FIGURE = re.compile(rf" *{listed('opening')} [^,{FIGURE}]{{0,12}}{FIGURE}")  # "At 3M, S1 is the cheapest."
_COMPARED_WITH = rf"{STARTS}(?:(?P<plainly>{listed('than')})|{listed('than_or_not')})"
_THAN = re.compile(rf"{_COMPARED_WITH}(?: |$)(?:the |those in |that of |\w+ )?$")
# As in "3 million for S1164" and "3M (S1164)": the row belongs to the figure before it.
_LOOKS_BACK = re.compile(rf"(?: [^\W\d][\w.]*){{0,2}} ?(?:\(|{listed('belonging')} ?)")
_AND = re.compile(r"(?:,? (?:and|or|&|او|w) |, ?| و ?|/)(?:ال)?")
_EXCEPT = re.compile(rf"{STARTS}{listed('excepting')} $")
_BOTH = re.compile(r"\b(?:both|each|الاتنين|كلاهما)\b")
_NTH = re.compile(
    rf"(?:the (?P<en>{ORDINAL}|last)(?= {listed('after_an_ordinal')}|\?)"
    rf"|the (?P<which>former|latter)|(?<!دفعه |صفحه )(?<!مرحله ){STARTS}ال(?P<ar>{ORDINAL}|اخيره)(?<=[هي]){ENDS})"
)


class Mention(NamedTuple):
    start: int
    end: int
    kind: str
    chosen: frozenset[Row]
    rivals: frozenset[Row]  # Those that have a name of this kind, the chosen among them.
    members: tuple["Mention", ...] = ()  # Of "A, B and C".

    def admits(self, row: Row) -> bool:
        """False if the row, or the one that it is a part of, is another's."""
        nearest = next((each for each in row.lineage if each in self.rivals), None)
        return not nearest or nearest in _with_their_parents(self.chosen)

    def joined_with(self, other: "Mention") -> "Mention":
        members = (*(self.members or [self]), other)
        chosen, rivals = self.chosen | other.chosen, self.rivals | other.rivals
        return Mention(self.start, other.end, self.kind, chosen, rivals, members)


Subject = list[Mention]


@lru_cache(maxsize=16)
def _with_their_parents(rows: frozenset[Row]) -> set[Row]:
    return {each for row in rows for each in row.lineage}


def admits(subject: Subject, row: Row) -> bool:
    return all(each.admits(row) for each in subject)


def owns(subject: Subject, row: Row) -> bool:
    return admits(subject, row) and any(not each.chosen.isdisjoint(row.lineage) for each in subject)


class Subjects:
    def __init__(self, outline: Outline, records: Records) -> None:
        self.outline, self.records = outline, records
        self.mentions = _grouped(outline, _mentions(outline, records))
        self._at: dict[int, Subject] = {}

    @cached_property
    def asked_about(self) -> list[Mention]:
        request = Outline(self.records.request)
        found = [each for each in _mentions(request, self.records) if not _is_a_label(each, request, self.records)]
        kinds = groupby(sorted(found, key=lambda each: each.kind), lambda each: each.kind)
        return [reduce(Mention.joined_with, alike)._replace(start=-1, end=-1) for _kind, alike in kinds]

    def add(self, mention: Mention) -> None:
        insort(self.mentions, mention, key=lambda each: each.start)
        self._at.clear()

    def within(self, start: int, end: int) -> list[Mention]:
        first = bisect_right(self.mentions, start, key=lambda each: each.end)
        return self.mentions[first : bisect_left(self.mentions, end, key=lambda each: each.start)]

    def rows_of(self, subject: Subject) -> list[Row]:
        """The facts that it owns, in the thread's order."""
        under = {part for each in subject for row in each.chosen for part in row.parts}
        return sorted((row for row in under if row.is_a_fact and admits(subject, row)), key=lambda row: row.position)

    def is_an_object(self, mention: Mention) -> bool:
        """As S1164 is in "cheaper than S1164"."""
        found = _THAN.search(self.outline.before(mention.start))
        start = self.outline.clause_at(mention.start).start
        return bool(found and (found["plainly"] or _COMPARING.search(self.outline.masked, start, mention.start)))

    def mismatched(self) -> Iterator[tuple[int, int]]:
        """The ref in "Sara at S1260", if a list has each of them and no row has both."""
        for _sentence, named in groupby(self.mentions, lambda each: self.outline.sentence_at(each.start)):
            pair = sorted(named, key=lambda each: each.kind != REF)
            is_a_pair = [each.kind for each in pair] == [REF, "customer"] and not any(map(self.is_an_object, pair))
            if is_a_pair and not pair[0].chosen.isdisjoint(pair[1].rivals) and not self.rows_of(pair):
                yield pair[0].start, pair[0].end

    def of_figure(self, figure: Figure) -> list[Subject]:
        """It must be true of each. "A and B cost X and Y" pairs them off, and "A and B are both X" says it twice."""
        subject, sentence = self.at(figure.start, figure.end), self.outline.sentence_at(figure.start)
        for group in (each for each in subject if each.members and sentence.start <= each.start < figure.start):
            alike = [each for each in self.outline.figures_in(group.end, sentence.end) if each.kind == figure.kind]
            if len(alike) == len(group.members) and figure in alike:
                is_a_range = "between" in self.outline.before(alike[0].start)
                return [subject if is_a_range else [group.members[alike.index(figure)]]]
            if len(alike) == 1 and _BOTH.search(self.outline.plain, *sentence):
                return [[each] for each in group.members]
        return [subject]

    def at(self, start: int, end: int) -> Subject:
        text, clause = self.outline.masked, self.outline.clause_at(start)
        by_kind: dict[str, list[Mention]] = defaultdict(list)
        for each in self.within(*clause):  # But not the villas of "2 villas".
            is_what_is_counted = text[each.start] == FIGURE and not any(row.has_counts for row in each.chosen)
            if not (is_what_is_counted or _is_a_label(each, self.outline, self.records)):
                by_kind[each.kind].append(each)
        subject = [each for span in self.outline.headings_at(start)[1:] for each in self.within(*span)]
        if subject:  # The other cells of its line are other columns'.
            by_kind = {it.kind: [it] for it in self.within(*self.outline.headings_at(start)[0])}
        subject += filter(None, (self._nearest(mentions, start, end) for mentions in by_kind.values()))
        if len(subject) > 1 and not self.rows_of(subject):  # They are names of different things.
            subject = [min(subject, key=lambda each: (each.start > start, max(each.start - end, start - each.end)))]
        if MOVING_ON.search(text, clause.start, start) or _IN_GENERAL.search(text, clause.start, start):
            return subject
        carried = [each for each in self._carried_to(clause.start) if each.kind not in {its.kind for its in subject}]
        is_the_same = not subject or any(owns(carried, row) for row in self.rows_of(subject))
        return subject + carried if is_the_same else subject

    def _nearest(self, mentions: list[Mention], start: int, end: int) -> Mention | None:
        """Of a clause's mentions of one kind, the one that a part of it is about."""
        text, clause = self.outline.masked, self.outline.clause_at(start)
        before = [each for each in mentions if each.start < start]
        after = next((each for each in mentions if each.start >= end), None)
        after = None if after and self.is_an_object(after) else after
        if itself := next((each for each in mentions if start <= each.start < end), None):
            return itself
        if after and _LOOKS_BACK.fullmatch(text, end, after.start):
            return after
        if before and self.is_an_object(before[-1]):  # In "A is larger than B, at 140 m²" the size is either's.
            either = [*before[-2:-1], *self._carried_to(clause.start)[:1], before[-1]]
            return before[-1]._replace(chosen=before[-1].chosen | either[0].chosen, members=())
        if before:
            return before[-1] if before[-1].members or not MOVING_ON.search(text, before[-1].end, start) else None
        if not after or MOVING_ON.search(text, clause.start, after.start):
            return None
        return None if ":" in text[end : after.start] else after

    def _carried_to(self, at: int) -> Subject:
        """What a clause is about until it names something."""
        while at not in self._at:  # In order, so that each finds those before it done.
            start = self.outline.pauses[len(self._at)]
            self._at[start] = self._carry(start)
        return self._at[at]

    def _carry(self, at: int) -> Subject:
        text, sentence = self.outline.masked, self.outline.sentence_at(at)
        line = text.rfind("\n", 0, at) + 1
        named = [each for each in self.within(at, sentence.end) if not self.is_an_object(each)]
        if at == sentence.start and named and not _PRONOUN.match(text, at):
            return named[:1] if (at == line > 0 and BULLET.match(text, at)) or _AT_A_FIGURE.match(text, at) else []
        last = len(text[:at].rstrip()) - 1
        if last < 0 or at == line:  # A bullet is about what the line that it hangs under is, or else the request.
            heading = self.outline.heading_of(line)
            return self.at(heading.end - 1, heading.end - 1) if heading else self.asked_about
        subject = self.at(last, last)
        if at > sentence.start:  # After ", and" the matter is as likely to be a new one.
            is_new = _JOINED_ON.match(text, max(0, at - 2)) and not _PRONOUN.match(text, at)
            return [each for each in subject if each.kind in (REF, RANKING) or not is_new]
        refs = [each for each in self.within(*self.outline.sentence_at(last)) if each.kind == REF]
        return [each for each in subject if each.kind != REF or len(refs) < 2]  # "It" may be either of two.

    @cached_property
    def named_refs(self) -> set[frozenset[Row]]:
        return {its.chosen for each in self.mentions if each.kind == REF for its in each.members or [each]}


def _is_a_label(mention: Mention, outline: Outline, records: Records) -> bool:
    """The words "due" and "deposit" say what a figure is, though they are some rows' status or kind too."""
    return mention.kind in ("kind", "status") and bool(labels_in(outline.plain[mention.start : mention.end], records))


def _mentions(outline: Outline, records: Records) -> Iterator[Mention]:
    refs = records.indexed().by_ref
    named = [each for each in outline.figures if each.meaning in refs]
    with_a_ref = frozenset[Row]().union(*refs.values() if named else ())
    by_ref = [Mention(start, end, REF, frozenset(refs[code]), with_a_ref) for code, start, end in named]
    yield from (*by_ref, *_by_place(outline, records, by_ref))
    for find in (_by_name, _by_bedrooms, _as_you):
        yield from find(outline, records)


def _by_name(outline: Outline, records: Records) -> Iterator[Mention]:
    index = records.indexed()
    holders = index.by_name
    for span, names in names_in(outline.plain, holders):
        keys = {key for name in names for key, _row in holders[name]}
        chosen = frozenset(row for name in names for _key, row in holders[name])
        rivals = frozenset[Row]().union(*(index.by_key_of_a_name[key] for key in keys))
        tells_no_row_apart = chosen == rivals and any(len(row.siblings) > 1 for row in chosen) and len(chosen) > 1
        if not (tells_no_row_apart or (chosen == rivals and "month" in keys)):
            yield Mention(*span, min(keys), chosen, rivals)


def _by_bedrooms(outline: Outline, records: Records) -> Iterator[Mention]:
    """The rows of a tally by bedrooms have no other name."""
    said = [(it.value, at, to) for it, at, to in outline.figures if isinstance(it, Number) and it.unit == "bedrooms"]
    said += [(0, *each.span()) for each in re.finditer("studio|ستوديو", outline.plain)]
    rows = records.facts if said else []
    groups = frozenset(row for row in rows if "bedrooms" in row.data and not row.ref and row.has_counts)
    for bedrooms, start, end in said:
        if chosen := frozenset(row for row in groups if row.data["bedrooms"] == bedrooms):
            yield Mention(start, end, "bedrooms", chosen, groups)


def _as_you(outline: Outline, records: Records) -> Iterator[Mention]:
    """The writer's own part of something that is divided, as a commission is."""
    parts = [row for row in records.facts if row.key == "shares"]
    if theirs := frozenset(row for row in parts if row.names.get("agent") == records.writer):
        yield from (Mention(*each.span(), "agent", theirs, frozenset(parts)) for each in _YOU.finditer(outline.masked))


def _by_place(outline: Outline, records: Records, by_ref: list[Mention]) -> Iterator[Mention]:
    """An ordinal counts the refs before it on its line, or else the latest list."""
    for found in _NTH.finditer(outline.masked):
        rows = next((each for each in records.lists if len(each) > 1), [])
        line = outline.masked.rfind("\n", 0, found.start()) + 1
        named = [each for each in by_ref if line <= each.start < found.start()]
        place = 1 if found["which"] == "former" else int(ORDINALS.get(found["en"] or found["ar"], len(named or rows)))
        may_mean_the_other = found["ar"] and FIGURE in outline.masked[line : found.start()]
        if len(named) > 1 and 0 < place <= len(named):
            yield named[place - 1]._replace(start=found.start(), end=found.end())
        elif not named and 0 < place <= len(rows) and not may_mean_the_other:
            yield Mention(*found.span(), PLACE_IN_A_LIST, frozenset([rows[place - 1]]), frozenset(rows))


def _grouped(outline: Outline, mentions: Iterable[Mention]) -> list[Mention]:
    found: list[Mention] = []
    meant = (each for each in mentions if not _EXCEPT.search(outline.before(each.start)))
    for each in sorted(meant, key=lambda each: each.start):
        if found and found[-1].kind == each.kind and _AND.fullmatch(outline.masked, found[-1].end, each.start):
            found[-1] = found[-1].joined_with(each)
        else:
            found.append(each)
    return found
