"""The words beside a figure that say which field it is, such as "down payment" or "commission"."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.figures.records import Field, Records
from tools.language.figures import Figure
from tools.language.outline import FIGURE, Outline
from tools.language.phrases import _
from tools.language.prose import VOCABULARY, cue, inflected, listed

_KNOWN = {fields: inflected(words) for fields, words in VOCABULARY["labels"].items()}
_SAY_NOTHING = {"", "total", "amount", "count", "before", "after", "monthly"}
# Between a label and a figure, this shows that the figure is something else: "the commission on EGP 3M".
_APART = re.compile(rf"(?:\b{listed('apart')}\b|[(=×+])(?: the| an?| its)?(?: \w+)?\W*$")
_ANOTHER = re.compile(rf"{cue('besides').pattern}| من | of (?:his|her|the) ")
_BESIDES = re.compile(rf"{cue('besides').pattern} $")  # "The price with VAT" is no VAT.
_OUT_OF = re.compile(r"\bof the (?:\w+ )?$")
_RIGHT_AFTER = re.compile(
    r" ?(?:(?:in|of|as|is|are|was|still|of it|of that|that's|has been|have been|ready|جاهزه?|لسه) ){0,3}"
)


class Label(NamedTuple):
    start: int
    end: int
    words: str
    fields: str  # A pattern for their names.

    def is_inside(self, other: "Label") -> bool:
        return other.start <= self.start and self.end <= other.end and self.words != other.words

    def names(self, field: Field) -> bool:
        return bool(re.search(self.fields, field.caption) or re.fullmatch(self.fields, field.row.key))


class Labels(NamedTuple):
    near: list[Label]
    own: list[Label]  # Those of them that can only be this figure's.


def labels_in(words: str, records: Records) -> list[Label]:
    patterns = _patterns(records.field_names).items()
    found = [Label(*each.span(), each[0], fields) for fields, pattern in patterns for each in pattern.finditer(words)]
    return sorted(each for each in found if not any(each.is_inside(other) for other in found))


def labels_of(figure: Figure, outline: Outline, records: Records) -> Labels:
    before, after = outline.before(figure.start), outline.after(figure.end)
    leading, trailing = labels_in(before, records), labels_in(_ANOTHER.split(after)[0], records)
    is_before_another = outline.masked.startswith(FIGURE, figure.end + len(after))  # The words between may be its.
    own = labels_in(outline.plain[figure.start : figure.end], records)
    if not _OUT_OF.search(before):
        own += [each for each in trailing if _RIGHT_AFTER.fullmatch(after, 0, each.start)]
    plain = [each for each in leading if not _BESIDES.search(before, 0, each.start)]
    if not own and plain and not _APART.search(before, leading[-1].end):
        own = [each for each in plain if each.end == plain[-1].end]
    return Labels([*leading, *own, *([] if is_before_another else trailing)], own)


@lru_cache(maxsize=64)
def _patterns(names: frozenset[str]) -> dict[str, re.Pattern[str]]:
    """A field is also called by its own name, and by what a card calls that in Arabic."""
    captions = {name: name.replace("_", " ").capitalize() for name in names - _SAY_NOTHING}
    return _KNOWN | {f"^{re.escape(name)}$": inflected([each, _(each).render("ar")]) for name, each in captions.items()}
