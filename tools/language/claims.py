"""The claims in a text that something has been booked, sent, cancelled or changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tools.language.prose import ENDS, STARTS, VOCABULARY, Prose, any_of, listed, whole


class Claim(NamedTuple):
    signs: tuple[str, ...]  # One of these is in the name or the result of a tool that did it. Any write does, if none.
    is_own: bool  # "I have booked it", and not merely "it is booked".
    start: int
    end: int

    @property
    def kind(self) -> tuple[tuple[str, ...], bool]:
        return self.signs, self.is_own


_ADVERBS = r"(?:(?:now|just|also|all|successfully|gone ahead and|went ahead and) )*"
_TO_WHOM = r"(?:ل?(?:ك|كي|ه|ها|هم)|e?l[aeo]\w{1,3})?"  # Arabic writes "for you" and "it" onto the verb.
# After these, the verb reports a figure: "booked nothing", "booked EGP 159,000", "closed 4 Jan", "Contacted: 0".
_AN_AMOUNT = r":? (?:(?!for |to |at )[^\W\d]+ ){0,2}?\d+(?:[,.]\d|k\b| ?الف)"
_A_TALLY = r":? \d+(?! ?[\w:/%])"
_A_REPORT = re.compile(rf" (?:no|nothing|nobody|none|neither)\b|{_AN_AMOUNT}|{_A_TALLY}|(?<=closed) (?:on )?\d")
_CLAUSE = re.compile(r"(?:(?! but | so | - |[;—]|[:,] | لكن | بس | and (?:i|the|she|he|it|an?)\b).)+")
_UNDONE = re.compile(rf"{STARTS}{listed('undone')}{ENDS}|n't|'ll|(?<!\w)ما?\w{{3,}}ش(?!\w)")
_HARMLESS = whole(listed("harmless"))
_REQUESTING = whole(listed("requesting"))


def _patterns(kind: dict[str, list[str]]) -> re.Pattern[str]:
    done = any_of(kind["done"])
    in_english = rf"(?:^\W*|\b(?:i|we)(?:'ve| have)? ){_ADVERBS}{done}\b(?!(?: \w+)? deals| viewings| offers| by)"
    own = rf"{in_english}|{STARTS}{any_of(kind['did'])}{_TO_WHOM if kind['signs'] else ''}{ENDS}"
    if not kind["signs"]:  # "Is set at" and "was added on" tell of a record more often than of an action.
        return re.compile(
            rf"(?P<own>{own}|\b(?:has|have|'s) {_ADVERBS}been {_ADVERBS}{done}\b|\b(?:is|are) now {done}\b)"
        )
    stands = rf"(?:\b(?:is|are|was|were|been)|'s|'re) {_ADVERBS}{done}\b|{done}\W*$|{STARTS}{any_of(kind['is'])}{ENDS}"
    nouns = any_of(kind["nouns"])
    own += rf"|{STARTS}(?:تمت? |قمت ب|قمنا ب)(?:ال)?{nouns}|{STARTS}ال{nouns} تمت?{ENDS}"
    headline = rf"^\W*(?:\w+ ){{0,2}}{listed('things')} {done}\b(?! by)"  # "Email sent to Sara."
    idioms = (
        [rf"(?:\b(?:is|are|put|added|i|has|have|{listed('things')})\b|'s).{{0,30}}?\b{any_of(kind['idioms'])}"]
        if "idioms" in kind
        else []
    )
    return re.compile("|".join([f"(?P<own>{own})", stands, headline, *idioms]))


_KINDS = [(tuple(kind["signs"]), _patterns(kind)) for kind in VOCABULARY["claims"].values()]


def made_in(prose: Prose) -> Iterator[Claim]:
    """At most one a clause. A question, a denial and a promise are none."""
    for sentence in prose.sentences():
        clauses = list(_CLAUSE.finditer(prose.plain, *sentence.span()))
        for clause in clauses[:-1] if sentence[0].endswith(("?", "؟")) else clauses:
            if claim := _claim_in(clause[0], clause.start(), prose.plain):
                yield claim


def asks_what_happened(text: str) -> bool:
    plain = Prose(text).plain
    return ("?" in plain or "؟" in plain) and not _REQUESTING.search(plain)


def _claim_in(clause: str, offset: int, text: str) -> Claim | None:
    for signs, pattern in _KINDS:
        if found := pattern.search(clause):
            if (
                _UNDONE.search(clause, 0, found.end())
                or _A_REPORT.match(text, offset + found.end())
                or _HARMLESS.search(clause)
            ):
                return None
            start, end = len(clause) - len(clause.lstrip()), len(clause.rstrip(" .!"))
            return Claim(signs, bool(found["own"]), offset + start, offset + end)
    return None
