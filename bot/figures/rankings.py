"""The words that rank rows, such as "the cheapest" and "larger than", tested wherever the rows can tell."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.figures.counts import is_a_condition, meets
from bot.figures.labels import labels_in
from bot.figures.rows import Row
from bot.figures.subjects import RANKING, REF, Mention, Subjects, admits
from tools.language.outline import CODE, FIGURE, Span
from tools.language.prose import ENDS, STARTS, VOCABULARY, any_of, cue, listed
from tools.language.rounded_numbers import Number

# What "highest" may be about, where no word says.
_ANY_AMOUNT = ["^(?:median_)?price$", "rent|^amount$", "commission", "value", "outstanding|owed", "^count$|customers"]
_SOFTENED = re.compile(rf"(?:{STARTS}{listed('softening')}|n't|{FIGURE}(?! is| are))[ -](?:\w+ )??(?:the )?$")
_QUALIFIED = re.compile(rf"(?: \w+){{0,2}} {listed('qualifying')} (?!(?:\w+ )?{FIGURE})| {listed('several')}")
# Arabic has one form for "cheaper" and "cheapest".
_COMPARES = re.compile(rf" (?:\w+ا |مساحه )?{listed('by_how_much')}{ENDS}| ب ?{FIGURE}|:|\W*$")
_HAS_A_VERB = re.compile(rf"[{FIGURE}:]|\b(?:is|are|costs?|has|starts?|goes)\b")
_END_OF_ITS_NOUN = re.compile(rf"[:(]|\b{listed('predicating')}\b")
_THAN = re.compile(r"\b(?:than|above|below|من|عن)\b")
_AMONG, _PER_METRE = re.compile(rf"{cue('among').pattern}(?! four| five)"), cue("per_metre")
_RANKINGS = [
    (rf"{STARTS}(?:(?P<best>{any_of(each['best'])})|(?P<the>ال)?{any_of(each['better'])}(?P<of>ها|هم)?){ENDS}", each)
    for each in VOCABULARY["rankings"]
]


class Ranking(NamedTuple):
    start: int
    end: int
    clause: Span
    sentence: Span
    field: str  # A pattern for its name. Empty if the words around must say.
    is_lowest: bool


def false_rankings(subjects: Subjects) -> Iterator[Span]:
    """A "the cheapest" that names no row is added to the subjects, so that its figures must be that row's."""
    outline, taken = subjects.outline, set[int]()
    for words, meaning in _RANKINGS:
        for found in re.finditer(words, outline.masked):
            start, end = found.span()
            clause = outline.clause_at(start)
            if taken & {start, end - 1} or outline.masked.endswith(("?", "؟"), 0, clause.end):
                continue
            taken.update(range(start, end))
            before, after = outline.masked[clause.start : start], outline.masked[end : clause.end]
            ranking = Ranking(start, end, clause, outline.sentence_at(start), meaning["field"], meaning["lowest"])
            compares = not before.endswith("the ") if found[0].isascii() else _COMPARES.match(after)
            if found["best"] or found["the"] or found["of"] or not compares:
                is_true = _SOFTENED.search(before) or _QUALIFIED.match(after) or _is_the_best(subjects, ranking)
            else:
                is_true = _SOFTENED.search(before.rstrip(f"{FIGURE} ") + " ") or _is_better(subjects, ranking)
            if not is_true:
                yield Span(start, end)


def _is_the_best(subjects: Subjects, ranking: Ranking) -> bool:
    outline, records, named = subjects.outline, subjects.records, _said_to_be_best(subjects, ranking)
    if not named:
        lists = [rows for rows in records.lists if len(rows) > 1]
        for rows in lists if len(lists) == 1 else ():
            scorings = _scorings(subjects, ranking, _contenders(subjects, ranking, None, rows))
            if best := frozenset().union(*map(_best, scorings)):
                subjects.add(Mention(ranking.start, ranking.end, RANKING, best, frozenset(rows)))
    if not named or named.members:
        return True
    lists = [row.siblings for row in sorted(named.chosen, key=lambda row: -row.position) if len(row.siblings) > 1]
    if not lists or _AMONG.search(outline.plain, *ranking.sentence):
        lists.append([row for each in subjects.named_refs for row in each])
    scores = (it for rows in lists for it in _scorings(subjects, ranking, _contenders(subjects, ranking, named, rows)))
    verdicts = (bool(_best(each) & named.chosen) for each in scores if not named.chosen.isdisjoint(each))
    return next(verdicts, True) or any(verdicts)  # It stands if no list can tell, or if any bears it out.


def _said_to_be_best(subjects: Subjects, ranking: Ranking) -> Mention | None:
    outline, clause = subjects.outline, ranking.clause
    near = subjects.within(*clause)
    if not near and not _HAS_A_VERB.search(outline.masked, ranking.end, clause.end):
        near = subjects.at(ranking.start, ranking.end)
    near = [each for each in near if each.kind == REF or each.chosen != each.rivals]
    return min(near, key=lambda each: (each.kind != REF, len(each.chosen) / len(each.rivals)), default=None)


