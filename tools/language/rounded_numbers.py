"""A number in a model's answer: its value, what it measures, and what it could have been rounded from."""

import math
import re
from typing import Literal, NamedTuple

from tools.language import numerals, speech
from tools.language.message import Message
from tools.language.prose import ENDS, STARTS, VOCABULARY, any_of, listed
from tools.language.quantities import METRES_FROM, first_number
from tools.language.vocabulary import CURRENCIES, SCALES, Lexicon
from tools.language.wording import SQUARE_FOOT

Unit = Literal["amount", "count", "bedrooms", "bathrooms", "size", "percent", "years", "number"]

CONVERTED: dict[str, tuple[Unit, float]] = {"feet": ("size", SQUARE_FOOT), "miles": ("number", 1.609344)}
# However few digits are written, "3 million" does not stand for 2.6.
LOOSEST = {None: 0.05, "about": 0.1, "under": 0.2, "over": 0.2}


class Number(NamedTuple):
    unit: Unit
    value: float
    low: float
    high: float

    @property
    def is_round(self) -> bool:
        return self.value == float(f"{self.value:.2g}")

    def could_be(self, value: float) -> bool:
        return self.low <= value <= self.high


_SCALES = Lexicon({size: SCALES.spellings_of(size) + VOCABULARY["scales"].get(size, []) for size in SCALES.names})
_UNITS = {name: re.compile(any_of(words)) for name, words in VOCABULARY["units"].items()}
_HEDGES = VOCABULARY["hedges"]

CURRENCY = any_of([*(each for each in CURRENCIES.phrases if each not in ("try", "all", "m")), "ج.م", "د.ا", "ر.س"])
SCALE = rf"{any_of(each for each in _SCALES.phrases if not each.isdigit())}(?![^\W_])"
_THOUSANDS = rf"{any_of(each for each in _SCALES.spellings_of('1000') if not each.isdigit())}(?![^\W_])"
UNIT = rf"(?:{'|'.join(each.pattern for each in _UNITS.values())}){ENDS}"

_DIGITS = rf"(?:{numerals.IN_TEXT})"
_AND = r"(?: and | w | و ?)"
_SPELLED = any_of([*(each for each in speech.NUMBERS.phrases if not each.isdigit()), *VOCABULARY["lists"]["wholes"]])
_WORD = rf"(?:{_SPELLED}|{listed('halves')}){ENDS}"
_IN_DIGITS = rf"(?<!\d)(?P<digits>{_DIGITS})(?: ?(?P<scale>(?P<thousands>{_THOUSANDS})|{SCALE}))?"
_IN_WORDS = rf"{STARTS}(?P<words>{_WORD}(?:(?:{_AND}|[ -]| a )(?:{_WORD}|{SCALE})){{0,8}})"
# What follows the millions in "2 million and a half" and "مليون و370 ألف".
_SMALLER_PART = rf"\d{{2,3}}(?![,.]?\d| ?{UNIT})(?(thousands)|(?: ?{_THOUSANDS})?)(?! ?{SCALE})"
_REST = rf"{_AND}(?:{listed('halves')}{ENDS}|{_SMALLER_PART})"

NUMBER = re.compile(
    rf"(?P<number>(?:{_IN_DIGITS}|{_IN_WORDS})"
    rf"(?P<rest>(?(scale){_REST}|(?(words){_AND}\d{{2,3}} {SCALE}|(?!))))?)"
    rf"(?:\+?[ -]?(?P<unit>{UNIT}))?"
)
_LEAD_IN = re.compile(
    rf"(?:{STARTS}(?:(?P<counting>{listed('counting')}):? |(?<!\d )(?P<label>\w+): ))?(?:only |just )?"
    rf"(?:{STARTS}(?:{'|'.join(f'(?P<{name}>{any_of(words)})' for name, words in _HEDGES.items())}) ?)?"
    rf"(?:{STARTS}(?P<currency>{CURRENCY}) ?)?\Z"
)
_LOOK_BACK = 32
_SINCE_A_DIGIT = re.compile(r"\D*+\Z")
_CURRENCY_AFTER = re.compile(rf" ?({CURRENCY}){ENDS}")
_ABOUT_AFTER = re.compile(rf"(?: {CURRENCY})? {listed('about_after')}")
# As in "12 available 3-bedroom flats".
_COUNTED_LATER = re.compile(
    rf"(?: (?!of |are |in |for |at |and |or |to )[a-z0-9-]+){{1,3}}? {_UNITS['count'].pattern}\b"
)
# As in "2.5 to 3 million", where the first takes its scale from the second.
_RANGE_ON = re.compile(rf" ?{listed('up_to')} ?(?:{CURRENCY} )?(?P<digits>{_DIGITS}) ?(?P<scale>{SCALE})")


