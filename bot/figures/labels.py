"""The words beside a figure that say which field it is, such as "down payment" or "commission"."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from bot.figures.records import Records
from bot.figures.rows import Field
from tools.language.figures import Figure
from tools.language.outline import FIGURE, Outline
from tools.language.phrases import _
from tools.language.prose import STARTS, VOCABULARY, cue, inflected, listed
from tools.language.rounded_numbers import CURRENCY

_KNOWN = {fields: inflected(words) for fields, words in VOCABULARY["labels"].items()}
_SAY_NOTHING = {"total", "amount", "count", "before", "after", "monthly", "results"}
# Between a label and a figure, this shows that the figure is something else: "the commission on EGP 3M".
_APART = re.compile(rf"(?:\b{listed('apart')}\b|[(=×+])(?: {listed('fillers')})*(?: ?{CURRENCY})?\W*$")
_ANOTHER = re.compile(rf"{cue('besides').pattern}| من | of (?:his|her|the) ")
_NOT_ITS = re.compile(rf"(?:{STARTS}{listed('without')}|^(?:of the|من)) $")  # "Before VAT", "40% of the target".
# "Maintenance is lower, at 9,000" and "to pay 9,000: 4,000 to Mona" hand their labels on.
_HANDED_ON = re.compile(rf"(?:, {listed('opening')}|{FIGURE}:) ?(?:{CURRENCY} ?)?$")
_VAGUE = cue("vague")
_OUT_OF = re.compile(r"\bof the (?:\w+ )?$")
_RIGHT_AFTER = re.compile(rf" ?(?:{listed('linking')} ){{0,3}}")


class Label(NamedTuple):
    start: int
    end: int
    fields: str  # A pattern for their captions.
    words: str

    def names(self, field: Field) -> bool:
        return bool(re.search(self.fields, field.caption) or re.fullmatch(self.fields, field.row.key))


class Labels(NamedTuple):
    own: list[Label]  # Those that can only be this figure's.
    near: list[Label]  # With those that may be.
    context: list[Label]  # Those of its sentence so far, and of the request.

    def call(self, field: Field) -> bool:
        return any(each.names(field) for each in self.own)

    def prefer(self, rival: Field, known: Field) -> bool:
        """Whether they say more of the rival, or as much of one that is plainer: "VAT" is not "VAT collected"."""
        its, theirs = ({each for each in self.near if each.names(field)} for field in (known, rival))
        if its and any(each.names(known) and not each.names(rival) for each in self.context):
            return False
        is_plainer = {*rival.name.split("_")} < {*known.name.split("_")} and rival.period == known.period
        return its < theirs or (its == theirs and is_plainer and rival.row is known.row)


def labels_in(words: str, records: Records) -> list[Label]:
    """The longest win: "not yet due" is no "due"."""
    found: dict[tuple[int, int], list[str]] = defaultdict(list)
    for fields, pattern in _patterns(records.indexed().captions_of_numbers).items():
        for each in pattern.finditer(words):
            found[each.span()].append(fields)
    longest = (it for it in sorted(found) if sum(start <= it[0] and it[1] <= end for start, end in found) == 1)
    return [Label(at, to, "|".join(found[at, to]), words[at:to]) for at, to in longest]


def labels_of(figure: Figure, outline: Outline, records: Records) -> Labels:
    before, after = outline.before(figure.start), outline.after(figure.end)
    leading = [each for each in labels_in(before, records) if not _NOT_ITS.search(before, 0, each.start)]
    trailing = [each for each in labels_in(after, records) if each.start <= len(_ANOTHER.split(after)[0]) + 1]
    trailing = [] if leading and after.startswith(" of ") else trailing  # "We collected 9,000 of commission."
    is_before_another = outline.masked.startswith(FIGURE, figure.end + len(after))  # The words between may be its.
    own = labels_in(outline.plain[figure.start : figure.end], records)
    own += [each for each in trailing if not _OUT_OF.search(before) and _RIGHT_AFTER.fullmatch(after, 0, each.start)]
    if leading and not _APART.search(before, leading[-1].end) and all(_VAGUE.fullmatch(each.words) for each in own):
        own += leading
    sentence, clause = outline.sentence_at(figure.start), outline.clause_at(figure.start)
    if _HANDED_ON.search(outline.masked, sentence.start, figure.start) and not (own or leading or trailing):
        own = labels_in(outline.plain[sentence.start : figure.start], records)
    context = labels_in(f"{outline.plain[sentence.start : clause.end]} {records.request}", records)
    near = [*leading, *own, *([] if is_before_another else trailing)]
    return Labels([each for each in own if not _VAGUE.fullmatch(each.words)], near, context)


@lru_cache(maxsize=64)
def _patterns(names: frozenset[str]) -> dict[str, re.Pattern[str]]:
    """A field is also called by its own name, and by what a card calls that in Arabic."""
    captions = {name: name.replace("_", " ").capitalize() for name in names - _SAY_NOTHING if name.isidentifier()}
    known = {fields: words for fields, words in _KNOWN.items() if any(re.search(fields, each) for each in names)}
    return known | {f"^{re.escape(name)}$": inflected([each, _(each).render("ar")]) for name, each in captions.items()}
