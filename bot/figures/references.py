"""A reference, such as `{S1183.price}`, `{total}` or `{A.price - B.price}`, and the words that code writes for it."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from bot.figures.records import Records
from bot.figures.rows import Row
from tools.language import wording
from tools.language.detection import language_of
from tools.language.numerals import THREE_DECIMALS
from tools.language.outline import Span
from tools.language.phrases import _, joined
from tools.language.prose import VOCABULARY, Prose, any_of
from tools.language.rounded_numbers import CURRENCY, PERIOD, Number
from tools.language.text import fold, key
from tools.language.vocabulary import WEEKDAYS
from tools.language.wording import SQUARE_FOOT

GAP = "…"  # In place of a reference that does not resolve.

_REFERENCE = re.compile(r'\{\{?(?P<inside>[^{}\n"]{1,200})\}\}?|\{(?P<unclosed>[\w#-]+\.\w+)')
_PERIODS = wording.PERIODS | {
    "quarter": _("every quarter"),
    "half_year": _("every six months"),
    "m2": _("per m²"),
    "sqft": _("per sq ft"),
}
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?P<time>T\S+)?")
_FACTOR = re.compile(r"(?P<digits>\d{1,3}(?:\.\d+)?)(?P<percent>%)?")
# What a model types beside a reference, though code writes it too.
_CURRENCY_BEFORE = re.compile(rf"(?<!\w){CURRENCY} ?$", re.IGNORECASE)
_LAST_WORD = re.compile(r"\w+[,،]? $")
_UNIT_WORDS = {
    unit: [any_of(word for name in names for word in VOCABULARY["units"][name])]
    for unit, names in {"size": ["size", "feet"], "percent": ["percent"], "distance": ["distance", "miles"]}.items()
}


class Unresolved(Exception):
    """Why a reference has no value, in words for the model."""


class Value(NamedTuple):
    words: str
    number: Number | None = None
    has_a_weekday: bool = False
    is_in_feet: bool = False


class Written(NamedTuple):
    text: str
    by_code: list[Span]
    unresolved: dict[Span, str]  # Each with the reference, and why.


def write(text: str, records: Records, language: str) -> Written:
    """In one pass, so that braces in a field's value stay as they are. `language` serves if the text shows none."""
    if "{" not in text:
        return Written(text, [], {})
    language = language_of(_REFERENCE.sub("", text)) or language
    written, by_code, unresolved, at = "", [], {}, 0
    for found in _REFERENCE.finditer(text):
        before, at, failure = text[at : found.start()], found.end(), ""
        try:
            value = _value_of(found, records)
        except Unresolved as why:
            value, failure = Value(GAP), f"{found[0]}: {why}"
        if value.number:
            before, skipped = _without_echoes(value.number, before, text[at : at + 50].partition("{")[0])
            at += skipped
        written += _without_a_weekday(before) if value.has_a_weekday else before
        start = len(written)
        written += joined("", [value.words]).render(language)
        if failure:
            unresolved[Span(start, len(written))] = failure
        elif value.words != found[0]:
            by_code.append(Span(start, len(written)))
    return Written(written + text[at:], by_code, unresolved)


def _value_of(found: re.Match[str], records: Records) -> Value:
    """Braces that a person typed, or that a record holds, are never expanded. They may be quoted."""
    expression = (found["inside"] or found["unclosed"]).strip()
    if not (holders := [text for text in records.texts if found[0] in text]):
        return _worked_out(expression, records)
    before, after = found.string[: found.start()].split()[-1:], found.string[found.end() :].split()[:1]
    neighbours = {key(word) for word in before + after} - {""}
    is_quoted = not neighbours or any(f" {word} " in f" {key(text)} " for text in holders for word in neighbours)
    if is_quoted or not any(expression.rpartition(".")[2] in row.data for row in records.facts):
        return Value(found[0])
    raise Unresolved("a message or a record holds these very braces, so type the value out")


def _worked_out(expression: str, records: Records) -> Value:
    first, *rest = re.split(r" ([-+/*]) ", expression.replace("−", "-").replace("×", "*"))
    value = _looked_up(first, records)
    if len(rest) > 2 and not set(rest[::2]) <= {"+", "-"}:
        raise Unresolved("* and / take two values")
    if not rest:
        return value
    number, in_feet = value.number, value.is_in_feet
    for sign, operand in zip(rest[::2], rest[1::2], strict=True):
        factor = _FACTOR.fullmatch(operand.strip()) if sign in "*/" else None
        by = factor and Number("percent" if factor["percent"] else "number", float(factor["digits"]), 0, 0)
        other = Value(operand, by) if by else _looked_up(operand, records)
        if not number or not other.number:
            raise Unresolved("only numbers can be worked with")
        number, in_feet = _combined(number, sign, other.number), in_feet or other.is_in_feet
    assert number
    shown = number._replace(value=abs(number.value))
    return Value(_in_feet(shown) if in_feet else _in_words(shown), number)