def number_in(found: re.Match[str]) -> Number | None:
    """What a match of `NUMBER` means, given the words around it."""
    text, (start, end) = found.string, found.span()
    lead_in = _lead_in(text, start)
    currency = lead_in["currency"] or ((after := _CURRENCY_AFTER.match(text, end)) and after[1])
    unit = next((name for name, words in _UNITS.items() if words.fullmatch(found["unit"] or "")), None)
    has_decimals = unit in ("percent", "miles") or CURRENCIES.exactly(currency or "") in numerals.THREE_DECIMALS
    try:
        value, scale = _spoken(found) if found["words"] or found["rest"] else _written(found, has_decimals)
    except ValueError:  # Nothing bears out a number that cannot be read.
        return Number("number", math.nan, math.nan, math.nan)
    if scale > 1 or currency:
        unit = unit if scale > 1 and unit in ("size", "feet") else "amount"
    elif not unit and (lead_in["counting"] or _COUNTED_LATER.match(text, end)) and value % 1 == 0:
        unit = "count"
    elif not unit and lead_in["label"]:
        unit = unit_named_in(lead_in["label"])
    if found["words"] and (not unit or value <= 1):  # "The first one", "a quarter".
        return None
    hedge = next((name for name in _HEDGES if lead_in[name]), "about" if _ABOUT_AFTER.match(text, end) else None)
    low, high = _rounded_from(value, hedge) if hedge or scale > 1 else _exactly(value, found["digits"] or "")
    if unit in CONVERTED:
        metric, factor = CONVERTED[unit]
        return Number(metric, value * factor, low * factor - 0.5, high * factor + 0.5)
    return Number(unit or "number", value, low, high)


def unit_named_in(heading: str) -> Unit | None:
    """Only rooms are few enough to pass for a place in a list, and so need their heading."""
    names: tuple[Unit, ...] = ("bedrooms", "bathrooms")
    return next((name for name in names if _UNITS[name].search(heading)), None)


def _lead_in(text: str, start: int) -> re.Match[str]:
    """The words since the last digit, which may be none."""
    since = _SINCE_A_DIGIT.search(text, max(0, start - _LOOK_BACK), start)
    found = since and _LEAD_IN.search(text, since.start(), start)
    assert found
    return found


def _spoken(found: re.Match[str]) -> tuple[float, int]:
    """The value, and the thousands or millions that it was given in."""
    said = first_number(Message(found["number"]))
    return (float(said.value), said.scale) if said else (0, 1)


def _written(found: re.Match[str], has_decimals: bool) -> tuple[float, int]:
    digits, word = found["digits"], found["scale"]
    bare = numerals.read(digits, has_decimals="." in digits)
    if not word and (to := _RANGE_ON.match(found.string, found.end())) and bare < numerals.read(to["digits"]):
        word = to["scale"]
    if not word or (word == "m" and bare >= METRES_FROM):
        return float(numerals.read(digits, has_decimals=has_decimals and "." in digits)), 1
    scale = int(_SCALES.exactly(word) or 1)
    return float(numerals.amount(digits, scale)), scale


def _exactly(value: float, digits: str) -> tuple[float, float]:
    """A figure in full, with no "about", may only have lost its decimals."""
    decimals = re.split("[.,]", digits)[-1] if value % 1 or re.search(r"\.\d\d?$", digits) else ""
    slack = min(0.5 / 10 ** len(decimals), value * LOOSEST[None])
    return value - slack, value + slack


def _rounded_from(value: float, hedge: str | None) -> tuple[float, float]:
    """The least and the most that would be written so."""
    furthest = value * LOOSEST[hedge]
    if hedge == "under":
        return value - furthest, value
    if hedge == "over":
        return value, value + furthest
    whole, _point, decimals = f"{value:.6f}".rstrip("0").partition(".")
    last_place = 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0")))
    slack = min(last_place if hedge else last_place / 2, furthest) * 1.000001
    return value - slack, value + slack
