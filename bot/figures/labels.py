"""The words beside a figure that say which field it is, such as "down payment" or "commission"."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.figures.records import Field, Records
from tools.language.figures import Figure
from tools.language.outline import FIGURE, Outline
from tools.language.prose import VOCABULARY, inflected, listed

_KNOWN = {fields: inflected(words) for fields, words in VOCABULARY["labels"].items()}
_SAY_NOTHING = {"", "total", "amount", "count", "before", "after", "monthly"}
# Between a label and a figure, this shows that the figure is something else: "the commission on EGP 3M".
_APART = re.compile(rf"(?:\b{listed('apart')}\b|[(=×+])(?: the| an?| its)?(?: \w+)?\W*$")
_RIGHT_AFTER = re.compile(r" ?(?:(?:in|of|as|is|are|was|still|has been|have been) ){0,2}")


class Label(NamedTuple):
    start: int
    end: int
    words: str
    fields: str  # A pattern for their names.

    def names(self, field: Field) -> bool:
        kind = field.row.names.get("kind", "") if field.name == "amount" else ""
        return any(re.search(self.fields, each) for each in (field.name, kind)) or bool(
            re.fullmatch(self.fields, field.row.key)
        )


class Labels(NamedTuple):
    near: list[Label]
    own: list[Label]  # Those of them that can only be this figure's.


def labels_in(words: str, records: Records) -> list[Label]:
    patterns = _patterns(records.field_names).items()
    return sorted(
        Label(*each.span(), each[0], fields) for fields, pattern in patterns for each in pattern.finditer(words)
    )


def labels_of(figure: Figure, outline: Outline, records: Records) -> Labels:
    before, after = outline.before(figure.start), outline.after(figure.end)
    leading, trailing = labels_in(before, records), labels_in(after, records)
    own = labels_in(outline.plain[figure.start : figure.end], records)
    own += [each for each in trailing if _RIGHT_AFTER.fullmatch(after, 0, each.start)]
    if not own and leading and not _APART.search(before, leading[-1].end):
        own = [each for each in leading if each.end == leading[-1].end]
    is_before_another = outline.masked.startswith(FIGURE, figure.end + len(after))  # The words between may be its.
    return Labels([*leading, *own, *([] if is_before_another else trailing)], own)


@lru_cache(maxsize=64)
def _patterns(names: frozenset[str]) -> dict[str, re.Pattern[str]]:
    return _KNOWN | {f"^{re.escape(name)}$": inflected([name.replace("_", " ")]) for name in names - _SAY_NOTHING}