def _combined(one: Number, sign: str, other: Number) -> Number:
    is_alike = (one.unit, one.currencies, one.period) == (other.unit, other.currencies, other.period)
    is_a_tally = other.unit in ("number", "count")
    if sign in "+-" and is_alike and one.unit != "duration":
        return one._replace(value=one.value + (other.value if sign == "+" else -other.value))
    if sign == "*" and other.unit == "percent":
        return one._replace(value=one.value * other.value / 100)
    if sign == "*" and is_a_tally and one.unit != "duration":
        return one._replace(value=one.value * other.value, period=None)
    if sign == "/" and other.value and is_alike:
        return Number("percent", 100 * one.value / other.value, 0, 0)
    if (
        sign == "/"
        and other.value
        and one.unit == "amount"
        and (is_a_tally or (other.unit == "size" and not one.period))
    ):
        return one._replace(value=one.value / other.value, period=None if is_a_tally else "m2")
    raise Unresolved("their currencies, units or periods do not go together")


def _looked_up(path: str, records: Records) -> Value:
    """In the latest turn that has it. Of one row the latest word counts, and of several rows none does."""
    whose, _dot, name = path.strip().rpartition(".")
    holders = [row for row in (records.facts if whose else records.latest) if row.data.get(name) is not None]
    rows = [row for row in holders if fold(whose) in _names_of(row)]
    rows = rows or [row for row in holders if _is_called(row, whose)]
    steps = whose.split(".")
    rows = rows or [row for row in holders if all(any(_is_called(it, each) for it in row.lineage) for each in steps)]
    if not rows:
        raise Unresolved("no row with this field is called so" if holders else "no result has this field")
    rows = [row for row in rows if row.turn == rows[-1].turn]
    # A result's own `amount` comes before that of a part of it.
    outermost = [row for row in rows if not any(each in rows for each in row.lineage[1:])]
    values = [_shown(row, name) for row in {row.identity: row for row in outermost}.values()]
    if len({each.words for each in values}) > 1:
        raise Unresolved("several rows have it, so put a ref, a name or an id before it")
    return values[0]


def _is_called(row: Row, name: str) -> bool:
    """By some whole words of one of its names, as by a surname."""
    return not name or any(f" {fold(name.strip())} " in f" {each} " for each in _names_of(row))


def _names_of(row: Row) -> list[str]:
    """The texts in it, its id, its place in its list (#2), what it hangs under, and the arguments of its call."""
    place = f"#{row.siblings.index(row) + 1}" if row.siblings else ""
    names = [*row.names.values(), row.data.get("id"), place, row.key, *row.arguments.values()]
    return [fold(str(each)) for each in names if each]


def _shown(row: Row, name: str) -> Value:
    value: Any = row.data[name]
    if number := row.number(name, value):
        if number.unit == "size" and (feet := row.data.get(f"{name.removesuffix('_sqft')}_sqft")):
            return Value(_("{size:,} sq ft", size=feet), number._replace(value=feet * SQUARE_FOOT), is_in_feet=True)
        is_bare = number.unit in ("duration", "number")
        return Value(f"{wording.number(value)}" if is_bare else _in_words(number), number)
    texts = value if isinstance(value, list) else [value]
    if not texts or not all(isinstance(each, str) for each in texts):
        raise Unresolved("it is no number, date or text")
    return Value(joined(", ", map(_text_in_words, texts)), has_a_weekday=bool(_DATE.fullmatch(texts[0])))


def _in_words(number: Number) -> str:
    if number.unit == "amount":
        amount = round(number.value, 3 if number.currencies & THREE_DECIMALS else 2)
        return joined(
            " ", [wording.money(amount, min(number.currencies, default=None)), _PERIODS.get(number.period or "")]
        )
    figure = wording.number(round(number.value, 1))
    units = {"size": _("{size:,} m²", size=figure), "percent": f"{figure:,}%", "distance": _("{km:,} km", km=figure)}
    return units.get(number.unit, f"{figure:,}")


def _in_feet(number: Number) -> str:
    """What is worked out from a size in square feet is given in them too."""
    if number.unit == "size":
        return _("{size:,} sq ft", size=round(number.value / SQUARE_FOOT))
    if number.period == "m2":
        return _in_words(number._replace(value=number.value * SQUARE_FOOT, period="sqft"))
    return _in_words(number)


def _text_in_words(text: str) -> str:
    if found := _DATE.fullmatch(text):
        with suppress(ValueError):
            at = datetime.fromisoformat(text)
            return joined(", ", [wording.day_with_weekday(at), found["time"] and f"{at:%H:%M}"])
    return wording.left_to_right(text) if text.startswith("+") else text


def _without_a_weekday(before: str) -> str:
    last = _LAST_WORD.search(before)
    return before[: last.start()] if last and WEEKDAYS.exactly(last[0]) in WEEKDAYS.names[:7] else before


def _without_echoes(number: Number, before: str, after: str) -> tuple[str, int]:
    """The words before a reference, and how much to skip after it, so that no currency, unit or period comes twice."""
    if number.currencies and (typed := _CURRENCY_BEFORE.search(before)):
        before = before[: typed.start()]
    echoes = [CURRENCY] * bool(number.currencies) + [PERIOD] * bool(number.period) + _UNIT_WORDS.get(number.unit, [])
    prose = Prose(after)
    typed = re.match("".join(rf"(?: ?{each}(?!\w))?" for each in echoes), prose.plain)
    skipped = prose.as_written([typed.span()])[0][1] if typed and typed[0] else 0
    if any(mark in after[:skipped] for mark in "*`"):  # Emphasis that closes in between must stay.
        return before, 0
    return before, skipped + after.startswith("\u064b", skipped)  # With the last vowel mark of "شهرياً".