def _contenders(subjects: Subjects, ranking: Ranking, named: Mention | None, rows: list[Row]) -> list[Row]:
    """In "the largest in Maadi" the place narrows the field. In "S1, in Maadi, is the largest" it does not."""
    outline, clause, sentence = subjects.outline, ranking.clause, ranking.sentence
    unlike = (RANKING, named.kind if named else REF)
    narrowing = [each for each in subjects.within(sentence.start, clause.end) if each.kind not in unlike]
    noun = _END_OF_ITS_NOUN.search(outline.masked, ranking.end, clause.end)
    end = noun.start() if noun else clause.end
    if named:
        describing = Span(named.start, ranking.start if named.start < ranking.start else sentence.end)
        narrowing = [each for each in narrowing if not describing.holds(each.start)]
        end = named.start if named.start > ranking.start else end
    conditions = list(filter(is_a_condition, outline.figures_in(ranking.end, end)))
    return [row for row in rows if admits(narrowing, row) and all(meets(row, it, subjects) for it in conditions)]


def _is_better(subjects: Subjects, ranking: Ranking) -> bool:
    outline, rest = subjects.outline, Span(ranking.end, ranking.clause.end)
    earlier = subjects.within(ranking.sentence.start, ranking.start)
    other = next(filter(subjects.is_an_object, [*subjects.within(*rest), *earlier[-1:]]), None)
    said = [each for each in earlier if not subjects.is_an_object(each)]
    candidates = [each for each in (*reversed(said), *subjects.at(ranking.start, ranking.start)) if each is not other]
    kind = other.kind if other else REF if subjects.named_refs else next((each.kind for each in candidates), None)
    one = next((each for each in candidates if each.kind == kind), None)
    is_unsure = not other and " than " in outline.masked[ranking.sentence.start : ranking.start]  # Of which side?
    if not one or one.members or is_unsure:
        return True
    rivals = [other.chosen] if other else []
    has_a_gap = FIGURE in outline.masked[ranking.start - 2 : ranking.end + 7]
    if not other and (ranking.field or has_a_gap) and not _THAN.search(outline.masked, ranking.start, rest.end):
        named = (its for each in (*subjects.mentions, *subjects.asked_about) for its in each.members or [each])
        rivals = list({each.chosen for each in named if each.kind == kind and each.chosen.isdisjoint(one.chosen)})
    if len(rivals) != 1 or not one.chosen.isdisjoint(rivals[0]):
        return True
    scorings = _scorings(subjects, ranking, [*one.chosen, *rivals[0]])
    for scores in scorings:
        its, theirs = ([scores[row] for row in side if row in scores] for side in (one.chosen, rivals[0]))
        if not its or not theirs or max(its) > min(theirs):
            return True
    return not scorings


def _best(scores: dict[Row, float]) -> frozenset[Row]:
    top = max(scores.values(), default=0)
    return frozenset(row for row, score in scores.items() if score == top)


def _scorings(subjects: Subjects, ranking: Ranking, rows: Sequence[Row]) -> list[dict[Row, float]]:
    """By the field that the words say, or else by each that they could mean. The highest is the best."""
    said = [each for each in _fields_meant(subjects, ranking) if sum(bool(_measure(it, each)) for it in rows) > 1]
    found, sign = [], -1 if ranking.is_lowest else 1
    for pattern in said[:1] or (_ANY_AMOUNT if ranking.field in ("", "^size$") else []):
        numbers = {row: number for row in rows if (number := _measure(row, pattern))}
        if len(numbers) > 1 and len({(each.currencies, each.period) for each in numbers.values()}) == 1:
            found.append({row: sign * each.value for row, each in numbers.items()})
    return found


def _fields_meant(subjects: Subjects, ranking: Ranking) -> Iterator[str]:
    """Patterns for their names, the likeliest first."""
    outline, records, is_of_size = subjects.outline, subjects.records, "size" in ranking.field
    beside = " ".join(outline.after(ranking.end).partition(CODE)[0].split()[:3]).partition(" than")[0]
    scope = ranking.sentence if ranking.field else ranking.clause
    if not is_of_size and _PER_METRE.search(outline.plain, scope.start, ranking.clause.end):
        yield "per_m2"
    yield from (each.fields for each in labels_in(beside, records) if "count" not in each.fields or not ranking.field)
    if ranking.field:
        yield f"{ranking.field}|^count$|customers" if is_of_size else ranking.field
    else:
        yield from (each.fields for each in labels_in(outline.plain[ranking.clause.start : ranking.end + 20], records))


def _measure(row: Row, pattern: str) -> Number | None:
    fields = (each for part in reversed(row.parts) if part is row or part.key == "needs" for each in part.fields)
    numbers = {each.name: each.value for each in fields if each.name and isinstance(each.value, Number)}
    if pattern == "per_m2" and "price" in numbers and "size" in numbers and numbers["size"].value:
        return numbers["price"]._replace(value=numbers["price"].value / numbers["size"].value)
    return next((number for name, number in numbers.items() if re.search(pattern, name)), None)
